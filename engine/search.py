"""A best-first search for any number of players, which grows its tree one node at a time until a limit is reached.

Each round walks down by upper confidence bounds and expands one position, whose moves are all evaluated at once. A
node's values then move towards those of the move that is best for the player on turn there.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.evaluate import Evaluator, calibrated, evaluator
from engine.features import Floats
from engine.position import PASS, Position

EXPLORATION = 0.08
WIDTH, ROOT_WIDTH = 8, 20
"""How many of a position's moves stay in the tree."""


@dataclass(frozen=True)
class Limit:
    """The search stops at whichever comes first. It always expands the root."""

    nodes: float = math.inf
    seconds: float = math.inf
    clock: Callable[[], float] = time.monotonic

    def since(self, started: float) -> "Limit":
        """What is left, if the time began when the clock showed `started`."""
        return replace(self, seconds=self.seconds - (self.clock() - started))


@dataclass(frozen=True)
class Result:
    move: int
    chances: tuple[float, ...]
    """Each seat's chance of winning."""
    nodes: int
    positions: int
    """How many were evaluated."""


class _Node:
    """A position and its best moves. `values`, `worths` and `visits` are by move, and `worths` are the mover's."""

    __slots__ = ("children", "ended", "evaluated", "moves", "own", "position", "total", "values", "visits", "worths")

    def __init__(self, position: Position, judge: Evaluator, width: int) -> None:
        fair, spoils = sporting_moves(position)
        values, endings = judge.after(position, fair, spoils)
        self.position, self.own = position, len(position.spoils) + position.turn
        kept = best_moves(position, values, endings, width)
        moves = fair + spoils
        self.evaluated = len(moves)
        self.moves = [moves[index] for index in kept]
        self.ended = [index in endings for index in kept]
        self.values: list[list[float]] = values.T.take(kept, axis=0).tolist()
        self.worths = [value[self.own] for value in self.values]
        self.visits = [1] * len(kept)
        self.total = 1
        self.children: dict[int, _Node] = {}

    def select(self) -> int:
        self.total += 1
        bonus = EXPLORATION * math.sqrt(math.log(self.total))
        bounds = [worth + bonus / visits**0.5 for worth, visits in zip(self.worths, self.visits, strict=True)]
        return bounds.index(max(bounds))

    def best_values(self) -> list[float]:
        return self.values[self.worths.index(max(self.worths))]

    def update(self, index: int, values: list[float]) -> None:
        # The shrinking rate averages out the evaluation's noise, which a plain maximum would select for.
        old, rate = self.values[index], self.visits[index] ** -0.5
        self.values[index] = [was + (now - was) * rate for was, now in zip(old, values, strict=True)]
        self.worths[index] += self.values[index][self.own] - old[self.own]
        self.visits[index] += 1


def sporting_moves(position: Position) -> tuple[list[int], list[int]]:
    """The moves that do not spoil, or else a pass, and the spoiling ones while the budget lasts."""
    fair, spoils = position.moves(spoiling=position.spoils[position.turn] > 0)
    return fair or [PASS], spoils


def best_moves(position: Position, values: Floats, endings: list[int], most: int) -> list[int]:
    """Their indexes, best first, or a win alone. A player who has lost anyway does not hand another the game."""
    if wins := [ending for ending in endings if values[position.turn, ending]]:
        return wins[:1]
    order: list[int] = (-values[len(position.spoils) + position.turn]).argsort()[: most + len(endings)].tolist()
    return ([index for index in order if index not in endings] or order)[:most]


def search(position: Position, limit: Limit, bias: Callable[[int], float] | None = None) -> Result:
    """The best sporting move. `bias` gives what to add to a first move's worth."""
    deadline = limit.clock() + limit.seconds
    judge = evaluator(position.layout)
    root = _Node(position, judge, ROOT_WIDTH)
    if bias:
        root.worths = [worth + bias(move) for worth, move in zip(root.worths, root.moves, strict=True)]
    nodes, positions = 1, root.evaluated
    while nodes < limit.nodes and not all(root.ended) and limit.clock() < deadline:
        positions += _grow(root, judge)
        nodes += 1
    # A move that was searched little may owe its worth to luck.
    bounds = [worth - EXPLORATION / visits**0.5 for worth, visits in zip(root.worths, root.visits, strict=True)]
    best = bounds.index(max(bounds))
    chances = np.array(root.values[best][: len(position.spoils)])
    if not (root.ended[best] and chances[position.turn]):
        chances = calibrated(position.layout, chances)
    return Result(root.moves[best], tuple(chances.tolist()), nodes, positions)


def forecast(position: Position, limit: Limit) -> Result:
    """A search for the chances. A player whose home is complete has won, if they only call."""
    done = [steps == 0 and seat in position.layout.playing for seat, steps in enumerate(position.steps())]
    return Result(PASS, tuple(one / sum(done) for one in done), 0, 0) if any(done) else search(position, limit)


def _grow(root: _Node, judge: Evaluator) -> int:
    """One round of the search. Returns how many positions it evaluated."""
    path = [(root, root.select())]
    while child := path[-1][0].children.get(path[-1][1]):
        path.append((child, child.select()))
    node, index = path[-1]
    if node.ended[index]:
        values, evaluated = node.values[index], 0
    else:
        leaf = node.children[index] = _Node(node.position.play(node.moves[index]), judge, WIDTH)
        values, evaluated = leaf.best_values(), leaf.evaluated
    for node, index in reversed(path):
        node.update(index, values)
        values = node.best_values()
    return evaluated
