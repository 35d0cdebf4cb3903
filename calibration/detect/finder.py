"""Finding a board's cells in one picture, with no markers and no clicks."""

from itertools import islice

import cv2
import numpy as np

from calibration.detect.autocorrelation import Seed, find_seeds
from calibration.detect.boards import Found, board_on
from calibration.detect.lattice import Lattice, fine_lattice, grow
from calibration.detect.partial import plainly_covered, why_partial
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
LEAST_SCORE = 0.25
"""Of the best seed's score. Weaker seeds are not tried."""
MOST_CELLS = 1100
"""That one search may grow, which bounds its time on a checked cloth."""
SEED_COST = 40
"""Trying a seed takes about as long as growing this many cells."""
FINE_SEEDS, FINE_LATTICES = 20, 3
"""How many seeds are then tried for dots and thin lines, and how many of the lattices that they give."""
STEEP = 0.7
"""A cell that is foreshortened to less than this is seen from over 45°."""
SQUEEZES = ((0.5, 1), (0.38, 1), (1, 0.5))
"""The factors, across and down, that are tried on such a picture."""
SPARE_CELLS = 4
"""By which a lattice may outgrow the board, so that a larger grid shows as such."""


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
    found = _search(pyramid, seeds, size, MOST_CELLS, lattices)
    if isinstance(found, NoGrid) and found.problem is Problem.NO_BOARD:
        found = _search_for_fine_marks(pyramid, seeds, size) or found
    if isinstance(found, Found):
        return found
    another = _is_another_board(found, size)
    # The weave of a cloth might otherwise pass for a small board, or for one that is cut off.
    covered = not another and plainly_covered(pyramid, lattices, size)
    if smallest_px >= SMALLEST_CELL_PX and not covered:
        small = _search(pyramid, find_seeds(pyramid, smallest_px / 2.2, smallest_px / 1.2), size, MOST_CELLS // 4)
        if isinstance(small, Found):
            return NoGrid(Problem.TOO_SMALL, size) if small.grid.cell_px() < smallest_px else small
    if another or (found.problem is Problem.CUT_OFF and not covered):
        return found
    if smallest_px >= SMALLEST_CELL_PX and _shows_from_the_side(pyramid, size, smallest_px):
        return NoGrid(Problem.TOO_STEEP, size)
    problem = Problem.COVERED if covered else why_partial(pyramid, lattices, size)
    return found if problem is Problem.NO_BOARD else NoGrid(problem)


def _is_another_board(found: NoGrid, size: tuple[int, int]) -> bool:
    """It differs both ways. A hand only hides some lines of a board, and spare pieces beside it add some."""
    if found.problem not in (Problem.LARGER_GRID, Problem.SMALLER_GRID) or not found.seen:
        return False
    surplus = np.subtract(found.seen, size)
    return bool(surplus.min() > 1 or surplus.max() < 0)


def _shows_from_the_side(pyramid: Pyramid, size: tuple[int, int], smallest_px: float) -> bool:
    """Whether the board is found once the picture is squeezed one way, as in a photo that was taken from a chair."""
    picture, factor = pyramid.level(smallest_px / SMALLEST_CELL_PX)
    for across, down in SQUEEZES:
        narrow = Pyramid(cv2.resize(picture, None, fx=across, fy=down, interpolation=cv2.INTER_AREA))
        seeds = find_seeds(narrow, smallest_px / factor, min(narrow.picture_wh) / min(size))
        if isinstance(found := _search(narrow, seeds, size, MOST_CELLS // 4), Found):
            longest, shortest = np.linalg.svd(found.grid.steps_px() / (across, down), compute_uv=False)
            return bool(shortest < STEEP * longest)
    return False


def find_at_scale(pyramid: Pyramid, size: tuple[int, int], cell_px: float) -> Found | NoGrid:
    """A short search of the whole picture, for a board whose cells are about this large."""
    return _search(pyramid, find_seeds(pyramid, cell_px / SCALE_RANGE, cell_px * SCALE_RANGE), size, MOST_CELLS // 6)


def find_near(pyramid: Pyramid, guess: Grid) -> Found | None:
    """The board at about this place, named as the guess is. As strict as a search, in a fifth of the time."""
    size = guess.columns, guess.rows
    middle = guess.shifted(size[0] // 2, size[1] // 2, (1, 1))
    lattice = grow(pyramid, middle, max(size) + SPARE_CELLS)
    found = (lattice and _found_on(pyramid, lattice, size)) or _search_for_fine_marks(pyramid, [Seed(1, middle)], size)
    return found and Found(min(found.grid.turns(), key=guess.distance_to), found.support)


def _found_on(pyramid: Pyramid, lattice: Lattice, size: tuple[int, int]) -> Found | None:
    return found if isinstance(found := board_on(pyramid, lattice, size), Found) else None


def _search_for_fine_marks(pyramid: Pyramid, seeds: list[Seed], size: tuple[int, int]) -> Found | None:
    """Such marks give weak seeds, so those in the middle of the picture come first."""

    def score(seed: Seed) -> float:
        return seed.strength * (
            1 - 2 * float(np.hypot(*(seed.grid.to_picture([[0, 0]])[0] / pyramid.picture_wh - 0.5)))
        )

    lattices = (fine_lattice(pyramid, seed.grid) for seed in sorted(seeds, key=score, reverse=True)[:FINE_SEEDS])
    boards = (_found_on(pyramid, lattice, size) for lattice in islice(filter(None, lattices), FINE_LATTICES))
    return next(filter(None, boards), None)


def _search(
    pyramid: Pyramid, seeds: list[Seed], size: tuple[int, int], most_cells: int, failed: list[Lattice] | None = None
) -> Found | NoGrid:
    """The lattices that gave no board are added to `failed`."""
    places = np.array([seed.grid.to_picture([[0, 0], [1, 0], [0, 1]]) for seed in seeds]).reshape(-1, 3, 2)
    off_centre = np.hypot(*(places[:, 0] / pyramid.picture_wh - 0.5).T)
    scores = np.array([seed.strength for seed in seeds]) * (1 - off_centre)
    failure, weight, cells = NoGrid(Problem.NO_BOARD), 0.0, 0
    least = LEAST_SCORE * scores.max(initial=0)
    while cells < most_cells and scores.max(initial=0) > least:
        cells += SEED_COST
        chosen = int(np.argmax(scores))
        scores[chosen] = 0
        lattice = grow(pyramid, seeds[chosen].grid, max(size) + SPARE_CELLS)
        if lattice is None or lattice.only_diagonals:
            continue
        found = board_on(pyramid, lattice, size)
        if isinstance(found, Found):
            return found
        cells += len(lattice.cells)
        if failed is not None:
            failed.append(lattice)
        scores *= _novelty(lattice, places)
        if found.seen and lattice.likeness * (1 - off_centre[chosen]) > weight:
            failure, weight = found, lattice.likeness * (1 - off_centre[chosen])
    return failure


def _novelty(lattice: Lattice, places: Picture) -> Picture:
    """For each seed, a factor that is low if it would only grow into this lattice again."""
    cells = lattice.grid.to_cells(places.reshape(-1, 2)).reshape(-1, 3, 2)
    steps = cells[:, 1:] - cells[:, :1]
    alike = np.abs(steps - steps.round()).max(axis=(1, 2)) < 0.15
    within = np.abs(cells[:, :1] - lattice.cells).max(axis=2).min(axis=1) < 1
    return np.asarray(np.where(alike, np.where(within, 0.25 if lattice.likeness > 0.75 else 0.45, 0.6), 1.0))
