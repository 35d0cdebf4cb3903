"""From a lattice to a board: which marks it has, where it ends, and whether it is the size that was asked for."""

from dataclasses import dataclass

import numpy as np

from calibration.detect.extent import Span, measure_board, nothing_hidden, place_board
from calibration.detect.lattice import SLOPPY, Lattice, snap, snap_to_empty_rings
from calibration.detect.marks import RULED, Mark, Shape, likely_marks
from calibration.detect.profiles import LineProfiles
from calibration.grid import Grid
from calibration.overhead import Block, Overhead, Pyramid
from calibration.problems import NoGrid, Problem

# The least mean likeness to each kind of mark. Rings pass for squares or crossings at up to about 0.5 and 0.42.
CLEAR_SQUARES, CLEAR_CROSSINGS, CLEAR_RINGS = 0.55, 0.48, 0.45
RUNNER_UP = 0.9  # the share of a clear mark's likeness that another must reach to be tried after it
CLOTH_SURPLUS = 4  # a pattern this many cells too large that runs out of the picture is a tablecloth
MOST_LINES = 0.75  # more than this share must show, or one family of lines alone is bearing out a wrong lattice


@dataclass(frozen=True)
class Found:
    """A board's grid, and how many of its cells it was fitted to."""

    grid: Grid
    support: int


def board_on(pyramid: Pyramid, lattice: Lattice, size: tuple[int, int]) -> Found | NoGrid:
    """The board that a lattice, or else its core, lies on."""
    found = _board_on(pyramid, lattice, size)
    if isinstance(found, Found) or lattice.core is None:
        return found
    on_core = _board_on(pyramid, lattice.core, size)
    return on_core if isinstance(on_core, Found) else found


def _board_on(pyramid: Pyramid, lattice: Lattice, size: tuple[int, int]) -> Found | NoGrid:
    if _is_cloth(lattice, size):
        return NoGrid(Problem.NO_BOARD)
    failures, to_beat = [], 0.0
    for index, (mark, centre) in enumerate(likely_marks(lattice.pattern)):
        grid, block = lattice.grid.shifted(*centre), Block.around(lattice.cells).grown(1)
        if index and mark.ruled:
            lines = snap(pyramid, grid, block.grown(1), mark, crossings=True)
            if not lines or lines.likeness < CLEAR_CROSSINGS:
                continue
            grid = lines.grid
        if (snapped := snap(pyramid, grid, block, mark)) and snapped.likeness > to_beat:
            found = _marked_board(pyramid, snapped, mark, size)
            if isinstance(found, Found):
                return found
            failures.append(found)
            # The squares between ruled lines look somewhat like rings, but rings must not hide the true reading.
            ruled = mark.shape is Shape.SQUARE and not index
            # Nor may a poorer mark find a board within a far larger grid. One line more may be the crossings.
            larger = found.problem is Problem.LARGER_GRID and np.subtract(found.seen or size, size).min() > 1
            to_beat = RUNNER_UP * snapped.likeness if ruled or larger else 0.0
    return failures[0] if failures else NoGrid(Problem.NO_BOARD)


def _is_cloth(lattice: Lattice, size: tuple[int, int]) -> bool:
    """Whether a lattice is far too large for the board, and runs out of the picture."""
    block, grid = Block.around(lattice.cells), lattice.grid
    pixels = grid.to_picture(lattice.cells)
    at_border = min(pixels.min(), (grid.picture_wh - pixels).min()) < grid.cell_px()
    return bool(at_border and max(block.columns - size[0], block.rows - size[1]) > CLOTH_SURPLUS)


