"""The trial's steps, and whether the referee has seen each. It knows no camera and no clock but the frames'."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from ovo.inspection.perceiving import OF_THE_SYMBOLS
from referee.board import Cell
from referee.causes import Cause
from referee.events import Event, Foul, FoulCode, Move, Peek
from referee.game import Game
from referee.state import State
from web.camera.perception import DOUBTFUL, Perception
from web.trial.trial_services import Step, TrialView

SET_UP_SECONDS, STEP_SECONDS = 90.0, 30.0
"""For setting up, and for each later step, before the trial fails."""
_LASTING_SECONDS = 4.0
"""A cause that holds this long is blamed for a failure. If it is the symbols, waiting longer is of no use."""
_PEEK_WAIT_SECONDS = 1.5
"""A peek is learned and recorded at slightly different moments. Either is waited for this long after the other."""
_FORWARD = {"S": (0, -1), "N": (0, 1), "W": (1, 0), "E": (-1, 0)}
_TOO_FAR_CELLS = 3


class TrialSteps:
    """Any barrel will do: the cells in `view` are only a suggestion.

    `learn_peek` is given the flipped barrel's cell and the time of asking, and says whether a hand has peeked there.
    """

    def __init__(self, learn_peek: Callable[[Cell, float], bool]) -> None:
        self.view = TrialView()
        self._learn_peek = learn_peek
        self._peek_learned = False
        self._peeked_at: float | None = None
        self._step_began: float | None = None
        self._time = 0.0
        self._seconds_by_cause: defaultdict[Cause, float] = defaultdict(float)

    def see(self, game: Game | None, perception: Perception, time: float) -> bool:
        """Returns whether the step has just been done."""
        if self._step_began is None:
            self._step_began = self._time = time
        for cause in perception.causes:
            self._seconds_by_cause[cause] += time - self._time
        self._time, step = time, self.view.step
        assert step is not None
        if game and (cells := self._next_cells(step, game, perception)) is not None:
            later = list(Step)[list(Step).index(step) + 1 :]
            self.view = TrialView(next(iter(later), None), cells, passed=None if later else True)
            self._step_began = time
            self._seconds_by_cause.clear()
            return True
        held = self._seconds_by_cause
        hopeless = [cause for cause in OF_THE_SYMBOLS if cause in perception.causes and held[cause] >= _LASTING_SECONDS]
        if hopeless or time - self._step_began > (SET_UP_SECONDS if step is Step.SET_UP else STEP_SECONDS):
            lasting = [
                cause for cause in sorted(held, key=lambda cause: -held[cause]) if held[cause] >= _LASTING_SECONDS
            ]
            self.view = replace(self.view, passed=False, causes=tuple(hopeless or lasting))
        return False

    def _next_cells(self, step: Step, game: Game, perception: Perception) -> tuple[Cell, ...] | None:
        """If the step has been done, the cells of the next. A guess does not count."""
        deeds = list(filter(_is_a_deed, game.events))
        match step, deeds[-1] if deeds else None:
            case Step.SET_UP, None if not perception.causes:
                return _suggested_move(game.start, 1)
            case Step.MOVE, Move(end=end):
                return (end,)
            # What matters is that the plain end is read, whatever the referee makes of so early a flip.
            case Step.FLIP, _ if perception.cells and not perception.hands:
                seen = perception.cells[game.start.board.index(self.view.cells[0])]
                return self.view.cells if seen.shows == "plain" and seen.doubt < DOUBTFUL else None
            case Step.PEEK, _ if self._peek_is_over(game):
                return _suggested_move(game.state, _TOO_FAR_CELLS)
            case Step.TOO_FAR, Foul(code=FoulCode.UNREACHABLE):
                return ()
        return None

    def _peek_is_over(self, game: Game) -> bool:
        assert self._step_began is not None
        self._peek_learned = self._peek_learned or self._learn_peek(self.view.cells[0], self._step_began)
        signs = self._peek_learned, ends_in_a_peek(game)
        if self._peeked_at is None and any(signs):
            self._peeked_at = self._time
        return all(signs) or (self._peeked_at is not None and self._time - self._peeked_at >= _PEEK_WAIT_SECONDS)


def ends_in_a_peek(game: Game) -> bool:
    """A peek by somebody else is out of turn, but has been seen."""
    match next(filter(_is_a_deed, reversed(game.events)), None):
        case Foul(code=FoulCode.OUT_OF_TURN, start=start, end=end):
            return start == end
        case deed:
            return isinstance(deed, Peek)


def _is_a_deed(event: Event) -> bool:
    return isinstance(event, Foul) or (isinstance(event, Move | Peek) and not event.guessed)


def _suggested_move(state: State, distance: int) -> tuple[Cell, ...]:
    """The first seat's barrel that is nearest the middle of its home, and the empty cell so far in front of it."""
    board, seat = state.board, state.seats[0]
    home, (across, down) = board.home(seat, state.seats), _FORWARD[seat]
    for start in sorted(home, key=lambda cell: abs(2 * home.index(cell) - len(home) + 1)):
        x, y = board.xy(start)
        ahead = [board.cells[(y + down * each) * board.size + x + across * each] for each in range(1, distance + 1)]
        if state[start] and not any(state[cell] for cell in ahead):
            return start, ahead[-1]
    return ()
