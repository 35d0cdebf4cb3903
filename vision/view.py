"""Cuts the board out of a picture and squares it up."""

import cv2
import numpy as np

from calibration.grid import Grid
from vision.frames import Picture
from vision.layout import CELL_PX, MARGIN, VIEW_HEIGHT
from vision.network import as_lean

_KNOTS = 4
"""Points to a cell at which the map is exact. It is smooth, so the rest is interpolated."""
_THUMB_PX = 4
_Maps = tuple[np.ndarray, np.ndarray | None]


class Viewer:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.cells_wh = (grid.columns + 2 * MARGIN, grid.rows + 2 * MARGIN)
        # One knot beyond each edge, because resizing does not extrapolate.
        across, down = ((np.arange(-1, cells * _KNOTS + 1) + 0.5) / _KNOTS - 0.5 - MARGIN for cells in self.cells_wh)
        knots = np.stack(np.meshgrid(across, down), axis=-1)
        self._knots = grid.to_picture(knots.reshape(-1, 2), VIEW_HEIGHT).reshape(knots.shape).astype(np.float32)
        centres = np.stack(np.meshgrid(*(np.arange(cells) - MARGIN for cells in self.cells_wh)), axis=-1)
        raised = grid.to_cells(grid.to_picture(centres.reshape(-1, 2), 0.5)).reshape(centres.shape)
        self.lean = as_lean((raised - centres) / 0.5)
        # Large cells are sampled finely and averaged, or thin lines would flicker.
        self._fine = 2 if grid.cell_px() > 1.4 * CELL_PX else 1
        self._view_maps = self._maps(CELL_PX * self._fine, nearest=grid.cell_px() > 2.5 * CELL_PX)
        self._thumb_maps = self._maps(_THUMB_PX * 3, nearest=True)

    def _maps(self, cell_px: int, nearest: bool) -> _Maps:
        step = cell_px // _KNOTS
        dense = cv2.resize(self._knots, None, fx=step, fy=step)[step:-step, step:-step]
        whole, fraction = cv2.convertMaps(dense, None, cv2.CV_16SC2, nninterpolation=nearest)  # type: ignore[call-overload]
        return whole, None if nearest else fraction

    def _cut(self, picture: Picture, maps: _Maps, shrink: int) -> Picture:
        how = cv2.INTER_NEAREST if maps[1] is None else cv2.INTER_LINEAR
        cut = cv2.remap(picture, maps[0], maps[1], how, None, cv2.BORDER_REPLICATE)
        if shrink > 1:
            cut = cv2.resize(cut, (cut.shape[1] // shrink, cut.shape[0] // shrink), interpolation=cv2.INTER_AREA)
        return np.asarray(cut, np.uint8)

    def view(self, picture_bgr: Picture) -> Picture:
        """The board and its margin at `CELL_PX` to a cell."""
        return self._cut(picture_bgr, self._view_maps, self._fine)

    def thumbnail(self, picture_bgr: Picture) -> Picture:
        """The same, just large enough to notice motion."""
        return self._cut(picture_bgr, self._thumb_maps, 3)

    def close_up(self, picture_bgr: Picture, x: float, y: float, span: float, side_px: int) -> Picture:
        """A square of `span` cells round a point of the view, given in cell coordinates."""
        half = span / 2
        corners = self.grid.to_picture([(x - half, y - half), (x + half, y - half), (x - half, y + half)], VIEW_HEIGHT)
        along, down = (corners[1:] - corners[0]) / (2 * side_px)
        warp = np.column_stack([along, down, corners[0] + (along + down) / 2])
        how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(picture_bgr, warp, (2 * side_px, 2 * side_px), None, how, cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(fine, (side_px, side_px), interpolation=cv2.INTER_AREA), np.uint8)
