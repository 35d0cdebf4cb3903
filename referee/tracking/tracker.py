"""The referee at the table: waits for a set-up, follows the game, and takes the players' corrections."""

from dataclasses import dataclass, replace

from referee.board import Board, Cell, Seat, barrels_each
from referee.causes import Cause
from referee.corrections import Command, correct, takes_turn
from referee.events import Action, Correction, Event, Foul, Move, Outcome, Unseen
from referee.game import Game
from referee.reading import FACES, Reading, cost_of, likeliest
from referee.refusals import GameRefusal, Refused
from referee.state import EMPTY, FLIPPED, State, in_rows
from referee.tracking import set_up
from referee.tracking.arms import Arms
from referee.tracking.beam import as_seen
from referee.tracking.evidence import CONTRADICTS
from referee.tracking.game_tracker import GameTracker
from referee.tracking.history import History
from referee.tracking.peek_style import PeekStyle
from referee.tracking.record import ended
from referee.tracking.rivals import Rival
from referee.view import Notice, NoticeCode, Standing, Status

_SET_UP_SECONDS, _BEGUN_SECONDS, _CLEARED_SECONDS = 0.45, 0.8, 3.0
"""For how long the board must show a start position, a game just begun, and too few barrels for a game."""
_FIRST_MOVE_SECONDS = 25.0
"""For so long the first player may hold a barrel before the set-up counts as undone."""
_CAUSE_SECONDS = 1.0
"""A picture that is spoilt for less is not worth a word, unless frames are missing."""
_TURNED_CELLS, _TURNED_SHARE = 4, 0.35
"""The board has been turned if it differs in so many cells, and turned back in at most this share of them."""


@dataclass(frozen=True)
class Opening:
    """How the tracking of a game began. With the readings and commands since, it gives the same rulings again."""

    game: Game
    reading: Reading | None
    """The last before it."""
    after_gap: bool = False
    """The barrels may have moved since the game's position."""
    edited: bool = False


