"""Notices motion anywhere in the picture. A player may look at a barrel well away from the board."""

import cv2
import numpy as np

from vision.frames import Frame

_POINTS = (32, 24)
_CHANGE = 0.16
"""In the logarithm of a point's brightness."""
_LINGERS = 1.0


class Stir:
    def __init__(self) -> None:
        self._last: np.ndarray | None = None
        self._stirred = -_LINGERS

    def is_stirring(self, frame: Frame) -> bool:
        samples = cv2.resize(frame.picture_bgr, (_POINTS[0] * 2, _POINTS[1] * 2), interpolation=cv2.INTER_NEAREST)
        points = np.log(cv2.resize(samples, _POINTS, interpolation=cv2.INTER_AREA) + np.float32(10))
        if self._last is not None:
            gaps = points - self._last
            if np.count_nonzero(np.abs(gaps - gaps.sum() / gaps.size) > _CHANGE) > 6:
                self._stirred = frame.time
        self._last = points
        return frame.time - self._stirred < _LINGERS
