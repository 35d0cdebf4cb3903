"""Recognises a start position, before any symbol is known."""

from collections.abc import Sequence

from referee.board import SEATINGS, Board, Seat
from referee.state import EMPTY, FLIPPED, in_rows
from referee.tracking.evidence import Costs
from referee.view import Notice, NoticeCode

_SYMBOL = "?"
_LEEWAY = 3.0
"""How much a start position may contradict the board: a faint misreading must not keep a game from beginning."""
_FAINT, _PLAIN = 4.5, 0.6
"""A barrel in a home that reads as plain by no more than this has a faint symbol. What is more has this weight."""


def _kinds(costs: Costs) -> dict[str, float]:
    return {EMPTY: costs[0], FLIPPED: costs[1], _SYMBOL: min(costs[2:])}


def _kind(costs: Costs | None) -> str | None:
    return min(_kinds(costs).items(), key=lambda each: each[1])[0] if costs else None


def seated(board: Board, cells: Sequence[Costs | None]) -> tuple[Seat, ...] | None:
    """Who plays, if the board shows a start position."""
    kinds = [_kinds(costs) if costs else None for costs in cells]
    for seats in SEATINGS:
        cost = 0.0
        for home, kind, anyones in zip(board.homes(seats), kinds, _ever_home(board), strict=True):
            if kind is None:
                cost += (_LEEWAY + 1) * anyones
            elif home:
                cost += min(kind[_SYMBOL], kind[FLIPPED] + _PLAIN * max(kind[_SYMBOL] - _FAINT, 0))
            else:
                cost += kind[EMPTY]
            if cost > _LEEWAY:
                break
        else:
            return seats
    return None


def _ever_home(board: Board) -> list[bool]:
    return [home is not None for home in board.homes(SEATINGS[-1])]


def barrels_seen(cells: Sequence[Costs | None]) -> int:
    return sum(_kind(costs) not in (None, EMPTY) for costs in cells)


def as_seen(board: Board, cells: Sequence[Costs | None]) -> str:
    """A position for the editor to start from. With no symbols known, a face-up barrel goes to the nearest side."""
    letters = []
    for cell, costs in zip(board.cells, cells, strict=True):
        x, y = board.xy(cell)
        nearest = min(
            zip((board.size - 1 - y, y, x, board.size - 1 - x), "SNWE", strict=True), key=lambda each: each[0]
        )
        letters.append(nearest[1] if _kind(costs) == _SYMBOL else _kind(costs) or EMPTY)
    return in_rows("".join(letters), board.size)


def awaited(board: Board, cells: Sequence[Costs | None]) -> Notice | None:
    """What keeps the board from being the start position that it is nearest to."""
    kinds = dict(zip(board.cells, map(_kind, cells), strict=True))
    if not barrels_seen(cells):
        return None

    def faults(seats: tuple[Seat, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        homes = dict(zip(board.cells, board.homes(seats), strict=True))
        missing = tuple(cell for cell, kind in kinds.items() if homes[cell] and kind == EMPTY)
        extra = tuple(cell for cell, kind in kinds.items() if kind == FLIPPED or (kind == _SYMBOL and not homes[cell]))
        return missing, extra

    missing, extra = min(map(faults, SEATINGS), key=lambda each: len(each[0]) + 2 * len(each[1]))
    if len(extra) > 2 and barrels_seen(cells) >= 8:
        return Notice(NoticeCode.MID_GAME)
    if extra:
        return Notice(NoticeCode.EXTRA, extra)
    return Notice(NoticeCode.MISSING, missing) if missing else None
