"""Watches a grid of any size for hands and for lasting changes. It knows nothing of OVO."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.grid import Grid
from referee.reading import Reach
from vision.frames import Frame
from vision.hands import Hands
from vision.layout import HIDDEN, INNER, MARGIN
from vision.masks import SPECK, Mask, grown, per_cell
from vision.network import Floats, Network, Sight, logarithm
from vision.reference import Reference
from vision.view import Viewer

_MOTION = 0.3
"""A change in the thumbnail that is worth a look: about 7% of a point's brightness."""
_MAYBE_HIDDEN, _CLEARLY_HIDDEN = -0.5, 1.0
"""Odds, as logarithms."""
_LOOK_ANYWAY = 2.0
_FURNITURE_AFTER = 5.0
_LONGEST_STEP = 0.5


@dataclass(frozen=True, eq=False)
class Glimpse:
    """What one frame showed. Masks are rows × columns."""

    view: Floats
    sight: Sight
    fresh: bool
    """False when nothing had moved, and `view` and `sight` are an earlier frame's."""
    hidden: Mask
    reaches: tuple[Reach, ...]
    settled: Mask
    """Cells that have been in view for a while."""
    changed: Mask
    """Cells just found to hold something else than before."""
    nudged: Mask
    """Cells just found to hold the same thing, placed a little differently."""


def _hidden(sight: Sight) -> Mask:
    """A barrel that shows with no hand near may only be hard to make out. An empty cell may have a fallen one on it."""
    in_the_open = per_cell(grown(sight.cover > 0.5, 2)) == 0
    return sight.cells[..., HIDDEN] > np.where(sight.barrels & in_the_open, _CLEARLY_HIDDEN, _MAYBE_HIDDEN)


class Watcher:
    """Runs the network only on frames in which something has moved."""

    def __init__(self, grid: Grid) -> None:
        self.viewer = Viewer(grid)
        self.hands = Hands(grid.columns, grid.rows)
        self._network = Network()
        self._reference: Reference | None = None
        self._thumbnail: Floats | None = None
        self._last: Glimpse | None = None
        self._time = self._due = self._checked = 0.0
        self._margin = np.pad(np.zeros((grid.rows, grid.columns), bool), MARGIN, constant_values=True)
        self._nothing = np.zeros((grid.rows, grid.columns), bool)

    def move_to(self, grid: Grid) -> None:
        """The board has moved, with all that is on it."""
        self.hands.shove(self.viewer.grid.distance_to(grid))
        self.viewer, self._due = Viewer(grid), 0.0

    def watch(self, frame: Frame, still: bool = False) -> Glimpse:
        """A `still` is a settled view by itself, however little time it stands for."""
        time, last = frame.time, self._last
        seconds, self._time = min(time - self._time, _LONGEST_STEP), time
        thumbnail = logarithm(self.viewer.thumbnail(frame.picture_bgr))
        if last and not (still or time >= self._due or self._moved(thumbnail)):
            reaches = self.hands.hold(time)
            return replace(last, fresh=False, reaches=reaches, changed=self._nothing, nudged=self._nothing)

        view = logarithm(self.viewer.view(frame.picture_bgr))
        self._reference = reference = self._reference or Reference(view)
        sight = self._look(view, reference.view)
        if self._was_haunted(reference, view, sight, time):
            sight = self._look(view, reference.view)
        self._thumbnail = thumbnail
        hidden = _hidden(sight)
        reaches = self.hands.follow(sight, hidden[INNER], time, seconds)
        news = reference.update(view, sight, hidden, time, still, busy=not still and self.hands.busy(time, 1.0))
        if sight.cover.max() > 0.5 and not self.hands.busy(time, _FURNITURE_AFTER):
            # What has lain beside the board for so long is part of the table.
            reference.take(view, self._margin & ~grown(hidden & ~self._margin, 1))
        self._due = min(reference.due, time + _LOOK_ANYWAY)
        self._last = Glimpse(
            view, sight, True, hidden[INNER], reaches, news.settled[INNER], news.changed[INNER], news.nudged[INNER]
        )
        return self._last

    def _look(self, view: Floats, reference: Floats) -> Sight:
        assert self._reference is not None
        return self._network.look(view, reference, self._reference.empty_cell, self.viewer.lean)

    def _moved(self, thumbnail: Floats) -> bool:
        assert self._thumbnail is not None
        gaps = thumbnail - self._thumbnail
        gaps -= gaps.mean(axis=(1, 2), keepdims=True)
        return bool(np.abs(gaps).sum(axis=0).max() > 3 * _MOTION)

    def _was_haunted(self, reference: Reference, view: Floats, sight: Sight, time: float) -> bool:
        """A hand that got into the reference looks like a hand for ever. Swapping the two views shows which has it."""
        cover = sight.cover > 0.5
        if not cover.any() or self.hands.busy(time, 1.5) or time - self._checked < 1.5:
            return False
        self._checked = time
        ghost = cover & (self._look(reference.view, view).cover > sight.cover - 0.2)
        ghost &= self._look(view, view).cover < 0.2
        if np.count_nonzero(ghost) < SPECK:
            return False
        reference.take(view, per_cell(grown(ghost, 1)) > 0)
        return True
