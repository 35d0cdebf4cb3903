"""Masks of the view, at `COVER_PER_CELL` points to a cell's side."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.layout import COVER_PER_CELL
from vision.network import Floats

Mask = NDArray[np.bool_]

SPECK = COVER_PER_CELL**2 // 2
"""Fewer points than this are no hand."""


def grown(mask: Mask, points: int) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((2 * points + 1,) * 2, np.uint8))).view(bool)


def per_cell(mask: Mask) -> Floats:
    """The share of each cell, margin included, that a mask holds."""
    height, width = mask.shape
    size = (width // COVER_PER_CELL, height // COVER_PER_CELL)
    return np.asarray(cv2.resize(mask.astype(np.float32), size, interpolation=cv2.INTER_AREA), np.float32)


def per_point(cells: Mask) -> Mask:
    return cells.repeat(COVER_PER_CELL, 0).repeat(COVER_PER_CELL, 1)


def overlap(one: Mask, other: Mask) -> float:
    return int(np.count_nonzero(one & other)) / max(int(np.count_nonzero(one | other)), 1)


def without_specks(mask: Mask) -> Mask:
    if not mask.any():
        return mask
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return np.asarray(mask & (stats[:, cv2.CC_STAT_AREA] >= SPECK)[np.asarray(labels, np.intp)])
