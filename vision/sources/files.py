"""Choosing the source for a path."""

from pathlib import Path

from vision.sources.base import Source, SourceError, SourceProblem
from vision.sources.pictures import PICTURE_SUFFIXES, Pictures
from vision.sources.video import VideoFile

_OF_LARGE_PICTURES = SourceProblem.TOO_MANY_PIXELS, SourceProblem.NO_MEMORY


def open_path(path: Path | str) -> Source:
    """A video, a picture or a folder of pictures. The contents decide, and the name only words the error."""
    path = Path(path)
    if path.is_dir():
        return Pictures(path)
    try:
        return VideoFile(path)
    except SourceError as not_video:
        if not_video.problem is not SourceProblem.NOT_VIDEO:
            raise
        try:
            return Pictures(path)
        except SourceError as error:
            if path.suffix.lower() in PICTURE_SUFFIXES or error.problem in _OF_LARGE_PICTURES:
                raise
            raise not_video from None
