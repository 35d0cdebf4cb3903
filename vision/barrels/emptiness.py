"""A second opinion on a cell, which owes nothing to training: how unlike its own picture when it was empty it looks."""

import math
from collections import deque

import cv2
import numpy as np

from vision.frames import Picture
from vision.model.runtime import MEAN_OF_COLOURS, logarithm

_MIDDLE = (slice(11, 29),) * 2
"""Of a cell's patch. Neighbours that lean over it seldom reach so far."""
_NOISE = 0.02
_KEPT, _FEWEST = 40, 3
_MOST_ODDS = 6.0
_CLEAR_GAP = 0.8
"""In unlikeness, between this set's empty cells and its plain ends, from which the opinion has its full weight."""


def unlikeness(patch: Picture, empty: Picture) -> float:
    """The logarithm of the difference in fine pattern and in colour, whatever the exposure."""
    gaps = logarithm(patch) - logarithm(empty)
    grey, samples = cv2.transform(gaps, MEAN_OF_COLOURS), np.sort(gaps[::3, ::3].reshape(-1, 3), axis=0)
    pattern = cv2.blur(grey - cv2.blur(grey, (7, 7)), (2, 2))[_MIDDLE]
    colour = cv2.blur(gaps, (3, 3))[_MIDDLE] - samples[len(samples) // 2]
    return sum(math.log(cv2.norm(each, cv2.NORM_L1) / each.size + _NOISE) for each in (pattern, colour)) / 2


class Emptiness:
    """Learns how unlike their empty pictures this set's empty cells get, and its plain ends."""

    def __init__(self) -> None:
        self._samples = (deque[float](maxlen=_KEPT), deque[float](maxlen=_KEPT))
        self._low = self._high = 0.0

    def learn(self, samples: list[tuple[float, bool]]) -> None:
        """Each is an unlikeness, and whether a flipped barrel stood there."""
        for measure, flipped in samples:
            self._samples[flipped].append(measure)
        if samples and min(map(len, self._samples)) >= _FEWEST:
            empty, plain = map(sorted, self._samples)
            self._low, self._high = empty[-1 - len(empty) // 10], plain[len(plain) // 10]

    def log_odds(self, measure: float) -> float:
        """Of a barrel. It is 0 where the two kinds overlap, as under a lamp that casts hard shadows."""
        gap = self._high - self._low
        if gap <= 0:
            return 0.0
        return _MOST_ODDS * min(gap / _CLEAR_GAP, 1) * min(max(2 * (measure - self._low) / gap - 1, -1), 1)
