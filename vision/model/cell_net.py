"""The cell network: what stands on one cell, judged against that cell when it was empty and when it was last read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.frames import Picture
from vision.model.runtime import FOLDER, Floats, load, logarithm

WEIGHTS = FOLDER / "cells.onnx"
CELL_PX = 24
PATCH_PX = 40
"""A cell with a third of each neighbour, because a barrel's top leans out of its cell."""
VIEW_HEIGHT = 0.35
"""Cells above the board at which it is rectified: about half a barrel, so that foot and top both stay near."""
PLANES = 7
"""Of the input: the patch's three colours, and how its brightness and hue differ from the empty cell and last look."""
CONTEXT, CONTEXT_PX = 4, 10
"""The second input's planes, each of one value: the lean's two parts, and which kind of empty cell is shown."""

CONTENT = slice(0, 3)
"""Logits of empty, plain end and symbol."""
CHANGE = slice(3, 6)
"""Logits, since the last look, of untouched, nudged, and another content."""
HIDDEN = 6
"""The logit of a hand, a thing or a fallen barrel being in the way."""
TOP = slice(7, 9)
"""Where the barrel's top is, in cells from the patch's centre."""
RADIUS = 9
"""Of the top, in cells."""
OUTPUTS = 10


@dataclass(frozen=True, eq=False, slots=True)
class CellQuery:
    now: Picture
    empty: Picture | None
    """This cell when it was empty, or failing that the set's usual empty cell."""
    own_empty: bool
    last: Picture
    lean: tuple[float, float]
    """How far a point over this cell moves in the view for each cell of height."""

    def mirrored(self, patch: Picture) -> Picture:
        """So that barrels lean to the right, and at most 45° downwards. The network then has less to learn."""
        across, down = self.lean
        patch = patch[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]
        return patch.swapaxes(0, 1) if abs(down) > abs(across) else patch

    @property
    def mirror(self) -> Floats:
        """The matrix that does the same to a vector."""
        signs = np.diag([-1 if part < 0 else 1 for part in self.lean]).astype(np.float32)
        return signs[::-1] if abs(self.lean[1]) > abs(self.lean[0]) else signs


# Rows are the planes; columns are the blue, green and red of the patch, the empty cell and the last look.
_MIX = np.zeros((PLANES, 9), np.float32)
_BRIGHTNESS_AND_HUE = np.array([(0.4, 1.0, 0.6), (-1, -1, 2)])
_MIX[:3, :3] = np.eye(3)
_MIX[3:5, :3] = _MIX[5:, :3] = _BRIGHTNESS_AND_HUE
_MIX[3:5, 3:6] = _MIX[5:, 6:] = -_BRIGHTNESS_AND_HUE
_MEAN = np.full((PATCH_PX**2, 1), 1 / PATCH_PX**2, np.float32)


def cell_inputs(queries: Sequence[CellQuery]) -> tuple[Floats, Floats]:
    """Every plane has a mean of 0, so that no wood or light is special."""
    pixels = np.empty((len(queries), 9, PATCH_PX, PATCH_PX), np.uint8)
    context = np.empty((len(queries), CONTEXT, CONTEXT_PX, CONTEXT_PX), np.float32)
    for at, query in enumerate(queries):
        for first, patch in ((0, query.now), (3, query.now if query.empty is None else query.empty), (6, query.last)):
            pixels[at, first : first + 3] = query.mirrored(patch).transpose(2, 0, 1)
        least, most = sorted(map(abs, query.lean))
        context[at].T[:] = 3 * most, 3 * least, query.own_empty, query.empty is None
    planes = _MIX @ logarithm(pixels.reshape(-1, PATCH_PX**2)).reshape(len(queries), 9, -1)
    planes -= planes @ _MEAN
    return planes.reshape(-1, PLANES, PATCH_PX, PATCH_PX), context


class CellNet:
    def __init__(self) -> None:
        self._net = load(WEIGHTS)

    def run(self, queries: Sequence[CellQuery]) -> Floats:
        """A row of `OUTPUTS` for each query."""
        outputs = np.empty((len(queries), OUTPUTS), np.float32)
        # One at a time: a batch is no quicker, and OpenCV sets a network up again whenever its size changes.
        for row, query in zip(outputs, queries, strict=True):
            patches, context = cell_inputs([query])
            self._net.setInput(patches, "patches")
            self._net.setInput(context, "context")
            row[:] = self._net.forward().ravel()
            row[TOP] = row[TOP] @ query.mirror
        return outputs
