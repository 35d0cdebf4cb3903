"""The motion gate: whether a small picture differs from an earlier one by more than its exposure."""

import math

import cv2
import numpy as np

from vision.frames import Frame, Picture
from vision.model.runtime import CONTRAST, MEAN_OF_COLOURS, Floats, logarithm
from vision.rectify import Rectifier, View

_CHANGE = 0.075 * CONTRAST
"""About 7% of a point's brightness, on average over its colours. Noise and codecs stay below it in the renders."""
_ROOM_WH, _LINGERS_SECONDS = (24, 18), 1.0


def thumbnail(picture_bgr: Picture, size_wh: tuple[int, int]) -> Floats:
    """Each point is the mean of sixteen pixels, however large the picture is."""
    samples = cv2.resize(picture_bgr, (4 * size_wh[0], 4 * size_wh[1]), interpolation=cv2.INTER_NEAREST)
    return logarithm(np.asarray(cv2.resize(samples, size_wh, interpolation=cv2.INTER_AREA), np.uint8))


def moving_points(now: Floats, before: Floats) -> int:
    """How many points of two thumbnails differ."""
    gaps = cv2.subtract(now, before)
    return int(np.count_nonzero(cv2.transform(cv2.absdiff(gaps, np.array(cv2.mean(gaps))), MEAN_OF_COLOURS) > _CHANGE))


class MotionGate:
    """Compares each view with the last one in which hands were looked for."""

    def __init__(self) -> None:
        self._last: tuple[Rectifier, Picture, Floats] | None = None

    def keep(self, view: View, crop_thumbnail: Floats) -> None:
        self._last = view.rectifier, view.small, crop_thumbnail

    def moving_points(self, view: View, crop_thumbnail: Floats) -> float:
        if self._last is None:
            return math.inf
        rectifier, small_bgr, before = self._last
        points = moving_points(crop_thumbnail, before)
        if points and view.rectifier is not rectifier:
            # A camera that shakes moves everything. Squaring the picture up undoes that, but takes longer.
            size_wh = before.shape[1], before.shape[0]
            return moving_points(thumbnail(view.small, size_wh), thumbnail(small_bgr, size_wh))
        return points


class RoomMotion:
    """Notices motion anywhere in the picture. A player may look at a barrel well away from the board."""

    def __init__(self) -> None:
        self._last: Floats | None = None
        self._moved = -math.inf

    def is_moving(self, frame: Frame, hands: bool) -> bool:
        """With `hands` seen to move in this frame, the picture need not be looked at."""
        before, self._last = self._last, None if hands else thumbnail(frame.picture_bgr, _ROOM_WH)
        if self._last is None or (before is not None and moving_points(self._last, before) > 1):
            self._moved = frame.time
        return frame.time - self._moved < _LINGERS_SECONDS
