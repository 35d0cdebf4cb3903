"""Many games of one layout as arrays, with the same player on turn in all. A set of cells must fit 63 bits."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.features import Floats
from engine.layout import NOBODY, Layout, masks, neighbourhoods
from engine.position import PASS, Position
from engine.sporting import victims
from referee.state import JUMP_OWN, NO_REVERSAL

Numbers = NDArray[np.int64]


class Moves(NamedTuple):
    """Moves of a batch, game by game. Every game has one at least; a pass leaves a barrel on its cell."""

    games: Numbers
    codes: Numbers

    def best(self, scores: Floats) -> Numbers:
        """For each game, the index of its move with the highest score."""
        firsts = np.searchsorted(self.games, np.arange(self.games[-1] + 1))
        tops = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts)[self.games])
        return tops[np.searchsorted(tops, firsts)]


class Batch(NamedTuple):
    """The fields of `Position`, with a row for each game. A column of `barrels` has one owner."""

    layout: Layout
    barrels: Numbers
    turn: int
    spoils: Numbers
    banned: Numbers

    @classmethod
    def of(cls, position: Position, games: int) -> "Batch":
        layout, barrels, turn, spoils, banned = position
        return cls(layout, np.tile(barrels, (games, 1)), turn, np.tile(spoils, (games, 1)), np.full(games, banned))

    def take(self, games: Numbers) -> "Batch":
        return Batch(self.layout, self.barrels[games], self.turn, self.spoils[games], self.banned[games])

    def owned(self) -> Floats:
        """By column and seat: 1 where that is its owner."""
        return np.asarray(np.eye(len(self.layout.seats), dtype=np.float32)[self.layout.parts[0][self.barrels[0]]])

    def steps(self) -> Floats:
        """By game and seat. Whoever is out never gets to 0."""
        layout = self.layout
        out = [seat in layout.out for seat in layout.seats]
        return np.asarray(layout.steps[self.barrels] @ self.owned() + layout.missing_steps + out, np.float32)

    def moves(self, sporting: bool) -> Moves:
        """The legal moves. If `sporting`, those that spoil are left out where the budget is spent."""
        layout, barrels = self.layout, self.barrels
        tables = _tables(layout, self.turn)
        bits = tables.bit[barrels]
        occupied = bits.sum(axis=1)
        jumpable = (bits * tables.jumpable[barrels]).sum(axis=1)
        ends = tables.neighbours[barrels] | _chains(tables, barrels, jumpable, ~occupied)
        ends &= ~occupied[:, None]
        if NO_REVERSAL in layout.rules:
            barrel, end = np.divmod(self.banned[:, None], layout.cells)
            ends &= ~(((barrels == barrel) & (barrel != PASS)) << end)
        if sporting:
            ends &= np.where(self.spoils[:, self.turn, None] > 0, -1, tables.harmless[barrels])
        ends[:, 0] |= bits[:, 0] * ~ends.any(axis=1)
        found = np.flatnonzero(np.unpackbits(ends.view(np.uint8), bitorder="little").view(bool))
        places = found >> 6
        return Moves(places // barrels.shape[1], barrels.take(places) * layout.cells + (found & 63))

    def play(self, codes: Numbers) -> "Batch":
        """One move for each game. Budgets change as in `Budgets.after`."""
        layout, turn = self.layout, self.turn
        barrel, arrived = codes // layout.cells, layout.arrivals[codes]
        barrels = np.where(self.barrels == barrel[:, None], arrived[:, None], self.barrels)
        victim, spoils = victims(layout, turn).take(codes), self.spoils.copy()
        games = np.flatnonzero((victim != NOBODY) & (barrel != arrived))
        within = spoils[games, turn] > 0
        spoils[games, np.where(within, turn, victim[games])] += np.where(within, -1, 1)
        banned = (arrived * layout.cells + barrel % layout.cells) * layout.parts[1][arrived]
        return Batch(layout, barrels, layout.following[turn], spoils, banned)


class _Tables(NamedTuple):
    """By barrel, for one mover. Barrels that they may not move have no `start` and no `neighbours`."""

    bit: Numbers
    start: Numbers
    neighbours: Numbers
    jumpable: NDArray[np.bool_]
    passable: Numbers
    harmless: Numbers
    shifts: Numbers
    """By direction, of the four that raise a cell's index: how much a step adds."""
    room: Numbers
    """By direction: the cells from which a jump stays on the board."""


@lru_cache(maxsize=64)
def _tables(layout: Layout, mover: int) -> _Tables:
    owner, flipped, cell = layout.parts
    movable = (flipped == 1) | (owner == mover)
    size = layout.board.size
    y, x = np.divmod(np.arange(layout.cells), size)
    across, down = np.array([[1, -1, 0, 1], [0, 1, 1, 1]])[..., None]
    room = (x + 2 * across >= 0) & (x + 2 * across < size) & (y + 2 * down < size)
    return _Tables(
        1 << cell,
        movable << cell,
        movable * np.array([near for near, _ in neighbourhoods(layout.board)])[cell],
        (flipped == 1) | (owner != mover) | (JUMP_OWN in layout.rules),
        np.array(masks(~layout.flips)),
        np.array(masks(victims(layout, mover) == NOBODY)),
        across + size * down,
        np.array(masks(room))[:, None],
    )


def _chains(tables: _Tables, barrels: Numbers, jumpable: Numbers, empty: Numbers) -> Numbers:
    """For each barrel, the cells on which a chain of jumps can end."""
    jumps = 2 * tables.shifts
    over = tables.room & jumpable >> tables.shifts
    forward, backward = over & empty >> jumps, over & empty
    ends, frontier = np.zeros(barrels.size, np.int64), tables.start.take(barrels).ravel()
    places = np.arange(barrels.size)
    while (going := np.flatnonzero(frontier)).size:
        places, frontier = places[going], frontier[going]
        games = places // barrels.shape[1]
        landings = (frontier & forward.take(games, axis=1)) << jumps | frontier >> jumps & backward.take(games, axis=1)
        frontier = np.bitwise_or.reduce(landings) & ~ends[places]
        ends[places] |= frontier
        frontier &= tables.passable.take(barrels.take(places))
    return ends.reshape(barrels.shape)
