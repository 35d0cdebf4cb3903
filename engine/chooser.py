"""Choosing a move in the light of the earlier turns: the budgets that are spent, and a race that gets nowhere."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.position import Position
from engine.rollouts.rounds import suits
from engine.rollouts.sampled_search import sampled_move
from engine.search import Limit, Result, forecast, search
from engine.sporting import BUDGET, Budgets

_REPETITION = 0.04
"""The worth that a move loses for each time that the race has stood as it leaves it, beyond what a budget can force."""
_DECIDED = 0.97
"""A player whose chance is this high without spoiling does not spoil."""
_FORECAST_NODES = 8


class _Standing(NamedTuple):
    """The race after a turn."""

    mover: int
    steps: tuple[int, ...]


class Chooser:
    """Is told every move of a game, and chooses the next."""

    def __init__(self, budgets: Budgets) -> None:
        self.budgets = budgets
        self.spoilt: Counter[int] = Counter()
        """How many spoiling moves each seat has made."""
        self._standings: Counter[_Standing] = Counter()

    def add(self, position: Position, move: int) -> None:
        budgets = self.budgets.after(position.layout, position.turn, move)
        self.spoilt[position.turn] += budgets != self.budgets
        self.budgets = budgets
        self._standings[_standing(position, move)] += 1

    def choose(
        self, position: Position, limit: Limit, whim: Callable[[], float] | None = None, spoiling: bool = True
    ) -> Result:
        """The move, and the chances under sporting play. `whim` gives what to add to a move's worth."""
        started, turn = limit.clock(), position.turn
        layout, left, bias = position.layout, self.budgets.left, partial(self._bias, position, whim)
        expected = self.budgets.expected_by(turn, len(layout.playing))
        spoiling = spoiling and search(_budgeted(position, expected, 0), Limit(1)).chances[turn] < _DECIDED
        own = left[turn] if spoiling else 0
        if len(layout.playing) <= 2:
            return search(_budgeted(position, expected, own), limit.since(started), bias)
        if suits(layout):
            move = sampled_move(_budgeted(position, left, own), limit.since(started), bias)
        else:
            move = search(_budgeted(position, expected, own), limit.since(started), bias).move
        # The choice does not count on the others to play well, and the chances do.
        after = position._replace(spoils=left).play(move)
        return replace(forecast(after, Limit(min(limit.nodes, _FORECAST_NODES))), move=move)

    def repeats(self, position: Position, move: int) -> bool:
        """Whether the race has stood before as this move would leave it."""
        return _standing(position, move) in self._standings

    def _bias(self, position: Position, whim: Callable[[], float] | None, move: int) -> float:
        standing = _standing(position, move)
        if repeats := self._standings[standing]:
            return -_REPETITION * max(repeats - BUDGET, 0)
        # Only progress is chosen on a whim, so that a careless player still gets home.
        return whim() if whim and standing.steps[position.turn] < position.steps()[position.turn] else 0.0


def _budgeted(position: Position, spoils: tuple[int, ...], own: int) -> Position:
    """With `own` spoiling moves for the player on turn, and `spoils` for the others."""
    return position._replace(spoils=(*spoils[: position.turn], own, *spoils[position.turn + 1 :]))


def _standing(position: Position, move: int) -> _Standing:
    return _Standing(position.turn, tuple(position.play(move).steps()))
