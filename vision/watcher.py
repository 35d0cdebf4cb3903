"""Watches a grid of any size for hands and for lasting changes. It knows nothing of OVO."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.grid import Grid
from referee.reading import Reach
from vision.frames import Frame
from vision.hands import Hands, Mask, grown, per_cell
from vision.layout import CELL_PX, CHANGE, COVER_PER_CELL, HIDDEN, MARGIN
from vision.network import Floats, Network, Sight, exposure_gap, log_softmax, logarithm
from vision.view import Viewer

INNER = (slice(MARGIN, -MARGIN),) * 2
"""The board's own cells, in an array that has the margin too."""

_MOTION = 0.3
"""A change in the thumbnail that is worth a look: about 7% of a point's brightness."""
_LOOK_ANYWAY = 2.0
_SETTLES_IN = 0.25
"""Seconds in view before a cell is taken into the reference, when no hand is left."""
_SETTLES_BESIDE_A_HAND_IN = 0.55
_LONGEST_STEP = 0.5


@dataclass(frozen=True, eq=False)
class Glimpse:
    """What one frame showed. Masks are rows × columns."""

    sight: Sight
    fresh: bool
    """False when nothing had moved, and `sight` is an earlier frame's."""
    hidden: Mask
    reaches: tuple[Reach, ...]
    settled: Mask
    """Cells that have been in view for a while."""
    changed: Mask
    """Cells just found to hold something else than before."""
    nudged: Mask
    """Cells just found to hold the same thing, placed a little differently."""


class Watcher:
    """The network compares each view with a reference: the board as it last lay in plain view, cell by cell."""

    def __init__(self, grid: Grid) -> None:
        self.viewer = Viewer(grid)
        self.hands = Hands(grid.columns, grid.rows)
        self._network = Network()
        self._reference: Floats | None = None
        self._thumbnail: Floats | None = None
        self._last: Glimpse | None = None
        self._time = self._looked = self._checked = 0.0
        self._due = False
        shape = (grid.rows + 2 * MARGIN, grid.columns + 2 * MARGIN)
        self._clear_since = np.full(shape, -np.inf)
        self._change = np.zeros((*shape, 3), np.float32)
        self._nothing = np.zeros((grid.rows, grid.columns), bool)

    def move_to(self, grid: Grid) -> None:
        """The board has moved, with all that is on it."""
        self.viewer, self._due = Viewer(grid), True

    def watch(self, frame: Frame, still: bool = False) -> Glimpse:
        """A `still` is a settled view by itself, however little time it stands for."""
        time, last = frame.time, self._last
        seconds, self._time = min(time - self._time, _LONGEST_STEP), time
        thumbnail = logarithm(self.viewer.thumbnail(frame.picture_bgr))
        if last and not (still or self._due or time - self._looked >= _LOOK_ANYWAY or self._moved(thumbnail)):
            reaches = self.hands.hold(time, seconds)
            return Glimpse(last.sight, False, last.hidden, reaches, last.settled, self._nothing, self._nothing)

        view = logarithm(self.viewer.view(frame.picture_bgr))
        if self._reference is None:
            self._reference = view
        sight = self._look(view, self._reference)
        if self._reference_is_haunted(view, sight, time):
            sight = self._look(view, self._reference)
        self._thumbnail, self._looked = thumbnail, time
        hidden = sight.cells[..., HIDDEN] > -0.5
        reaches = self.hands.follow(sight, hidden[INNER], time, seconds)
        settled, change = self._settle(view, sight, hidden, time, still)
        self._last = Glimpse(
            sight, True, hidden[INNER], reaches, settled[INNER], change[INNER] == 2, change[INNER] == 1
        )
        return self._last

    def _look(self, view: Floats, reference: Floats) -> Sight:
        return self._network.look(view, reference, self.viewer.lean)

    def _moved(self, thumbnail: Floats) -> bool:
        assert self._thumbnail is not None
        gaps = thumbnail - self._thumbnail
        gaps -= gaps.mean(axis=(1, 2), keepdims=True)
        return bool(np.abs(gaps).sum(axis=0).max() > 3 * _MOTION)

    def _settle(self, view: Floats, sight: Sight, hidden: Mask, time: float, still: bool) -> tuple[Mask, np.ndarray]:
        """Take cells that have been clear for long enough into the reference, and say how they had changed."""
        near_hand = hidden | (per_cell(grown(sight.cover > 0.5, 1)) > 0.1)
        self._clear_since = np.where(near_hand, np.inf, np.minimum(self._clear_since, time))
        wait = 0 if still else _SETTLES_BESIDE_A_HAND_IN if near_hand.any() else _SETTLES_IN
        settled = time - self._clear_since >= wait
        # The newest look counts most: it has the least of the hand's shadow in it.
        self._change = (0.5 * self._change + np.exp(log_softmax(sight.cells[..., CHANGE]))) * ~near_hand[..., None]
        change = self._change.argmax(axis=-1) * settled
        self._due = bool((~settled & ~near_hand).any())
        # While a hand is at work, only what has changed is taken, and the rest stays free of its shadow.
        taken = settled if not self.hands.busy(time, 1.0) else settled & grown(change > 0, 1)
        self._take(view, taken)
        self._change[taken] = 0
        return settled, change

    def _take(self, view: Floats, cells: Mask) -> None:
        assert self._reference is not None
        if cells.all():
            self._reference = view
        elif cells.any():
            share = cv2.resize(cells.astype(np.float32), None, fx=CELL_PX, fy=CELL_PX, interpolation=cv2.INTER_NEAREST)
            old = self._reference + exposure_gap(view, self._reference)
            self._reference = np.asarray(old + (view - old) * cv2.blur(share, (5, 5)), np.float32)

    def _reference_is_haunted(self, view: Floats, sight: Sight, time: float) -> bool:
        """A hand that got into the reference looks like a hand for ever. Swapping the two views shows which has it."""
        assert self._reference is not None
        cover = sight.cover > 0.5
        if not cover.any() or self.hands.busy(time, 1.5) or time - self._checked < 1.5:
            return False
        self._checked = time
        ghost = cover & (self._look(self._reference, view).cover > sight.cover - 0.2)
        ghost &= self._look(view, view).cover < 0.2
        if np.count_nonzero(ghost) < COVER_PER_CELL**2 // 2:
            return False
        self._take(view, per_cell(grown(ghost, 1)) > 0)
        return True