def _marked_board(pyramid: Pyramid, lattice: Lattice, mark: Mark, size: tuple[int, int]) -> Found | NoGrid:
    clear = Block.around(lattice.cells)
    room = max(2, size[0] - clear.columns + 1, size[1] - clear.rows + 1)
    if room > max(size) // 2 + 3:
        return NoGrid(Problem.NO_BOARD)
    view = Overhead(pyramid, lattice.grid, clear.grown(room))
    evidence = LineProfiles(view, mark, lattice.cells)
    start = Block(room, room, clear.columns, clear.rows)
    squares = place_board(evidence, start, size, False)
    # On a ruled board the cells may be the crossings, of which there is one more each way than there are squares.
    for crossings in (True, False) if mark.ruled else (False,):
        across, down = place_board(evidence, start, (size[0] - 1, size[1] - 1), True) if crossings else squares
        if not (across.sure and down.sure) or across.unseen_ends + down.unseen_ends > 2:
            continue
        block = Block(across.first, down.first, across.count, down.count)
        if mark.shape is Shape.SQUARE and evidence.lines_shown(block) < MOST_LINES:
            break
        if crossings and not (evidence.pieces_on_crossings or _only_crossings(evidence, mark, across, down, squares)):
            continue
        if mark.ruled and not (crossings or across.marked_ends or down.marked_ends):
            break  # pieces on the outer crossings, seen at a slant, seem to stand in a further row and column
        grid = lattice.grid.shifted(view.block.left + block.left, view.block.top + block.top, size)
        polished = _polished(pyramid, grid, Block(0, 0, block.columns, block.rows), mark)
        if not polished or not _convincing(polished, mark, block):
            break
        grid = polished.grid.shifted(-crossings / 2, -crossings / 2).upright()
        return Found(grid, len(polished.cells)) if _in_picture(grid) else NoGrid(Problem.CUT_OFF, size)
    return _wrong_size(*measure_board(evidence, start), size)


def _only_crossings(evidence: LineProfiles, mark: Mark, across: Span, down: Span, squares: tuple[Span, Span]) -> bool:
    """Whether a ruled board is plainly not one of squares, of which a row and a column are hidden."""
    block = Block(across.first, down.first, across.count, down.count)
    # Dots mark the crossings as cells, and the space between four large ones is round too.
    if not mark.dot and (all(span.sure for span in squares) or evidence.pieces_in_squares(block)):
        return False
    # Lines run right up to the outer crossings, so they show between the pieces there.
    return across.marked_ends and down.marked_ends and nothing_hidden(evidence, across, down)


def _polished(pyramid: Pyramid, grid: Grid, block: Block, mark: Mark) -> Lattice | None:
    lattice = None
    for _ in range(3):
        if mark.shape is Shape.RING:
            lattice = snap_to_empty_rings(pyramid, grid, block)
        else:
            lattice = snap(pyramid, grid, block, mark)
        if lattice is None:
            return None
        before, grid = grid, lattice.grid
        if np.abs(grid.to_cells(before.to_picture(block.cells())) - block.cells()).max() < 0.03:
            break
    few = lattice and mark.ruled and len(lattice.cells) < 0.6 * block.columns * block.rows
    if lattice and (few or lattice.scatter > SLOPPY):
        lines = snap(pyramid, grid, block, RULED, crossings=True)
        lines = lines and snap(pyramid, lines.grid, block, RULED, crossings=True)
        if lines and lines.likeness > CLEAR_CROSSINGS and lines.scatter < max(1.5 * lattice.scatter, SLOPPY):
            return lines if lattice.scatter > SLOPPY or len(lines.cells) > len(lattice.cells) else lattice
    return lattice


def _convincing(lattice: Lattice, mark: Mark, block: Block) -> bool:
    # Fingers and pieces bear out a wrong lattice here and there, but only roughly.
    share = 0.3 if lattice.scatter < 1.5 * SLOPPY else 0.6
    enough = len(lattice.cells) >= share * min(block.columns * block.rows, 100)
    least = CLEAR_SQUARES if mark.shape is Shape.SQUARE else CLEAR_RINGS
    return enough and lattice.likeness > least and not lattice.only_diagonals


def _in_picture(grid: Grid) -> bool:
    corners, slack = grid.corners_px(), 0.1 * grid.cell_px()
    return bool(((corners > -slack) & (corners < np.add(grid.picture_wh, slack))).all())


def _wrong_size(across: Span, down: Span, size: tuple[int, int]) -> NoGrid:
    seen = across.count, down.count
    surplus = max(seen[0] - size[0], seen[1] - size[1])
    unseen_ends = across.unseen_ends + down.unseen_ends
    cloth = surplus > 0 and (unseen_ends > 2 or (unseen_ends > 0 and surplus >= CLOTH_SURPLUS))
    short = [span for span, wanted in zip((across, down), size, strict=True) if span.count < wanted]
    # Lines that are missing, with neither the board's edge nor the picture's to blame, may be under a hand.
    hidden = short and not (across.rimmed and down.rimmed) and not all(span.unseen_ends for span in short)
    if not (across.sure and down.sure) or cloth or hidden:
        return NoGrid(Problem.NO_BOARD)
    if surplus > 0:
        return NoGrid(Problem.LARGER_GRID, seen)
    if unseen_ends:
        return NoGrid(Problem.CUT_OFF, seen)
    return NoGrid(Problem.SMALLER_GRID, seen) if short else NoGrid(Problem.NO_BOARD)
