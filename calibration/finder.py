"""Finding a board's cells in one picture, with no markers and no clicks."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from calibration.edges import Picture
from calibration.evidence import Evidence
from calibration.extent import Span, measure_board, place_board
from calibration.grid import Grid
from calibration.lattice import Lattice, grow, snap
from calibration.marks import Mark, Shape, likely_marks
from calibration.overhead import Block, Overhead, Pyramid
from calibration.periods import Seed, find_seeds

MOST_SEEDS = 14
MOST_CELLS = 1200  # grown in one search, which bounds its time on a checked cloth


class Problem(StrEnum):
    NO_BOARD = "no_board"
    LARGER_GRID = "larger_grid"
    SMALLER_GRID = "smaller_grid"
    CUT_OFF = "cut_off"


@dataclass(frozen=True)
class NoGrid:
    """Why there is no grid, and the columns and rows that were seen instead, if any."""

    problem: Problem
    seen: tuple[int, int] | None = None


def find_grid(picture_bgr: Picture, columns: int, rows: int, near: Grid | None = None) -> Grid | NoGrid:
    """The grid of a board of exactly this size. A guess `near` is tried first, and only saves time."""
    if columns < 3 or rows < 3:
        raise ValueError("a grid that is to be found needs at least three columns and three rows")
    pyramid = Pyramid(picture_bgr)
    size = columns, rows
    if near:
        middle = near.resized(pyramid.picture_wh).shifted(columns // 2, rows // 2, (1, 1))
        if (lattice := grow(pyramid, middle, max(size) + 4)) and isinstance(
            found := _board(pyramid, lattice, size), Grid
        ):
            return found
    short_side = min(pyramid.picture_wh)
    seeds = find_seeds(pyramid, short_side / 3.6 / (max(size) + 1.5), 1.1 * short_side / min(size))
    return _search(pyramid, seeds, size)


def _search(pyramid: Pyramid, seeds: list[Seed], size: tuple[int, int]) -> Grid | NoGrid:
    places = np.array([seed.grid.to_picture([[0, 0], [1, 0], [0, 1]]) for seed in seeds]).reshape(-1, 3, 2)
    off_centre = np.hypot(*(places[:, 0] / pyramid.picture_wh - 0.5).T)
    promise = np.array([seed.strength for seed in seeds]) * (1 - off_centre)
    failure, weight, cells = NoGrid(Problem.NO_BOARD), 0.0, 0
    for _ in range(MOST_SEEDS):
        if not promise.any() or cells > MOST_CELLS:
            break
        chosen = int(np.argmax(promise))
        promise[chosen] = 0
        lattice = grow(pyramid, seeds[chosen].grid, max(size) + 4)
        if lattice is None:
            continue
        found = _board(pyramid, lattice, size)
        if isinstance(found, Grid):
            return found
        cells += len(lattice.cells)
        promise *= _novelty(lattice, places)
        if found.seen and lattice.likeness * (1 - off_centre[chosen]) > weight:
            failure, weight = found, lattice.likeness * (1 - off_centre[chosen])
    return failure


def _novelty(lattice: Lattice, places: Picture) -> Picture:
    """For each seed, a factor that is low if it would only grow into this lattice again."""
    cells = lattice.grid.to_cells(places.reshape(-1, 2)).reshape(-1, 3, 2)
    steps = cells[:, 1:] - cells[:, :1]
    alike = np.abs(steps - steps.round()).max(axis=(1, 2)) < 0.15
    within = np.abs(cells[:, :1] - lattice.cells).max(axis=2).min(axis=1) < 1
    return np.asarray(np.where(alike, np.where(within, 0.4, 0.6), 1.0))


def _board(pyramid: Pyramid, lattice: Lattice, size: tuple[int, int]) -> Grid | NoGrid:
    """The board that a lattice lies on."""
    failures = []
    for mark, centre in likely_marks(lattice.pattern):
        snapped = snap(pyramid, lattice.grid.shifted(*centre), Block.around(lattice.cells).grown(1), mark)
        if snapped:
            found = _marked_board(pyramid, snapped, mark, size)
            if isinstance(found, Grid):
                return found
            failures.append(found)
    return failures[0] if failures else NoGrid(Problem.NO_BOARD)


def _marked_board(pyramid: Pyramid, lattice: Lattice, mark: Mark, size: tuple[int, int]) -> Grid | NoGrid:
    clear = Block.around(lattice.cells)
    room = max(2, size[0] - clear.columns + 1, size[1] - clear.rows + 1)
    if room > max(size) // 2 + 3:
        return NoGrid(Problem.NO_BOARD)
    view = Overhead(pyramid, lattice.grid, clear.grown(room))
    evidence = Evidence(view, mark, lattice.cells)
    start = Block(room, room, clear.columns, clear.rows)
    # On a ruled board the cells may be the crossings, of which there is one more each way than there are squares.
    for fewer in (0, 1) if mark.shape is Shape.SQUARE and mark.radius > 0.4 else (0,):
        across, down = place_board(evidence, start, (size[0] - fewer, size[1] - fewer))
        if across.sure and down.sure and across.unseen_ends + down.unseen_ends <= 2:
            block = Block(view.block.left + across.first, view.block.top + down.first, across.count, down.count)
            grid = _polished(pyramid, lattice.grid, block, mark)
            grid = grid.shifted(block.left - fewer / 2, block.top - fewer / 2, size).upright()
            return grid if _in_picture(grid) else NoGrid(Problem.CUT_OFF, size)
    return _wrong_size(*measure_board(evidence, start), size)


def _polished(pyramid: Pyramid, grid: Grid, block: Block, mark: Mark) -> Grid:
    for _ in range(2):
        if snapped := snap(pyramid, grid, block, mark):
            grid = snapped.grid
    return grid


def _in_picture(grid: Grid) -> bool:
    corners, slack = grid.corners_px(), 0.1 * grid.cell_px()
    return bool(((corners > -slack) & (corners < np.add(grid.picture_wh, slack))).all())


def _wrong_size(across: Span, down: Span, size: tuple[int, int]) -> NoGrid:
    seen = across.count, down.count
    if not (across.sure and down.sure) or seen == size:
        return NoGrid(Problem.NO_BOARD)
    larger = seen[0] > size[0] or seen[1] > size[1]
    if across.unseen_ends + down.unseen_ends == 0:
        return NoGrid(Problem.LARGER_GRID if larger else Problem.SMALLER_GRID, seen)
    return NoGrid(Problem.LARGER_GRID if larger else Problem.CUT_OFF, seen)
