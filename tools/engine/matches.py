"""Whole games between players of any kind, judged by the referee."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

from engine.advice import Adviser
from engine.player import Player, PlayingLevel
from engine.search import Limit
from referee.board import Seat
from referee.events import Call, Move, Peek
from referee.game import Game
from referee.rules import judge_call, judge_move, legal_moves, legal_turns, on_turn
from referee.state import State
from tools.engine.one_move import choose as one_move_choice

MOST_TURNS = 200

Act = Callable[[Game], Move | Peek | Call | None]
Entrant = Callable[[Seat, int], Act]
"""Makes a player for a seat and a seed."""


@dataclass(frozen=True)
class Played:
    game: Game
    seat: Seat
    """Where the first entrant sat."""


def at_level(level: PlayingLevel) -> Entrant:
    return lambda seat, seed: Player(seat, level, seed).act


def advised(limit: Limit) -> Entrant:
    """As through `ovo advise -`: it is told positions, and no record."""

    def enter(seat: Seat, seed: int) -> Act:
        adviser = Adviser()
        return _knowing(seat, lambda game: adviser.advise(game.state, seat, limit).event)

    return enter


def one_move(spite: float | None = None) -> Entrant:
    """The one-move strategy with perfect memory. Its spite is fixed, or else fades as in the simulator's games."""

    def enter(seat: Seat, seed: int) -> Act:
        random = Random(f"{seat} {seed}")

        def choose(game: Game) -> Move | Peek:
            state = game.state
            fading = random.uniform(0, 0.9) * max(1 - len(game.events) / 90, 0) / (len(state.seats) - 1)
            if moves := legal_moves(state, seat):
                return one_move_choice(state, moves, seat, fading if spite is None else spite, 0.15, random)
            return legal_turns(state, seat)[0]

        return _knowing(seat, choose)

    return enter


def _knowing(seat: Seat, choose: Act) -> Act:
    """A player who calls as soon as that is right."""

    def act(game: Game) -> Move | Peek | Call | None:
        call = judge_call(game.state, seat)
        return call if call.right else choose(game) if seat in on_turn(game.state) else None

    return act


def play(start: State, players: dict[Seat, Act], most_turns: int = MOST_TURNS) -> Game:
    game, turns = Game(start), 0
    while not game.over:
        state = game.state
        # Whoever has just acted may call before the next turn.
        order = sorted(state.playing, key=lambda seat: (seat == state.turn, seat != state.previous))
        event = next(event for seat in order if (event := players[seat](game)))
        turns += not isinstance(event, Call)
        if turns > most_turns:
            break
        if isinstance(event, Move) and judge_move(state, event.seat, event.start, event.end) != event:
            raise AssertionError(f"{event} is a foul in {state.position()}")
        game = game.then(event)
    return game


def match(start: State, one: Entrant, others: Entrant, games: int, seed: int) -> Iterator[Played]:
    """`one` takes each seat in turn, and the first seat always begins."""
    start = replace(start, turn=start.seats[0], direction=1)
    for number in range(games):
        own = start.seats[number % len(start.seats)]
        players = {seat: (one if seat == own else others)(seat, seed + number) for seat in start.seats}
        yield Played(play(start, players), own)
