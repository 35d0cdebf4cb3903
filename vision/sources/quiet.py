"""Keeps OpenCV's and FFmpeg's own complaints off the terminal: a `SourceError` says it better."""

import os

import cv2

_SILENT = 0


def silence_opencv() -> None:
    """Call before the first capture is opened. Setting either variable brings the messages back."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        # OpenCV 4 has the function at the top, and 5 only in a submodule.
        set_log_level = getattr(cv2, "setLogLevel", None) or cv2.utils.logging.setLogLevel
        set_log_level(_SILENT)
