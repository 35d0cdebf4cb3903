"""Cuts the board out of a picture and squares it up."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.grid import Grid, cell_centres
from vision.frames import Picture
from vision.model import hand_net
from vision.model.cell_net import CELL_PX, PATCH_PX, VIEW_HEIGHT
from vision.model.hand_net import MARGIN
from vision.model.runtime import Floats, logarithm

_KNOTS = 2
"""Points to a cell at which the map is exact. It is smooth, so the rest is interpolated."""
_HALVE_ABOVE = 1.75 * CELL_PX
"""Pixels to a cell. A larger picture is averaged down first, or thin lines would flicker."""


_Maps = tuple[np.ndarray, np.ndarray]
"""As `cv2.remap` takes them."""


def _halved(picture: Picture) -> Picture:
    return np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)


def _remapped(picture: Picture, maps: _Maps, box: tuple[slice, slice] = np.s_[:, :]) -> Picture:
    return np.asarray(
        cv2.remap(picture, maps[0][box], maps[1][box], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE), np.uint8
    )


@dataclass(frozen=True, eq=False)
class View:
    """The board and `MARGIN` cells of table, squared up. Each part is made only when it is asked for."""

    rectifier: "Rectifier"
    crop_bgr: Picture
    """The part of the camera's picture that it is made from."""

    @cached_property
    def source_bgr(self) -> Picture:
        """The crop, averaged down."""
        source = self.crop_bgr
        for _ in range(self.rectifier.halvings):
            source = _halved(source)
        return source

    @property
    def columns(self) -> int:
        return self.rectifier.grid.columns

    @property
    def picture_bgr(self) -> Picture:
        """All of it, at `CELL_PX` to a cell."""
        return _remapped(self.source_bgr, self.rectifier.maps(CELL_PX, MARGIN))

    @property
    def cells_bgr(self) -> Picture:
        """The same without the margin."""
        return self.picture_bgr[MARGIN * CELL_PX : -MARGIN * CELL_PX, MARGIN * CELL_PX : -MARGIN * CELL_PX]

    @cached_property
    def small(self) -> Picture:
        """All of it, at the hand network's scale."""
        halve = self.rectifier.source_cell_px > _HALVE_ABOVE / 2
        source = _halved(self.source_bgr) if halve else self.source_bgr
        return _remapped(source, self.rectifier.maps(hand_net.CELL_PX, MARGIN, 1 + halve))

    @cached_property
    def grey(self) -> Picture:
        """The cells alone, without the margin."""
        source = np.asarray(cv2.cvtColor(self.source_bgr, cv2.COLOR_BGR2GRAY), np.uint8)
        return _remapped(source, self.rectifier.maps(CELL_PX, 0.5), (slice(CELL_PX // 2, -CELL_PX // 2),) * 2)

    @cached_property
    def light(self) -> Floats:
        return logarithm(self.grey)

    @cached_property
    def pattern(self) -> Floats:
        """The cells' fine detail, which light and soft shadows hardly change."""
        return np.asarray(cv2.subtract(self.light, cv2.blur(self.light, (7, 7))), np.float32)

    def patch(self, cell: int) -> Picture:
        """What the cell network is shown of a cell."""
        top, left = ((at + 1) * CELL_PX - PATCH_PX // 2 for at in divmod(cell, self.columns))
        box = slice(top, top + PATCH_PX), slice(left, left + PATCH_PX)
        return _remapped(self.source_bgr, self.rectifier.maps(CELL_PX, 0.5), box)


def per_cell(plane: Floats, cell_px: int = CELL_PX) -> Floats:
    """The mean over each cell, as rows × columns."""
    size_wh = plane.shape[1] // cell_px, plane.shape[0] // cell_px
    return np.asarray(cv2.resize(plane, size_wh, interpolation=cv2.INTER_AREA), np.float32)


class Rectifier:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        # One knot beyond each edge, because resizing does not extrapolate.
        across, down = (
            (np.arange(-1, (cells + 2 * MARGIN) * _KNOTS + 1) + 0.5) / _KNOTS - 0.5 - MARGIN
            for cells in (grid.columns, grid.rows)
        )
        places = np.stack(np.meshgrid(across, down), axis=-1)
        knots = grid.to_picture(places.reshape(-1, 2), VIEW_HEIGHT).reshape(places.shape)
        self.halvings = max(int(np.ceil(np.log2(grid.cell_px() / _HALVE_ABOVE))), 0)
        shrink = 2**self.halvings
        self.source_cell_px = grid.cell_px() / shrink
        low = np.clip(knots.min(axis=(0, 1)), 0, np.subtract(grid.picture_wh, 2 * shrink)).astype(int)
        size = (
            np.maximum((np.minimum(knots.max(axis=(0, 1)) + 1, grid.picture_wh) - low).astype(int) // shrink, 2)
            * shrink
        )
        self._box = slice(low[1], low[1] + size[1]), slice(low[0], low[0] + size[0])
        self._knots = ((knots - low + 0.5) / shrink).astype(np.float32)
        self._maps: dict[tuple[int, float, int], _Maps] = {}

    def maps(self, cell_px: int, margin: float, shrink: int = 1) -> _Maps:
        """For a view with so many cells of table round it, from a source that is shrunk so much further."""
        if (key := (cell_px, margin, shrink)) not in self._maps:
            inset, step = round((MARGIN - margin) * _KNOTS), cell_px // _KNOTS
            knots = self._knots[inset : -inset or None, inset : -inset or None] / shrink - 0.5
            dense = cv2.resize(knots, None, fx=step, fy=step)[step:-step, step:-step]
            self._maps[key] = cv2.convertMaps(dense, None, cv2.CV_16SC2)  # type: ignore[call-overload]
        return self._maps[key]

    @cached_property
    def leans(self) -> list[tuple[float, float]]:
        """For each cell, how far a point over it moves in the view for each cell of height."""
        centres = cell_centres(self.grid.columns, self.grid.rows)
        return [(x, y) for x, y in ((self.grid.to_cells(self.grid.to_picture(centres, 0.5)) - centres) / 0.5).tolist()]

    @cached_property
    def to_the_edge(self) -> Floats:
        """For each cell, how far inside the picture the middle of a barrel's top is, in cells."""
        centres = self.grid.to_picture(cell_centres(self.grid.columns, self.grid.rows), VIEW_HEIGHT)
        return np.asarray(np.minimum(centres, self.grid.picture_wh - centres).min(axis=1) / self.grid.cell_px())

    def view(self, picture_bgr: Picture) -> View:
        return View(self, picture_bgr[self._box])

    def close_up(self, picture_bgr: Picture, x: float, y: float, span: float, side_px: int) -> Picture:
        """A square of `span` cells round a point of the view, given in cell coordinates."""
        half = span / 2
        corners = self.grid.to_picture([(x - half, y - half), (x + half, y - half), (x - half, y + half)], VIEW_HEIGHT)
        along, down = (corners[1:] - corners[0]) / (2 * side_px)
        warp = np.column_stack([along, down, corners[0] + (along + down) / 2])
        how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(picture_bgr, warp, (2 * side_px, 2 * side_px), None, how, cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(fine, (side_px, side_px), interpolation=cv2.INTER_AREA), np.uint8)
