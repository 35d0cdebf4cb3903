"""Which move a simulated person chooses: one that the engine likes, looking no further than that move."""

from collections.abc import Sequence
from random import Random

from engine.evaluate import MARGIN_WORTH, evaluator
from engine.position import Position
from engine.sporting import BUDGET
from referee.board import Seat
from referee.events import Move
from referee.state import State

_CARELESSNESS = 0.04
"""The random error in a move's worth, which is in chances of winning."""
_HASTE = 0.5
"""How much more than the engine people care for a step of their own, in steps of margin."""
_HELPFUL_HASTE = 3.0
"""The same, for a step of the player whom everybody helps."""


def own_move(state: State, moves: Sequence[Move], may_spoil: bool, random: Random) -> Move:
    """A good move for the player whose `moves` these are, though often not the best."""
    seat = moves[0].seat
    position = Position.of(state, seat, (BUDGET * may_spoil,) * len(state.seats))
    if not may_spoil:
        fair = set(map(position.event, position.moves(spoiling=False)[0]))
        moves = [move for move in moves if move in fair] or moves
    worths = _worths(position, moves, seat, _HASTE)
    return max(worths, key=lambda move: worths[move] + random.gauss(0, _CARELESSNESS))


def helping_move(state: State, moves: Sequence[Move], helped: Seat, random: Random) -> Move:
    """The move that brings the `helped` player home soonest, whoever makes it."""
    position = Position.of(state, moves[0].seat, (0,) * len(state.seats))
    worths = _worths(position, moves, helped, _HELPFUL_HASTE)
    return max(worths, key=lambda move: worths[move] + random.gauss(0, _CARELESSNESS / 4))


def leader(state: State) -> Seat:
    steps = Position.of(state, state.playing[0]).steps()
    return min(state.playing, key=lambda seat: steps[state.seats.index(seat)])


def _worths(position: Position, moves: Sequence[Move], seat: Seat, haste: float) -> dict[Move, float]:
    seats = position.layout.seats
    number, codes = seats.index(seat), [position.move_between(move.start, move.end) for move in moves]
    values, _ = evaluator(position.layout).after(position, codes, [])
    return {
        move: worth - haste * MARGIN_WORTH * position.play(code).steps()[number]
        for move, code, worth in zip(moves, codes, values[len(seats) + number].tolist(), strict=True)
    }
