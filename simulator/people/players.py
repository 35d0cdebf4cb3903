"""The people round the table, who choose each turn, foul and upset of a game."""

from random import Random

from referee.board import Cell, Seat
from referee.events import Foul, FoulCode, Move, Outcome, Peek
from referee.rules import home_is_full, judge_call, legal_moves, neighbour, on_turn
from referee.state import FLIPPED, State
from simulator.people import choices, fouls
from simulator.people.grades import Behaviour
from simulator.people.movement.stage import AnimatedPiece
from simulator.people.script import Habit, Script

MOST_TURNS = 250
"""After so many turns the players give up. A usual game has 60 to 90."""
_STANDS = 0.5
"""The chance that players play on, after a foul that may stand."""
_SPITE = 0.6
"""The chance, at the start of a game, that a player thinks of spoiling moves."""


class Players:
    """The people round the table, who add to a script one turn at a time."""

    def __init__(self, script: Script, behaviour: Behaviour, random: Random, short: bool = False) -> None:
        self.script, self.behaviour, self.random = script, behaviour, random
        self.turns = 0
        seats = script.state.seats
        self._favourite = self._central(seats) if short else None
        """The player whom everybody helps to win a short game."""
        span, share = (14, 0.25) if short else (55, 1)
        # Fouls and upsets fall on turns drawn from the length of a game.
        self._fouls_due = sorted(random.randrange(len(seats) + 1, span) for _ in range(round(behaviour.fouls * share)))
        self._peek_due = short
        self._upsets_due = sorted(
            (random.randrange(2, span), what)
            for what, count in behaviour.upsets.items()
            for _ in range(int(count * share + random.random()))
        )
        self._will_mix_up = not short and self._chance(behaviour.wrong_call)
        self._mistaken: tuple[AnimatedPiece, AnimatedPiece] | None = None
        """Two flipped barrels whose owners everybody has mixed up."""

    @staticmethod
    def _central(seats: tuple[Seat, ...]) -> Seat:
        """A player between two others has the shortest way to go."""
        return next((seat for seat in seats if set("WE" if seat in "SN" else "SN") <= set(seats)), seats[0])

    def act(self) -> None:
        """Add a call, or a turn with whatever comes before it. No foul is left open."""
        script = self.script
        believed = self._believed()
        caller = next((seat for seat in believed.playing if judge_call(believed, seat).right), None)
        if caller and home_is_full(script.state, caller):
            script.call(caller, check=self._checks_first())
            self._mistaken = None
            return
        self.turns += 1
        if self.turns > MOST_TURNS:
            script.sweep()
            return
        self._mix_up_owners()
        self._upset()
        if self._fouls_due and self._fouls_due[0] <= self.turns and self.foul():
            self._fouls_due.pop(0)
        else:
            self._take_turn()

    def _checks_first(self) -> bool:
        return self._chance(0.3)

    def foul(self, only: FoulCode | None = None, put_back_after: float | None = None) -> bool:
        """Commit a foul, and put it back or play on. Returns False if the position offered no clear one."""
        foul = fouls.commit(self.script, self.random, only)
        if foul is None:
            return False
        if put_back_after is None and foul.code in fouls.MAY_STAND and self._chance(_STANDS):
            self.script.play_on()
        else:
            self.script.put_back(put_back_after)
        return True

    def _chance(self, chance: float) -> bool:
        return self.random.random() < chance

    def _believed(self) -> State:
        """The state with the owners that the players believe in."""
        state = self.script.state
        if self._mistaken is None:
            return state
        cells = {piece: cell for cell, piece in self.script.stage.standing.items()}
        one, other = self._mistaken
        return state.changed(((cells[one], other.barrel), (cells[other], one.barrel)))

    def forget_mix_up(self) -> None:
        self._will_mix_up, self._mistaken = False, None

    def _mix_up_owners(self) -> None:
        """Late in the game, the leader loses track of a barrel, which leads to a wrong call."""
        state = self.script.state
        if not self._will_mix_up or state.faces.count(leader := choices.leader(state)) > 1:
            return
        homes = dict(zip(state.board.cells, state.board.homes(state.seats), strict=True))
        away = [
            piece for cell, piece in self.script.stage.standing.items() if piece.flipped and homes[cell] != piece.seat
        ]
        own, others = [p for p in away if p.seat == leader], [p for p in away if p.seat != leader]
        if own and others:
            self._will_mix_up, self._mistaken = False, (self.random.choice(own), self.random.choice(others))

    def _take_turn(self) -> None:
        script, behaviour, state = self.script, self.behaviour, self.script.state
        seat = state.turn or self._favourite or self.random.choice(state.playing)
        last = script.game.events[-1] if script.game.events else None
        moves = legal_moves(state, seat)
        # Only a plain move of another barrel shows that a foul stands, and is not being put back.
        stands = last.end if isinstance(last, Foul) and last.outcome == Outcome.STANDS else None
        moves = [move for move in moves if move.start != stands] or moves
        flipped = [cell for cell, face in zip(state.board.cells, state.faces, strict=True) if face == FLIPPED]
        wants_peek = self._chance(behaviour.peek) or (self._peek_due and self.turns > 6)
        if not moves or (flipped and wants_peek and not stands):
            self._peek_due = False
            cupped = [Habit.UNDER_THE_HAND] if self._chance(behaviour.under_the_hand) else []
            script.peek(self.random.choice(flipped), *cupped, seat=seat)
            return
        move = self._choose(moves)
        face_up = move.start not in flipped
        if isinstance(last, Move):
            self._take_back_or_idle(
                seat, [other for other in moves if other.start not in flipped and other != move], face_up
            )
        # The arm is all that tells who moved a flipped barrel, or that a peek was one.
        helped = face_up and isinstance(last, Move) and self._chance(behaviour.for_another)
        hand = neighbour(state, seat, -1) if helped else seat
        hurried = isinstance(last, Move | Peek) and not helped and move.start != _cell_of(last)
        script.move(move.start, move.end, *self._habits(move, face_up, hurried), seat=seat, hand=hand)

    def _choose(self, moves: list[Move]) -> Move:
        state = self.script.state
        if self._favourite:
            # Anyone can bring a flipped barrel home, but only its owner can take it out.
            own = [move for move in moves if state.faces[state.board.index(move.start)] == self._favourite]
            return choices.helping_move(self._believed(), own or moves, self._favourite, self.random)
        # Players tire of hindering each other, so that every game ends.
        may_spoil = self._chance(_SPITE * (1 - self.turns / 90))
        return choices.own_move(self._believed(), moves, may_spoil, self.random)

    def _take_back_or_idle(self, seat: Seat, face_up_moves: list[Move], moves_face_up: bool) -> None:
        plain = [move for move in face_up_moves if not move.flip]
        if plain and self._chance(self.behaviour.take_back):
            move = self.random.choice(plain)
            self.script.move(move.start, move.end, seat=seat)
            self.script.take_back()
        elif self._chance(self.behaviour.idle_reach):
            # Only a face-up move proves that the reach before it was no peek.
            self.script.idle_reach(self.random.choice([s for s in self._seated() if s != seat or moves_face_up]))

    def _habits(self, move: Move, face_up: bool, may_hurry: bool) -> list[Habit]:
        behaviour = self.behaviour
        chances = {
            Habit.OVERLAP: behaviour.overlap * may_hurry,
            Habit.HOVER: behaviour.hover,
            Habit.SECOND_THOUGHTS: behaviour.second_thoughts,
            Habit.SLIDE: behaviour.slide * (fouls.apart(self.script.state, move.start, move.end) == 1),
            Habit.PAUSE: behaviour.pause,
            Habit.LET_GO: behaviour.let_go * face_up,
            Habit.LATE_FLIP: behaviour.late_flip,
            Habit.OTHER_ARM: behaviour.other_arm * self._other_arm_is_free(move.seat),
        }
        return [habit for habit, chance in chances.items() if self._chance(chance)]

    def _other_arm_is_free(self, seat: Seat) -> bool:
        return self.script.stage.arm(seat, other=True).timeline.end < self.script.stage.now - 1

    def _seated(self) -> tuple[Seat, ...]:
        return self.script.state.playing

    def _upset(self) -> None:
        script, random, stage = self.script, self.random, self.script.stage
        if self.behaviour.clouds and stage.daylight.end < stage.now and self._chance(0.12):
            script.cloud(self.behaviour.clouds * random.uniform(0.5, 1.3), random.uniform(8, 25))
        seat, cell = random.choice(self._seated()), random.choice(list(stage.standing))
        # Handling a flipped barrel for long on one's own turn is a peek.
        bystander = random.choice([s for s in self._seated() if s not in on_turn(script.state)] or [seat])
        if self.turns > 1 and self._chance(self.behaviour.straighten):
            script.straighten(cell, seat)
        if not self._upsets_due or self._upsets_due[0][0] > self.turns:
            return
        match what := self._upsets_due.pop(0)[1]:
            case "bump":
                script.bump()
            case "lamp":
                script.switch_lamp()
            case "hand" | "cup" | "phone":
                script.rest(what, seat, random.uniform(8, 14 if what == "hand" else 40))
            case "knock":
                script.knock_over(cell, bystander)
            case "turn":
                script.turn_board(random.choice((-1, 1)) * random.uniform(6, 15), seat)
            case "nudge":
                script.nudge_camera(random.uniform(0.4, 1.2))
            case "bands":
                script.bands(random.uniform(0.1, 0.3), random.uniform(5, 15))
            case "defocus":
                script.defocus(random.uniform(0.04, 0.1), random.uniform(2, 5))
            case _:
                raise ValueError(f"There is no upset called {what!r}.")


def _cell_of(turn: Move | Peek) -> Cell | None:
    return turn.end if isinstance(turn, Move) else turn.cell
