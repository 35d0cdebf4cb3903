"""Keeping the grid on the board from one frame to the next.

Four methods are tried, each about ten times as costly as the one before: a check that nothing has moved, optical flow
from a keyframe, alignment with a template of the board, and a search of the whole picture.
"""

import math
from dataclasses import dataclass

import cv2

from calibration.detect.boards import Found
from calibration.detect.finder import find_at_scale, find_board, find_near
from calibration.edges import Picture
from calibration.follow.audit import Audit
from calibration.follow.backoff import LONGEST_WAIT_SECONDS, PHOTO_SECONDS, Backoff
from calibration.follow.blur import is_blurred
from calibration.follow.keyframe import Keyframe, Match
from calibration.follow.template import BoardTemplate, Turn, board_view
from calibration.grid import Grid
from calibration.overhead import Overhead, Pyramid
from calibration.problems import NoGrid, Problem

# These were set on rendered games: see tools/following.py.
MOVED_CELLS = 0.035
"""Anything less is within the error of measuring, and leaves the grid as it is."""
JUMPED_CELLS = 0.25
"""After such a step in one frame the board may still be sliding."""
ELSEWHERE_CELLS = 0.5
"""A board that is found this far from corners given by hand overrules them."""
KEYFRAME_REACH_CELLS = 0.5
"""A board that has moved this far needs a new keyframe."""
FRESH_SHARE = 0.7
"""A keyframe is renewed when a smaller share of its features is found than this."""
RENEW_SECONDS, COVERED_RENEW_SECONDS = 4.0, 20.0
"""The least time between such renewals, without and with a hand over the board."""
REFRESH_SECONDS = 25.0
"""An uncovered board is aligned at least this often, so that the template knows where the pieces stand."""
CHECK_SECONDS = 2.0
"""The longest that a board of which some part has changed is taken as unmoved without the flow."""
RETRY_SECONDS = 0.3
"""Between tries of the flow on a board that has long been missed, and between alignments of one that is followed."""
LONGEST_RETRY_SECONDS = 2.4
"""Between alignments of a missed board. Up to this, they are a third of the time that it has been missed apart."""
SEARCH_SECONDS, LOST_SECONDS = 1.5, 3.0
"""For how long the board may be missed before it is searched for, and before there is no grid."""
HIDDEN_SHARE, HIDDEN_SECONDS = 0.3, 8.0
"""A board that is missed with so many of its cells covered is taken to be under hands, for at most so long."""
STEADY_SECONDS = 3.0
"""A board that had not moved for this long is taken to stay where it is while the picture is blurred."""
UNTURNED_LEAD, TURNED_LEAD, TURNED_IN_VIEW_LEAD = 0.06, 0.15, 0.3
"""The least `Turn.lead` for a regained board to count as lying as before, for it to count as turned, and for a board
that the flow never lost to count as turned. A wrong turn led by 0.15 at most in 7,800 pairs of rendered views."""
IN_PLACE_CELLS = 0.15
"""A board that is regained this near to its last place has hardly been turned, and need not show that it was not."""
RENAME_DEGREES = 50
"""More than 45, so that a board that stands on its corner keeps one naming."""


@dataclass(frozen=True)
class GridStatus:
    """The board in one frame. While `moving`, the grid is only where the board was last seen."""

    grid: Grid | None
    moving: bool = False
    problem: Problem | None = None
    seen: tuple[int, int] | None = None
    """The columns and rows of the grid that shows instead."""


@dataclass
class _Board:
    """A board that has been found. Times are those of the frames."""

    grid: Grid
    """As last reported."""
    match: Match | None
    """As last measured, which is within MOVED_CELLS of `grid`."""
    picture_bgr: Picture
    """In which it was last seen."""
    template: BoardTemplate
    keyframe: Keyframe
    audit: Audit | None
    """None for a grid that was given by hand, which is not questioned."""
    learned_at: float
    """When the template last took in a frame."""
    to_learn: Overhead | None = None
    """The last frame's view. It waits for the next frame, which says where the hands were in it."""
    moved_at: float = -math.inf
    tracked_at: float = -math.inf
    aligned_at: float = -math.inf
    missed_since: float | None = None
    missed_under_hands: bool = False
    blurred: bool = False

    @property
    def pose(self) -> Grid:
        return self.match.grid if self.match else self.grid


