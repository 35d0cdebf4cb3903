"""From a frame to what is on and over a board of any game: the grid, the picture's quality, the hands and the cells."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from calibration.follow.keeper import GridKeeper, GridStatus, under_hands
from calibration.grid import Grid
from referee.causes import Cause
from referee.reading import HandReading
from vision.background import Background
from vision.cells import CellReader, Cover
from vision.frames import Frame
from vision.given_grid import GivenGrid
from vision.hands import RESTS_AFTER_SECONDS, HandTracker
from vision.model.cell_net import HIDDEN
from vision.model.hand_net import HEAD, MARGIN, NOTHING, POINTS, HandNet
from vision.model.overview_net import OverviewNet
from vision.model.runtime import Floats, Mask
from vision.motion import MotionGate, thumbnail
from vision.never_seen import NeverSeen
from vision.no_grid import NoGridJudge
from vision.quality import PictureJudge, Verdict
from vision.rectify import Rectifier, View, per_cell

_LOOK_ANYWAY_SECONDS = 2.0
_SLOW_HAND_POINTS, _SLOW_HAND_SECONDS = 6 * POINTS**2, 0.2
"""A hand that has changed no more of the thumbnail is not looked at again so soon."""
SHARPER = 0.025
"""Cells of blur less, with which a picture is worth reading again."""
_AT_WORK_SECONDS = 1.0
_ANOTHER_VIEW = 1.5
"""Cells that the grid may jump before the old background is of no more use."""
_RENAMED_DEGREES = 60
"""A grid that jumps round so far may have given its cells other names."""
_PUSHED = 0.1
"""Cells that the grid moves in one frame when the board is pushed, rather than the camera trembling."""
_MAYBE_FINGERS = 0.15
"""The chance from which a cell is read again after a hand, even if it looks the same."""
_BOARD = (slice(MARGIN, -MARGIN),) * 2


@dataclass(frozen=True, eq=False)
class Observation:
    """What one frame showed. What is on the cells is in the pipeline's `cells`."""

    verdict: Verdict
    hands: tuple[HandReading, ...] = ()
    view: View | None = None
    """None unless the cells were read in this frame."""
    board_moved: bool = False


