"""Adapts a classifier's log odds to one set, by how well they have told its two classes apart there."""

import math
import statistics
from collections import deque

_KEPT, _FEWEST = 48, 4
_LEAST_VARIANCE = 4.0
"""Of the log odds within a class. A few samples may be closer together than the next one will be."""
_SCALES = (1.0, 2.0)
"""The samples are those that the game agreed with, so they flatter the classifier."""
_MOST_SHIFT = 1.5


class OddsScale:
    """Linear discriminant analysis of the log odds themselves."""

    def __init__(self) -> None:
        self._samples = (deque[float](maxlen=_KEPT), deque[float](maxlen=_KEPT))
        self._scale, self._middle = 1.0, 0.0

    def learn(self, samples: list[tuple[float, bool]]) -> None:
        """Each is the log odds that were given, and the truth."""
        for odds, truth in samples:
            self._samples[truth].append(odds)
        if not samples or min(map(len, self._samples)) < _FEWEST:
            return
        low, high = map(statistics.fmean, self._samples)
        squares = sum(math.hypot(*each) ** 2 / len(each) for each in self._samples) / 2
        variance = squares - (low**2 + high**2) / 2
        self._scale = min(max((high - low) / max(variance, _LEAST_VARIANCE), _SCALES[0]), _SCALES[1])
        self._middle = min(max((high + low) / 2, -_MOST_SHIFT), _MOST_SHIFT) * (self._scale - 1) / self._scale

    def __call__(self, odds: float) -> float:
        return self._scale * (odds - self._middle)
