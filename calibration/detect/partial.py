"""Where a board lies of which the finder could not make sure, and why only some of its cells show."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.detect.lattice import SLOPPY, Lattice, likeness_of_cells
from calibration.detect.marks import RULED, unit
from calibration.detect.profiles import LineProfiles
from calibration.edges import Picture
from calibration.grid import Grid, Points
from calibration.overhead import Block, Overhead, Pyramid, tiles
from calibration.problems import Problem

# These were set on rendered tables: see tools/stills.
FEWEST_CELLS, LEAST_LIKENESS, MOST_SCATTER = 8, 0.62, 0.05
"""Of a lattice that may be part of a board. Wood grain, print and rows of spare pieces give poorer ones."""
LEAST_SHOWN, MOST_SHOWN = 0.35, 0.9
"""The share of cells that show a mark or a piece, below which there is no board, and above which it is whole."""
_PLAINLY_STEEP, _MOSTLY_SHOWN = 0.6, 0.7
"""The foreshortening of a view from 53°, and the share of cells that must bear it out. Skewed lattices show fewer."""
_SHOWN, _BLANK = 0.6, 0.45
"""The evidence, up to 1, from which a cell shows, and below which it plainly does not."""
_OUTSIDE_WORTH = 0.4
"""Of a cell beyond the picture's edge, as the board is placed: less than one that shows, and more than a blank one."""
_REACHES_THE_EDGE = 2
"""Cells from the picture's edge, within which a board that runs out of it shows a mark. Pieces may hide one line."""
_TIDY, _FILLED = 0.04, 2 / 3
"""The most scatter of a tidy lattice, and the least share of its block that it fills. Print leaves gaps."""
_VERY_ALIKE = 0.75
"""Cells that are so like each other are a board's, even if the pieces among them make their lattice sloppy."""
_SPARE_LINES = 3
"""By which spare pieces beside a board may lengthen its lattice."""
_STRIPES = 0.15
"""A pattern that changes no more than this along one direction is lines of print, or grain."""
_MOST_TRIED = 3


def why_partial(pyramid: Pyramid, lattices: list[Lattice], size: tuple[int, int]) -> Problem:
    """For the lattices of a search that found no board."""
    parts = sorted((each for each in lattices if _may_be_part(each, size)), key=_support, reverse=True)
    answers = [_explained(pyramid, part, max(size)) for part in parts[:_MOST_TRIED]]
    if any(shown > MOST_SHOWN for shown, _ in answers):
        return Problem.NO_BOARD
    return next((problem for shown, problem in answers if problem and shown >= LEAST_SHOWN), Problem.NO_BOARD)


def plain_part(lattices: list[Lattice], size: tuple[int, int]) -> Lattice | None:
    """The best of these lattices, if it is a tidy part of a board. One that is longer than the board counts half."""
    parts = (each for each in lattices if _may_be_part(each, size))
    best = max(parts, key=lambda each: _support(each) / (1 + (each.span > max(size) + 1)), default=None)
    return best if best and best.scatter < SLOPPY and len(best.cells) >= 2 * max(size) else None


def plain_problem(pyramid: Pyramid, part: Lattice, size: tuple[int, int]) -> Problem | None:
    """Why no more than this tidy part of a board was found."""
    shown, problem = _explained(pyramid, part, max(size))
    if foreshortening(part.steps_px) < _PLAINLY_STEEP:
        return Problem.TOO_STEEP if shown > _MOSTLY_SHOWN else None
    return problem if shown >= LEAST_SHOWN else None


def foreshortening(steps_px: Points) -> float:
    """A cell's shortest width, as a share of its longest."""
    longest, shortest = np.linalg.svd(steps_px, compute_uv=False)
    return float(shortest / longest)


