"""Tries seeds in turn, within a budget, until one grows into a board."""

from itertools import islice

import numpy as np

from calibration.detect.autocorrelation import Seed
from calibration.detect.boards import Found, board_on
from calibration.detect.lattice import Lattice, fine_lattice, grow
from calibration.edges import Picture
from calibration.overhead import Pyramid
from calibration.problems import NoGrid, Problem

LEAST_SCORE = 0.25
"""Of the best seed's score. Weaker seeds are not tried."""
MOST_CELLS = 1100
"""That one search may grow, which bounds its time on a checked cloth."""
SEED_COST = 40
"""Trying a seed takes about as long as growing this many cells."""
FINE_SEEDS, FINE_LATTICES = 20, 3
"""How many seeds are then tried for dots and thin lines, and how many of the lattices that they give."""
SPARE_CELLS = 4
"""By which a lattice may outgrow the board, so that a larger grid shows as such."""


def found_on(pyramid: Pyramid, lattice: Lattice, size: tuple[int, int]) -> Found | None:
    return found if isinstance(found := board_on(pyramid, lattice, size), Found) else None


def search_for_fine_marks(
    pyramid: Pyramid, seeds: list[Seed], size: tuple[int, int], grown: list[Lattice] | None = None
) -> Found | None:
    """As `search`. Such marks give weak seeds, so those in the middle of the picture come first."""

    def score(seed: Seed) -> float:
        return seed.strength * (
            1 - 2 * float(np.hypot(*(seed.grid.to_picture([[0, 0]])[0] / pyramid.picture_wh - 0.5)))
        )

    lattices = (fine_lattice(pyramid, seed.grid) for seed in sorted(seeds, key=score, reverse=True)[:FINE_SEEDS])
    for lattice in islice(filter(None, lattices), FINE_LATTICES):
        if grown is not None and lattice.span <= max(size):  # The checks of a cloth cross too, but go on.
            grown.append(lattice)
        if found := found_on(pyramid, lattice, size):
            return found
    return None


def search(
    pyramid: Pyramid, seeds: list[Seed], size: tuple[int, int], most_cells: int, grown: list[Lattice] | None = None
) -> Found | NoGrid:
    """The lattices that it grows are added to `grown`."""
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
        if grown is not None:
            grown.append(lattice)
        found = board_on(pyramid, lattice, size)
        if isinstance(found, Found):
            return found
        cells += len(lattice.cells)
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
