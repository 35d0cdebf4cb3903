"""A picture, or a folder of them in name order. A frame's time is its picture's number."""

import math
import re
from io import BytesIO
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from vision.frames import Frame, Picture
from vision.sources.base import Source, SourceError, SourceProblem
from vision.sources.containers import opened
from vision.sources.limits import MAX_SIDE, fitted_size, resized
from vision.sources.quiet import silence_opencv

PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)
MAX_PICTURE_MEGABYTES = 200
MAX_MEGAPIXELS = 110
"""The most that is decoded, at 3 bytes a pixel. It holds a 108-megapixel phone's photo in any format."""
MAX_PHOTO_MEGAPIXELS = 260
"""For JPEG and HEIC, in which phones save up to 200 megapixels. Only a JPEG can be decoded at a smaller size."""
JPEG_START = b"\xff\xd8"

_BYTES_A_PIXEL = 5
"""While a picture is decoded. A HEIC of 200 megapixels took 909 MB."""
_SMALLEST_THUMBNAIL = 480
"""The longer side of one that is taken if the photo itself does not fit in memory."""
_MEMORY_REPORT = Path("/proc/meminfo")
_HEIC = re.compile(rb".{4}ftyp(hei[cxms]|mif1)", re.DOTALL)
_REDUCED = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}


class Pictures(Source):
    def __init__(self, path: Path | str, max_side: int = MAX_SIDE) -> None:
        path = Path(path)
        self._paths = _pictures_in(path) if path.is_dir() else [path]
        self.duration = float(len(self._paths))
        self._number = 0
        first, longer_side = _load(self._paths[0], max_side)
        height, width = first.shape[:2]
        self._first = resized(first, fitted_size(width, height, max_side))
        self.scale = max(self._first.shape[:2]) / longer_side

    def read(self) -> Frame | None:
        number = self._number
        if number == len(self._paths):
            return None
        self._number += 1
        if number == 0:
            return Frame(self._first, 0.0)
        picture, _ = _load(self._paths[number], max(self._first.shape[:2]))
        # Pictures of one camera at different sizes come out alike, and none is ever stretched.
        height, width = picture.shape[:2]
        scale = max(self._first.shape[:2]) / max(width, height)
        return Frame(resized(picture, (max(1, round(width * scale)), max(1, round(height * scale)))), float(number))


def _pictures_in(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise SourceError(SourceProblem.UNREADABLE, str(folder)) from error
    # macOS leaves a "._" twin beside each picture that it copies.
    paths = [path for path in paths if path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".")]
    if not paths:
        raise SourceError(SourceProblem.NO_PICTURES, str(folder))
    return paths


def picture_size(content: bytes) -> tuple[int, int]:
    """Width and height from the header alone, since a few bytes can claim gigabytes of pixels. Raises ValueError."""
    from PIL import Image  # Videos and cameras do not need it.

    Image.MAX_IMAGE_PIXELS = None  # Only the header is read, and our own limits apply.
    try:
        with Image.open(BytesIO(content)) as header:
            return header.size
    except OSError as error:
        raise ValueError("not a picture") from error


def decode_picture(content: bytes, flags: int = cv2.IMREAD_COLOR) -> Picture:
    """Upright, in BGR. Raises ValueError."""
    silence_opencv()
    try:
        picture = cv2.imdecode(np.frombuffer(content, np.uint8), flags)
    except cv2.error as error:
        raise ValueError("not a picture") from error
    if picture is None:
        raise ValueError("not a picture")
    return cast(Picture, picture)


def decode_reduced(jpeg: bytes, most: int) -> Picture:
    """As `decode_picture`, but smaller by a factor of up to `most`, which saves time and memory."""
    return decode_picture(jpeg, next((flags for factor, flags in _REDUCED.items() if factor <= most), cv2.IMREAD_COLOR))


def _load(path: Path, wanted_side: int) -> tuple[Picture, int]:
    """The picture, perhaps reduced but not below `wanted_side`, and its longer side in the file."""
    # OpenCV's imread cannot open every name on Windows.
    with opened(path) as file:
        if file.seek(0, 2) > MAX_PICTURE_MEGABYTES * 1_000_000:
            raise SourceError(SourceProblem.TOO_LARGE, str(path))
        file.seek(0)
        content = file.read()
    try:
        if _HEIC.match(content):
            return _load_heic(content, path, wanted_side)
        size_wh, is_jpeg = picture_size(content), content.startswith(JPEG_START)
        _check_size(size_wh, MAX_PHOTO_MEGAPIXELS if is_jpeg else MAX_MEGAPIXELS, path)
        if is_jpeg:
            return decode_reduced(content, max(size_wh) // wanted_side), max(size_wh)
        if not _fits_in_memory(size_wh):
            raise MemoryError
        return decode_picture(content), max(size_wh)
    except ValueError as error:
        raise SourceError(SourceProblem.NOT_PICTURE, str(path)) from error
    except MemoryError as error:
        raise SourceError(SourceProblem.NO_MEMORY, str(path)) from error


def _load_heic(content: bytes, path: Path, wanted_side: int) -> tuple[Picture, int]:
    """The library turns the photo upright."""
    import pillow_heif  # Other pictures do not need it.

    try:
        photo = pillow_heif.open_heif(BytesIO(content), bgr_mode=True)
        _check_size(photo.size, MAX_PHOTO_MEGAPIXELS, path)
        fits = _fits_in_memory(photo.size)
        pixels = _heic_thumbnail(content, wanted_side)
        if pixels is None:
            pixels = np.asarray(photo) if fits else _heic_thumbnail(content, _SMALLEST_THUMBNAIL)
    except (EOFError, OSError, RuntimeError, SyntaxError) as error:
        raise ValueError("not a picture") from error
    if pixels is None:
        raise MemoryError
    height, width = pixels.shape[:2]
    small = resized(pixels, fitted_size(width, height, wanted_side))
    colours = cv2.cvtColor(small, cv2.COLOR_GRAY2BGR) if small.ndim == 2 else small[..., :3]
    return np.array(colours, np.uint8, order="C"), max(photo.size)


def _heic_thumbnail(content: bytes, least_side: int) -> Picture | None:
    """The photo's own smaller copy, if it has one whose longer side is long enough."""
    from pillow_heif import HeifImageFile

    with HeifImageFile(BytesIO(content)) as photo:  # type: ignore[no-untyped-call]
        if not photo.draft(None, (least_side, 1) if photo.width > photo.height else (1, least_side)):
            return None
        return np.asarray(photo.convert("RGB"))[..., ::-1].copy()


def _fits_in_memory(size_wh: tuple[int, int]) -> bool:
    """Linux grants any request, and then kills the program. Other systems swap."""
    available = re.search(r"MemAvailable: *(\d+) kB", _MEMORY_REPORT.read_text()) if _MEMORY_REPORT.exists() else None
    return available is None or math.prod(size_wh) * _BYTES_A_PIXEL < int(available[1]) * 1024


def _check_size(size_wh: tuple[int, int], megapixels: int, path: Path) -> None:
    if size_wh[0] * size_wh[1] > megapixels * 1_000_000:
        raise SourceError(SourceProblem.TOO_MANY_PIXELS, str(path))
