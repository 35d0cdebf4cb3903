"""One player's view of a batch: their best moves, and the opponents' replies up to their next turn."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from engine.evaluate import MARGIN_WORTH, Evaluator, fitted, lead_matrix
from engine.features import Floats
from engine.layout import NOBODY, Layout
from engine.rollouts.batch import Batch, Moves, Numbers
from engine.sporting import BUDGET, victims

NETWORK = "mixed-small"


def suits(layout: Layout) -> bool:
    return len(layout.playing) > 2 and layout.board.size == 6


@lru_cache(maxsize=16)
def mixed_evaluator(layout: Layout) -> Evaluator:
    """Its values are those of the player who has just moved, among opponents of mixed skill."""
    return Evaluator(layout, fitted(NETWORK))


def judged(batch: Batch, judge: Evaluator) -> tuple[Moves, Floats]:
    """The sporting moves, and the values after each as `Evaluator.after` gives them."""
    layout, turn = batch.layout, batch.turn
    games, codes = moves = batch.moves(sporting=True)
    spoiling = victims(layout, turn).take(codes) != NOBODY
    # The network tells no budgets apart that are above the usual one.
    left = np.clip(batch.spoils[games, turn] - spoiling, 0, BUDGET + 1)
    return moves, judge.after_each(turn, batch.barrels, games, codes, left)


def replied(batch: Batch, seat: int, reply: Callable[[Batch], Numbers]) -> Batch:
    """The games when `seat` is on turn again. One that has ended stays as it is."""
    while batch.turn != seat:
        going = batch.steps().all(axis=1, keepdims=True)
        after = batch.play(reply(batch))
        batch = after._replace(barrels=np.where(going, after.barrels, batch.barrels))
    return batch


def outcomes(layout: Layout, steps: Floats) -> Floats:
    """The values of games that have ended, with a column for each."""
    won = steps == 0
    return np.hstack([won, won + MARGIN_WORTH * steps @ lead_matrix(layout)]).T.astype(np.float32)
