"""Collects the changes that a watcher finds, and leaves out those that did not last."""

import numpy as np

from vision.layout import CONTENT
from vision.network import log_softmax
from vision.watcher import INNER, Glimpse

_LASTS = 2.0
"""A piece that is back within this many seconds was only lifted."""
_TOGETHER = 0.7


class Changes:
    def __init__(self) -> None:
        self._found: list[tuple[float, int, bool]] = []
        """When, which cell, and whether it was left empty."""

    def add(self, glimpse: Glimpse, time: float, still: bool) -> None:
        for cell in np.flatnonzero(glimpse.changed).tolist():
            contents = log_softmax(glimpse.sight.cells[INNER][..., CONTENT]).reshape(-1, 3)[cell]
            empty = bool(contents[0] > np.log(0.5))
            last = next((each for each in reversed(self._found) if each[1] == cell), None)
            if last and not still and time - last[0] < _LASTS:
                if last[2] != empty:
                    self._found.remove(last)
            else:
                self._found.append((time, cell, empty))

    def lasting(self) -> list[tuple[float, list[int]]]:
        """Each moment with its cells."""
        moments: list[tuple[float, list[int]]] = []
        for time, cell, _ in self._found:
            if moments and time - moments[-1][0] < _TOGETHER:
                moments[-1][1].append(cell)
            else:
                moments.append((time, [cell]))
        return [(time, sorted(cells)) for time, cells in moments]
