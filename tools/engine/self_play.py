"""Games of the engine against itself: quick ones to learn from, and searched ones to check its chances on."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from engine.chooser import Chooser
from engine.evaluate import MARGIN_WORTH, Evaluator, lead_matrix
from engine.features import INPUTS, SIDES, Floats, inputs, sides
from engine.layout import Integers, Layout
from engine.position import Position
from engine.search import Limit, sporting_moves
from engine.sporting import BUDGET, UNSPORTING, Budgets
from referee.board import Seat
from referee.state import HOUSE_RULES, State

TRACE = 0.75
"""The lambda of temporal-difference learning."""
RANDOM_MOVES = 0.05
NOISE = 0.02
_LONE_SPOILER = 0.5
"""The share of games for three or four in which only one player may spoil, as a player reckons when choosing."""
_TURNS_PER_ROW = 30
"""A game is cut off after this many turns for each row of the board."""
COLUMNS = np.cumsum([INPUTS, SIDES, SIDES, SIDES])
"""Where an example is split: inputs, and then for each side its lead, whether it plays, its chance and its margin."""


def varied_start(random: Random, players: tuple[int, ...], sizes: tuple[int, ...]) -> Position:
    """Mostly the usual game, and sometimes one with house rules, other budgets or a player who is out."""
    seats: tuple[Seat, ...] = {2: ("S", "N"), 3: ("S", "W", "N"), 4: ("S", "W", "N", "E")}[random.choice(players)]
    state = State.start(seats, random.choice(sizes), [rule for rule in HOUSE_RULES if random.random() < 0.15])
    if len(seats) > 2 and random.random() < 0.08:
        out = frozenset(random.sample(seats, random.randint(1, len(seats) - 2)))
        barrels = tuple(None if barrel and barrel.owner in out else barrel for barrel in state.barrels)
        state = replace(state, out=out, barrels=barrels)
    spoils = tuple(random.choice([BUDGET] * 5 + [0, 1, UNSPORTING]) for _ in seats)
    if len(seats) > 2 and random.random() < _LONE_SPOILER:
        lone = random.choice(state.playing)
        spoils = tuple(left * (seat == lone) for seat, left in zip(seats, spoils, strict=True))
    return Position.of(state, random.choice(state.playing), spoils)


def examples(position: Position, judge: Evaluator, random: np.random.Generator) -> Floats:
    """Plays a game one move deep, and returns a row for each position. Exploring moves do not spoil the targets."""
    layout, count = position.layout, len(position.spoils)
    seen, best, chosen = [], [], []
    for _ in range(_TURNS_PER_ROW * layout.board.size):
        fair, spoils = sporting_moves(position)
        values, endings = judge.after(position, fair, spoils)
        worths = values[count + position.turn]
        wins = [ending for ending in endings if values[position.turn, ending]]
        index = greedy = wins[0] if wins else int(worths.argmax())
        if not wins:
            spread = 1.0 if random.random() < RANDOM_MOVES else NOISE
            index = int((worths + spread * random.random(len(worths))).argmax())
        seen.append(position)
        best.append(values[:, greedy])
        chosen.append(values[:, index])
        if index in endings:
            break
        position = position.play((fair + spoils)[index])
    targets = np.array(best)
    for turn in reversed(range(len(seen) - 1)):
        targets[turn] += TRACE * (targets[turn + 1] - chosen[turn])
    side = np.array([sides(layout, viewer) for viewer in range(count)])[[position.turn for position in seen]]
    given, steps = np.array([inputs(position) for position in seen]), np.array([position.steps() for position in seen])
    return example_rows(layout, given, steps, targets, side)


def example_rows(layout: Layout, given: Floats, steps: Floats, targets: Floats, side: Integers) -> Floats:
    """Rows as COLUMNS splits them, from each position's inputs, steps and values, and each seat's side in it."""
    count = len(layout.seats)
    chances = np.maximum(targets[:, :count], 0)
    by_seat = [
        steps @ lead_matrix(layout),
        np.isin(np.arange(count), layout.playing),
        chances / chances.sum(axis=1, keepdims=True),
        (targets[:, count:] - targets[:, :count]) / MARGIN_WORTH,
    ]
    rows = np.zeros((len(given), COLUMNS[-1] + SIDES), np.float32)
    rows[:, :INPUTS] = given
    for first, block in zip(COLUMNS, by_seat, strict=True):
        rows[np.arange(len(given))[:, None], first + side] = block
    return rows


def forecasts(position: Position, limit: Limit, turns: int, random: Random) -> Iterator[tuple[tuple[float, ...], int]]:
    """Plays a searched game, whose first two rounds are random. Yields each turn's chances, with the winner.

    It yields nothing if the game has not ended after so many `turns`.
    """
    opening = 2 * len(position.spoils)
    for _ in range(opening):
        position = position.play(random.choice(sporting_moves(position)[0]))
    given, chooser = [], Chooser(Budgets(position.spoils))
    for _ in range(turns - opening):
        result = chooser.choose(position, limit)
        chooser.add(position, result.move)
        given.append(result.chances)
        position = position.play(result.move)
        if 0 in (steps := position.steps()):
            yield from ((chances, steps.index(0)) for chances in given)
            return
