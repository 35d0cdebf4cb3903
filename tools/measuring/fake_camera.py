"""The `ovo` command with a fake camera: `python -m tools.measuring.fake_camera BUFFERS serve ...`

Another process decodes the recording into the buffers, as a camera's hardware would, and writes each frame's number
to this one's standard input. Frames that nobody waited for are overwritten.
"""

import os
import sys
from functools import partial
from pathlib import Path
from typing import cast
from unittest.mock import patch

import numpy as np

from ovo.cli import main
from vision.frames import Picture
from vision.sources import CameraInfo, LiveCamera, SourceError, SourceProblem
from vision.sources.cameras.exposure import ExposureHold

BUFFERS = 16


class _FakeCamera:
    def __init__(self, path: Path) -> None:
        self._buffers = np.load(path, mmap_mode="r")
        self._newest = 0
        self._exposure = ExposureHold(self)  # for its cost, which a real camera has too

    def grab(self) -> None:
        numbers = os.read(sys.stdin.fileno(), 1 << 16)
        if not numbers:
            raise SourceError(SourceProblem.CAMERA_LOST)
        self._newest = numbers[-1]

    def picture(self, time: float) -> Picture:
        picture = cast(Picture, np.array(self._buffers[self._newest]))
        self._exposure.watch(picture, time)
        return picture

    def hold(self) -> bool:
        return True

    def release(self, refocus: bool) -> None:
        pass

    def close(self) -> None:
        pass


if __name__ == "__main__":
    buffers = Path(sys.argv[1])
    camera = partial(LiveCamera, find=lambda: [CameraInfo("usb:0", "fake")], connect=lambda _: _FakeCamera(buffers))
    with patch("ovo.cli.commands.serve.LiveCamera", lambda name, **_: camera(name)):
        sys.exit(main(sys.argv[2:]))
