"""Growing a seed into a lattice: every cell that looks like the others, and the grid through them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.detect.autocorrelation import peak_offsets
from calibration.detect.marks import DOT, RULED, Mark, Shape, best_mark, likely_marks, unit
from calibration.edges import Field, Picture, bordered
from calibration.fitting import fit_grid
from calibration.grid import Grid, Points
from calibration.overhead import CELL, Block, Overhead, Pyramid, tiles

FEWEST_CELLS = 7
ON_LATTICE = 0.07
"""Cells by which a cell may miss the fitted grid."""
LEAST_LIKENESS = 0.25
"""The least correlation of a cell with the pattern."""
SLOPPY = 0.025
"""Cells by which marks may scatter about their grid. What scatters more may be pieces."""


@dataclass(frozen=True)
class Lattice:
    """A grid without bounds, the cells (N, 2) that bear it out, and their mean edge field."""

    grid: Grid
    cells: Points
    pattern: Field
    likeness: float
    scatter: float  # of the cells about the grid, in cells
    core: "Lattice | None" = None
    """What it had grown to before it became sloppy, as it does where a ring of pieces surrounds the empty cells."""

    @property
    def span(self) -> int:
        """Its columns or its rows, whichever are more."""
        return round(float(np.ptp(self.cells, axis=0).max())) + 1

    @property
    def steps_px(self) -> Points:
        """As a grid's, in the middle of its cells."""
        x, y = self.cells.mean(axis=0)
        return self.grid.shifted(x, y, (1, 1)).steps_px()

    @property
    def only_diagonals(self) -> bool:
        """Whether every other cell is missing, as when the true lattice lies at 45 degrees to this one."""
        return bool(abs(np.mean(self.cells.sum(axis=1) % 2) - 0.5) > 0.35)


def grow(pyramid: Pyramid, seed: Grid, widest: int) -> Lattice | None:
    """Follow the pattern at a seed outwards until it ends, or is `widest` cells across."""
    view = Overhead(pyramid, seed, Block(-2, -2, 5, 5))
    pattern = unit(tiles(view.field)[1:-1, 1:-1].mean(axis=(0, 1)))
    lattice = _match(view, pattern, reach=5, tolerances=(0.2, 0.12, 0.08))
    if lattice is None or not (marks := likely_marks(lattice.pattern)):
        return None
    centre = marks[0][1]
    rolled = np.roll(lattice.pattern, -np.round(centre[::-1] * CELL).astype(int), axis=(0, 1))
    lattice = replace(lattice, grid=lattice.grid.shifted(*centre), pattern=rolled)
    stalled, core = 0, None
    for _ in range(widest):
        block, core = Block.around(lattice.cells), lattice if lattice.scatter < SLOPPY else core
        # Two rings at a time once the fit is firm, and to get across a line of cells that has no marks.
        margin = 2 if stalled or min(block.columns, block.rows) >= 7 else 1
        view = Overhead(pyramid, lattice.grid, block.grown(margin))
        grown = _match(view, lattice.pattern, reach=4, tolerances=(0.12, 0.08, 0.06))
        if grown is None:
            return None
        stalled += len(grown.cells) <= len(lattice.cells) * 1.05
        lattice = grown
        if stalled == 2 or max(block.columns, block.rows) >= widest:
            break
    return lattice if lattice.scatter < SLOPPY else replace(lattice, core=core)


