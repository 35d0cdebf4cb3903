"""Groups the cells that a watcher finds changed into moments."""

import numpy as np

from vision.watcher import Glimpse

_TOGETHER = 0.7
"""Seconds within which changes belong to one turn."""


class Changes:
    def __init__(self) -> None:
        self.moments: list[tuple[float, list[int]]] = []

    def add(self, glimpse: Glimpse, time: float) -> None:
        if cells := np.flatnonzero(glimpse.changed).tolist():
            if self.moments and time - self.moments[-1][0] < _TOGETHER:
                time, earlier = self.moments.pop()
                cells = sorted({*earlier, *cells})
            self.moments.append((time, cells))
