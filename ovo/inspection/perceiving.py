"""Puts the pipeline's own verdict and reading into a form that can be shown. Nothing here measures the picture."""

import math

import numpy as np

from calibration.grid import Grid
from referee.board import SEATINGS, Board, Cell
from referee.causes import Cause
from referee.reading import Costs, HandReading, Reading
from referee.state import EMPTY
from referee.tracking import set_up
from referee.tracking.evidence import CONTRADICTS
from referee.view import Standing, Status
from web.camera.perception import CellPerception, Perception

OF_THE_SYMBOLS = (Cause.FAINT_SYMBOLS, Cause.ALIKE_SYMBOLS)
_MOST_OVERLOOKED = 2
"""Barrels that may be taken for empty cells where the symbols are hard to see."""
_ARM_CELLS = 1.5
"""How far beyond the board's edge an arm is drawn."""


def perception_of(standing: Standing, reading: Reading | None, grid: Grid | None, expects_start: bool) -> Perception:
    """Points are in the pixels of `grid`."""
    # The table page says nothing of the picture once a game is over, but the camera page still must.
    cause = reading.cause if reading and standing.status is Status.OVER else standing.cause
    causes: dict[Cause, tuple[Cell, ...]] = {cause: standing.cause_cells} if cause else {}
    if grid is None or reading is None:
        return Perception(causes or {Cause.NO_BOARD: ()})
    board, read = Board(grid.columns), any(reading.visible)
    if read and expects_start and cause in OF_THE_SYMBOLS and (faults := _plain_faults(board, reading)):
        causes = {Cause.NOT_SET_UP: faults} | causes
    elif read and expects_start and (cells := _not_set_up(board, reading)) is not None:
        # Flipped barrels look like faint symbols, and symbols that cannot be read like a wrong set-up.
        if cause not in OF_THE_SYMBOLS:
            causes[Cause.NOT_SET_UP] = cells
        elif (missing := _missing_barrels(board, reading)) > _MOST_OVERLOOKED:
            causes = {Cause.NOT_SET_UP: cells}
        elif missing:
            causes[Cause.NOT_SET_UP] = cells
    seen = [_cell(costs, visible) for costs, visible in zip(reading.costs, reading.visible, strict=True)]
    return Perception(causes, read, seen, [_arm(hand, grid) for hand in reading.hands])


def _not_set_up(board: Board, reading: Reading) -> tuple[Cell, ...] | None:
    """The cells at fault, if they can be named. None if it is a start position, or may be one."""
    if set_up.seated(board, reading):
        return None
    if notice := set_up.awaited(board, reading):
        return notice.cells
    seen = set_up.kinds(reading)
    # Less than a line of cells cannot hide the barrels of two players.
    no_barrels = set(seen) <= {EMPTY, set_up.HIDDEN} and seen.count(set_up.HIDDEN) < board.size
    return () if all(reading.visible) or no_barrels else None


def _plain_faults(board: Board, reading: Reading) -> tuple[Cell, ...]:
    """A barrel or two that are plainly missing or flipped, if the others' symbols can be read, poor as they are."""
    costs = np.array([(empty, plain, min(symbols)) for empty, plain, *symbols in reading.costs])
    starts = (np.array([home is not None for home in board.homes(seats)]) for seats in SEATINGS)
    homes = min(starts, key=lambda homes: np.where(homes, costs[:, 2], costs[:, 0]).sum())
    symbol_odds = costs[:, :2].min(axis=1) - costs[:, 2]
    faults = np.flatnonzero(homes & (symbol_odds < 0))
    readable = all(reading.visible) and np.median(symbol_odds[homes]) >= CONTRADICTS
    plain = len(faults) <= _MOST_OVERLOOKED and (symbol_odds[faults] <= -CONTRADICTS).all()
    return tuple(board.cells[at] for at in faults) if readable and plain else ()


def _missing_barrels(board: Board, reading: Reading) -> float:
    """From the nearest start position. Endless if a barrel stands outside the homes."""
    occupied = {at for at, kind in enumerate(set_up.kinds(reading)) if kind != EMPTY}
    maybe = occupied | {at for at, costs in enumerate(reading.costs) if min(costs[1:]) < CONTRADICTS}
    starts = ({at for at, home in enumerate(board.homes(seats)) if home} for seats in SEATINGS)
    return min((len(homes - maybe) for homes in starts if occupied <= homes), default=math.inf)


def _cell(costs: Costs, visible: float) -> CellPerception:
    """Whose symbol it shows is left out."""
    if not visible:
        return CellPerception("hidden")
    chances = np.exp(-np.array([costs[0], costs[1], min(costs[2:])]))
    doubt = round(float(1 - chances.max() / chances.sum()), 2)
    return CellPerception(("empty", "plain", "symbol")[int(chances.argmax())], doubt)


def _arm(hand: HandReading, grid: Grid) -> tuple[tuple[float, float], tuple[float, float]]:
    middle = (grid.columns - 1) / 2
    outwards = np.array([math.cos(hand.side), math.sin(hand.side)])
    outwards /= np.abs(outwards).max()
    fingers = middle + outwards * (middle + 0.5)
    if hand.fingers:
        fingers = np.array(divmod(max(hand.fingers, key=hand.fingers.__getitem__), grid.columns)[::-1])
    start, end = grid.to_picture([middle + outwards * (middle + _ARM_CELLS), fingers]).round().tolist()
    return (start[0], start[1]), (end[0], end[1])
