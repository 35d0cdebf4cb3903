"""Whether a phone has marked a video as a time-lapse."""

from contextlib import suppress
from pathlib import Path

from vision.sources.containers import mp4_index_holds

_APPLE_MODE, _ANDROID_RATE = "com.apple.photos.captureMode", "com.android.capture.fps"
_LEAST_SPEED_UP = 1.5
"""Phones offer twice the speed and more, and a variable frame rate stays below this."""


def is_time_lapse(path: Path, fps: float) -> bool:
    """`fps` is the rate at which the video plays."""
    if not mp4_index_holds(path, _APPLE_MODE.encode(), _ANDROID_RATE.encode()):
        return False
    import av  # It takes 25 MB, which other videos are spared.

    with suppress(av.FFmpegError, ValueError), path.open("rb") as file, av.open(file, "r") as video:
        for tags in (video.metadata, *(stream.metadata for stream in video.streams)):
            if tags.get(_APPLE_MODE) == "Time-lapse" or 0 < float(tags.get(_ANDROID_RATE, 0)) < fps / _LEAST_SPEED_UP:
                return True
    return False
