"""The board's plane as if seen from straight above, with the same number of pixels to every cell."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.edges import Field, Picture, edge_field, sample
from calibration.grid import Grid, Points, cell_centres

CELL = 24  # pixels to a cell
_MAP_STEP = 4  # the warp is worked out at every fourth pixel, and interpolated


@dataclass(frozen=True)
class Block:
    """A rectangle of whole cells."""

    left: int
    top: int
    columns: int
    rows: int

    @classmethod
    def around(cls, cells: Points) -> Block:
        """The smallest block that holds these cells (N, 2)."""
        (left, top), (right, bottom) = cells.min(axis=0), cells.max(axis=0)
        return cls(round(left), round(top), round(right - left) + 1, round(bottom - top) + 1)

    def grown(self, cells: int) -> Block:
        return Block(self.left - cells, self.top - cells, self.columns + 2 * cells, self.rows + 2 * cells)

    def holds(self, cells: Points) -> Picture:
        """Which of these cells (N, 2) lie in the block."""
        offsets = cells - (self.left, self.top)
        return np.asarray(((offsets >= 0) & (offsets < (self.columns, self.rows))).all(axis=1))

    def cells(self) -> Points:
        return np.add(cell_centres(self.columns, self.rows), (self.left, self.top))


class Pyramid:
    """A picture and its halvings, each made when first needed."""

    def __init__(self, picture_bgr: Picture) -> None:
        self._levels = [picture_bgr]
        self.picture_wh = picture_bgr.shape[1], picture_bgr.shape[0]

    def level(self, shrink: float) -> tuple[Picture, int]:
        """The smallest level that is shrunk by no more than `shrink`, and its factor."""
        index = max(0, math.floor(math.log2(max(shrink, 1))))
        while len(self._levels) <= index:
            self._levels.append(cv2.pyrDown(self._levels[-1]))
        return self._levels[index], 2**index


class Overhead:
    """A block of cells, cut out of a picture and straightened."""

    def __init__(self, pyramid: Pyramid, grid: Grid, block: Block) -> None:
        self.grid, self.block = grid, block
        source, factor = pyramid.level(1.3 * grid.cell_px() / CELL)
        knots = CELL // _MAP_STEP
        wide, high = block.columns * knots + 2, block.rows * knots + 2
        points = (cell_centres(wide, high) - 0.5) / knots + np.array([block.left - 0.5, block.top - 0.5])
        pixels = np.clip(grid.to_picture(points), -1e4, 1e4).astype(np.float32)
        pixels[points @ grid.matrix[2, :2] < -0.9] = -1e4  # at the horizon, or beyond it
        where = cv2.resize(pixels.reshape(high, wide, 2), None, fx=_MAP_STEP, fy=_MAP_STEP)
        where = where[_MAP_STEP:-_MAP_STEP, _MAP_STEP:-_MAP_STEP]
        self.colours: Picture = sample(source, where / np.float32(factor))
        width, height = pyramid.picture_wh
        self.visible: Picture = cv2.inRange(where, np.array([1.0, 1.0]), np.array([width - 2.0, height - 2.0])) > 0

    @cached_property
    def field(self) -> Field:
        return edge_field(self.colours, self.visible)

    @cached_property
    def seen(self) -> Picture:
        """The share of each cell, (rows, columns), that lies inside the picture."""
        return per_cell(self.visible.astype(np.float32))

    def to_view(self, points_cells: Points) -> Points:
        """Where cell coordinates (N, 2) lie in this view's pixels."""
        return np.asarray((points_cells - (self.block.left - 0.5, self.block.top - 0.5)) * CELL - 0.5)


def tiles(view: Picture) -> Picture:
    """A view's pixels as (rows, columns, CELL, CELL, ...)."""
    return view.reshape(view.shape[0] // CELL, CELL, view.shape[1] // CELL, CELL, *view.shape[2:]).swapaxes(1, 2)


def per_cell(view: Picture) -> Picture:
    """The mean over each cell of a float32 view."""
    return cv2.resize(view, (view.shape[1] // CELL, view.shape[0] // CELL), interpolation=cv2.INTER_AREA)
