"""Second opinions on a grid that was found with a hand in view, or has been carried through bumps."""

from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from calibration.detect.boards import Found
from calibration.detect.finder import find_board, find_near
from calibration.grid import Grid, Points
from calibration.overhead import Pyramid

FIRST_WAIT, LONGEST_WAIT = 2.0, 300.0
"""Seconds between measurements. One costs as much as following 400 frames of a still table."""
WORTH_MENDING = 0.05
"""Cells by which a measurement must differ from the grid to count against it."""
SLIPPED = 0.4
"""Cells from which a difference counts even if the measurement was fitted to fewer cells than the grid."""
BACKGROUND_SECONDS = 8.0
"""A routine measurement runs in a thread of its own, and is read so much later: rulings never depend on its speed."""


class Audit:
    """Measures the board afresh, ever more rarely while it agrees. It takes two like results to overrule the grid."""

    def __init__(self, time: float, support: float) -> None:
        self._support = support
        self._confirmed = False
        """Whether the board has ever been found again where the grid is."""
        self._last, self._wait = time, FIRST_WAIT
        self._objection: Points | None = None
        """Where the last measurement put the corners, in the cell coordinates of the grid that it disagreed with."""
        self._running: tuple[Grid, Future[Found | None]] | None = None

    def after_move(self, time: float) -> None:
        self._support *= 0.7
        self._last, self._wait, self._objection, self._running = time, FIRST_WAIT, None, None

    def due(self, time: float) -> bool:
        return abs(time - self._last) >= (BACKGROUND_SECONDS if self._running else self._wait)

    def better_grid(self, pyramid: Pyramid, grid: Grid, time: float) -> Found | None:
        if self._running:
            (grid, measurement), self._running = self._running, None
            return self._judged(measurement.result(), grid, time)
        if self._confirmed and self._objection is None:
            thread = ThreadPoolExecutor(1, "audit")
            self._last, self._running = time, (grid, thread.submit(find_near, pyramid, grid))
            thread.shutdown(wait=False)
            return None
        return self._judged(find_near(pyramid, grid) or self._elsewhere(pyramid, grid), grid, time)

    def _judged(self, found: Found | None, grid: Grid, time: float) -> Found | None:
        self._last, self._wait = time, min(self._wait * (40 if found else 3), LONGEST_WAIT)
        if found is None:
            return None
        earlier, self._objection = self._objection, None
        distance = grid.distance_to(found.grid)
        self._confirmed |= distance < SLIPPED
        # Pieces hide cells and pull at the fit, so a fit to fewer cells than the last is no improvement.
        if distance < WORTH_MENDING or (distance < SLIPPED and found.support < self._support):
            return None
        corners = grid.to_cells(found.grid.corners_px())
        if earlier is not None and np.hypot(*(corners - earlier).T).max() < max(WORTH_MENDING, distance / 3):
            return found
        self._objection, self._wait = corners, FIRST_WAIT
        return None

    def _elsewhere(self, pyramid: Pyramid, grid: Grid) -> Found | None:
        """A grid that was found only once may be a chance pattern, with the board in another place."""
        if self._confirmed or not isinstance(found := find_board(pyramid, (grid.columns, grid.rows)), Found):
            return None
        return Found(min(found.grid.turns(), key=grid.distance_to), found.support)