class VisionPipeline:
    def __init__(
        self, columns: int, rows: int, keeper: GridKeeper | None = None, given: GivenGrid | None = None
    ) -> None:
        """The keeper sees no frame until a `given` grid has been found to lie on the cells."""
        self._given = given
        self.keeper = keeper or GridKeeper(columns, rows)
        self.grid_status = GridStatus(None)
        self.rectifier: Rectifier | None = None
        overview_net = OverviewNet()
        overview = lru_cache(maxsize=1)(lambda view: overview_net.run(view.picture_bgr))
        self.judge = PictureJudge(overview)
        self.hands = HandTracker(columns, rows)
        self.cells = CellReader(columns * rows)
        self.cover = np.zeros(((rows + 2 * MARGIN) * POINTS, (columns + 2 * MARGIN) * POINTS), np.float32)
        """The chance that each point of the view is under a hand, a head or a thing."""
        self._under_a_head = np.zeros(columns * rows, bool)
        self._no_grid = NoGridJudge(columns, overview_net)
        self._hand_net = HandNet()
        self._background: Background | None = None
        self._gate = MotionGate()
        self._verdict = Verdict()
        self._never_seen = NeverSeen(columns * rows, overview)
        self._looked = self._moved = self._explained = -math.inf
        self._softest = 0.0
        """The most blur at which cells were read since all were last read."""
        self._covered: Mask | None = None
        self._near = np.zeros((rows, columns), bool)

    def see(self, frame: Frame, still: bool = False) -> Observation:
        """A `still` is a settled view by itself, however little time it stands for."""
        time, missing = frame.time, self.judge.frames_are_missing(frame.time) and not still
        if self._given and (objection := self._given.objection(frame)):
            self.grid_status = GridStatus(self._given.grid)
            return Observation(Verdict(objection, blind=True))
        self._given = None
        self.grid_status = self.keeper.update(frame.picture_bgr, time, self._covered)
        self.cells.idle()
        grid = self.grid_status.grid
        if grid is None or self.grid_status.moving:
            return self._without_board(frame)
        pushed = self._follow(grid)
        assert self.rectifier is not None
        view = self.rectifier.view(frame.picture_bgr)
        small = thumbnail(view.crop_bgr, (self.cover.shape[1], self.cover.shape[0]))
        motion = math.inf if still else self._gate.moving_points(view, small)
        self._moved = time if motion else self._moved
        moved = motion > _SLOW_HAND_POINTS * (self._near.any() and time - self._looked < _SLOW_HAND_SECONDS)
        due = self._looked + (_LOOK_ANYWAY_SECONDS / 8 if self._verdict.cause == Cause.BLUR else _LOOK_ANYWAY_SECONDS)
        if moved or time >= due:
            self._gate.keep(view, small)
            self._looked = time
            hands = self._look_at_hands(view, small, time, still)
            if self._verdict.cause == Cause.TOO_STEEP:
                self._verdict = Verdict(self._no_grid.cause_of_slant(frame.picture_bgr))
        elif time >= self.cells.due and not (self._verdict.cause and not self._verdict.cells):
            hands = self.hands.hold(time)
        else:
            verdict = Verdict(Cause.GAP, blind=True) if missing else self._never_seen.overrule(self._verdict)
            return Observation(verdict, self.hands.hold(time))
        observation = self._look_at_cells(view, hands, time, still, pushed)
        return Observation(Verdict(Cause.GAP, blind=True), hands, observation.view) if missing else observation

    def cover_at(self, x: float, y: float) -> float:
        """The most that is over a barrel's top at a point, given in cell coordinates."""
        left, top = (max(round((at + MARGIN + 0.5) * POINTS) - 1, 0) for at in (x, y))
        return float(self.cover[top : top + 2, left : left + 2].max(initial=0))

    def turn(self, quarters: int) -> None:
        """The board was turned while it was not seen. Its cells get their names back."""
        self.keeper.rename(quarters)
        empties, self.cells = self.cells.empties, CellReader(len(self.cells.empties))
        self.cells.empties, self.rectifier, self._covered = empties, None, None

    def _without_board(self, frame: Frame) -> Observation:
        if frame.time - self._explained >= _AT_WORK_SECONDS or not self._verdict.blind:
            cause = self._no_grid.cause(frame.picture_bgr, self.grid_status)
            if cause is None and self.grid_status.moving:
                cause = Cause.COVERED if under_hands(self._covered) else Cause.SHAKING
            self._verdict, self._explained = Verdict(cause or Cause.NO_BOARD, blind=True), frame.time
        self._gate = MotionGate()
        self.cells.lose_sight()
        # Hands that hide the board are still there.
        hands = self.hands.hold(frame.time) if self._verdict.cause == Cause.COVERED and self.grid_status.moving else ()
        return Observation(self._verdict, hands, board_moved=not hands)

    def _follow(self, grid: Grid) -> bool:
        """Whether the board has been pushed."""
        if self.rectifier and self.rectifier.grid is grid:
            return False
        distance = self.rectifier.grid.distance_to(grid) if self.rectifier else math.inf
        if distance > _ANOTHER_VIEW:
            self._background, self._gate = None, MotionGate()
        if self.rectifier and abs(math.remainder(grid.askew - self.rectifier.grid.askew, 360)) > _RENAMED_DEGREES:
            self.cells, self._covered = CellReader(grid.columns * grid.rows), None
        self.rectifier = Rectifier(grid)
        return distance > _PUSHED

    def _look_at_hands(self, view: View, small: Floats, time: float, still: bool) -> tuple[HandReading, ...]:
        assert self.rectifier is not None
        self._background = background = self._background or Background(view.small)
        maps = self._hand_net.run(view.small, background.picture_bgr)
        covered = per_cell(1 - maps.cover[..., NOTHING], POINTS) > 0.3
        if covered[_BOARD].any() and (still or time - self._moved >= RESTS_AFTER_SECONDS / 2):
            # A hard shadow or another lamp can look like a hand, and would for ever.
            clear = np.zeros_like(covered)
            clear[_BOARD].flat[
                self.cells.shows_through(view, self.rectifier, np.flatnonzero(covered[_BOARD]).tolist())
            ] = True
            if clear.any():
                background.take(view.small, clear)
                maps = self._hand_net.run(view.small, background.picture_bgr)
                maps.cover[clear.repeat(POINTS, 0).repeat(POINTS, 1)] = np.eye(1, maps.cover.shape[-1], NOTHING)
                covered = per_cell(1 - maps.cover[..., NOTHING], POINTS) > 0.3
        self.cover, self._covered = 1 - maps.cover[..., NOTHING], covered[_BOARD]
        self._under_a_head = (per_cell(maps.cover[..., HEAD], POINTS)[_BOARD] > 0.5).ravel()
        hands = self.hands.follow(maps, time)
        near = cv2.dilate((self.cover > 0.5).view(np.uint8), np.ones((3, 3), np.uint8))
        self._near = (per_cell(near.astype(np.float32), POINTS) > 0.2)[_BOARD]
        self._verdict = self.judge.judge(view, small, self.rectifier, self._near, time)
        if not self._verdict.cause or self._verdict.cells:
            background.update(
                view.small, covered, time, not still and time - self.hands.last_moved() < _AT_WORK_SECONDS
            )
        return hands

    def _look_at_cells(
        self, view: View, hands: tuple[HandReading, ...], time: float, still: bool, pushed: bool
    ) -> Observation:
        assert self.rectifier is not None
        verdict = self._verdict
        if verdict.cause and not verdict.cells and not still:
            self.cells.lose_sight()
            return Observation(verdict, hands, board_moved=pushed)
        self._softest = max(self._softest, self.judge.blur)
        if self.judge.blur < self._softest - SHARPER:
            # A change of focus changes all cells alike, so none of them would be found to differ.
            self._softest = self.judge.blur
            self.cells.lose_sight()
        cover, near = per_cell(self.cover, POINTS)[_BOARD].ravel(), self._near.ravel()
        if verdict.cause == Cause.GLARE and not still:
            cover[list(verdict.cells)] = 1
        fingers, held = self._under_a_head.copy(), np.zeros_like(near)  # A head may hide fingers.
        held[[cell for hand in hands for cell, chance in hand.contact.items() if chance >= _MAYBE_FINGERS]] = True
        fingers[[cell for hand in hands for cell, chance in hand.fingers.items() if chance >= _MAYBE_FINGERS]] = True
        self.cells.update(view, self.rectifier, Cover(cover, near, fingers, held), time, still)
        self._never_seen.note(verdict, view, self.cells.outputs[:, HIDDEN], self.cells.occupied)
        verdict = self._never_seen.overrule(verdict)
        if self.cells.jumped + bool(hands) > 1 and not still:
            verdict = self.judge.judge_cut(time)
        return Observation(verdict, hands, view, pushed)