class GridKeeper:
    """Finds the board, follows it, and gives the very same Grid object for as long as it has not moved.

    A `remembered` grid is checked against the first picture. One given `by_hand` is taken on trust, unless it is
    also `restored` from an earlier run and the board is plainly found elsewhere.
    """

    def __init__(
        self, columns: int, rows: int, remembered: Grid | None = None, by_hand: bool = False, restored: bool = False
    ) -> None:
        self._size = columns, rows
        self._remembered = remembered if remembered and (remembered.columns, remembered.rows) == self._size else None
        self._by_hand = by_hand and self._remembered is not None
        self._restored = restored
        self._hold_names = False
        self._board: _Board | None = None
        self._backoff = Backoff()
        self._failure = NoGrid(Problem.NO_BOARD)
        self._time = math.inf
        self._filmed = False
        """Whether two pictures have come close together. A later pause is then a hold-up, and makes no photo."""

    def hold_names(self, hold: bool) -> None:
        """While held, cells keep their names however the board is turned. Otherwise names follow the picture."""
        self._hold_names = hold

    def rename(self, quarters: int) -> None:
        """The board lies so many quarter turns clockwise of how its cells are named. The names turn with it."""
        if self._size[0] != self._size[1] and quarters % 2:
            raise ValueError("a board that is not square can only be turned by half turns")
        if board := self._board:
            self._adopt(board.picture_bgr, Found(board.pose.turned(quarters), 0))

    def update(self, picture_bgr: Picture, time: float, covered_cells: Picture | None = None) -> GridStatus:
        """Look at the next frame. `covered_cells`, bool (rows, columns), are those under hands in the last one."""
        self._filmed |= self._since(time) < PHOTO_SECONDS
        self._time = time
        picture_wh = picture_bgr.shape[1], picture_bgr.shape[0]
        if self._board and self._board.grid.picture_wh != picture_wh:
            self._adopt(cv2.resize(self._board.picture_bgr, picture_wh), Found(self._board.pose.resized(picture_wh), 0))
        board = self._board
        status = self._follow(board, picture_bgr, covered_cells) if board else self._find_first(picture_bgr)
        if not self._hold_names and status.grid and not status.moving and _misnamed(status.grid):
            return self._adopt(picture_bgr, Found(status.grid.upright(), 0))
        return status

    def _since(self, time: float) -> float:
        return abs(self._time - time)

    def _find_first(self, picture_bgr: Picture) -> GridStatus:
        known = self._remembered and self._remembered.resized((picture_bgr.shape[1], picture_bgr.shape[0]))
        found = None if self._by_hand and not self._restored else self._search(picture_bgr, known)
        if known and found:
            nearest = min(found.grid.turns(), key=known.distance_to)
            if known.distance_to(nearest) > (ELSEWHERE_CELLS if self._by_hand else MOVED_CELLS):
                self._by_hand, known = False, nearest
            found = Found(known, found.support)
        elif known and self._by_hand:
            found = Found(known, 0)
        return self._adopt(picture_bgr, found) if found else self._no_grid()

    def _follow(self, board: _Board, picture_bgr: Picture, covered_cells: Picture | None) -> GridStatus:
        if board.to_learn:
            board.template.learn(board.to_learn, covered_cells)
            board.to_learn, board.learned_at = None, self._time
        wholly = self._since(board.tracked_at) >= CHECK_SECONDS
        match = board.keyframe.unmoved(picture_bgr, wholly) or self._track(board, picture_bgr)
        if match is None or self._may_have_slipped(board, match):
            match = self._recover(board, picture_bgr, covered_cells)
        elif self._needs_keyframe(board, match, covered_cells):
            match = self._align(board, picture_bgr, match.grid, covered_cells, lost=False) or match
        if match is None:
            return self._missed(board, picture_bgr, covered_cells)
        jumped = self._accept(board, picture_bgr, match)
        clear = board.keyframe.share > FRESH_SHARE and (covered_cells is None or not covered_cells.any())
        due = board.audit if clear and board.audit and board.audit.due(self._time) else None
        if due and (better := due.better_grid(Pyramid(picture_bgr), board.pose, self._time)):
            return self._adopt(picture_bgr, better)
        return GridStatus(board.grid, moving=jumped)

    def _missed_seconds(self, board: _Board) -> float:
        return 0.0 if board.missed_since is None else self._since(board.missed_since)

    def _track(self, board: _Board, picture_bgr: Picture) -> Match | None:
        if self._missed_seconds(board) > SEARCH_SECONDS and self._since(board.tracked_at) < RETRY_SECONDS:
            return None
        board.tracked_at = self._time
        return board.keyframe.track(picture_bgr)

    def _may_have_slipped(self, board: _Board, match: Match) -> bool:
        """Whether the flow has the board at a new place, by so few features that they may be their neighbours."""
        if match is board.match or board.keyframe.share > FRESH_SHARE:
            return False
        return match.distance_to(board.grid) > (JUMPED_CELLS if board.missed_since is None else IN_PLACE_CELLS)

    def _accept(self, board: _Board, picture_bgr: Picture, match: Match) -> bool:
        """Take this as the board's place. Returns whether it has jumped there since the last frame of a film."""
        jumped = False
        if match is not board.match and (step := match.distance_to(board.grid)) > MOVED_CELLS:
            jumped = self._filmed and step > JUMPED_CELLS
            board.grid, board.moved_at = match.grid, self._time
        if jumped:
            board.to_learn = None  # Nobody looks for hands on a board that is moving.
        board.match, board.picture_bgr, board.missed_since, board.blurred = match, picture_bgr, None, False
        return jumped

    def _needs_keyframe(self, board: _Board, match: Match, covered_cells: Picture | None) -> bool:
        if self._since(board.aligned_at) < RETRY_SECONDS:
            return False
        uncovered = covered_cells is None or not covered_cells.any()
        wait = RENEW_SECONDS if uncovered else COVERED_RENEW_SECONDS
        if board.keyframe.share < FRESH_SHARE and self._since(board.aligned_at) > wait:
            return True
        if uncovered and self._since(max(board.aligned_at, board.learned_at)) > REFRESH_SECONDS:
            return True
        reach = KEYFRAME_REACH_CELLS * (1 if board.keyframe.share > FRESH_SHARE else 2)
        return match is not board.match and match.distance_to(board.keyframe.grid) > reach

    def _recover(self, board: _Board, picture_bgr: Picture, covered_cells: Picture | None) -> Match | None:
        """Align a board that the flow has lost, ever more rarely."""
        if self._since(board.aligned_at) < min(self._missed_seconds(board) / 3, LONGEST_RETRY_SECONDS):
            return None
        board.aligned_at, board.blurred = self._time, is_blurred(picture_bgr)
        return None if board.blurred else self._align(board, picture_bgr, board.pose, covered_cells, lost=True)

    def _align(
        self, board: _Board, picture_bgr: Picture, guess: Grid, covered_cells: Picture | None, lost: bool
    ) -> Match | None:
        """Measure the board against its template, and make this picture the keyframe."""
        board.aligned_at, pyramid = self._time, Pyramid(picture_bgr)
        view = board_view(pyramid, guess)
        match = board.template.align(pyramid, view)
        if match is None:
            return None
        if match.grid is not guess:
            view = board_view(pyramid, match.grid)
        turn = board.template.likeliest_turn(view) if self._hold_names else Turn(0, math.inf)
        if lost:
            quarters = self._quarters_turned(board, turn, match.distance_to(guess))
        else:
            quarters = turn.quarters if turn.lead > TURNED_IN_VIEW_LEAD else 0
        if quarters is None:
            return None
        if quarters:
            match = Match(match.grid.turned(quarters), match.points)
            view = board_view(pyramid, match.grid)
        if board.audit and match.distance_to(guess) > ELSEWHERE_CELLS:
            board.audit.after_move(self._time)
        usable = board.template.agrees_with(view, covered_cells)
        board.keyframe = Keyframe(picture_bgr, match.grid, usable)
        trusted = quarters == turn.quarters and usable.mean() > 0.5 and (not lost or turn.lead > TURNED_LEAD)
        if trusted and self._since(board.learned_at) > RENEW_SECONDS / 2:
            board.to_learn = view
        return match

    def _quarters_turned(self, board: _Board, turn: Turn, distance_cells: float) -> int | None:
        """For a board that has been regained. None while it is worth waiting for a clearer view."""
        if turn.lead > (TURNED_LEAD if turn.quarters else UNTURNED_LEAD):
            return turn.quarters
        can_wait = self._filmed and self._missed_seconds(board) < LOST_SECONDS
        return None if can_wait and distance_cells > IN_PLACE_CELLS else 0

    def _missed(self, board: _Board, picture_bgr: Picture, covered_cells: Picture | None) -> GridStatus:
        if board.missed_since is None:
            # Alignment brings back a board that is still near its place, so searches may become rare.
            board.missed_since, self._backoff = self._time, Backoff(LONGEST_WAIT_SECONDS)
            board.missed_under_hands = under_hands(covered_cells)
            self._failure = NoGrid(Problem.NO_BOARD)
        if board.blurred:
            return GridStatus(board.grid, moving=abs(board.missed_since - board.moved_at) < STEADY_SECONDS)
        missed = self._missed_seconds(board)
        if (missed >= SEARCH_SECONDS or not self._filmed) and (found := self._search(picture_bgr, None)):
            return self._regain(board, picture_bgr, found)
        if missed < LOST_SECONDS:
            return GridStatus(board.grid, moving=True)
        if self._by_hand and not self._hold_names:
            # The corners may have been given, or restored, before the board was put down.
            return self._adopt(picture_bgr, Found(board.grid, 0))
        return self._no_grid()

    def _regain(self, board: _Board, picture_bgr: Picture, found: Found) -> GridStatus:
        """Take up a missed board that a search has found, under its old names."""
        grid = found.grid
        if self._hold_names:
            grid = min(grid.turns(), key=lambda each: abs(math.remainder(each.askew - board.grid.askew, 360)))
            turn = board.template.likeliest_turn(board_view(Pyramid(picture_bgr), grid))
            quarters = self._quarters_turned(board, turn, board.grid.distance_to(grid))
            if quarters is None:
                return GridStatus(board.grid, moving=True)
            grid = grid.turned(quarters)
        if board.grid.distance_to(grid) < (ELSEWHERE_CELLS if self._by_hand else MOVED_CELLS):
            return self._adopt(picture_bgr, Found(board.grid, found.support))
        self._by_hand = False
        return self._adopt(picture_bgr, Found(grid, found.support))

    def _search(self, picture_bgr: Picture, near: Grid | None) -> Found | None:
        if not self._backoff.due(picture_bgr, self._time):
            return None
        pyramid = Pyramid(picture_bgr)
        board = self._board
        hidden = board is not None and board.missed_under_hands and self._missed_seconds(board) < HIDDEN_SECONDS
        if board and self._filmed and (hidden or not self._backoff.calm):
            # Most likely somebody is in the way, and a full search would take long to fail.
            found = find_at_scale(pyramid, self._size, board.grid.cell_px())
        else:
            found = (near and find_near(pyramid, near)) or find_board(pyramid, self._size)
        if isinstance(found, Found):
            return found
        self._failure = found
        return None

    def _adopt(self, picture_bgr: Picture, found: Found) -> GridStatus:
        """Start again from this grid, and forget how the board looked before."""
        view = board_view(Pyramid(picture_bgr), found.grid)
        template = BoardTemplate(view)
        keyframe = Keyframe(picture_bgr, found.grid, template.agrees_with(view, None))
        audit = None if self._by_hand else Audit(self._time, found.support)
        self._board = _Board(found.grid, None, picture_bgr, template, keyframe, audit, self._time)
        return GridStatus(found.grid)

    def _no_grid(self) -> GridStatus:
        return GridStatus(None, problem=self._failure.problem, seen=self._failure.seen)


def under_hands(covered_cells: Picture | None) -> bool:
    """Whether so many cells are covered that a board which is missed is more likely hidden than moved."""
    return covered_cells is not None and bool(covered_cells.mean() > HIDDEN_SHARE)


def _misnamed(grid: Grid) -> bool:
    return abs(grid.askew) > RENAME_DEGREES + (0 if grid.columns == grid.rows else 45)
