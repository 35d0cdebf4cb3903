"""The baseline that the engine is measured against: the move that leaves a player least far to go."""

from collections.abc import Sequence
from functools import cache
from random import Random

from referee.board import Board, Seat
from referee.events import Move
from referee.state import State

_HOME_BONUS = 0.7
"""Steps added for each flipped barrel that is not home, so that getting one home beats a step elsewhere."""
_BLOCKER = 1.2
"""Steps added for somebody else's barrel on a cell that is needed, which takes a turn to clear."""

_Barrels = dict[int, tuple[Seat | None, bool]]
"""The owner, and whether it is flipped, by cell index."""

_Trips = list[tuple[float, int]]
"""The steps out to a rival's home and back, with the cell at which the barrel would be flipped."""


def choose(state: State, moves: Sequence[Move], backs: Seat, hindering: float, noise: float, random: Random) -> Move:
    """The best move for the seat that the player `backs`.

    `hindering` is the weight of holding the leader back, and `noise` the random error in steps to go.
    """
    board, barrels = state.board, _barrels(state)
    rival = leader(state, [seat for seat in state.playing if seat != backs])

    def cost(move: Move) -> float:
        after = dict(barrels)
        owner, flipped = after.pop(board.index(move.start))
        after[board.index(move.end)] = owner, flipped or move.flip
        hindrance = hindering * _to_go(state, after, rival) if hindering else 0
        return _to_go(state, after, backs) - hindrance + random.gauss(0, noise)

    return min(moves, key=cost)


def leader(state: State, seats: Sequence[Seat]) -> Seat:
    barrels = _barrels(state)
    return min(seats, key=lambda seat: _to_go(state, barrels, seat))


def _barrels(state: State) -> _Barrels:
    return {index: (barrel.owner, barrel.flipped) for index, barrel in enumerate(state.barrels) if barrel}


def _to_go(state: State, barrels: _Barrels, seat: Seat) -> float:
    """Roughly how many steps the seat's barrels still need."""
    home, apart, round_trips = _distances(state.board, state.seats, seat)
    free = [index for index in home if barrels.get(index) != (seat, True)]
    total = _BLOCKER * sum(index in barrels and barrels[index][0] != seat for index in free)
    for index, (owner, flipped) in barrels.items():
        if owner == seat and not flipped:
            total += _round_trip(round_trips[index], barrels)
        elif owner == seat and index not in home:
            steps = [apart[index][goal] for goal in free or home]
            total += _HOME_BONUS + 0.8 * min(steps) + 0.2 * sum(steps) / len(steps)
    return total


def _round_trip(trips: _Trips, barrels: _Barrels) -> float:
    """The shortest, where a cell that is taken has to be cleared first."""
    return min(steps + _BLOCKER * (turn in barrels) for steps, turn in trips)


@cache
def _distances(board: Board, seats: tuple[Seat, ...], seat: Seat) -> tuple[list[int], list[list[float]], list[_Trips]]:
    """The home's indexes, the steps between any two cells, and the best round trips from each."""
    places, homes = [board.xy(cell) for cell in board.cells], board.homes(seats)
    # The small second term keeps barrels from drifting sideways.
    apart = [[max(abs(x - u), abs(y - v)) + 0.1 * min(abs(x - u), abs(y - v)) for u, v in places] for x, y in places]
    home = [index for index, whose in enumerate(homes) if whose == seat]
    back = {at: min(apart[at][goal] for goal in home) for at, whose in enumerate(homes) if whose not in (None, seat)}
    # Going out counts for more, so that nobody leaves a straggler behind with nothing to jump over.
    return home, apart, [sorted((1.2 * row[at] + steps + 2, at) for at, steps in back.items())[:6] for row in apart]
