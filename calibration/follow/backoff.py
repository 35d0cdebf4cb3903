"""When a search for the board is worth another try. One that fails costs as much as following 2,000 frames."""

import math

import cv2
import numpy as np

from calibration.edges import Picture
from calibration.follow.blur import is_blurred

# The waits are a trade between CPU time and how soon a board is found. They were chosen, not fitted.
FIRST_WAIT_SECONDS = 0.4
"""After the first failure. Each further one doubles the wait, and motion in the picture doubles it once more."""
LONGEST_CALM_WAIT_SECONDS = 4.0
FIRST_IDLE_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.8, 30.0
"""For a picture that has not changed since it was searched. Other sensor noise may still tip a close case."""
CALM_SECONDS = 0.4
"""A picture that has not changed for this long is calm."""
PHOTO_SECONDS = 0.9
"""Pictures this far apart are photos, and each gets its own search."""
CHANGED_SHARE = 0.01
"""Of a thumbnail's pixels, for two pictures to differ."""


class Backoff:
    """Waits longer after each failure, prefers a calm picture, and hardly searches one that has not changed."""

    def __init__(self, longest_wait_in_motion: float = 2 * LONGEST_CALM_WAIT_SECONDS) -> None:
        self.calm = False
        """Whether the last picture was calm, or a photo."""
        self._longest_wait_in_motion = longest_wait_in_motion
        self._searched: Picture | None = None
        self._last_change: Picture | None = None
        self._searched_at = self._changed_at = self._blurred_at = self._time = -math.inf
        self._wait, self._idle_wait = FIRST_WAIT_SECONDS / 2, FIRST_IDLE_WAIT_SECONDS

    def due(self, picture_bgr: Picture, time: float) -> bool:
        """Whether to search this picture. A yes is taken to be followed by a search that fails."""
        thumbnail, photo = _thumbnail(picture_bgr), PHOTO_SECONDS <= abs(time - self._time) < math.inf
        if _differ(thumbnail, self._last_change):
            self._last_change, self._changed_at = thumbnail, time
        self._time, self.calm = time, photo or abs(time - self._changed_at) >= CALM_SECONDS
        changed, waited = _differ(thumbnail, self._searched), abs(time - self._searched_at)
        if not changed:
            wait = self._idle_wait
        elif self.calm:
            wait = 0 if photo else min(self._wait, LONGEST_CALM_WAIT_SECONDS)
        else:
            wait = min(2 * self._wait, self._longest_wait_in_motion)
        if waited < LONGEST_WAIT_SECONDS and (waited < wait or (not photo and self._is_blurred(picture_bgr))):
            return False
        self._searched, self._searched_at = thumbnail, time
        if changed:
            self._wait = min(2 * self._wait, LONGEST_WAIT_SECONDS)
        else:
            self._idle_wait = min(3 * self._idle_wait, LONGEST_WAIT_SECONDS)
        return True

    def _is_blurred(self, picture_bgr: Picture) -> bool:
        if abs(self._time - self._blurred_at) < FIRST_WAIT_SECONDS:
            return True
        if blurred := is_blurred(picture_bgr):
            self._blurred_at = self._time
        return blurred


def _thumbnail(picture_bgr: Picture) -> Picture:
    sparse = cv2.resize(picture_bgr, (128, 96), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(sparse, (32, 24), interpolation=cv2.INTER_AREA).astype(np.float32)


def _differ(a: Picture, b: Picture | None) -> bool:
    """A pixel differs by more than 12% of its level and 4 grey levels, which flicker and noise do not reach."""
    return b is None or bool(np.mean(np.abs(a - b) > 0.06 * (a + b) + 4) > CHANGED_SHARE)