class Tracker:
    def __init__(self, size: int = 6, rules: frozenset[str] = frozenset()) -> None:
        self.standing = Standing(Status.WAITING)
        self.opening: Opening | None = None
        self.turned = 0
        """By how many clockwise quarter turns the last reading showed the board turned. Its cells must be renamed."""
        self._board, self._rules = Board(size), rules
        self.computers: frozenset[Seat] = frozenset()
        """The seats that the computer plays."""
        self.peek_style = PeekStyle()
        self._play: GameTracker | None = None
        self._ended: Game | None = None
        self._number = self._most_turns = 0
        self._reading: Reading | None = None
        self._kinds, self._steady_since, self._cause_since = "", 0.0, 0.0
        self._left_standing = ""
        """The board as the last game left it. It is no new game that has just begun."""
        self._filled_homes: tuple[tuple[Seat, ...], float] = (), 0.0
        """Whose homes were last seen full, though a barrel seemed to be in the wrong one, and when."""
        self._cause: Cause | None = None
        self._waiting: tuple[Notice | None, str | None] = (None, None)

    @property
    def settled(self) -> str | None:
        """One letter a cell, or `UNKNOWN`, when the board is beyond doubt. Vision may learn from it."""
        return self._play.settled() if self._play else None

    @property
    def seen(self) -> str | None:
        """One letter a cell, for a game that has only just begun."""
        if self._play is None or self.opening is None or self._reading is None or not self.opening.after_gap:
            return self._play.game.state.faces if self._play else None
        return (set_up.just_begun(self._board, self._reading, self._rules) or self._play.game.state).faces

    @property
    def rivals(self) -> list[Rival]:
        return self._play.rivals if self._play else []

    @property
    def barrel_off_the_board(self) -> bool:
        return self._play is not None and (
            bool(self._play.history.held) or self._play.history.table.spare < self._play.history.state.spare
        )

    def see(self, reading: Reading) -> Standing:
        """The very same object as last time, unless something has changed."""
        self.turned = 0
        if self._reading is None and self.opening:
            self._follow(self.opening, reading.time)
        changed = self._note(reading)
        if play := self._play:
            if changed and (quarters := self._quarters_turned(play, reading)):
                self.turned = quarters
                play.evidence.forget_blind_spell()
                reading = replace(reading, visible=[0.0] * len(reading.visible), blind=True, cause=Cause.GAP)
            if self.turned or reading.turned_unseen:
                play.arms = Arms(play.game.start.seats, behind_their_homes=False)
            play.arms.computers = self.computers
            play.see(reading)
            play.use_peek_style(self.peek_style, reading)
            play.blame(self._cause, self._cause_since)
            self._most_turns = max(
                self._most_turns, sum(map(takes_turn, play.game.events)) if self._most_turns < 2 else 0
            )
            if play.game.over:
                self._end(play.game)
        self._watch_for_another_game(reading)
        return self._stand()

    def finish(self) -> Standing:
        """No more readings will come, so nothing is gained by waiting."""
        if self._play and self._reading:
            self._play.finish(self._reading)
            if self._play.game.over:
                self._end(self._play.game)
        return self._stand()

    def learn_peek(self, cell: Cell, since: float) -> bool:
        """A player was asked at a time to peek under this cell's barrel. Returns whether a hand has now done so."""
        features = self._play.peek_at(self._board.index(cell), since) if self._play else None
        if features:
            self.peek_style = self.peek_style.with_example(features)
        return bool(features)

    def resume(self, game: Game) -> Standing:
        """Go on with a stored game. What has happened to the board meanwhile is worked out from the next readings."""
        if game.over:
            self._number, self._play, self._ended = self._number + 1, None, game
            return self._stand()
        return self.open(Opening(game, self._reading, after_gap=True))

    def open(self, opening: Opening) -> Standing:
        """Begin to track a game."""
        self._number, self.opening, self._ended, self._reading = self._number + 1, opening, None, None
        self._most_turns, self._kinds, self._cause, self._filled_homes = 0, "", None, ((), 0.0)
        if opening.reading:
            self._note(opening.reading)
        self._follow(opening, self._time)
        return self._stand()

    def set_rules(self, rules: frozenset[str]) -> Standing:
        self._rules = rules
        if self._play and not self._play.game.begun:
            self.open(Opening(Game(replace(self._play.game.start, rules=rules)), self._reading))
        return self._stand()

    def correct(self, command: Command) -> Standing:
        """Raises `Refused`, and then changes nothing."""
        play = self._play
        if play is None and command.action == Action.NEW_GAME:
            self._ended = None
            return self._stand()
        game = correct(play.game if play else self._ended, command, round(self._time, 2), self._rules)
        if game.start.board != self._board:
            raise Refused(GameRefusal.BAD_ROWS, str(game.start.board.size))
        if game.over:
            self._end(game if any(map(takes_turn, game.events)) or game.state.winner else None)
        elif play is None:
            self.open(Opening(game, self._reading, edited=True))
        else:
            believed = game.state if command.action == Action.EDIT else play.history.table
            self._pin(game, believed, play.arms, command.action == Action.EDIT)
        return self._stand()

    @property
    def _time(self) -> float:
        return self._reading.time if self._reading else 0.0

    def _follow(self, opening: Opening, time: float) -> None:
        game, arms = opening.game, Arms(opening.game.start.seats)
        if opening.edited:
            self._pin(game, game.state, arms, edited=True)
        else:
            self._play = GameTracker(self._with_spells_ended(game), time, arms, after_gap=opening.after_gap)

    def _pin(self, game: Game, believed: State, arms: Arms, edited: bool) -> None:
        """Start again from a corrected record. How the barrels really stand is taken from what the camera sees now."""
        reading, state = self._reading, game.state
        cells = list(enumerate(zip(reading.costs, reading.visible, strict=True))) if reading else []
        seen = list(believed.faces)
        for cell, (costs, visible) in cells:
            if visible and cost_of(costs, state.faces[cell]) < min(cost_of(costs, seen[cell]), CONTRADICTS):
                seen[cell] = state.faces[cell]
        misread = {
            cell: likeliest(costs) for cell, (costs, visible) in cells if visible and cost_of(costs, seen[cell]) > 1
        }
        # Barrels that plainly stand elsewhere are still to be moved. In all else the players' word counts.
        elsewhere = {
            cell: face
            for cell, face in misread.items()
            if (face == EMPTY) != (seen[cell] == EMPTY) and cost_of(cells[cell][1][0], seen[cell]) > 2 * CONTRADICTS
        }
        table = (
            as_seen(state, "".join(elsewhere.get(cell, face) for cell, face in enumerate(seen))) if elsewhere else None
        )
        if table is None:
            elsewhere, pairs = {}, zip(state.barrels, believed.barrels, seen, state.faces, strict=True)
            table = replace(state, barrels=tuple(ours if face == due else theirs for ours, theirs, face, due in pairs))
        self._play = GameTracker(self._with_spells_ended(game), self._time, arms, table)
        for cell in misread.keys() - elsewhere.keys() if edited else ():
            self._play.evidence.overrule(cell, misread[cell], seen[cell])

    def _with_spells_ended(self, game: Game) -> Game:
        if not any(isinstance(event, Unseen) and event.until is None for event in game.events):
            return game
        return Game(game.start, tuple(ended(event, max(self._time, event.time or 0)) for event in game.events))

    def _end(self, game: Game | None) -> None:
        self._left_standing = self._kinds if game else ""
        self._play, self._ended, self.opening = None, game and self._with_spells_ended(game), None

    def _note(self, reading: Reading) -> bool:
        """Keeps for how long the board and the cause have been as they are. Returns whether a cell reads otherwise."""
        before, self._reading = self._reading, reading
        changed = before is None or reading.costs != before.costs or reading.visible != before.visible
        if changed:
            kinds = set_up.kinds(reading)
            if not self._kinds or any(
                old != new and set_up.HIDDEN not in (old, new) for old, new in zip(self._kinds, kinds, strict=True)
            ):
                self._steady_since = reading.time
            self._kinds = "".join(
                old if new == set_up.HIDDEN else new for old, new in zip(self._kinds or kinds, kinds, strict=True)
            )
        if before is None or reading.cause != before.cause:
            self._cause_since = before.time if before and reading.cause == Cause.GAP else reading.time
        lasting = reading.time - self._cause_since >= _CAUSE_SECONDS or reading.cause == Cause.GAP
        self._cause = reading.cause if lasting or not reading.cause else self._cause
        return changed

    def _quarters_turned(self, play: GameTracker, reading: Reading) -> int:
        size, faces, counts = self._board.size, play.history.faces, []
        cells = [(cell, costs) for cell, costs in enumerate(reading.costs) if reading.visible[cell]]
        for _ in range(4):
            counts.append(sum(costs[FACES.index(faces[cell])] > CONTRADICTS for cell, costs in cells))
            if counts[0] < _TURNED_CELLS or len(cells) < 0.6 * len(faces) or set_up.homes_filled(self._board, reading):
                return 0
            faces = "".join(faces[(size - 1 - x) * size + y] for y in range(size) for x in range(size))
        return counts.index(min(counts)) if min(counts) <= _TURNED_SHARE * counts[0] else 0

    def _watch_for_another_game(self, reading: Reading) -> None:
        play, steady = self._play, reading.time - self._steady_since
        if steady < _SET_UP_SECONDS:
            return
        if play is None:
            seats = set_up.seated(self._board, reading)
            begun = None if seats else self._seats_if_begun(reading, steady)
            if seats := seats or begun:
                start = State.start(seats, self._board.size, self._rules)
                self.open(Opening(Game(start), reading, after_gap=begun is not None))
            return
        game, start = play.game, play.game.start
        barrels = len(self._kinds) - self._kinds.count(EMPTY)
        played = any(not isinstance(event, Unseen) and not getattr(event, "guessed", False) for event in game.events)
        if not played and set_up.is_set_up(start):
            # Until the first move this may be a set-up that is not finished, or is being done again.
            again = game.begun and set_up.seated(self._board, reading)
            if again or set_up.is_undone(start, reading, may_be_held=steady < _FIRST_MOVE_SECONDS):
                self._end(None)
        elif (
            self._most_turns >= 2
            and not _played_back(game, play.history)
            and FLIPPED not in self._kinds
            and barrels >= 12
            and set_up.homes_filled(self._board, reading)
        ) or (barrels <= barrels_each(start.seats) - 2 and steady >= _CLEARED_SECONDS and not reading.cause):
            self._end(_abandoned(game, reading.time))

    def _seats_if_begun(self, reading: Reading, steady: float) -> tuple[Seat, ...] | None:
        """Who plays, if they have begun although no start position was accepted."""
        if seats := set_up.homes_filled(self._board, reading):
            self._filled_homes = seats, reading.time
        if seats or steady < _BEGUN_SECONDS or reading.hands or self._kinds == self._left_standing:
            return None
        if state := set_up.just_begun(self._board, reading, self._rules):
            return state.seats
        seats, time = self._filled_homes
        return (
            seats
            if seats and reading.time - time < _FIRST_MOVE_SECONDS and set_up.left_home(self._board, reading, seats)
            else None
        )

    def _stand(self) -> Standing:
        standing, old = self._standing_now(), self.standing
        if self._cause and self._reading and standing.status != Status.OVER:
            cells = self._reading.cause_cells if self._reading.cause == self._cause else ()
            standing = replace(
                standing, cause=self._cause, cause_cells=tuple(self._board.cells[cell] for cell in cells)
            )
        if standing.game is not old.game or standing != old:
            self.standing = standing
        return self.standing

    def _standing_now(self) -> Standing:
        play, reading = self._play, self._reading
        if play is None and self._ended:
            return Standing(Status.OVER, self._ended, self._number)
        if play is None:
            if reading and not any(not hand.resting for hand in reading.hands) and any(reading.visible):
                self._waiting = set_up.awaited(self._board, reading), set_up.as_seen(self._board, reading)
            return Standing(Status.WAITING, None, self._number, *self._waiting)
        if doubts := play.doubts():
            return Standing(
                Status.UNSURE,
                play.game,
                self._number,
                Notice(NoticeCode.UNSURE, doubts),
                in_rows(play.seen(), self._board.size),
            )
        return Standing(Status.PLAYING, play.game, self._number, play.notice())


