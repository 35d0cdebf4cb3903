"""The one interface behind which every camera and file stands."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import Self

from vision.frames import Frame


class SourceProblem(StrEnum):
    MISSING = auto()
    EMPTY = auto()
    UNREADABLE = auto()
    NOT_VIDEO = auto()
    NOT_PICTURE = auto()
    NO_PICTURES = auto()
    CUT_OFF = auto()
    """Cut so that not one frame can be had."""
    CODEC = auto()
    """A whole video file, with no picture in it that OpenCV can decode."""
    TOO_LARGE = auto()
    TOO_MANY_PIXELS = auto()
    NO_MEMORY = auto()
    NO_CAMERA = auto()
    NO_DRIVER = auto()
    CAMERA_BUSY = auto()
    CAMERA_FORBIDDEN = auto()
    CAMERA_LOST = auto()
    CAMERA_STARTING = auto()
    BAD_ADDRESS = auto()
    CAMERA_UNREACHABLE = auto()
    CAMERA_LOGIN = auto()
    NOT_STREAM = auto()
    """Something answers at a camera's address, but not with video."""


class SourceError(Exception):
    """Why there is no frame. `detail` is a path, a camera's public name or a library's own words."""

    def __init__(self, problem: SourceProblem, detail: str = "") -> None:
        super().__init__(problem, detail)
        self.problem = problem
        self.detail = detail


class Source(ABC):
    live: bool = False
    """A live source drops the frames that nobody was waiting for, and never ends."""
    duration: float | None = None
    """Seconds, where they are known beforehand."""
    scale: float = 1.0
    """Pixels delivered for each pixel of the file's first picture."""
    cut_off: bool = False
    """The file is shorter than it says. Its frames up to the cut are still delivered."""
    time_lapse: bool = False
    """The file says that it plays faster than it was filmed, so its times are not the game's."""

    @abstractmethod
    def read(self) -> Frame | None:
        """The next frame, or None at the end. Raises `SourceError`."""

    def close(self) -> None:  # noqa: B027 (a source with nothing to let go needs none)
        """Let go of the file or the camera."""

    def __iter__(self) -> Iterator[Frame]:
        while (frame := self.read()) is not None:
            yield frame

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
