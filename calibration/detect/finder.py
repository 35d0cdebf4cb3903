"""Finding a board's cells in one picture, with no markers and no clicks."""

import numpy as np

from calibration.detect.autocorrelation import Seed, find_seeds
from calibration.detect.boards import Found
from calibration.detect.lattice import Lattice, grow
from calibration.detect.partial import plain_part, plain_problem, why_partial
from calibration.detect.search import MOST_CELLS, SPARE_CELLS, found_on, search, search_for_fine_marks
from calibration.detect.side_view import shows_from_the_side
from calibration.detect.table import off_the_table
from calibration.edges import Picture
from calibration.grid import Grid
from calibration.overhead import Pyramid
from calibration.problems import NoGrid, Problem

__all__ = ["NoGrid", "Problem", "find_at_scale", "find_board", "find_grid", "find_near"]

SMALLEST_SHARE = 0.28
"""Of the picture's shorter side, that the board with its rim must fill."""
SMALLEST_CELL_PX = 10
"""Where even a large enough board may have smaller cells, a board that is too small is not looked for."""
SCALE_RANGE = 1.4
"""The factor either way that one scale of seeds covers."""


def find_grid(picture_bgr: Picture, columns: int, rows: int) -> Grid | NoGrid:
    """The grid of a board of exactly this size, named from the picture's top left."""
    found = find_board(Pyramid(picture_bgr), (columns, rows))
    return found.grid if isinstance(found, Found) else found


def find_board(pyramid: Pyramid, size: tuple[int, int]) -> Found | NoGrid:
    """Search the whole picture for a board that fills from a quarter to all of its shorter side."""
    if min(size) < 3:
        raise ValueError("a grid that is to be found needs at least three columns and three rows")
    short_side = min(pyramid.picture_wh)
    smallest_px = SMALLEST_SHARE * short_side / (max(size) + 1.5)
    seeds = find_seeds(pyramid, smallest_px, 1.1 * short_side / min(size))
    lattices: list[Lattice] = []
    found = search(pyramid, seeds, size, MOST_CELLS, lattices)
    if isinstance(found, NoGrid) and found.problem is Problem.NO_BOARD:
        found = search_for_fine_marks(pyramid, seeds, size, lattices) or found
    if isinstance(found, Found):
        return found
    if not _is_another_board(found, size) and (others := off_the_table(pyramid, seeds)):
        # These only help to explain. A board that so weak a seed gives is too often a line off.
        search(pyramid, others, size, MOST_CELLS // 2, lattices)
        search_for_fine_marks(pyramid, others, size, lattices)
    return _why_not(pyramid, size, smallest_px, found, lattices)


def _why_not(
    pyramid: Pyramid, size: tuple[int, int], smallest_px: float, failure: NoGrid, lattices: list[Lattice]
) -> Found | NoGrid:
    """A board that is only a little too small for the first search is found after all."""
    part, enough_pixels = plain_part(lattices, size), smallest_px >= SMALLEST_CELL_PX
    plain = part and plain_problem(pyramid, part, size)
    # Rings and the spaces between them make a larger grid, which runs along the diagonals of the true one.
    diagonals = failure.problem is Problem.LARGER_GRID and plain is Problem.CUT_OFF and part and part.span <= max(size)
    another = _is_another_board(failure, size) and not diagonals
    # The weave of a cloth over the board might otherwise pass for a small board, or for one that is cut off.
    if enough_pixels and (another or not plain):
        seeds = find_seeds(pyramid, smallest_px / 2.2, smallest_px / 1.2)
        if isinstance(small := search(pyramid, seeds, size, MOST_CELLS // 4), Found):
            return NoGrid(Problem.TOO_SMALL, size) if small.grid.cell_px() < smallest_px else small
    if another or (failure.problem is Problem.CUT_OFF and plain in (None, Problem.CUT_OFF)):
        return failure
    # Seen from the side, every other line of a board makes a tidy part, but of no more than half of its cells.
    settled = part and plain and len(part.cells) > size[0] * size[1] / 2
    if enough_pixels and not settled and shows_from_the_side(pyramid, size, smallest_px):
        return NoGrid(Problem.TOO_STEEP, size)
    problem = plain or why_partial(pyramid, lattices, size)
    return failure if problem is Problem.NO_BOARD else NoGrid(problem)


def _is_another_board(found: NoGrid, size: tuple[int, int]) -> bool:
    """It differs both ways. A hand only hides some lines of a board, and spare pieces beside it add some."""
    if found.problem not in (Problem.LARGER_GRID, Problem.SMALLER_GRID) or not found.seen:
        return False
    surplus = np.subtract(found.seen, size)
    return bool(surplus.min() > 1 or surplus.max() < 0)


def find_at_scale(pyramid: Pyramid, size: tuple[int, int], cell_px: float) -> Found | NoGrid:
    """A short search of the whole picture, for a board whose cells are about this large."""
    return search(pyramid, find_seeds(pyramid, cell_px / SCALE_RANGE, cell_px * SCALE_RANGE), size, MOST_CELLS // 6)


def find_near(pyramid: Pyramid, guess: Grid) -> Found | None:
    """The board at about this place, named as the guess is. As strict as a search, in a fifth of the time."""
    size = guess.columns, guess.rows
    middle = guess.shifted(size[0] // 2, size[1] // 2, (1, 1))
    lattice = grow(pyramid, middle, max(size) + SPARE_CELLS)
    found = (lattice and found_on(pyramid, lattice, size)) or search_for_fine_marks(pyramid, [Seed(1, middle)], size)
    return found and Found(min(found.grid.turns(), key=guess.distance_to), found.support)
