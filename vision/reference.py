"""The board as it last lay in plain view, kept cell by cell, and the lasting changes since."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.layout import CELL_PX, CHANGE, CONTENT, CONTRAST, INNER, MARGIN
from vision.masks import Mask, grown, per_cell
from vision.network import Floats, Sight, exposure_gap, usual_cell

_SETTLES_IN, _SETTLES_BESIDE_A_HAND_IN = 0.25, 0.5
_LASTS, _LASTS_UNTOUCHED = 0.5, 1.5
"""Seconds for which a change must show. Where no hand has been, it is most likely a passing shadow."""
_UNTOUCHED = 4.0
"""The odds against a change where no hand has been, as a logarithm."""
_OCCUPANCY = 4.0
"""The most that seeing a cell empty before or after can count."""
_SAME_CONTENT = 1.0
_PATTERN = 3.5
"""The most that a plain comparison of the two patterns can count."""
_SLACK_PX = 3
_SUSPECT_FOR = 8.0
_SURELY_EMPTY, _IN_PLAIN_VIEW = -3.0, 0.7


@dataclass(frozen=True, eq=False)
class News:
    settled: Mask
    changed: Mask
    nudged: Mask


class Reference:
    def __init__(self, view: Floats) -> None:
        shape = (view.shape[1] // CELL_PX, view.shape[2] // CELL_PX)
        self.view = view
        self.due = np.inf
        """When another look would settle something, even if nothing moves."""
        self.empty_cell = np.zeros((CELL_PX, CELL_PX), np.float32)
        """What this set's empty cells have in common, in the present light."""
        self._occupied: Floats | None = None
        self._clear_since = np.full(shape, -np.inf)
        self._changing_since = np.full(shape, np.inf)
        self._touched = np.zeros(shape, bool)
        self._suspect_until = np.full(shape, -np.inf)

    def update(self, view: Floats, sight: Sight, hidden: Mask, time: float, still: bool, busy: bool) -> News:
        """`busy` says that a hand is at work. A `still` is a settled view by itself."""
        near_hand = hidden | (per_cell(grown(sight.cover > 0.5, 1)) > 0.1)
        self._touched |= near_hand
        self._clear_since = np.where(near_hand, np.inf, np.minimum(self._clear_since, time))
        settles_at = self._clear_since + (0 if still else _SETTLES_BESIDE_A_HAND_IN if busy else _SETTLES_IN)
        settled = settles_at <= time

        contents, change = sight.cells[..., CONTENT], sight.cells[..., CHANGE]
        occupied = np.logaddexp(contents[..., 1], contents[..., 2]) - contents[..., 0]
        self._occupied = occupied if self._occupied is None else self._occupied
        odds = sight.odds_of_change + _occupancy_odds(self._occupied, occupied)
        for row, column in np.argwhere(~near_hand & (np.abs(odds) < _PATTERN)).tolist():
            odds[row, column] += _pattern_odds(self.view, view, row, column)
        changing = ~near_hand & (odds > _UNTOUCHED * ~(self._touched | still))
        self._changing_since = np.where(changing, np.minimum(self._changing_since, time), np.inf)
        lasts_at = self._changing_since + (0 if still else np.where(self._touched, _LASTS, _LASTS_UNTOUCHED))
        changed = settled & (lasts_at <= time)
        nudged = settled & ~changing & self._touched & (change[..., 1] > change[..., 0]) & (occupied > 0)

        # While a hand is at work only what has changed is taken, and the rest stays free of its shadow.
        taken = changed | nudged if busy else settled & (changed | ~changing)
        self._suspect_until[taken & self._touched] = time + _SUSPECT_FOR
        self._touched &= ~taken
        # A barrel of the board's own wood may hardly show. Once in the reference, it would not show at all.
        taken &= changed | ~(sight.suspect & (time < self._suspect_until))
        self.take(view, taken)
        self._occupied = np.where(taken, occupied, self._occupied)
        if not busy and taken.mean() > _IN_PLAIN_VIEW:
            empty = (taken & (occupied < _SURELY_EMPTY))[INNER]
            self.empty_cell = usual_cell(view, np.pad(empty, MARGIN))
        self._changing_since[taken] = np.inf
        waits = np.concatenate([settles_at[~settled], np.maximum(lasts_at, settles_at)[~changed]])
        self.due = float(waits.min(initial=np.inf))
        return News(settled, changed, nudged)

    def take(self, view: Floats, cells: Mask) -> None:
        if cells.all():
            self.view = view
        elif cells.any():
            share = cv2.resize(cells.astype(np.float32), None, fx=CELL_PX, fy=CELL_PX, interpolation=cv2.INTER_NEAREST)
            old = self.view + exposure_gap(view, self.view)
            self.view = np.asarray(old + (view - old) * cv2.blur(share, (5, 5)), np.float32)


def _pattern_odds(before: Floats, now: Floats, row: int, column: int) -> float:
    """A second opinion that owes nothing to training: whether the cell's pattern is the same, give or take a nudge."""
    cell = (slice(None), slice(row * CELL_PX, (row + 1) * CELL_PX), slice(column * CELL_PX, (column + 1) * CELL_PX))
    old, new = before[cell].mean(axis=0), now[cell].mean(axis=0)[_SLACK_PX:-_SLACK_PX, _SLACK_PX:-_SLACK_PX]
    alike = float(cv2.matchTemplate(old, new, cv2.TM_CCOEFF_NORMED).max())
    # In a cell with no pattern, only noise would be compared.
    contrast = min(max(float(old.std()), float(new.std())) / (0.2 * CONTRAST), 1)
    return _PATTERN * contrast * min(max((0.7 - alike) / 0.2, -1), 0.6)


def _occupancy_odds(before: Floats, now: Floats) -> Floats:
    """A piece that came or went speaks for a change, a cell that stayed empty against, and one still full a little."""
    sureness = np.minimum(np.minimum(np.abs(before), np.abs(now)), _OCCUPANCY)
    same = np.where(now > 0, np.minimum(sureness, _SAME_CONTENT), 1.5 * sureness)
    return np.asarray(np.where(before * now < 0, sureness, -same), np.float32)
