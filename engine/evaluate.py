"""How good a position is for each seat, by a small network that was fitted on self-play.

The network corrects a plain count. A seat's lead is how many fewer steps it has to go than the others, on average.
From it come the seat's chance of winning, and its margin: the lead that it will have when the game ends.
"""

from dataclasses import dataclass, fields
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from engine.features import SIDES, Floats, barrel_rows, context_row, sides
from engine.layout import Integers, Layout
from engine.position import Position
from engine.sporting import BUDGET

WEIGHTS = Path(__file__).parent / "weights"
LOGIT_PER_STEP = 0.2
MARGIN_SCALE = 4.0
"""Steps of margin for one unit of the network's output."""
MARGIN_WORTH = 0.03
"""What a step of margin is worth, in chance. It keeps a player racing when the game is as good as decided."""
SHARPNESS_OF_TWO, SHARPNESS_OF_MORE = 1.28, 0.8
"""The powers that calibrate a search's chances, by the players left. `tools.engine.trials chances` checks them."""
UPSET = 0.11
"""The share of the chances that three or four players split evenly. Who wins often hangs on whether a player who has
lost anyway stops the leader, which no search can tell."""
_NEVER = -1e4


@dataclass(frozen=True, eq=False)
class ValueNetwork:
    """Two rectified layers, and then a logit and a margin for each side. Matrices have shape (inputs, outputs)."""

    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats


def network_name(layout: Layout) -> str:
    return f"{'two' if len(layout.seats) == 2 else 'more'}-{'small' if layout.board.size == 6 else 'large'}"


@cache
def fitted(name: str) -> ValueNetwork:
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        return ValueNetwork(*(stored[field.name].astype(np.float32) for field in fields(ValueNetwork)))


def lead_matrix(layout: Layout) -> Floats:
    """Each seat's steps, times this, give each seat's lead."""
    playing = np.isin(np.arange(len(layout.seats)), layout.playing)
    own = np.diag(playing).astype(np.float32)
    return np.asarray((np.outer(playing, playing) - own) / max(len(layout.playing) - 1, 1) - own, np.float32)


class Evaluator:
    """A network folded into tables for one layout. Each seat's steps pass through its layers as extra columns."""

    def __init__(self, layout: Layout, network: ValueNetwork) -> None:
        self.layout, self.network = layout, network
        count = len(layout.seats)
        steps = np.eye(count)[layout.parts[0]] * layout.steps[:, None]
        self._lead = lead_matrix(layout)
        self._tables = [
            np.hstack([barrel_rows(layout, viewer) @ network.first, steps]).astype(np.float32)
            for viewer in range(count)
        ]
        self._second = np.pad(network.second, (0, count))
        self._second[-count:, -count:] = np.eye(count)
        self._second_bias = np.pad(network.second_bias, (0, count))
        self._heads = [self._head(viewer) for viewer in range(count)]
        self._context = lru_cache(maxsize=1024)(self._context_sum)

    def after(self, position: Position, fair: list[int], spoils: list[int]) -> tuple[Floats, list[int]]:
        """The values after each of the moves, and the indexes of the moves that end the game.

        A column of values holds each seat's chance, and then each seat's worth: its chance, plus a little for margin.
        """
        layout = self.layout
        viewer = layout.following[position.turn]
        table, context = self._tables[viewer], self._context(viewer, position.spoils)
        moves = np.array(fair + spoils)
        hidden = table.take(layout.arrivals.take(moves), axis=0)
        hidden -= table.take(moves // layout.cells, axis=0)
        hidden += table.take(position.barrels, axis=0).sum(axis=0) + context
        if spoils:
            hidden[len(fair) :] += self._context(viewer, position.spent()) - context
        return self._values(viewer, hidden)

    def after_each(self, turn: int, barrels: Integers, games: Integers, moves: Integers, left: Integers) -> Floats:
        """The same for many games, with a row of `barrels` for each, in which only the mover has a budget.

        `games` tells each move's game, and `left` the budget after it, up to one more than the usual.
        """
        layout = self.layout
        viewer, table = layout.following[turn], self._tables[layout.following[turn]]
        budgets = np.outer(range(BUDGET + 2), np.arange(len(layout.seats)) == turn).tolist()
        contexts = np.array([self._context(viewer, tuple(spoils)) for spoils in budgets])
        sums = (table.take(barrels, axis=0).sum(axis=1)[:, None] + contexts).reshape(-1, table.shape[1])
        hidden = sums.take(games * len(contexts) + left, axis=0)
        hidden += table.take(layout.arrivals.take(moves), axis=0)
        hidden -= table.take(moves // layout.cells, axis=0)
        return self._values(viewer, hidden)[0]

    def _values(self, viewer: int, hidden: Floats) -> tuple[Floats, list[int]]:
        count = len(self.layout.seats)
        hidden = np.maximum(hidden, 0, out=hidden) @ self._second
        hidden += self._second_bias
        np.maximum(hidden, 0, out=hidden)
        weights, bias = self._heads[viewer]
        values = weights @ hidden.T
        values += bias
        chances, steps = values[:count], hidden[:, -count:]
        endings = [] if steps.all() else (np.flatnonzero(steps == 0) // count).tolist()
        if endings:
            chances[:, endings] = np.where(steps[endings] == 0, 0, _NEVER).T
            values[count:, endings] = (MARGIN_WORTH * steps[endings] @ self._lead).T
        chances -= chances.max(axis=0)
        np.exp(chances, out=chances)
        chances /= chances.sum(axis=0)
        values[count:] += chances
        return values, endings

    def _context_sum(self, viewer: int, spoils: tuple[int, ...]) -> Floats:
        network, layout = self.network, self.layout
        hidden = context_row(layout, viewer, spoils) @ network.first + network.first_bias
        # Whoever is out never finishes, even if their barrels were left at home.
        steps = layout.missing_steps + [seat in layout.out for seat in layout.seats]
        return np.concatenate([hidden, steps]).astype(np.float32)

    def _head(self, viewer: int) -> tuple[Floats, Floats]:
        network, layout = self.network, self.layout
        side = sides(layout, viewer)
        columns = np.concatenate([side, SIDES + side])
        scale = np.repeat([1, MARGIN_SCALE * MARGIN_WORTH], len(side))
        by_lead = np.hstack([LOGIT_PER_STEP * self._lead, MARGIN_WORTH * self._lead])
        weights = np.vstack([network.last[:, columns] * scale, by_lead])
        bias = network.last_bias[columns] * scale
        bias[: len(side)] += [_NEVER * (seat in layout.out) for seat in layout.seats]
        return np.ascontiguousarray(weights.T, np.float32), bias[:, None].astype(np.float32)


@lru_cache(maxsize=16)
def evaluator(layout: Layout) -> Evaluator:
    return Evaluator(layout, fitted(network_name(layout)))


def sharpened(chances: Floats, sharpness: float) -> Floats:
    """Chances along the last axis, raised to a power and brought back to a sum of 1."""
    powers = np.maximum(chances, 0) ** sharpness
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def calibrated(layout: Layout, chances: Floats) -> Floats:
    """A search's chances, by seat, as often as they come true."""
    if len(layout.playing) == 2:
        return sharpened(chances, SHARPNESS_OF_TWO)
    even = np.isin(np.arange(len(chances)), layout.playing) / len(layout.playing)
    return np.asarray((1 - UPSET) * sharpened(chances, SHARPNESS_OF_MORE) + UPSET * even)
