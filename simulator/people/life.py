"""The grade `life`: each game has a family of its own, with its own habits, pace, seating and camera."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from random import Random

from referee.board import CLOCKWISE, Cell, Seat
from referee.events import Foul, FoulCode, Move, Outcome, Peek
from referee.rules import legal_moves, neighbour, on_turn
from referee.state import FLIPPED
from simulator.people import fouls
from simulator.people.grades import GRADES, Behaviour
from simulator.people.habits import FREQUENCIES, MOVE_HABITS, PEEK_STYLES, Habit
from simulator.people.players import Players
from simulator.people.script import Script

_FOUL_WEIGHTS = fouls.WEIGHTS | {FoulCode.NOT_YOUR_BARREL: 5.0}
_MAY_STAND = (*fouls.MAY_STAND, FoulCode.OUT_OF_TURN, FoulCode.NOT_YOUR_BARREL)
_NOT_IN_A_FOUL = (Habit.OVERLAP, Habit.LATE_FLIP, Habit.LET_GO)
"""With these, the moment of a foul would be a matter of opinion."""
_IN_A_PEEK = frozenset({Habit.HOVER, Habit.OTHER_ARM, Habit.LEAN_IN})
_PLAIN_PEEK_WEIGHT = 0.4
"""Of a peek in plain view, against the family's `PEEK_STYLES`."""
_MOST_HABITS_A_MOVE = 3


@dataclass(frozen=True)
class Family:
    rates: dict[Habit, float]
    """The chance of each habit where there is room for it. It is 0 for one that the family does not have."""
    behaviour: Behaviour
    thinking_seconds: float
    """The median of the extra wait before a turn."""

    @classmethod
    def from_seed(cls, seed: int, without: Collection[str] = (), always: Collection[str] = ()) -> "Family":
        """Naming a habit changes no other habit's rate. `always` gives the top of its range."""
        never, surely = {Habit(name) for name in without}, {Habit(name) for name in always}
        if both := sorted(never & surely):
            raise ValueError(f"The habit '{both[0]}' cannot be both left out and always there.")
        random, rates = Random(f"family {seed}"), {}
        for habit, (families, least, most) in FREQUENCIES.items():
            has, rate = random.random() < families, least * (most / least) ** random.random()
            rates[habit] = most if habit in surely else rate if has and habit not in never else 0.0
        if rates[Habit.FAST] and rates[Habit.SLOW]:
            rates[Habit.FAST if Habit.SLOW in surely else Habit.SLOW] = 0.0
        pace, thinking = random.uniform(0.75, 1.25), random.uniform(0.1, 1.0)
        if rates[Habit.FAST]:
            pace, thinking = 0.65 * pace, 0.0
            rates[Habit.OVERLAP] = 0.0 if Habit.OVERLAP in never else 0.15 + 2 * rates[Habit.OVERLAP]
        elif rates[Habit.SLOW]:
            pace, thinking = 1.35 * pace, 1 + 2 * thinking
        behaviour = replace(
            GRADES["life"],
            pace=pace,
            sloppy=random.uniform(0.03, 0.12),
            peek=random.uniform(0.05, 0.18),
            fouls=random.randint(1, 6),
        )
        return cls(rates, behaviour, thinking)


