"""Measures the engine: its speed, its wins, its levels and its chances. Seconds are those of the process's CPU.

python -m tools.engine.trials                                      everything at full size, which takes hours
python -m tools.engine.trials strength --games 40 --seconds 0.02   one part, smaller
"""

import argparse
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, pairwise
from random import Random
from statistics import fmean

import numpy as np

from engine.evaluate import sharpened
from engine.player import LEVELS, Player
from engine.position import Position
from engine.review.analysis import analyse
from engine.search import Limit, search
from referee.board import seating
from referee.corrections import takes_turn
from referee.events import Call, Peek
from referee.game import Game
from referee.rules import legal_moves
from referee.state import State, house_rules
from tools.engine.matches import MOST_TURNS, Played, advised, at_level, match, one_move
from tools.engine.self_play import forecasts

_LONG_GAME_TURNS = 90


@dataclass(frozen=True)
class Conditions:
    start: State
    games: int
    limit: Limit
    """The top level's, for each move."""
    seed: int


def speed(conditions: Conditions) -> None:
    played = match(conditions.start, one_move(), one_move(), conditions.games, conditions.seed)
    games = sorted((one.game for one in played), key=_turns)
    game = next((game for game in games if _turns(game) >= _LONG_GAME_TURNS), games[-1])
    states = [(state, state.turn) for state in game.states[:-2] if state.turn]
    positions = [Position.of(state, seat) for state, seat in states]
    search(positions[0], Limit(nodes=100))  # It builds the tables.
    referee = 10 * len(states) / _seconds(lambda: [legal_moves(state, seat) for state, seat in 10 * states])
    engine = 100 * len(states) / _seconds(lambda: [position.moves() for position in 100 * positions])
    print(f"move lists a second: {engine:,.0f}; the referee's: {referee:,.0f}")
    started = time.process_time()
    results = [search(position, Limit(seconds=0.2, clock=time.process_time)) for position in positions[::8]]
    spent = time.process_time() - started
    nodes, evaluated = sum(result.nodes for result in results), sum(result.positions for result in results)
    print(f"search: {evaluated / spent:,.0f} positions a second, and {0.2 * nodes / spent:,.0f} nodes in 0.2 s")
    top = {seat: Player(seat, LEVELS["master"]) for seat in game.start.seats}
    moves = [
        _seconds(top[state.turn].act, Game(game.start, game.events[:step]))
        for step, state in list(enumerate(game.states))[::5]
        if state.turn
    ]
    print(f"a move of the top level: {fmean(moves):.3f} s, and at most {max(moves):.3f} s")
    print(f"analysing {_turns(game)} turns: {_seconds(analyse, game):.1f} s")


def strength(conditions: Conditions) -> None:
    top = at_level(replace(LEVELS["master"], limit=conditions.limit))
    _report("top level against one-move", match(conditions.start, top, one_move(), conditions.games, conditions.seed))


def spoilers(conditions: Conditions) -> None:
    for spite in (0.0, 0.25, 0.5, 1.0):
        played = match(conditions.start, advised(conditions.limit), one_move(spite), conditions.games, conditions.seed)
        _report(f"advice against a spite of {spite} that never fades", played)


def ladder(conditions: Conditions) -> None:
    _meet(conditions, pairwise(LEVELS))


def levels(conditions: Conditions) -> None:
    """The pairs that the ladder leaves out. The top level against itself would play one game again and again."""
    pairs = combinations_with_replacement(LEVELS, 2)
    _meet(conditions, (pair for pair in pairs if pair not in pairwise(LEVELS) and pair[0] != "master"))


def _meet(conditions: Conditions, pairs: Iterable[tuple[str, str]]) -> None:
    entrants = {name: at_level(level) for name, level in LEVELS.items()}
    entrants["master"] = at_level(replace(LEVELS["master"], limit=conditions.limit))
    for weaker, stronger in pairs:
        played = match(conditions.start, entrants[stronger], entrants[weaker], conditions.games, conditions.seed)
        _report(f"{stronger} against {weaker}", played)


def chances(conditions: Conditions) -> None:
    random, start = Random(f"chances {conditions.seed}"), Position.of(conditions.start, conditions.start.seats[0])
    games = [list(forecasts(start, conditions.limit, MOST_TURNS, random)) for _ in range(conditions.games)]
    print(f"{sum(map(bool, games))} of {conditions.games} games ended within {MOST_TURNS} turns")
    pairs = [(chance, seat == winner) for game in games for told, winner in game for seat, chance in enumerate(told)]
    given, won = np.array(pairs).T
    for tenth in range(11):
        if (chosen := np.round(given * 10) == tenth).any():
            print(f"about {tenth / 10:4.0%}: given {given[chosen].mean():5.1%}, won {won[chosen].mean():5.1%}", end="")
            print(f" of {chosen.sum()}")
    winners_first = np.array([np.roll(told, -winner) for game in games for told, winner in game])
    best = max(np.arange(0.5, 2, 0.02), key=lambda power: np.log(sharpened(winners_first, power)[:, 0] + 1e-4).sum())
    print(f"the winners were most likely with the sharpness multiplied by {best:.2f}")


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def _turns(game: Game) -> int:
    return sum(map(takes_turn, game.events))


def _report(title: str, matches: Iterable[Played]) -> None:
    played = list(matches)
    won = sum(one.game.state.winner == one.seat for one in played)
    ended = sum(one.game.over for one in played)
    events = [event for one in played for event in one.game.events]
    wrong = sum(isinstance(event, Call) and not event.right for event in events)
    print(
        f"{title}: won {won} and lost {ended - won} of {len(played)}; {ended} ended within {MOST_TURNS} turns;",
        f"{fmean(_turns(one.game) for one in played):.0f} turns and",
        f"{sum(isinstance(event, Peek) for event in events) / len(played):.1f} peeks a game; {wrong} wrong calls",
        flush=True,
    )


PARTS = {part.__name__: part for part in (speed, strength, spoilers, ladder, levels, chances)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=PARTS, help="default: all")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.2, help="the top level's time for a move")
    parser.add_argument("--nodes", type=int, help="the top level's search, in place of a time")
    parser.add_argument("--seats", type=seating, nargs="+", default=[seating("SN"), seating("SWNE")])
    parser.add_argument("--size", type=int, default=6)
    parser.add_argument("--rules", type=house_rules, default=frozenset())
    parser.add_argument("--seed", type=int, default=7000, help="tune on others than the default")
    arguments = parser.parse_args()
    limit = Limit(arguments.nodes) if arguments.nodes else Limit(math.inf, arguments.seconds, time.process_time)
    for seats in arguments.seats:
        conditions = Conditions(
            State.start(seats, arguments.size, arguments.rules), arguments.games, limit, arguments.seed
        )
        for name in [arguments.part] if arguments.part else PARTS:
            print(f"== {name}, {''.join(seats)}", flush=True)
            PARTS[name](conditions)


if __name__ == "__main__":
    main()
