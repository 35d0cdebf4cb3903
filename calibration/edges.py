"""Edge fields: which way the edges run at each pixel, whatever their colour, contrast or polarity.

A field is a float32 array (height, width, 2) holding the cosine and sine of twice the gradient's angle, times a
strength below 1. A light line and a dark one, a lit rim and a shaded one, all look the same in it.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
Field = NDArray[Any]

QUANTISATION_ENERGY = 12.0  # what rounding to 8 bits leaves in a blank area
_SLOPE, _SMOOTH = (np.convolve(sobel, [1 / 6, 2 / 3, 1 / 6]) for sobel in ([-1, 0, 1], [1, 2, 1]))


def edge_field(picture_bgr: Picture, visible: Picture | None = None) -> Field:
    """The field of a picture; zero wherever the mask `visible` is false."""
    xx, yy, xy = (np.zeros(picture_bgr.shape[:2], np.float32) for _ in range(3))
    for channel in cv2.split(picture_bgr):
        dx = cv2.sepFilter2D(channel, cv2.CV_32F, _SLOPE, _SMOOTH)
        dy = cv2.sepFilter2D(channel, cv2.CV_32F, _SMOOTH, _SLOPE)
        cv2.accumulateSquare(dx, xx)
        cv2.accumulateSquare(dy, yy)
        cv2.accumulateProduct(dx, dy, xy)
    for product in (xx, yy, xy):
        cv2.GaussianBlur(product, (5, 5), 0.8, dst=product)
    energy = xx + yy
    some = energy[::4, ::4] if visible is None else energy[::4, ::4][visible[::4, ::4]]
    rank = some.size * 3 // 10
    noise = float(np.partition(some, rank, axis=None)[rank]) if some.size else 0.0
    # Dividing by the neighbourhood's energy keeps a faint ring as strong as a barrel, and a bold edge as thin.
    weight = 1 / (0.5 * energy + cv2.blur(energy, (7, 7)) + (2 * noise + QUANTISATION_ENERGY))
    if visible is not None:
        weight *= visible
    return cv2.merge([(xx - yy) * weight, 2 * xy * weight])


def sample(picture: Picture, where: Picture) -> Picture:
    """The picture's values at pixels (A, B, 2), interpolated. Beyond its border, the border repeats."""
    x, y = cv2.split(where.astype(np.float32, copy=False))
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def bordered(field: Field, width: int) -> Field:
    """The field with a blank border."""
    return cv2.copyMakeBorder(field, width, width, width, width, cv2.BORDER_CONSTANT)


def without_grain(field: Field, span: int) -> Field:
    """The field less its mean over `span` pixels, which is where wood grain ends up."""
    return field - cv2.blur(field, (span, span))


def agreement(a: Field, b: Field) -> Picture:
    """Per pixel, positive where the edges of two fields run alike and negative where they cross."""
    return np.asarray(a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1])
