"""Cells along one side that look alike hold the same. So the others speak for one that the network misreads."""

from collections.abc import Mapping

import numpy as np

from vision.barrels.symbols import Top
from vision.model.runtime import Floats

_SHAPE, _INK, _COLOUR = 0.1, 0.2, 0.1
"""By how much like tops differ: in their likeness, and in the logarithms of their contrast and their colour."""


def on_a_side(cell: int, size: int) -> bool:
    return any(at in (0, size - 1) for at in divmod(cell, size))


def pooled_odds(cell: int, tops: Mapping[int, Top], odds: Floats, size: int) -> float:
    """The mean log odds of a barrel on the cells of a cell's sides, weighed by how like its top theirs are."""
    peers = [cell, *(other for other in tops if other != cell and _share_a_side(cell, other, size))]
    top, others = tops[cell], [tops[peer] for peer in peers]
    gaps = (
        (1 - top.likeness(others)) / _SHAPE,
        np.log([other.ink / top.ink for other in others]) / _INK,
        np.abs([other.colour - top.colour for other in others]).max(axis=1) / _COLOUR,
    )
    weights = np.exp(-np.square(gaps).sum(axis=0) / 2)
    weights[0] = 1  # A blank top has no pattern, and is not even like itself.
    return float(np.average(odds[peers], weights=weights))


def _share_a_side(one: int, other: int, size: int) -> bool:
    return any(a == b and a in (0, size - 1) for a, b in zip(divmod(one, size), divmod(other, size), strict=True))
