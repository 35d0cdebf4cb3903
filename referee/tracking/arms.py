"""Whose arm it was, judged by the side that it came from."""

import math
from collections import deque

from referee.board import Seat
from referee.reading import Reach

MOST = 5.0
"""The most that an arm can count: less than any foul, because a parent may move for a child."""
SAME_REACH_WITHIN = 0.35
"""Seconds for which a hand may be lost from view."""
_A_PAUSE = 1.0
_SIDES = {"E": 0.0, "S": math.pi / 2, "W": math.pi, "N": -math.pi / 2}
_USUAL_SPREAD, _OWN_SPREAD = math.radians(36), math.radians(14)
_A_SWING = math.radians(30)
_A_HABIT = 3
_USUAL_WEIGHT = 2.0
"""How many seen arms the side that a seat faces counts for."""


def _angle(one: float, other: float) -> float:
    return abs(math.remainder(one - other, math.tau))


def _bell(angle: float, middle: float, spread: float) -> float:
    return math.exp(-0.5 * (_angle(angle, middle) / spread) ** 2) / spread


def apart(one: Reach | None, other: Reach | None) -> float:
    """The angle between two arms, or 0 if it is not known."""
    if one is None or other is None or one.side is None or other.side is None:
        return 0.0
    return _angle(one.side, other.side)


def another_arm(one: Reach | None, other: Reach | None) -> float:
    """The cost of two reaches being by the same arm."""
    return min(0.25 * (apart(one, other) / _OWN_SPREAD) ** 2, MOST)


def runs_on(one: Reach, other: Reach) -> float:
    """From 0 to 1, how nearly a reach has begun by the time that another ends, from the same side. They may be one."""
    nearly = (_A_PAUSE - (other.start - one.end)) / (_A_PAUSE - SAME_REACH_WITHIN)
    return min(max(nearly, 0), 1) if apart(one, other) < _A_SWING else 0.0


class Arms:
    """Only its owner moves a face-up barrel, so those moves teach where each player's arms come from."""

    def __init__(self, seats: tuple[Seat, ...]) -> None:
        self._seen: dict[Seat, deque[float]] = {seat: deque(maxlen=16) for seat in seats}
        self._usual: dict[Seat, list[float]] = {seat: [] for seat in seats}

    def learn(self, seat: Seat, side: float) -> None:
        """An arm from another's side was only helping, until that becomes a habit."""
        seen = self._seen[seat]
        seen.append(side)
        self._usual[seat] = [
            at for at in seen if self._may_be(seat, at) or sum(_angle(at, each) < _A_SWING for each in seen) >= _A_HABIT
        ]

    def _may_be(self, seat: Seat, side: float) -> bool:
        return _angle(side, _SIDES[seat]) < min(_angle(side, _SIDES[each]) for each in self._seen) + _A_SWING

    def costs(self, side: float | None) -> dict[Seat, float]:
        if side is None:
            return dict.fromkeys(self._seen, 0.0)
        chances = {
            seat: 0.005
            + (
                _USUAL_WEIGHT * _bell(side, _SIDES[seat], _USUAL_SPREAD)
                + sum(_bell(side, at, _OWN_SPREAD) for at in seen)
            )
            / (_USUAL_WEIGHT + len(seen))
            for seat, seen in self._usual.items()
        }
        best = max(chances.values())
        return {seat: min(math.log(best / chance), MOST) for seat, chance in chances.items()}
