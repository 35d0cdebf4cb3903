"""Video of more than 8 bits, as phones film HDR. OpenCV 4 leaves it grey and flat, and 5 converts it very slowly."""

from collections.abc import Generator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frames import Picture

_PQ, _HLG = 16, 18
"""The transfer characteristics' numbers in ITU-T H.273."""
_BT2020_TO_BT709_BGR = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])
"""From ITU-R BT.2407. It is meant for linear light; on coded values it is quick, and near enough for wood and skin."""
_KNEE = 0.8
"""The share of the ordinary range above which highlights are compressed."""


class HdrDecoder:
    def __init__(self, path: Path, size_wh: tuple[int, int], threads: int) -> None:
        self._size_wh = size_wh
        self._file = path.open("rb")
        self._frames = self._decoded(threads)
        self._frame: av.VideoFrame | None = None

    def grab(self) -> float | None:
        self._frame = next(self._frames, None)
        return None if self._frame is None else self._frame.time or 0.0

    def picture(self) -> Picture | None:
        if (frame := self._frame) is None:
            return None
        width, height = self._size_wh
        picture = frame.to_ndarray(width=width, height=height, format="bgr24")
        if frame.color_trc not in (_PQ, _HLG):
            return cast(Picture, picture)
        return cast(Picture, cv2.transform(cv2.LUT(picture, _tone_curve(frame.color_trc)), _BT2020_TO_BT709_BGR))

    def close(self) -> None:
        self._frames.close()
        self._file.close()

    def _decoded(self, threads: int) -> Generator[av.VideoFrame, None, None]:
        """Every frame that can be had. Damaged ones are passed over, and the first starts the clock."""
        with suppress(av.FFmpegError), av.open(self._file, "r") as container:
            stream = container.streams.video[0]
            stream.codec_context.thread_type, stream.codec_context.thread_count = "FRAME", threads
            for packet in container.demux(stream):
                with suppress(av.FFmpegError):
                    for frame in packet.decode():
                        frame.pts = frame.pts and frame.pts - (stream.start_time or 0)
                        yield frame


@cache
def _tone_curve(transfer: int) -> NDArray[np.uint8]:
    """From an HDR signal to an ordinary one, by the formulas of ITU-R BT.2100. Paper white is 203 cd/m² (BT.2408)."""
    signal = np.linspace(0, 1, 256)
    if transfer == _HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        candelas = 1000 * scene**1.2
    else:
        root = signal ** (1 / 78.84375)
        candelas = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    coded = (candelas / 203) ** (1 / 2.4)
    compressed = np.where(coded < _KNEE, coded, _KNEE + (1 - _KNEE) * np.tanh((coded - _KNEE) / (1 - _KNEE)))
    return np.asarray(np.rint(255 * compressed), np.uint8)
