"""Notices when the picture has gone soft."""

import cv2
import numpy as np

from vision.frames import Picture

_EVERY = 2.0
_SOFT, _SHARP_AGAIN = 0.45, 0.6
"""Shares of the sharpness that this board usually has."""


def sharpness(view_bgr: Picture) -> float:
    """Fine detail over coarse detail, so that neither light nor contrast counts."""
    grey = cv2.cvtColor(view_bgr, cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, middle, coarse = cv2.GaussianBlur(grey, (3, 3), 0), cv2.blur(grey, (5, 5)), cv2.blur(grey, (13, 13))
    return cv2.norm(fine, middle, cv2.NORM_L2SQR) / (cv2.norm(middle, coarse, cv2.NORM_L2SQR) + 1e-6)


class Focus:
    def __init__(self) -> None:
        self.blurred = False
        self._usual = 0.0
        self._time = -_EVERY

    def is_due(self, time: float) -> bool:
        return time - self._time >= _EVERY

    def check(self, view_bgr: Picture, time: float) -> None:
        now, self._time = sharpness(view_bgr), time
        self.blurred = now < self._usual * (_SHARP_AGAIN if self.blurred else _SOFT)
        if not self.blurred:
            self._usual += (now - self._usual) * (0.1 if self._usual else 1)