def _played_back(game: Game, history: History) -> bool:
    """Whether legal moves in plain view, and nothing else, have led back to the start position."""
    # The first two moves are guessed in a game that was picked up late.
    events = (*game.events[2:], *history.events[2:])
    plain = (
        not each.guessed if isinstance(each, Move) else getattr(each, "action", None) == Action.TAKEN_BACK
        for each in events
    )
    return set_up.is_set_up(history.state) and all(plain)


def _abandoned(game: Game, time: float) -> Game:
    """Ended, with the warnings withdrawn that were raised while the barrels were gathered."""
    homes, events, first = game.start.board.homes(game.start.seats), game.events, len(game.events)
    for at, event in reversed(list(enumerate(events))):
        if isinstance(event, Foul) and event.outcome in (Outcome.OPEN, Outcome.STANDS):
            if event.start != event.end and not homes[game.start.board.index(event.end)]:
                break
            first = at
        elif takes_turn(event) and not (isinstance(event, Move) and homes[game.start.board.index(event.end)]):
            break
    gathering: list[Event] = [
        replace(event, outcome=Outcome.WITHDRAWN) for event in events[first:] if isinstance(event, Foul)
    ]
    return Game(game.start, (*events[:first], *gathering, Correction(Action.CLEARED, time=round(time, 2))))
