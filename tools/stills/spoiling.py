"""Ways to spoil a finished picture of a board, whoever rendered it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

import cv2
import numpy as np

from calibration.grid import Grid
from referee.causes import Cause
from vision.frames import Picture
from vision.model.runtime import Floats
from vision.rectify import Rectifier

_PRINT_PX = 256


@dataclass(frozen=True)
class Photo:
    picture_bgr: Picture
    grid: Grid
    dice: Random

    def noise(self, deviation: float) -> Floats:
        random = np.random.default_rng(self.dice.getrandbits(32))
        return random.standard_normal(self.picture_bgr.shape, np.float32) * np.float32(deviation)

    def rectangle(self, width: float, height: float) -> Floats:
        """Its corners in pixels. It is so many cells large, and its middle is over the board."""
        middle = complex(self.dice.uniform(0.5, 4.5), self.dice.uniform(0.5, 4.5))
        corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
        places = middle + (corners.real * width + 1j * corners.imag * height) * np.exp(1j * self.dice.uniform(0, 3))
        return self.grid.to_picture(np.column_stack([places.real, places.imag])).astype(np.float32)

    def colour(self) -> Floats:
        return np.array([self.dice.uniform(25, 215) for _ in range(3)], np.float32)


def _bytes(picture: np.ndarray) -> Picture:
    return np.asarray(np.clip(picture, 0, 255), np.uint8)


def _laid_on(photo: Photo, look: Floats, width: float, height: float, crumpled: float = 0.0) -> Picture:
    """Something flat with this look, and its shadow. Its outline is `crumpled` by so many cells."""
    size, cell_px = photo.grid.picture_wh, photo.grid.cell_px()
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * _PRINT_PX
    warp = cv2.getPerspectiveTransform(square, photo.rectangle(width, height))
    layer = cv2.warpPerspective(np.dstack([look, np.ones(look.shape[:2], np.float32)]), warp, size)
    folds = cv2.resize(photo.noise(1)[:9, :12, :2], size, interpolation=cv2.INTER_CUBIC)
    places = np.dstack(np.meshgrid(*map(np.arange, size))) + folds * crumpled * cell_px
    layer = cv2.GaussianBlur(cv2.remap(layer, places.astype(np.float32), None, cv2.INTER_LINEAR), (0, 0), 0.8)
    shadow = cv2.GaussianBlur(np.roll(layer[..., 3], round(cell_px / 6), (0, 1)), (0, 0), cell_px / 8)
    below = photo.picture_bgr * (1 - 0.4 * shadow[..., None]) * (1 - layer[..., 3:])
    return _bytes(below + layer[..., :3] * (1 + (0.03 + crumpled / 2) * folds[..., :1]) + photo.noise(1.5))


def _paper(photo: Photo, written: bool) -> Picture:
    look = np.full((_PRINT_PX, _PRINT_PX, 3), photo.dice.uniform(185, 242), np.uint8)
    for top in range(30, _PRINT_PX - 10, 22) if written else ():
        words = "".join(photo.dice.choices("aeinorstlmk  ", k=24))
        cv2.putText(look, words, (14, top), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (60, 50, 50), 1, cv2.LINE_AA)
    return _laid_on(photo, look.astype(np.float32), photo.dice.uniform(2, 3.5), photo.dice.uniform(3, 5))


def _cloth(photo: Photo) -> Picture:
    stripes = np.sin(np.arange(_PRINT_PX, dtype=np.float32) / photo.dice.uniform(1.5, 5)) * photo.dice.uniform(0, 0.2)
    look = photo.colour() * (1 + stripes[:, None, None] + stripes[None, :, None])
    return _laid_on(photo, look, photo.dice.uniform(2.5, 4.5), photo.dice.uniform(2.5, 4.5), crumpled=0.2)


def _lid(photo: Photo) -> Picture:
    look = np.full((_PRINT_PX, _PRINT_PX, 3), photo.colour(), np.uint8)
    cv2.circle(look, (170, 180), 45, photo.colour().tolist(), -1, cv2.LINE_AA)
    cv2.putText(look, "OVO", (30, 100), cv2.FONT_HERSHEY_SIMPLEX, 3, photo.colour().tolist(), 9, cv2.LINE_AA)
    return _laid_on(photo, look.astype(np.float32), photo.dice.uniform(3, 5), photo.dice.uniform(4, 6))


def _dimmed(photo: Photo, noise: float) -> Picture:
    level = Rectifier(photo.grid).view(photo.picture_bgr).grey.mean()
    return _bytes(photo.picture_bgr * (photo.dice.uniform(5, 15) / level) + photo.noise(noise))


def _soft(photo: Photo) -> Picture:
    return _bytes(cv2.GaussianBlur(photo.picture_bgr, (0, 0), photo.dice.uniform(0.14, 0.3) * photo.grid.cell_px()))


def _smeared(photo: Photo, moved: bool) -> Picture:
    """By a camera that `moved`, or else by a lens that is out of focus."""
    reach = round(photo.dice.uniform(0.3, 0.5) * photo.grid.cell_px())
    kernel = np.zeros((2 * reach + 1,) * 2, np.uint8)
    axes = (reach, 0 if moved else reach)
    cv2.ellipse(kernel, (reach, reach), axes, photo.dice.uniform(0, 180), 0, 360, (255,), -1, cv2.LINE_AA)
    return _bytes(cv2.filter2D(photo.picture_bgr, cv2.CV_32F, kernel / kernel.sum()) + photo.noise(1.5))


def _reflection(photo: Photo, of_a_window: bool) -> Picture:
    veil, cell_px = np.zeros(photo.picture_bgr.shape[:2], np.float32), photo.grid.cell_px()
    if of_a_window:
        cv2.fillConvexPoly(veil, photo.rectangle(2.6, photo.dice.uniform(3, 5)).astype(np.int32), (1.0,))
        veil = np.asarray(cv2.GaussianBlur(veil, (0, 0), photo.dice.uniform(0.2, 0.45) * cell_px), np.float32)
    else:
        (x, y), (down, across) = photo.rectangle(1, 1)[0], np.indices(veil.shape)
        veil = np.exp(-((across - x) ** 2 + (down - y) ** 2) / (photo.dice.uniform(1.5, 2.5) * cell_px) ** 2)
    return _bytes(255 - (255 - photo.picture_bgr) * (1 - photo.dice.uniform(0.9, 1) * veil[..., None]))


def _few_pixels(photo: Photo) -> Picture:
    scale = photo.dice.uniform(8, 12) / photo.grid.cell_px()
    return _bytes(cv2.resize(photo.picture_bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


def _cropped(photo: Photo) -> Picture:
    """Half a cell to three cells are lost on one side."""
    centres, lost = photo.grid.centres_px(), photo.dice.uniform(0.5, 2.5) * photo.grid.cell_px()
    (left, top), (right, bottom) = (centres.min(axis=0) + lost).astype(int), (centres.max(axis=0) - lost).astype(int)
    part = photo.dice.choice((np.s_[:, left:], np.s_[:, :right], np.s_[top:], np.s_[:bottom]))
    return np.ascontiguousarray(photo.picture_bgr[part])


def _slanted(photo: Photo) -> Picture:
    squeeze = math.cos(math.radians(photo.dice.uniform(62, 68)))
    corners = np.array([(-1.8, -2 * squeeze), (1.8, -2 * squeeze), (2.8, 2.8 * squeeze), (-2.8, 2.8 * squeeze)])
    slanted = corners * photo.grid.cell_px() + np.divide(photo.grid.picture_wh, 2)
    warp = cv2.getPerspectiveTransform(photo.grid.corners_px().astype(np.float32), slanted.astype(np.float32))
    return _bytes(cv2.warpPerspective(photo.picture_bgr, warp, photo.grid.picture_wh, borderMode=cv2.BORDER_REPLICATE))


def _faded(photo: Photo) -> Picture:
    """All contrast shrinks, the symbols' with it."""
    share = photo.dice.uniform(0.12, 0.2)
    return _bytes(share * photo.picture_bgr + (1 - share) * 170)


SPOILING: dict[str, tuple[Cause, Callable[[Photo], Picture]]] = {
    "blank paper": (Cause.COVERED, partial(_paper, written=False)),
    "written paper": (Cause.COVERED, partial(_paper, written=True)),
    "cloth": (Cause.COVERED, _cloth),
    "box lid": (Cause.COVERED, _lid),
    "dim": (Cause.DARK, partial(_dimmed, noise=0)),
    "dim and noisy": (Cause.DARK, partial(_dimmed, noise=5)),
    "soft": (Cause.BLUR, _soft),
    "out of focus": (Cause.BLUR, partial(_smeared, moved=False)),
    "camera moved": (Cause.BLUR, partial(_smeared, moved=True)),
    "lamp reflected": (Cause.GLARE, partial(_reflection, of_a_window=False)),
    "window reflected": (Cause.GLARE, partial(_reflection, of_a_window=True)),
    "few pixels": (Cause.TOO_SMALL, _few_pixels),
    "cropped": (Cause.CUT_OFF, _cropped),
    "slanted": (Cause.TOO_STEEP, _slanted),
    "faded": (Cause.FAINT_SYMBOLS, _faded),
}
