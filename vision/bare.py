"""Each cell as it last looked when it was known to be empty. A barrel of the board's own wood hides its marks."""

import cv2
import numpy as np

from vision.layout import CELL_PX, MARGIN
from vision.masks import Mask
from vision.network import Floats, cut_into_cells

_SHOWING = 0.8
"""The share of a cell's marks, against that of the other empty cells, below which something covers them."""
_FEWEST = 5


class BareBoard:
    def __init__(self, cells: int) -> None:
        self._marks = np.zeros((cells, CELL_PX**2), np.float32)

    def learn(self, view: Floats, empty: Mask) -> None:
        self._marks[empty] = _marks(view)[empty]

    def covered(self, view: Floats, empty: Mask) -> Mask:
        """Which of the cells that seem `empty` lack their own marks."""
        energy = np.einsum("cp,cp->c", self._marks, self._marks)
        known = empty & (energy > 0)
        if np.count_nonzero(known) < _FEWEST:
            return np.zeros_like(empty)
        showing = np.einsum("cp,cp->c", _marks(view), self._marks) / (energy + 1e-6)
        return np.asarray(known & (showing < _SHOWING * np.median(showing[known])))


def _marks(view: Floats) -> Floats:
    """The fine pattern of each cell, which shade leaves as it is."""
    edge = MARGIN * CELL_PX
    board = view[1, edge:-edge, edge:-edge]
    return cut_into_cells(board - cv2.blur(board, (5, 5))).reshape(-1, CELL_PX**2)
