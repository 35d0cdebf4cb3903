"""Tells the table from what lies on it, by the colours along the picture's edge."""

import math

import cv2
import numpy as np

from calibration.detect.autocorrelation import Seed
from calibration.overhead import Pyramid

_SHORT_SIDE_PX, _EDGE_PX = 120, 8
_BINS = (8, 32, 32)
"""Of lightness, which shadows and lamps change, and of the two axes of colour."""
_STEPS = 256 // np.array(_BINS)
_COMMON = 0.002
"""The share of an edge that a colour of the table has."""
_MOSTLY = 0.6


def off_the_table(pyramid: Pyramid, seeds: list[Seed]) -> list[Seed]:
    """The seeds that are left to try if the strongest lies on the table. A checked cloth may use up a search."""
    picture, factor = pyramid.level(min(pyramid.picture_wh) / _SHORT_SIDE_PX)
    bins = np.ravel_multi_index(tuple(cv2.cvtColor(picture, cv2.COLOR_BGR2Lab).T // _STEPS[:, None, None]), _BINS).T
    edges = bins[:_EDGE_PX], bins[-_EDGE_PX:], bins[:, :_EDGE_PX], bins[:, -_EDGE_PX:]
    common = [np.bincount(edge.ravel(), minlength=math.prod(_BINS)) > _COMMON * edge.size for edge in edges]
    # Spare pieces, or a board that is cut off, may reach one edge.
    table = (np.sum(common, axis=0) > 1)[bins]

    def is_on_the_table(seed: Seed) -> bool:
        (x, y), reach = seed.grid.to_picture([[0, 0]])[0] / factor, max(1.5 * seed.grid.cell_px() / factor, 2)
        part = table[max(round(y - reach), 0) : round(y + reach), max(round(x - reach), 0) : round(x + reach)]
        return bool(part.mean() > _MOSTLY)

    return [seed for seed in seeds if not is_on_the_table(seed)] if seeds and is_on_the_table(seeds[0]) else []
