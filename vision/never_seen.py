"""The cells that something has hidden since the first picture. It has not moved, so it is not known for a hand."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from referee.causes import Cause
from vision.model.cell_net import CELL_PX
from vision.model.hand_net import MARGIN
from vision.model.overview_net import Overview
from vision.model.runtime import CONTRAST, Floats, Mask, logarithm
from vision.quality import Verdict
from vision.rectify import View

_MAYBE_HIDDEN, _LIKELY_HIDDEN = -2.0, 0.5
"""The log odds from which a cell may be hidden, and from which it is a weak sign of a cover."""
MAY_BE_A_LOGO = 4.0
"""The log odds of being hidden that a mark across several cells can reach. More is a plain sign of a cover."""
_PLAINLY_A_PIECE = 3.0
"""Log odds. A fold in a cloth can look a little like one."""
_NO_MARK, _ANOTHER_COLOUR = 0.2, 0.2
"""A cell's correlation with the usual cell, and the logarithm of the factor by which a colour of theirs differs."""
_UNAIDED, _WITH_A_WEAK_SIGN, _WITH_A_PLAIN_SIGN = 0.8, 0.5, 0.3
"""The chance of a cover that the overview network must give. To one cell, a logo, a shadow or glare looks like one."""


class NeverSeen:
    def __init__(self, cells: int, overview: Callable[[View], Overview]) -> None:
        self._cells, self._overview = np.ones(cells, bool), overview
        self._seemed_empty = np.zeros(cells, bool)
        self._verdict: Verdict | None = None

    def note(self, verdict: Verdict, view: View, hidden: Floats, occupied: Floats) -> None:
        """`hidden` has each cell's log odds that something is in the way, and `occupied` those of a piece."""
        if self._verdict and not self._verdict.cause:
            return
        overview, piece = self._overview(view), occupied >= _PLAINLY_A_PIECE
        odd, unmarked = _odd_blocks(view, ~piece)
        mapped = _hidden_cells(overview, view.columns, len(hidden) // view.columns)
        self._cells &= (hidden > _MAYBE_HIDDEN) | odd | mapped
        self._seemed_empty |= occupied < 0
        most = hidden[self._cells].max(initial=_MAYBE_HIDDEN)
        plain_sign = most > MAY_BE_A_LOGO or unmarked[self._cells].any()
        weak_sign = most > _LIKELY_HIDDEN or odd[self._cells].any()
        # Nobody puts a piece on a cover, so this is the board's own inlay or picture.
        played_on = (self._cells & mapped & self._seemed_empty & piece & (hidden < _MAYBE_HIDDEN)).any()
        cells, chance = np.flatnonzero(self._cells), overview.chances[Cause.COVERED]
        if plain_sign and verdict.cause != Cause.GLARE:
            covered = chance > _WITH_A_PLAIN_SIGN
        else:
            covered = chance > (_WITH_A_WEAK_SIGN if weak_sign else _UNAIDED) and not played_on
        if (plain_sign or most > _LIKELY_HIDDEN) and (view.rectifier.to_the_edge[cells] < 0.5).all():
            self._verdict = Verdict(Cause.CUT_OFF, tuple(cells.tolist()))
        else:
            self._verdict = Verdict(Cause.COVERED, tuple(cells.tolist())) if covered and len(cells) else Verdict()

    def overrule(self, verdict: Verdict) -> Verdict:
        """White paper is taken for glare at first."""
        covered = self._verdict and self._verdict.cause and verdict.cause in (None, Cause.GLARE)
        return self._verdict if self._verdict and covered else verdict


def _hidden_cells(overview: Overview, columns: int, rows: int) -> Mask:
    """By the network's map of a view."""
    shares = cv2.resize(overview.hidden, (columns + 2 * MARGIN, rows + 2 * MARGIN), interpolation=cv2.INTER_AREA)
    return np.asarray(shares[MARGIN:-MARGIN, MARGIN:-MARGIN].ravel() > 0.5)


def _odd_blocks(view: View, empty: Mask) -> tuple[Mask, Mask]:
    """Blocks of cells that may be empty but lack the board's colour, and those of them that lack its marks too."""
    columns = view.columns
    shape = len(empty) // columns, columns
    colours = cv2.resize(logarithm(view.cells_bgr), shape[::-1], interpolation=cv2.INTER_AREA)
    gaps = np.abs(colours - _usual(colours)).max(axis=2) / CONTRAST
    marks = cv2.GaussianBlur(view.pattern, (0, 0), 1).reshape(-1, CELL_PX, columns, CELL_PX).swapaxes(1, 2)
    marks = _unit(marks.reshape(*shape, -1))
    likeness = np.abs((marks * _unit(_usual(marks))).sum(axis=2))
    odd = sliding_window_view(empty.reshape(shape) & (gaps > _ANOTHER_COLOUR), (2, 2)).all(axis=(2, 3))
    # A fold or a stripe may resemble the mark on one cell, but not on four.
    unmarked = sliding_window_view(likeness, (2, 2)).mean(axis=(2, 3)) < _NO_MARK
    return _cells_of(odd), _cells_of(odd & unmarked)


def _cells_of(blocks: ArrayLike) -> Mask:
    return np.asarray(sliding_window_view(np.pad(blocks, 1), (2, 2)).any(axis=(2, 3)).ravel())


def _usual(cells: np.ndarray) -> np.ndarray:
    """For each cell, the median of those that would have its colour on a chequered board."""
    dark = np.indices(cells.shape[:2]).sum(axis=0) % 2
    return np.asarray(np.stack([np.median(cells[dark == each], axis=0) for each in (0, 1)])[dark])


def _unit(rows: np.ndarray) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6))
