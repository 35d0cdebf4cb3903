"""Whose arm it was, judged by the side that it came from."""

import math
from collections import deque
from collections.abc import Mapping

from referee import parameters
from referee.board import Seat
from referee.reading import angle
from referee.tracking.hand_state import Visit

ArmCosts = Mapping[Seat, float]
"""The cost of an arm being each seat's. It has a limit, because a parent may move for a child."""

SIDES = {"E": 0.0, "S": math.pi / 2, "W": math.pi, "N": -math.pi / 2}
_A_SWING = math.radians(30)
_A_HABIT = 3
"""So many moves from another's side mean that the player sits there."""
_USUAL_WEIGHT = 2.0
"""How many seen arms the side that a seat faces counts for."""
_PRESUMED_HELP = 0.5
"""How many moves for another the simulated families' rate counts for, against what this family is seen to do."""


def _bell(side: float, middle: float, spread: float) -> float:
    return math.exp(-0.5 * (angle(side, middle) / spread) ** 2) / spread


def same_arm(one: Visit | None, other: Visit | None) -> float:
    """The cost of two visits being by the same arm."""
    if one is None or other is None or one.side is None or other.side is None:
        return parameters.FOR_ANOTHER / 2
    return min(0.25 * (angle(one.side, other.side) / parameters.ARM_SPREAD) ** 2, parameters.FOR_ANOTHER)


class Arms:
    """Only its owner moves a face-up barrel, so those moves teach where each player's arms come from."""

    def __init__(self, seats: tuple[Seat, ...], behind_their_homes: bool = True) -> None:
        """Without `behind_their_homes` nothing is presumed of where the players sit."""
        self._presumed = behind_their_homes
        self.computers: frozenset[Seat] = frozenset()
        """Seats that have no arm: anyone makes their moves, and they never peek by hand."""
        self._moves = self._helped = 0
        self._seen: dict[Seat, deque[float]] = {seat: deque(maxlen=16) for seat in seats}
        self._usual: dict[Seat, list[float]] = {seat: [] for seat in seats}

    def learn(self, seat: Seat, side: float) -> None:
        """An arm from another's side was only helping, until that becomes a habit."""
        if seat in self.computers:
            return
        seen = self._seen[seat]
        self._moves, self._helped = self._moves + 1, self._helped + (self._cost(seat, side) > parameters.FOR_ANOTHER)
        seen.append(side)
        self._usual[seat] = [
            at for at in seen if self._may_be(seat, at) or sum(angle(at, each) < _A_SWING for each in seen) >= _A_HABIT
        ]

    def _may_be(self, seat: Seat, side: float) -> bool:
        nearest = min(angle(side, SIDES[each]) for each in self._seen.keys() - self.computers)
        return not self._presumed or angle(side, SIDES[seat]) < nearest + _A_SWING

    def costs(self, visit: Visit | None) -> ArmCosts:
        side = visit.side if visit else None
        if side is None:
            return dict.fromkeys(self._seen, 0.0)
        # The longer nobody has moved for another, the less likely it is that somebody does.
        moves = self._moves + _PRESUMED_HELP * math.exp(parameters.FOR_ANOTHER)
        most = max(math.log(moves / (self._helped + _PRESUMED_HELP)), parameters.FOR_ANOTHER)
        return {seat: min(self._cost(seat, side), most) for seat in self._seen}

    def _cost(self, seat: Seat, side: float) -> float:
        if seat in self.computers:
            return 0.0
        best = max(self._chance(each, side) for each in self._seen.keys() - self.computers)
        return math.log(best / self._chance(seat, side))

    def _chance(self, seat: Seat, side: float) -> float:
        seen = self._usual[seat]
        usual = _bell(side, SIDES[seat], parameters.SEAT_SPREAD) if self._presumed else 1 / math.sqrt(math.tau)
        own = sum(_bell(side, at, parameters.ARM_SPREAD) for at in seen)
        return 0.005 + (_USUAL_WEIGHT * usual + own) / (_USUAL_WEIGHT + len(seen))
