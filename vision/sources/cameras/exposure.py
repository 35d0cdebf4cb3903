"""Holds a camera's exposure, white balance and focus still for hands, and lets them follow a real change of light."""

from collections import deque
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frames import Picture

_BLOCKS_WH = (8, 6)
_STILL = 0.04
"""How far a block's brightness may stray, as a logarithm of a ratio, in a picture that counts as still."""
_CHANGED = 0.2
"""Likewise for most of the picture when the light has changed: about two thirds of a stop."""
_BLURRED = 0.4
_STILL_SECONDS = 1.0
_LONGEST_SETTLING_SECONDS = 10.0
_CONTROL_DELAY_SECONDS = 0.6
_WATCH_SECONDS = 0.45
"""Between looks at a picture that is held."""
_CHANGED_SECONDS = 1.0
_BLURRED_SECONDS = 5.0
_MOST_FAILED_HOLDS = 3


class AutoControls(Protocol):
    def hold(self) -> bool:
        """Keep the present settings. False if the camera is not ready to."""

    def release(self, refocus: bool) -> None: ...


@dataclass(frozen=True)
class _FrameStats:
    time: float
    levels: NDArray[np.float32]
    """Blocks × 3: the logarithm of each block's blue, green and red."""
    sharpness: float

    @classmethod
    def at(cls, picture: Picture, time: float) -> "_FrameStats":
        height, width = picture.shape[:2]
        sample = cv2.resize(picture, (128, 96), interpolation=cv2.INTER_NEAREST)
        blocks = cv2.resize(sample.astype(np.float32), _BLOCKS_WH, interpolation=cv2.INTER_AREA)
        rows = picture[height // 6 : -height // 6 : 16, width // 4 : -width // 4, 1].astype(np.float32)
        # Steps over two pixels against steps over eight: neither light nor contrast changes the ratio.
        fine, coarse = (float(np.square(rows[:, gap:] - rows[:, :-gap]).mean()) for gap in (2, 8))
        return cls(time, np.log(blocks.reshape(-1, 3) + 8).astype(np.float32), fine / (coarse + 1))

    def lit_otherwise_than(self, other: "_FrameStats") -> bool:
        # The median passes over hands, which cover less than half of the picture.
        return bool(np.abs(np.median(self.levels - other.levels, axis=0)).max() > _CHANGED)

    def blurred_beside(self, other: "_FrameStats") -> bool:
        return self.sharpness < _BLURRED * other.sharpness


class ExposureHold:
    def __init__(self, automatics: AutoControls) -> None:
        self._automatics = automatics
        self._recent: deque[_FrameStats] = deque()
        self._settling_since: float | None = None
        self._held: _FrameStats | None = None
        self._hold_checked = False
        self._failed_holds = 0
        self._last_alike = self._last_sharp = self._watched = 0.0

    def watch(self, picture: Picture, time: float) -> None:
        if self._failed_holds >= _MOST_FAILED_HOLDS or (self._held and time - self._watched < _WATCH_SECONDS):
            return
        self._watched = time
        look = _FrameStats.at(picture, time)
        if self._held is None:
            self._settle(look)
        elif not self._hold_checked:
            self._check_hold(look, self._held)
        else:
            self._follow(look, self._held)

    def _settle(self, look: _FrameStats) -> None:
        if self._settling_since is None:
            self._settling_since = look.time
        self._recent.append(look)
        while look.time - self._recent[0].time > _STILL_SECONDS:
            self._recent.popleft()
        waited = look.time - self._settling_since
        still = all(np.abs(look.levels - earlier.levels).max() < _STILL for earlier in self._recent)
        if waited > (_STILL_SECONDS if still else _LONGEST_SETTLING_SECONDS) and self._automatics.hold():
            self._held, self._hold_checked = look, False

    def _check_hold(self, look: _FrameStats, held: _FrameStats) -> None:
        """Some webcams jump to stored settings when told to hold. Those are better left automatic."""
        if look.time - held.time < _CONTROL_DELAY_SECONDS:
            return
        if look.lit_otherwise_than(held) or look.blurred_beside(held):
            self._failed_holds += 1
            self._release(refocus=look.blurred_beside(held))
        else:
            self._failed_holds, self._hold_checked = 0, True
            self._last_alike = self._last_sharp = look.time

    def _follow(self, look: _FrameStats, held: _FrameStats) -> None:
        if not look.lit_otherwise_than(held):
            self._last_alike = look.time
        if not look.blurred_beside(held):
            self._last_sharp = look.time
        if look.time - self._last_sharp > _BLURRED_SECONDS:
            self._release(refocus=True)
        elif look.time - self._last_alike > _CHANGED_SECONDS:
            self._release(refocus=False)

    def _release(self, refocus: bool) -> None:
        self._automatics.release(refocus)
        self._held = self._settling_since = None
        self._recent.clear()
