"""Chooses among the best few moves by what each is worth, on average, after rounds of sampled replies."""

from collections.abc import Callable
from functools import partial

import numpy as np

from engine.evaluate import Evaluator
from engine.features import Floats
from engine.position import Position
from engine.rollouts.batch import Batch
from engine.rollouts.casual import casual_moves
from engine.rollouts.rounds import judged, mixed_evaluator, outcomes, replied
from engine.search import ROOT_WIDTH, Limit, best_moves, sporting_moves

ROUNDS = 2
MOVES_AT_ONCE, SAMPLES = 6, 16
NODES_A_BATCH = 80
"""The nodes of the tree search that take as long as one batch of samples."""
PRIOR_SAMPLES = 12
"""How many samples the network's own value of a move counts for."""
EXPLORATION = 0.25


def sampled_move(position: Position, limit: Limit, bias: Callable[[int], float]) -> int:
    """The best sporting move. `position.spoils` has every budget, and `bias` gives what to add to a move's worth."""
    deadline = limit.clock() + limit.seconds
    judge, turn = mixed_evaluator(position.layout), position.turn
    alone = position._replace(spoils=tuple(left * (seat == turn) for seat, left in enumerate(position.spoils)))
    fair, spoils = sporting_moves(alone)
    values, endings = judge.after(alone, fair, spoils)
    moves, worths = np.array(fair + spoils), values[len(position.spoils) + turn]
    kept = best_moves(alone, values, endings, ROOT_WIDTH)
    if len(kept) == 1:
        return int(moves[kept[0]])
    moves, sums, counts = moves[kept], PRIOR_SAMPLES * worths[kept], np.full(len(kept), PRIOR_SAMPLES)
    biases = np.array([bias(move) for move in moves.tolist()])
    random, nodes = np.random.default_rng(sorted(position.barrels)), NODES_A_BATCH
    last = limit.clock()
    # A batch is begun only if there is time for one as long as the last.
    while nodes <= limit.nodes and 2 * (now := limit.clock()) - last < deadline:
        last = now
        tried = (-sums / counts - biases - EXPLORATION / np.sqrt(counts)).argsort()[:MOVES_AT_ONCE]
        batch = Batch.of(position, SAMPLES * len(tried)).play(moves[tried].repeat(SAMPLES))
        sums[tried] += _worths(batch, turn, judge, random).reshape(-1, SAMPLES).sum(axis=1)
        counts[tried] += SAMPLES
        nodes += NODES_A_BATCH
    # A move that was sampled little may owe its worth to luck.
    return int(moves[(sums / counts + biases - EXPLORATION / 2 / np.sqrt(counts)).argmax()])


def _worths(batch: Batch, seat: int, judge: Evaluator, random: np.random.Generator) -> Floats:
    """What each game is worth to `seat`, who has just moved, after their best move of the last round."""
    own = len(batch.layout.seats) + seat
    worths, games = np.zeros(len(batch.barrels), np.float32), np.arange(len(batch.barrels))
    for _ in range(ROUNDS):
        batch = replied(batch, seat, partial(casual_moves, random=random))
        steps = batch.steps()
        worths[games] = outcomes(batch.layout, steps)[own]
        going = np.flatnonzero(steps.all(axis=1))
        if not going.size:
            break
        games, batch = games[going], batch.take(going)
        moves, values = judged(batch, judge)
        best = moves.best(values[own])
        worths[games] = values[own, best]
        batch = batch.play(moves.codes[best])
    return worths
