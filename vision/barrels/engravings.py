"""Tells the board's own marks from barrels before any cell has been seen empty, by the pattern of a start position."""

from collections.abc import Collection, Sequence

import numpy as np

from referee.board import SEATINGS, Board, Seat
from referee.reading import Costs
from vision.cells import CellReader
from vision.model.cell_net import HIDDEN
from vision.quality import MAY_BE_A_LOGO

_MOST_ODDS = 10.0
"""The log odds of a barrel that a logo or a painted home can reach."""
_RATHER_A_BARREL = 0.15
"""The share of those odds that still counts against a seating."""
_FITS, _LEAD = 2.0, 2.0
"""The most that a seating may cost beyond its marks, and by how much it must beat every other."""


def engraved_cells(
    board: Board, costs: Sequence[Costs], cells: CellReader, seats_with_like_tops: Collection[Seat]
) -> list[int]:
    """In a start position every barrel is at home, so what has always looked rather like one elsewhere is none."""
    never_empty = [cell for cell, empty in enumerate(cells.empties) if empty is None]
    in_view = cells.at_rest()
    unread = [cell for cell in never_empty if not in_view[cell] and 0 < cells.outputs[cell, HIDDEN] < MAY_BE_A_LOGO]
    if np.count_nonzero(in_view) + len(unread) < len(costs):
        return []
    odds = [each[0] - min(each[1:]) for each in costs]

    def misfit(seats: tuple[Seat, ...], share: float) -> float:
        return sum(
            max(-each, 0) if home else max(each - _MOST_ODDS * (cell in never_empty), share * each, 0)
            for cell, (home, each) in enumerate(zip(board.homes(seats), odds, strict=True))
        )

    (least, seats), (second, _), *_ = sorted((misfit(seats, _RATHER_A_BARREL), seats) for seats in SEATINGS)
    if misfit(seats, 0) > _FITS or second < least + _LEAD or not set(seats) <= set(seats_with_like_tops):
        return []
    return [cell for cell in never_empty if (odds[cell] > 0 or cell in unread) and not board.homes(seats)[cell]]
