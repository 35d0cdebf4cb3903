"""Games of one learner among opponents of mixed skill, many at once, to fit the network that the rollouts use."""

import numpy as np

from engine.evaluate import Evaluator
from engine.features import Floats, barrel_rows, context_row, sides
from engine.position import Position
from engine.rollouts.batch import Batch, Numbers
from engine.rollouts.casual import casual_moves
from engine.rollouts.rounds import judged, outcomes, replied
from engine.sporting import BUDGET
from tools.engine.self_play import NOISE, RANDOM_MOVES, TRACE, example_rows

GAMES_AT_ONCE = 200
_SKILLED = 0.15
"""The share of the opponents' moves that the learner's own network chooses. The others are casual."""
_MOST_ROUNDS = 45
_BUDGETS = [BUDGET] * 5 + [0, 1, 2, BUDGET + 1, 2 * BUDGET]


def mixed_examples(start: Position, judge: Evaluator, random: np.random.Generator) -> Floats:
    """A row for the position after each of the learner's moves."""
    layout, count = start.layout, len(start.spoils)
    seat = int(random.choice(layout.playing))

    def reply(batch: Batch) -> Numbers:
        codes = casual_moves(batch, random)
        if (skilled := np.flatnonzero(random.random(len(codes)) < _SKILLED)).size:
            moves, values = judged(batch.take(skilled), judge)
            codes[skilled] = moves.codes[moves.best(values[count + batch.turn])]
        return codes

    batch = Batch.of(start, GAMES_AT_ONCE)._replace(spoils=random.choice(_BUDGETS, (GAMES_AT_ONCE, count)))
    batch = replied(batch, seat, reply)
    rounds: list[tuple[Batch, Floats, Floats, Floats, Numbers]] = []
    while len(batch.barrels) and len(rounds) < _MOST_ROUNDS:
        moves, values = judged(batch, judge)
        worths = values[count + seat]
        spread = np.where(random.random(len(batch.barrels)) < RANDOM_MOVES, 0.3, NOISE)[moves.games]
        chosen = moves.best(worths + spread * random.random(len(worths)))
        moved = batch.play(moves.codes[chosen])
        batch = replied(moved, seat, reply)
        steps = batch.steps()
        going = np.flatnonzero(steps.all(axis=1))
        rounds.append((moved, values[:, moves.best(worths)], values[:, chosen], outcomes(layout, steps), going))
        batch = batch.take(going)

    rows, later = [], rounds[-1][2][:, rounds[-1][4]]
    for moved, best, expected, targets, going in reversed(rounds):
        targets[:, going] = later
        later = best + TRACE * (targets - expected)
        rows.append(_rows(moved, seat, targets.T)[moved.steps().all(axis=1)])
    return np.concatenate(rows)


def _rows(batch: Batch, seat: int, targets: Floats) -> Floats:
    layout, viewer = batch.layout, batch.turn
    budgets = np.outer(range(BUDGET + 2), np.arange(len(layout.seats)) == seat)
    contexts = np.array([context_row(layout, viewer, tuple(spoils)) for spoils in budgets.tolist()])
    given = barrel_rows(layout, viewer)[batch.barrels].sum(axis=1) + contexts.take(
        batch.spoils[:, seat], 0, mode="clip"
    )
    return example_rows(layout, given, batch.steps(), targets, sides(layout, viewer))
