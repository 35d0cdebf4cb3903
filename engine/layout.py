"""What stays the same from move to move, as tables.

A seat is its index in `seats`, a cell its index in `Board.cells`, and a set of cells a bit mask. A barrel is the
number `(2 * seat + flipped) * cells + cell`, and a move is `barrel * cells + end`.
"""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from referee.board import Board, Seat

Integers = NDArray[np.intp]
NOBODY = -1


@dataclass(frozen=True, eq=False)
class Layout:
    """Made by `layout`, so that equal ones share their tables."""

    board: Board
    seats: tuple[Seat, ...]
    rules: frozenset[str]
    direction: int
    out: frozenset[Seat]
    missing: tuple[int, ...]
    """How many of each seat's barrels are off the board."""

    @cached_property
    def cells(self) -> int:
        return len(self.board.cells)

    @cached_property
    def playing(self) -> tuple[int, ...]:
        return tuple(number for number, seat in enumerate(self.seats) if seat not in self.out)

    @cached_property
    def following(self) -> tuple[int, ...]:
        """Who is on turn after each seat."""
        count = len(self.seats)
        return tuple(
            min(self.playing, key=lambda other: ((other - seat) * self.direction - 1) % count) for seat in range(count)
        )

    def barrel(self, seat: int, flipped: bool, cell: int) -> int:
        return (2 * seat + flipped) * self.cells + cell

    @cached_property
    def parts(self) -> tuple[Integers, Integers, Integers]:
        """Every barrel's owner, whether it is flipped, and its cell."""
        owner, flipped, cell = np.indices((len(self.seats), 2, self.cells)).reshape(3, -1)
        return owner, flipped, cell

    @cached_property
    def homes(self) -> Integers:
        """Whose home each cell is."""
        return np.array([self.seats.index(seat) if seat else NOBODY for seat in self.board.homes(self.seats)])

    @cached_property
    def apart(self) -> Integers:
        """The single steps between any two cells."""
        places = np.array([self.board.xy(cell) for cell in self.board.cells])
        return np.asarray(np.abs(places[:, None] - places).max(axis=2))

    @cached_property
    def steps(self) -> Integers:
        """For every barrel, the single steps that flip it and bring it home over an empty board."""
        apart, tables = self.apart, []
        for seat in range(len(self.seats)):
            back = apart[:, self.homes == seat].min(axis=1)
            tables += [(apart + back)[:, (self.homes != seat) & (self.homes != NOBODY)].min(axis=1), back]
        return np.concatenate(tables)

    @cached_property
    def missing_steps(self) -> Integers:
        """For each seat, the steps of its missing barrels, which have the whole way to go."""
        starts = [self.barrel(seat, False, int(np.argmax(self.homes == seat))) for seat in range(len(self.seats))]
        return np.asarray(self.steps[starts] * self.missing)

    @cached_property
    def flips(self) -> NDArray[np.bool_]:
        """By barrel and cell: whether landing there flips it."""
        owner, flipped, _ = (part[:, None] for part in self.parts)
        return np.asarray((flipped == 0) & (self.homes != NOBODY) & (self.homes != owner))

    @cached_property
    def arrivals(self) -> Integers:
        """For every move, the barrel that it leaves on its last cell."""
        owner, flipped, start = (part[:, None] for part in self.parts)
        end = np.arange(self.cells)
        return np.ravel((2 * owner + flipped + (self.flips & (start != end))) * self.cells + end)


layout = lru_cache(maxsize=64)(Layout)


def masks(rows: NDArray[np.bool_]) -> list[int]:
    """Each row as a bit mask."""
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(rows, axis=1, bitorder="little")]


@cache
def neighbourhoods(board: Board) -> list[tuple[int, dict[int, int]]]:
    """For each cell: its neighbours, and for every set of them the cells straight behind."""
    found = []
    for lines in board.lines:
        behind = {0: 0}
        for over, end in lines:
            landing = 0 if end is None else 1 << end
            behind |= {jumped | 1 << over: ends | landing for jumped, ends in behind.items()}
        found.append((max(behind), behind))
    return found
