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
_SUM_CHANNELS = np.ones((1, 3), np.float32)


def edge_field(picture_bgr: Picture, visible: Picture | None = None) -> Field:
    """The field of a picture; zero wherever the mask `visible` is false."""
    colours = cv2.GaussianBlur(picture_bgr.astype(np.float32), (3, 3), 0.6)
    dx, dy = cv2.Sobel(colours, -1, 1, 0), cv2.Sobel(colours, -1, 0, 1)
    xx, yy, xy = (
        cv2.GaussianBlur(cv2.transform(a * b, _SUM_CHANNELS), (5, 5), 0.8) for a, b in ((dx, dx), (dy, dy), (dx, dy))
    )
    energy = xx + yy
    some = energy[::4, ::4] if visible is None else energy[::4, ::4][visible[::4, ::4]]
    noise = float(np.quantile(some, 0.3)) if some.size else 0.0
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