def slip(pyramid: Pyramid, grid: Grid) -> float:
    """By how much, from -1 to 1, a line beyond the grid is more like cells than the grid's last on the other side."""
    block = Block(0, 0, grid.columns, grid.rows)
    view = Overhead(pyramid, grid, block.grown(1))
    likeness = likeness_of_cells(view, unit(np.median(tiles(view.field)[1:-1, 1:-1], axis=(0, 1))))
    typical = max(float(np.quantile(likeness[1:-1, 1:-1], 0.75)), 0.1)
    evidence = _evidence(view, block.cells(), likeness / typical)
    lines = evidence[1:-1].mean(axis=0), evidence[:, 1:-1].mean(axis=1)
    return max(float(max(each[0] - each[-2], each[-1] - each[1])) for each in lines)


def _evidence(view: Overhead, sure_cells: Points, marks: Picture) -> Picture:
    """For each cell of the view, from 0 to 1, how plainly it shows a mark or a piece."""
    return np.asarray(np.clip(np.maximum(marks, LineProfiles(view, RULED, sure_cells).pieces_at()), 0, 1))


def _support(lattice: Lattice) -> float:
    return len(lattice.cells) * lattice.likeness**4


def _may_be_part(lattice: Lattice, size: tuple[int, int]) -> bool:
    block = Block.around(lattice.cells)
    clear = len(lattice.cells) >= FEWEST_CELLS and lattice.likeness > LEAST_LIKENESS and lattice.scatter < MOST_SCATTER
    short, long = sorted((block.columns, block.rows))
    return clear and short <= max(size) + 1 and long <= max(size) + _SPARE_LINES and _two_ways(lattice) > _STRIPES


def _two_ways(lattice: Lattice) -> float:
    """How much its pattern changes in the way in which it changes least, as a share of the most."""
    slopes = np.stack(
        [(np.roll(lattice.pattern, 1, axis) - np.roll(lattice.pattern, -1, axis)).ravel() for axis in (0, 1)]
    )
    least, most = np.linalg.eigvalsh(slopes @ slopes.T)
    return float(least / most)


def _explained(pyramid: Pyramid, lattice: Lattice, side: int) -> tuple[float, Problem | None]:
    """With the board placed where most of it shows: the share that does, and what is wrong with the rest."""
    block = Block.around(lattice.cells)
    view = Overhead(pyramid, lattice.grid, block.grown(max(side - min(block.columns, block.rows), 1)))
    evidence = _evidence(view, lattice.cells, likeness_of_cells(view, lattice.pattern) / lattice.likeness)
    if lattice.scatter < SLOPPY:
        evidence[tuple((lattice.cells - (view.block.left, view.block.top)).astype(int).T[::-1])] = 1
    outside = view.seen < 0.6
    shown, blank = (evidence > _SHOWN) & ~outside, (evidence < _BLANK) & ~outside
    board = _best_place(shown + _OUTSIDE_WORTH * outside, side)
    beyond, showing = np.argwhere(outside[board]), np.argwhere(shown[board])
    if np.abs(beyond[:, None] - showing).max(axis=2).min(initial=side) > _REACHES_THE_EDGE and len(beyond):
        board = _best_place(shown - 1.0 * outside, side)
    # A row of pieces that are not plainly round is blank too, but only one cell wide.
    hidden = sliding_window_view(blank[board], (2, 2)).all(axis=(2, 3)).any()
    plainly_a_board = (lattice.scatter < SLOPPY or lattice.likeness > _VERY_ALIKE) and len(lattice.cells) > side**2 / 2
    hidden |= plainly_a_board and blank[board].any() and not outside[board].any()
    # The picture's edge leaves the other cells whole, so that their lattice is tidy.
    whole = len(lattice.cells) >= max(2 * side, _FILLED * block.columns * block.rows)
    cut_off = outside[board].any() and lattice.scatter < _TIDY and whole
    problem = Problem.COVERED if hidden else Problem.CUT_OFF if cut_off else None
    return float(shown[board].mean()), problem


def _best_place(worth: Picture, side: int) -> tuple[slice, slice]:
    sums = sliding_window_view(worth, (side, side)).sum(axis=(2, 3))
    top, left = np.unravel_index(sums.argmax(), sums.shape)
    return np.s_[top : top + side, left : left + side]
