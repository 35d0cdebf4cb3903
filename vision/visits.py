"""Numbers the visits of hands by the shoulder that they come from.

Following arms from frame to frame errs in two ways. A wide hand or a sleeve is taken for a second arm for a moment. And
an arm that comes just as its neighbour leaves is taken for that one. A shoulder does not jump, so both are mended
by comparing each arm with the side from which every visit has lately come.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from referee.parameters import ARM_SPREAD
from referee.reading import HandReading, angle

_SAME_SHOULDER = 3 * ARM_SPREAD
_MEMORY_SECONDS = 0.82
"""The time constant with which earlier sides lose their weight. An arm swings slowly as its hand crosses the board."""


@dataclass(eq=False)
class _Visit:
    number: int
    sides: complex
    """A weighted sum of its sides so far."""
    arms: frozenset[int] = frozenset()
    """Their numbers, in the last frame."""
    resting: bool = False

    def angle_to(self, hand: HandReading) -> float:
        return angle(hand.side, cmath.phase(self.sides))

    def may_be(self, hand: HandReading) -> bool:
        """A hand that lies still is in no other's visit, though the same player's other hand may come."""
        if hand.resting or self.resting:
            return hand.visit in self.arms
        return self.angle_to(hand) < _SAME_SHOULDER


class VisitCounter:
    def __init__(self) -> None:
        self._visits: list[_Visit] = []
        self._count, self._time = 0, 0.0

    def renumbered(self, hands: Sequence[HandReading], time: float) -> tuple[HandReading, ...]:
        """One reading for each visit, from those of a frame's arms."""
        parts: dict[_Visit, list[HandReading]] = {}
        for hand in sorted(hands, key=lambda hand: (not hand.resting, hand.visit)):
            fitting = [
                visit
                for visit in self._visits
                if visit.may_be(hand) and (hand.resting or not any(each.resting for each in parts.get(visit, ())))
            ]
            visit = min(fitting, key=lambda visit: visit.angle_to(hand), default=None) or self._begin(hand)
            parts.setdefault(visit, []).append(hand)
        joined = tuple(_joined(visit.number, arms) for visit, arms in parts.items())
        kept, self._time = math.exp(-abs(time - self._time) / _MEMORY_SECONDS), time
        for (visit, arms), hand in zip(parts.items(), joined, strict=True):
            visit.sides = kept * visit.sides + cmath.rect(1, hand.side)
            visit.arms, visit.resting = frozenset(each.visit for each in arms), hand.resting
        self._visits = list(parts)
        return joined

    def _begin(self, hand: HandReading) -> _Visit:
        self._count += 1
        self._visits.append(_Visit(self._count, cmath.rect(1e-3, hand.side), frozenset({hand.visit}), hand.resting))
        return self._visits[-1]


def _joined(number: int, arms: Sequence[HandReading]) -> HandReading:
    if len(arms) == 1:
        return replace(arms[0], visit=number)
    return HandReading(
        number,
        round(cmath.phase(sum(cmath.rect(1, arm.side) for arm in arms)), 2),
        _most([arm.fingers for arm in arms]),
        _most([arm.contact for arm in arms]),
        max(arm.lift for arm in arms),
        max(arm.tilt for arm in arms),
        arms[0].resting,
    )


def _most(maps: Sequence[Mapping[int, float]]) -> dict[int, float]:
    cells = sorted({cell for each in maps for cell in each})
    return {cell: max(each.get(cell, 0.0) for each in maps) for cell in cells}
