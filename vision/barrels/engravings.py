"""Tells the board's own marks from barrels before any cell has been seen empty, by the pattern of a game's opening."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from referee.board import SEATINGS, Board, Seat
from referee.reading import Costs, barrel_odds
from vision.cells import CellReader
from vision.model.cell_net import HIDDEN
from vision.never_seen import MAY_BE_A_LOGO

MOVES_IN = 2
"""With more barrels than this away from their homes, the board shows no opening."""
_MOST_ODDS = 10.0
"""The log odds of a barrel that a logo or a painted home can reach."""
_RATHER_A_BARREL = 0.15
"""The share of those odds that still counts against a seating."""
_FITS, _LEAD = 2.0, 2.0
"""The most that a seating may cost beyond its marks, and by how much it must beat every other."""


def engraved_cells(
    board: Board, costs: Sequence[Costs], cells: CellReader, seats_with_like_tops: Collection[Seat]
) -> list[int]:
    """As a game opens every barrel is accounted for, so what has always looked rather like one elsewhere is none."""
    never_empty = [cell for cell, empty in enumerate(cells.empties) if empty is None]
    # Under a camera that is held in the hand, the cells are never all at rest at once.
    in_view, at_rest = cells.visible > 0, cells.at_rest()
    unread = [cell for cell in never_empty if not in_view[cell] and 0 < cells.outputs[cell, HIDDEN] < MAY_BE_A_LOGO]
    if np.count_nonzero(in_view) + len(unread) < len(costs):
        return []
    odds = list(map(barrel_odds, costs))

    def misfit(due: Sequence[bool], share: float) -> float:
        return sum(
            max(-each, 0) if barrel else max(each - _MOST_ODDS * (cell in never_empty), share * each, 0)
            for cell, (barrel, each) in enumerate(zip(due, odds, strict=True))
        )

    (least, seats, due), (second, _, _), *_ = sorted(
        (misfit(due, _RATHER_A_BARREL), seats, due) for seats in SEATINGS for due in _openings(board, seats, odds)
    )
    if misfit(due, 0) > _FITS or second < least + _LEAD or not set(seats) <= set(seats_with_like_tops):
        return []
    return [cell for cell in never_empty if ((odds[cell] > 0 and at_rest[cell]) or cell in unread) and not due[cell]]


def _openings(board: Board, seats: tuple[Seat, ...], odds: Sequence[float]) -> Iterator[tuple[bool, ...]]:
    """Which cells hold a barrel: at the start, and after each move that plainly shows. `odds` are those of one."""
    due = [home is not None for home in board.homes(seats)]
    yield tuple(due)
    cells = sorted(range(len(due)), key=odds.__getitem__)
    left, reached = [cell for cell in cells if due[cell]], [cell for cell in reversed(cells) if not due[cell]]
    for start, end in list(zip(left, reached, strict=False))[:MOVES_IN]:
        if odds[start] > -2 * _FITS or odds[end] < _MOST_ODDS:
            return
        due[start], due[end] = False, True
        yield tuple(due)
