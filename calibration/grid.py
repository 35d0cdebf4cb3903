"""The map between a board's cells and a picture's pixels.

Cell coordinates have (0, 0) at the centre of the top-left cell, x to the right, y down, and one unit a cell.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]

FORMAT_VERSION = 1
USUAL_FIELD_OF_VIEW = math.radians(60)  # across the picture's longer side
SMALLEST_CELL_PX = 2.0
_FOCAL_LOG_RATIOS = np.linspace(-0.8, 0.8, 81)
"""The focal lengths that are tried, against the usual one."""


def cell_centres(columns: int, rows: int) -> Points:
    """Every cell's coordinates, (columns * rows, 2), row by row from the top left."""
    return np.indices((rows, columns), np.float64)[::-1].reshape(2, -1).T.copy()


def project(matrix: NDArray[Any], points: ArrayLike) -> Points:
    """Points (N, 2) through a 3×3 homography."""
    flat = np.ascontiguousarray(points, dtype=np.float64).reshape(-1, 1, 2)
    if not len(flat):
        return np.empty((0, 2))
    return np.asarray(cv2.perspectiveTransform(flat, matrix), dtype=np.float64).reshape(-1, 2)


@dataclass(frozen=True)
class Grid:
    """A flat board seen through a lens.

    `homography` holds nine numbers, row by row, and takes cells to the pixels of a perfect lens. `distortion` is k
    of the division model, perfect = seen / (1 + k r²), with r in half-diagonals from the picture's centre.
    """

    columns: int
    rows: int
    picture_wh: tuple[int, int]
    homography: tuple[float, ...]
    distortion: float = 0.0

    @classmethod
    def from_matrix(
        cls, matrix: ArrayLike, columns: int, rows: int, picture_wh: tuple[int, int], distortion: float = 0.0
    ) -> Grid:
        """A grid from a 3×3 homography of any scale."""
        numbers = np.asarray(matrix, dtype=np.float64).ravel()
        size = int(picture_wh[0]), int(picture_wh[1])
        return cls(columns, rows, size, tuple((numbers / numbers[8]).tolist()), float(distortion))

    @classmethod
    def from_corners(cls, corners_px: ArrayLike, columns: int, rows: int, picture_wh: tuple[int, int]) -> Grid:
        """A grid from the centres of the four corner cells, clockwise from the top left."""
        if columns < 2 or rows < 2:
            raise ValueError("a grid needs at least two columns and two rows")
        try:
            corners = np.asarray(corners_px, dtype=np.float64)
        except (TypeError, ValueError):
            corners = np.empty(0)
        if corners.shape != (4, 2) or not np.isfinite(corners).all():
            raise ValueError("the corners must be four pairs of finite numbers")
        sides = np.roll(corners, -1, axis=0) - corners
        lengths = np.hypot(*sides.T)
        if (lengths < SMALLEST_CELL_PX * np.array([columns - 1, rows - 1] * 2)).any():
            raise ValueError("two corners are too close together")
        following = np.roll(sides, -1, axis=0)
        sines = (sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0]) / (lengths * np.roll(lengths, -1))
        if (np.abs(sines) < 0.1).any():
            raise ValueError("three corners lie on one line")
        if (sines < 0).all():
            raise ValueError("the corners go anticlockwise; they must go clockwise from the top left")
        if (sines < 0).any():
            raise ValueError("the corners are crossed; they must go clockwise from the top left")
        matrix = cv2.getPerspectiveTransform(
            _corner_cells(columns, rows).astype(np.float32), corners.astype(np.float32)
        )
        return cls.from_matrix(matrix, columns, rows, picture_wh)

    @cached_property
    def matrix(self) -> Points:
        """The homography as a 3×3 array."""
        matrix = np.array(self.homography).reshape(3, 3)
        matrix.flags.writeable = False
        return matrix

    @cached_property
    def inverse(self) -> Points:
        """The homography from the pixels of a perfect lens to cells."""
        return np.asarray(cv2.invert(self.matrix)[1], np.float64)

    def to_picture(self, points_cells: ArrayLike, height: float = 0.0) -> Points:
        """Pixels (N, 2) of points (N, 2) that lie `height` cells above the board's surface."""
        matrix = self.matrix
        if height:
            matrix = matrix.copy()
            matrix[:, 2] += height * self._up
        return self.distort(project(matrix, points_cells))

    def to_cells(self, points_px: ArrayLike) -> Points:
        """Cell coordinates (N, 2) of the points of the board's surface that are seen at pixels (N, 2)."""
        return project(self.inverse, self.undistort(points_px))

    def centres_px(self) -> Points:
        """Every cell's centre, row by row from the top left."""
        return self.to_picture(cell_centres(self.columns, self.rows))

    def corners_px(self) -> Points:
        """The centres of the four corner cells, clockwise from the top left."""
        return self.to_picture(_corner_cells(self.columns, self.rows))

    def distort(self, perfect_px: Points) -> Points:
        """Where this lens puts the pixels (N, 2) of a perfect one."""
        if not self.distortion:
            return perfect_px
        offsets, bend = self._from_centre(perfect_px)
        return self._from_offsets(offsets / (0.5 + np.sqrt(np.maximum(0.25 - bend, 0))))

    def undistort(self, points_px: ArrayLike) -> Points:
        """Where a perfect lens would put the pixels (N, 2) of this one."""
        points = np.asarray(points_px, dtype=np.float64).reshape(-1, 2)
        if not self.distortion:
            return points
        offsets, bend = self._from_centre(points)
        return self._from_offsets(offsets / (1 + bend))

    def renamed(self, new_to_old: ArrayLike, size: tuple[int, int] | None = None) -> Grid:
        """The same plane under other cell coordinates, given as a 3×3 matrix, and perhaps with another size."""
        columns, rows = size or (self.columns, self.rows)
        return Grid.from_matrix(self.matrix @ np.asarray(new_to_old), columns, rows, self.picture_wh, self.distortion)

    def shifted(self, x: float, y: float, size: tuple[int, int] | None = None) -> Grid:
        """The same plane with the origin at what is now (x, y)."""
        return self.renamed(np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]), size)

    def turned(self, quarters: int) -> Grid:
        """The same cells, named from the corner that lies this many corners clockwise of the first."""
        grid = self
        for _ in range(quarters % 4):
            turn = np.array([[0, -1, grid.columns - 1], [1, 0, 0], [0, 0, 1]])
            grid = grid.renamed(turn, (grid.rows, grid.columns))
        return grid

    def turns(self) -> list[Grid]:
        """Every naming of these cells that has as many columns as this one, which comes first."""
        return [self, *(self.turned(quarters) for quarters in ((1, 2, 3) if self.columns == self.rows else (2,)))]

    @cached_property
    def askew(self) -> float:
        """The angle in degrees, clockwise, by which the board is turned in the picture."""
        right, down = self.steps_px()
        return math.degrees(math.atan2(right[1] - down[0], right[0] + down[1]))

    def upright(self) -> Grid:
        """The same cells, named from the top left as the picture shows it."""
        return min(self.turns(), key=lambda grid: abs(grid.askew))

    def steps_px(self) -> Points:
        """One cell to the right and one cell down, as the rows of a 2×2 array of pixels, at the board's middle."""
        middle = np.array([self.columns - 1, self.rows - 1]) / 2
        ends = self.to_picture(middle + np.array([[0.5, 0], [0, 0.5], [-0.5, 0], [0, -0.5]]))
        return ends[:2] - ends[2:]

    def cell_px(self) -> float:
        """A cell's side in pixels, at the board's middle."""
        return self._cell_px

    def distance_to(self, other: Grid) -> float:
        """How far apart the two grids put a corner cell, at worst, in cells."""
        return float(np.hypot(*(self.to_cells(other.corners_px()) - _corner_cells(self.columns, self.rows)).T).max())

    def resized(self, picture_wh: tuple[int, int]) -> Grid:
        """The same grid in the same view at another resolution."""
        if picture_wh == self.picture_wh:
            return self
        x, y = np.divide(picture_wh, self.picture_wh)
        scale = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
        return Grid.from_matrix(scale @ self.matrix, self.columns, self.rows, picture_wh, self.distortion)

    def to_json(self) -> dict[str, Any]:
        """Plain values for `json.dumps`."""
        return {
            "version": FORMAT_VERSION,
            "columns": self.columns,
            "rows": self.rows,
            "picture_wh": list(self.picture_wh),
            "homography": list(self.homography),
            "distortion": self.distortion,
        }

    @classmethod
    def from_json(cls, stored: Any) -> Grid:
        """The grid that `to_json` gave. Raises ValueError for anything else."""
        if not isinstance(stored, dict):
            raise ValueError("the stored grid is not a JSON object")
        if stored.get("version") != FORMAT_VERSION:
            raise ValueError(f"the stored grid has format version {stored.get('version')!r}, not {FORMAT_VERSION}")
        try:
            width, height = (int(side) for side in stored["picture_wh"])
            numbers = tuple(float(number) for number in stored["homography"])
            grid = cls(
                int(stored["columns"]), int(stored["rows"]), (width, height), numbers, float(stored["distortion"])
            )
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"the stored grid is damaged: {error!r}") from error
        sound = len(numbers) == 9 and np.isfinite([*numbers, grid.distortion]).all() and abs(grid.distortion) < 1
        if not sound or min(width, height, grid.columns, grid.rows) < 2 or np.linalg.det(grid.matrix) <= 0:
            raise ValueError("the stored grid is damaged: its numbers describe no board")
        return grid

    @cached_property
    def _cell_px(self) -> float:
        (a, b), (c, d) = self.steps_px().tolist()
        return math.sqrt(abs(a * d - b * c))

    @property
    def _centre(self) -> tuple[float, float]:
        return (self.picture_wh[0] - 1) / 2, (self.picture_wh[1] - 1) / 2

    def _from_centre(self, points_px: Points) -> tuple[NDArray[np.complex128], Points]:
        """Offsets (N, 1) from the picture's centre, and k r² for each. Complex numbers are faster than pairs."""
        offsets = np.ascontiguousarray(points_px, np.float64).view(np.complex128) - complex(*self._centre)
        return offsets, (offsets * offsets.conj()).real * (4 * self.distortion / math.hypot(*self.picture_wh) ** 2)

    def _from_offsets(self, offsets: NDArray[Any]) -> Points:
        return np.asarray((offsets + complex(*self._centre)).view(np.float64))

    @cached_property
    def _up(self) -> Points:
        """The projection's column for one cell of height.

        A tilted board shows the focal length, because its cells are square. A level one does not, so the usual
        field of view is weighed in.
        """
        centred = self.matrix[:, :2] - np.outer([*self._centre, 0], self.matrix[2, :2])
        usual = max(self.picture_wh) / 2 / math.tan(USUAL_FIELD_OF_VIEW / 2)
        focals = usual * np.exp(_FOCAL_LOG_RATIOS)
        # For each focal length, the dot products of the board's two axes in space
        (across, both), (_, down) = (centred[:2].T @ centred[:2])[..., None] / focals**2 + np.outer(*centred[[2, 2]])[
            ..., None
        ]
        skew, stretch = both / np.sqrt(across * down), np.log(across / down) / 2
        best = int(np.argmin((skew / 0.01) ** 2 + (stretch / 0.015) ** 2 + (_FOCAL_LOG_RATIOS / 0.2) ** 2))
        focal = focals[best]
        (ax, dx), (ay, dy), (az, dz) = (centred / [[focal], [focal], [1]]).tolist()
        normal = dy * az - dz * ay, dz * ax - dx * az, dx * ay - dy * ax
        x, y, z = np.multiply(normal, (across[best] * down[best]) ** 0.25 / math.hypot(*normal))
        return np.array([focal * x + self._centre[0] * z, focal * y + self._centre[1] * z, z])


def _corner_cells(columns: int, rows: int) -> Points:
    return np.array([[0, 0], [columns - 1, 0], [columns - 1, rows - 1], [0, rows - 1]], dtype=np.float64)