def fine_lattice(pyramid: Pyramid, seed: Grid) -> Lattice | None:
    """The dots, or the crossings of thin lines, round a seed whose mean cell shows pieces or a picture instead."""
    block = Block(-2, -2, 5, 5)
    field = bordered(Overhead(pyramid, seed, block).field, CELL // 2)
    candidates = []
    for mark, template in ((DOT, DOT.template), (RULED, RULED.crossing)):
        # The median cell does not heed the few that something stands on.
        typical = np.median(tiles(_likeness(field, template)[:-1, :-1]), axis=(0, 1))
        _, likeness, _, peak = cv2.minMaxLoc(typical)
        candidates.append((likeness, np.array(peak) / CELL - 0.5 + 0.5 * mark.ruled, mark))
    likeness, centre, mark = max(candidates, key=lambda each: each[0])
    if likeness < LEAST_LIKENESS:
        return None
    grid, tidy = seed.shifted(*centre), None
    for rings in (-1, -1, 0, 1):
        if lattice := snap(pyramid, grid, block.grown(rings), mark, mark.ruled):
            grid, tidy = lattice.grid, lattice if lattice.scatter < SLOPPY else tidy
    return tidy and replace(tidy, pattern=mark.field)


def snap(pyramid: Pyramid, grid: Grid, block: Block, mark: Mark, crossings: bool = False) -> Lattice | None:
    """Move a grid that is nearly right onto the marks in a block, leaving out the cells that pieces hide.

    With `crossings`, only the places where the lines cross are used.
    """
    if crossings:
        block = Block(block.left, block.top, block.columns + 1, block.rows + 1)
        view = Overhead(pyramid, grid.shifted(-0.5, -0.5), block.grown(1))
        found = _match(view, mark.crossing, 4, (0.1, 0.06, 0.04, 0.03), block.holds(view.block.cells()))
        return found and replace(found, grid=found.grid.shifted(0.5, 0.5))
    view = Overhead(pyramid, grid, block.grown(1))
    return _match(view, mark.template, 3, (0.08, 0.05, 0.03, 0.03), block.holds(view.block.cells()))


def snap_to_empty_rings(pyramid: Pyramid, grid: Grid, block: Block) -> Lattice | None:
    """As `snap`, for rings, which the tops of pieces resemble. Those lie above the board, and so to one side.

    Most cells are empty, and empty cells look alike, so a cell counts by how like the median cell it is.
    """
    view = Overhead(pyramid, grid, block.grown(1))
    shades = tiles(np.log(cv2.GaussianBlur(view.colours, (5, 5), 1.2).astype(np.float32) + 8))[1:-1, 1:-1, ::2, ::2]
    shades = shades - shades.mean(axis=(2, 3), keepdims=True)
    oddness = np.abs(shades - np.median(shades, axis=(0, 1))).mean(axis=(2, 3, 4))
    trust = np.pad(1 / (1 + (oddness / (1.3 * np.quantile(oddness, 0.4) + 1e-6)) ** 6), 1)
    _, mark, centre = best_mark(np.tensordot(trust, tiles(view.field), 2), Shape.RING)
    if np.abs(centre).max() > 0.06:
        view = Overhead(pyramid, grid.shifted(*centre), view.block)
    return _match(view, mark.template, 4, (0.1, 0.06, 0.04, 0.03), trust.ravel())


def likeness_of_cells(view: Overhead, pattern: Field, reach: int = 3) -> Picture:
    """For each cell, (rows, columns), its correlation with a one-cell pattern, within `reach` pixels of its place."""
    surface = _likeness(bordered(view.field, reach), pattern)
    return np.asarray(sliding_window_view(surface, (2 * reach + 1,) * 2)[::CELL, ::CELL].max(axis=(2, 3)))


def _match(
    view: Overhead, pattern: Field, reach: int, tolerances: tuple[float, ...], trust: Picture | None = None
) -> Lattice | None:
    """Find the pattern within `reach` pixels of each cell, and fit the grid to what was found.

    `trust` weighs each of the view's cells, from 0 to 1. Without it, only cells that hang together are kept.
    """
    padded = bordered(view.field, reach + 1)
    surface = _likeness(padded, pattern)
    span = 2 * reach + 1
    near = sliding_window_view(surface[1:-1, 1:-1], (span, span))[::CELL, ::CELL].reshape(-1, span * span)
    dy, dx = np.divmod(near.argmax(axis=1), span)
    cells = view.block.cells()
    growing = trust is None
    trust = np.ones(len(cells)) if trust is None else trust
    likeness = near.max(axis=1) * (view.seen.ravel() > 0.7) * (trust > 0)
    likeness *= (np.minimum(dx, dy) > 0) & (np.maximum(dx, dy) < span - 1)
    typical = float(np.sort(likeness * (trust > 0.5))[-max(FEWEST_CELLS, len(cells) // 8) :].mean())
    good = likeness > max(LEAST_LIKENESS, 0.5 * typical)
    if good.sum() < FEWEST_CELLS or typical < LEAST_LIKENESS:
        return None
    row, column = np.divmod(np.flatnonzero(good), view.block.columns)
    xs, ys = column * CELL + dx[good] + 1, row * CELL + dy[good] + 1
    offsets = (np.column_stack([dx, dy])[good] - reach + peak_offsets(surface, xs, ys)) / CELL
    cells, weights = cells[good], np.minimum(likeness[good] / typical, 1) ** 4 * trust[good]
    pixels = view.grid.to_picture(cells + offsets)
    grid, misses = fit_grid(view.grid, cells, pixels, weights, tolerances, lens=len(cells) >= 16)
    scatter = float(np.average(np.minimum(misses, 0.15), weights=weights))
    kept = misses < max(ON_LATTICE, 2 * scatter)
    if growing:
        kept = _largest_patch(cells, kept)
    if kept.sum() < FEWEST_CELLS:
        return None
    patches = sliding_window_view(padded, (CELL, CELL, 2))[ys[kept], xs[kept], 0]
    return Lattice(grid, cells[kept], unit(patches.mean(axis=0)), float(likeness[good][kept].mean()), scatter)


def _likeness(field: Field, pattern: Field) -> Picture:
    """The correlation, up to 1, of the pattern with the middle of each cell-sized piece, by its top-left pixel."""
    side = len(pattern)
    product, energy = np.zeros(field.shape[:2], np.float32), np.zeros(field.shape[:2], np.float32)
    for channel, kernel in zip(cv2.split(field), cv2.split(pattern), strict=True):
        if kernel.any():
            product += cv2.filter2D(channel, -1, kernel)
        energy += cv2.blur(channel * channel, (side, side)) - cv2.blur(channel, (side, side)) ** 2
    inner = slice(CELL // 2, 1 - CELL // 2)
    return np.asarray(product / (side * np.sqrt(np.maximum(energy, 0) + 0.005)))[inner, inner]


def _largest_patch(cells: Points, chosen: Picture) -> Picture:
    """Which of the chosen cells belong to the largest group with no gap wider than a cell."""
    if not chosen.any():
        return chosen
    x, y = (cells - cells.min(axis=0)).astype(int).T
    plan = np.zeros((y.max() + 1, x.max() + 1), np.uint8)
    plan[y, x] = chosen
    groups = cv2.connectedComponents(cv2.dilate(plan, np.ones((2, 2), np.uint8)))[1][y, x]
    return np.asarray(groups == np.bincount(groups[chosen]).argmax())
