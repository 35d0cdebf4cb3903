"""Notices when the picture has gone soft."""

import cv2
import numpy as np

from vision.frames import Picture

_EVERY = 2.0
_SOFT, _SHARP_AGAIN = 0.45, 0.6
"""Shares of the sharpness that this board usually has."""
_PATIENCE = 10.0
"""Seconds after which a soft picture is read all the same."""


def sharpness(view_bgr: Picture) -> np.ndarray:
    """Fine detail by itself, and over coarse detail. Blur lowers both; less contrast, or more barrels, only one."""
    grey = cv2.cvtColor(view_bgr, cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, middle, coarse = cv2.GaussianBlur(grey, (3, 3), 0), cv2.blur(grey, (5, 5)), cv2.blur(grey, (13, 13))
    detail = cv2.norm(fine, middle, cv2.NORM_L2SQR)
    scales = cv2.norm(grey, cv2.NORM_L2SQR), cv2.norm(middle, coarse, cv2.NORM_L2SQR)
    return np.array([detail / (scale + 1e-6) for scale in scales])


class Focus:
    def __init__(self) -> None:
        self.blurred = False
        self._usual: np.ndarray | None = None
        self._time = self._sharp_at = -_EVERY

    def is_due(self, time: float) -> bool:
        return time - self._time >= (_EVERY / 4 if self.blurred else _EVERY)

    def is_worth_waiting_for(self, time: float) -> bool:
        return self.blurred and time - self._sharp_at < _PATIENCE

    def check(self, view_bgr: Picture, time: float) -> None:
        now, self._time = sharpness(view_bgr), time
        usual = now if self._usual is None else self._usual
        self.blurred = bool((now < usual * (_SHARP_AGAIN if self.blurred else _SOFT)).all())
        if not self.blurred:
            self._usual, self._sharp_at = usual + (now - usual) * 0.2, time