class FamilyPlayers(Players):
    """Unlike the other grades' players, these also do what a camera can read in two ways."""

    def __init__(self, script: Script, family: Family, random: Random, short: bool = False) -> None:
        """Seats the people and mounts the camera, so it comes before anything else in the script."""
        super().__init__(script, family.behaviour, random, short)
        self.family = family
        seats = script.state.seats
        self._paces = {seat: family.behaviour.pace * random.uniform(0.8, 1.25) for seat in seats}
        self._child = random.choice(seats)
        self._stand_hertz = random.uniform(1.5, 7)
        self._sit_down()
        if self._shows(Habit.HAND_HELD):
            script.hold_camera(random.uniform(0.1, 0.35))
        elif family.rates[Habit.SHAKING_STAND]:
            script.wobble(random.uniform(0.003, 0.025), self._stand_hertz, math.inf)
        if self._shows(Habit.SAGGING_STAND):
            script.sag(random.uniform(0.2, 0.7), random.uniform(40, 400))

    def _shows(self, habit: Habit) -> bool:
        return self._chance(self.family.rates[habit])

    def _sit_down(self) -> None:
        stage, random, seats = self.script.stage, self.random, self.script.state.seats
        for seat in seats:
            stage.sit(seat, seat, random.gauss(0, 2))
        if self._shows(Habit.SIDE_BY_SIDE):
            at, apart = random.randrange(len(seats)), random.uniform(3, 7)
            side = random.choice(CLOCKWISE) if len(seats) == 2 else seats[at]
            stage.sit(seats[at], side, -apart)
            stage.sit(seats[at - 1], side, apart)

    def _checks_first(self) -> bool:
        return self._shows(Habit.CHECK_FIRST)

    def finish(self) -> None:
        if self.script.state.winner and self._shows(Habit.ALL_REVEAL):
            self.script.reveal()

    def foul(self, only: FoulCode | None = None, put_back_after: float | None = None) -> bool:
        habits = [habit for habit in self._move_habits() if habit not in _NOT_IN_A_FOUL]
        foul = fouls.commit(self.script, self.random, only, _FOUL_WEIGHTS, habits)
        if foul:
            self._settle(foul, put_back_after)
        return foul is not None

    def _settle(self, foul: Foul, put_back_after: float | None = None) -> None:
        if put_back_after is None and foul.code in _MAY_STAND and self._chance(0.35):
            self.script.play_on()
        else:
            self.script.put_back(put_back_after or self.random.uniform(2.5, 9))

    def _take_turn(self) -> None:
        script, state = self.script, self.script.state
        seat = state.turn or self._favourite or self.random.choice(state.playing)
        script.stage.pace = self._paces[seat]
        last = script.game.last_event
        habits = self._move_habits()
        if Habit.OVERLAP not in habits:
            script.wait(min(self.family.thinking_seconds * self.random.lognormvariate(0, 1), 30))
            self._fidget(seat)
        moves, flipped = legal_moves(state, seat), fouls.showing(state, FLIPPED)
        if isinstance(last, Foul) and last.outcome == Outcome.STANDS:
            moves = [move for move in moves if move.start != last.end] or moves
        if not moves or (flipped and (self._chance(self.behaviour.peek) or (self._peek_due and self.turns > 6))):
            self._peek_due = False
            self._peek(seat, self.random.choice(flipped), habits)
            return
        if self._shows(Habit.TAKE_BACK):
            regretted = self.random.choice(moves)
            script.move(regretted.start, regretted.end, seat=seat)
            script.take_back(script.stage.lasts(0.5, 6))
        if last is None and self.family.rates[Habit.HOLD_AWAY] and self._chance(0.4):
            habits = [Habit.HOLD_AWAY]
        self._move(self._choose(moves), habits)
        if self._shows(Habit.TAKE_BACK_SEVERAL):
            self._take_back_several()

    def _move_habits(self) -> list[Habit]:
        habits = [habit for habit in MOVE_HABITS if self._shows(habit)]
        return self.random.sample(habits, min(len(habits), _MOST_HABITS_A_MOVE))

    def _move(self, move: Move, habits: list[Habit]) -> None:
        script, state = self.script, self.script.state
        helped = self._shows(Habit.FOR_ANOTHER) or (move.seat == self._child and self._shows(Habit.CHILD))
        hand = neighbour(state, move.seat, -1) if helped else move.seat
        if helped and self._chance(0.4):
            script.point(move.seat, move.start, move.end)
        unfit = {
            Habit.SLIDE: fouls.apart(state, move.start, move.end) > 1,
            Habit.OVERLAP: helped or not isinstance(script.game.last_event, Move | Peek),
        }
        script.move(move.start, move.end, *(h for h in habits if not unfit.get(h)), seat=move.seat, hand=hand)

    def _take_back_several(self) -> None:
        count, events = self.random.randint(2, 4), self.script.game.events
        # Going back to the start position would begin a new game.
        if len(events) > count + 1 and all(isinstance(event, Move) for event in events[-count:]):
            self.script.take_back(self.random.uniform(1.5, 6), count)

    def _peek(self, seat: Seat, cell: Cell, move_habits: list[Habit]) -> None:
        script, rates = self.script, self.family.rates
        cheats = [habit for habit in (Habit.PEEK_AND_MOVE, Habit.PEEK_AND_MOVE_FLIPPED) if self._shows(habit)]
        # Only a barrel that was carried off or clearly turned makes the move after it a foul.
        styles = [Habit.CARRIED_PEEK] if cheats else list(PEEK_STYLES)
        (style,) = self.random.choices([None, *styles], [_PLAIN_PEEK_WEIGHT, *(rates[each] for each in styles)])
        habits = [habit for habit in move_habits if habit in _IN_A_PEEK]
        if self._shows(Habit.LONG_PEEK):
            habits.append(Habit.LONG_PEEK)
        elif not cheats and self._shows(Habit.QUICK_PEEK):
            habits.append(Habit.QUICK_PEEK)
        script.peek(cell, *habits, *([style] if style else []), seat=seat)
        if cheats and seat not in on_turn(script.state):
            self._move_as_well(seat, cheats[0])

    def _move_as_well(self, seat: Seat, habit: Habit) -> None:
        state = self.script.state
        starts = fouls.showing(state, seat if habit == Habit.PEEK_AND_MOVE else FLIPPED)
        moves = [move for move in legal_moves(state, seat) if move.start in starts and not move.flip]
        if moves:
            move = self._choose(moves)
            foul = self.script.move(move.start, move.end, habit, seat=seat)
            assert isinstance(foul, Foul)
            self._settle(foul)

    def _fidget(self, seat: Seat) -> None:
        """What hands do before the turn of `seat`. Anybody's may, and to any barrel."""
        script, random, state = self.script, self.random, self.script.state
        cells = list(script.stage.standing)
        if self._shows(Habit.ADVISE) and (moves := legal_moves(state, seat)):
            advice = random.choice(moves)
            script.point(random.choice([other for other in state.playing if other != seat]), advice.start, advice.end)
        if self._shows(Habit.IDLE_REACH):
            script.idle_reach(random.choice(state.playing))
        for habit in (Habit.TOUCH, Habit.LIFT, Habit.ROCK):
            if self._shows(habit):
                script.fidget(habit, random.choice(cells), random.choice((seat, *state.playing)))
        if self._shows(Habit.STRAIGHTEN):
            script.straighten(random.choice(cells), random.choice(state.playing))
        if self._shows(Habit.HESITATE):
            script.idle_reach(seat, random.choice(cells))
            script.wait(script.stage.lasts(0.3, 6))

    def _upset(self) -> None:
        script, random = self.script, self.random
        if self._shows(Habit.SHAKING_STAND):
            script.wobble(0.02 * 10 ** random.random(), self._stand_hertz, random.uniform(0.3, 1.5))
        if self._shows(Habit.AUTOFOCUS):
            script.hunt_focus(random.uniform(0.03, 0.15), random.uniform(0.5, 3))
        if self._shows(Habit.GLARE):
            script.glare(random.uniform(0.4, 0.95), random.uniform(3, 20))
        if self._chance(self.family.rates[Habit.LEAN_IN] / 2):
            script.lean_in(random.choice(script.state.playing), random.uniform(1, 10))
        super()._upset()
