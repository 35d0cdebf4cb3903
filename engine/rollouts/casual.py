"""What is expected of opponents: they race, look no move ahead, and mind the others more or less from turn to turn."""

from functools import lru_cache

import numpy as np

from engine.features import Floats
from engine.layout import Layout
from engine.rollouts.batch import Batch, Moves, Numbers

_MOST_SPITE = 0.5
"""What a step of a rival's can be worth, in steps of one's own. It is the cube of a uniform draw, so mostly little."""
_EVEN_HANDED = 0.25
"""The share of turns on which spite is spread over all rivals, and not aimed at the leader."""
_NOISE = 0.5
"""The range of the random error, in steps."""
_ARRIVAL, _STRANGER = 0.5, 1.0
"""Steps added for a barrel that is not home, and for a stranger in the home."""


def casual_moves(batch: Batch, random: np.random.Generator) -> Numbers:
    """A move for each game. It keeps to no budget."""
    layout, barrels, turn = batch.layout, batch.barrels, batch.turn
    costs, home_bits, blocked = _tables(layout)
    count, fillings = len(layout.seats), costs.shape[1]
    owned = batch.owned()
    filled = (home_bits[barrels] @ owned).astype(np.intp)
    by_filling = owned.T @ costs[barrels]
    totals = np.take_along_axis(by_filling, filled[..., None], axis=2)[..., 0]
    strangers = np.eye(count + 1, count, dtype=np.float32)[blocked]
    weights = _weights(batch, totals + _STRANGER * strangers.take(barrels, axis=0).sum(axis=1), random)
    weights[:, turn] = 1

    games, codes = moves = batch.moves(sporting=False)
    barrel, arrived = codes // layout.cells, layout.arrivals.take(codes)
    owner = layout.parts[0].take(barrel)
    slot, row = games * count + owner, games * (count + 1)
    filling = filled.take(slot) ^ home_bits.take(barrel) ^ home_bits.take(arrived)
    change = by_filling.take(slot * fillings + filling) - totals.take(slot)
    change += costs.take(arrived * fillings + filling) - costs.take(barrel * fillings + filling)
    change *= weights.take(row + owner)
    change += _STRANGER * (weights.take(row + blocked.take(arrived)) - weights.take(row + blocked.take(barrel)))
    change += _detours(batch, moves)
    return codes[moves.best(_NOISE * random.random(len(codes), np.float32) - change)]


def _detours(batch: Batch, moves: Moves) -> Floats:
    """What each move adds to the steps that the mover's face-up barrels lose because rivals' homes are taken."""
    layout, (games, codes) = batch.layout, moves
    extra = _extra_steps(layout)
    taken = np.zeros((len(batch.barrels), layout.cells), np.float32)
    np.put_along_axis(taken, batch.barrels % layout.cells, _STRANGER, axis=1)
    own = extra[batch.barrels[:, layout.parts[0][batch.barrels[0]] == batch.turn]]
    freed = np.maximum((own + taken[:, None]).min(axis=2, keepdims=True) - own, 0).sum(axis=1)
    barrel = codes // layout.cells
    change = -freed.take(games * layout.cells + barrel % layout.cells)
    face_up = np.flatnonzero(layout.parts[1].take(barrel) == 0)
    around = taken.take(games[face_up], axis=0).T
    for barrels, sign in ((layout.arrivals.take(codes[face_up]), 1), (barrel[face_up], -1)):
        lost = np.add(extra.take(barrels, axis=0).T, around, order="C").min(axis=0)
        change[face_up] += sign * lost * (layout.parts[1].take(barrels) == 0)
    return np.asarray(change)


@lru_cache(maxsize=16)
def _extra_steps(layout: Layout) -> Floats:
    """By barrel and cell: the steps more than the fewest that it needs if it is flipped there."""
    owner, _, cell = (part[:, None] for part in layout.parts)
    back = layout.steps[(2 * owner + 1) * layout.cells + np.arange(layout.cells)]
    extra = layout.apart[cell[:, 0]] + back - layout.steps[:, None]
    return np.where(layout.flips, extra, np.inf).clip(max=layout.cells).astype(np.float32)


def _weights(batch: Batch, totals: Floats, random: np.random.Generator) -> Floats:
    """By game and seat: what a step of that rival's counts for. A last column, for nobody, is 0."""
    games, count = totals.shape
    rivals = np.array([seat for seat in batch.layout.playing if seat != batch.turn])
    spite = _MOST_SPITE * random.random(games) ** 3
    spread = random.random(games) < _EVEN_HANDED
    leader = rivals[(totals[:, rivals] + random.random((games, len(rivals)))).argmin(axis=1)]
    weights = np.zeros((games, count + 1), np.float32)
    weights[:, rivals] = -np.outer(spite * spread, 1 / len(rivals))
    weights[np.arange(games), leader] -= spite * ~spread
    return weights


@lru_cache(maxsize=16)
def _tables(layout: Layout) -> tuple[Floats, Numbers, Numbers]:
    """By barrel: its steps for each filling of its home, its bit in a filling, and the seat whose home it blocks.

    A filling is the set of a home's cells that hold its own flipped barrels.
    """
    owner, flipped, cell = layout.parts
    count = len(layout.seats)
    goals = np.array([np.flatnonzero(layout.homes == seat) for seat in range(count)])[owner]
    apart = layout.apart[cell[:, None], goals]
    bits = 1 << np.arange(goals.shape[1])
    taken = np.arange(2 * bits[-1])[:, None] & bits > 0
    back = np.where(taken, layout.board.size, apart[:, None]).min(axis=2)
    steps = np.where(flipped[:, None], back + _ARRIVAL, layout.steps[:, None] + 4 * _ARRIVAL)
    home = layout.steps == 0
    homes = layout.homes[cell]
    blocked = np.where(np.isin(homes, layout.playing) & (homes != owner), homes, count)
    return (steps * ~home[:, None]).astype(np.float32), home * ((apart == 0) @ bits), blocked
