"""Judges a grid whose corners were given by hand, before any cell is read through it."""

import math

import cv2
import numpy as np

from calibration.detect.finder import find_grid
from calibration.detect.partial import slip
from calibration.grid import Grid
from calibration.overhead import Pyramid
from referee.causes import Cause
from vision.frames import Frame, Picture
from vision.model.runtime import logarithm
from vision.quality import why_no_board

_MOST_OFF_CELLS = 0.4
"""How far a given corner may lie from that of a board that is plainly found."""
_LEAST_REPETITION = 0.6
"""On 16 rendered sets, corners given roughly right scored 0.70 or more, and wrong ones 0.54 or less."""
_MOST_SLIP = 0.1
"""On 24 rendered pictures, corners given roughly right scored below 0, and those a cell off mostly above this."""
_SIDE_PX = 16
_SLACK_CELLS = 0.05
"""The blur that forgives a finger's error."""
_EMPTY_PAIRS = 0.75
"""The quantile of neighbouring pairs at which both cells are usually empty."""
_RETRY_SECONDS = 2.0


def repetition(picture_bgr: Picture, grid: Grid) -> float:
    """How alike neighbouring empty cells are, as a correlation. On a chequered board they are opposites."""
    across, down = ((np.arange(cells * _SIDE_PX) + 0.5) / _SIDE_PX - 0.5 for cells in (grid.columns, grid.rows))
    places = np.stack(np.meshgrid(across, down), axis=-1)
    pixels = grid.to_picture(places.reshape(-1, 2)).reshape(places.shape).astype(np.float32)
    light = logarithm(np.asarray(cv2.cvtColor(picture_bgr, cv2.COLOR_BGR2GRAY), np.uint8))
    soft = cv2.GaussianBlur(light, (0, 0), _SLACK_CELLS * grid.cell_px())
    surface = cv2.remap(soft, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    marks = surface - cv2.GaussianBlur(surface, (0, 0), _SIDE_PX / 6)
    cells = (
        marks.reshape(grid.rows, _SIDE_PX, grid.columns, _SIDE_PX).swapaxes(1, 2).reshape(grid.rows, grid.columns, -1)
    )
    cells = cells - cells.mean(axis=2, keepdims=True)
    cells /= np.linalg.norm(cells, axis=2, keepdims=True) + 1e-6
    # Grain and stripes repeat in one direction, and cells in both.
    pairs = (cells[1:] * cells[:-1], cells[:, 1:] * cells[:, :-1])
    return min(float(np.quantile(np.abs(pair.sum(axis=2)), _EMPTY_PAIRS)) for pair in pairs)


class GivenGrid:
    """A `restored` one comes from an earlier run, and gives way to a board that is found elsewhere."""

    def __init__(self, grid: Grid, restored: bool) -> None:
        self.grid, self._restored = grid, restored
        self._judged_at = -math.inf
        self._cause: Cause | None = None

    def objection(self, frame: Frame) -> Cause | None:
        """None as soon as the grid lies on a board's cells."""
        if frame.time - self._judged_at >= _RETRY_SECONDS:
            self.grid = self.grid.resized((frame.picture_bgr.shape[1], frame.picture_bgr.shape[0]))
            self._judged_at, self._cause = frame.time, self._judge(frame.picture_bgr)
        return self._cause

    def _judge(self, picture_bgr: Picture) -> Cause | None:
        found = find_grid(picture_bgr, self.grid.columns, self.grid.rows)
        if isinstance(found, Grid):
            near = min(map(self.grid.distance_to, found.turns())) <= _MOST_OFF_CELLS
            return None if near or self._restored else Cause.GRID_OFF
        # Corners are given by hand for boards that cannot be found, so the cells need only repeat, and end there.
        if repetition(picture_bgr, self.grid) >= _LEAST_REPETITION:
            return Cause.GRID_OFF if slip(Pyramid(picture_bgr), self.grid) > _MOST_SLIP else None
        return why_no_board(picture_bgr, self.grid.columns) or Cause.GRID_OFF
