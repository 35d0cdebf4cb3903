"""The frames in which hands were at work, and how well a deed fits them.

The board afterwards says which cells changed. When two turns run into each other, only the frames in between say
which barrel went where, and in whose hand: by where the fingers were, and what showed past them.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from referee.reading import Reach, Reading

_MOST = 7.0
"""The most that a bad fit can cost: less than one cell that is clearly read."""
_ANYWHERE = 0.08
"""How likely a barrel is to be handled where no fingers were seen."""
_BESIDE, _ASLANT, _OTHER_HAND = 0.35, 0.2, 0.3
_QUICKEST = 0.25
"""Seconds to carry a barrel."""
_SEEN, _MOST_SEEN = 9.0, 4.0
"""What a second's clear view of a cell counts, and the most for one cell."""
_CLEAR = 4.0


@dataclass(frozen=True, slots=True)
class Fit:
    reach: Reach | None
    cost: float
    picked_up: float
    let_go: float


class Trail:
    def __init__(self, readings: Sequence[Reading] = (), reaches: Sequence[Reach] = ()) -> None:
        self._readings, self._reaches = readings, reaches
        self._times = [reading.time for reading in readings]
        self._fits: dict[tuple[int | None, int | None, float], list[Fit]] = {}
        self._sights: dict[int, list[float]] = {}
        self._fingers: dict[tuple[int, int], list[float]] = {}

    def fits(self, start: int | None, end: int | None, after: float, own: Reach | None) -> list[Fit]:
        """For the step's `own` reach, and any other that fits as well `after` the last deed. None is off the board."""
        if own is None:
            return [Fit(None, 0.0, after, after)]
        key = (start, end, after)
        if key not in self._fits:
            fit = self._fit(own, *key)
            others = (self._fit(reach, *key) for reach in self._reaches if reach is not own and reach.end > after)
            self._fits[key] = [fit, *(other for other in others if other.cost < min(fit.cost + 1, _MOST))]
        return self._fits[key]

    def _fit(self, reach: Reach, start: int | None, end: int | None, after: float) -> Fit:
        frames = [at for at, time in enumerate(self._times) if after < time <= reach.end]
        carried = None not in (start, end) and start != end
        picks = self._costs(reach, start, frames, -1 if start != end else 0)
        puts = self._costs(reach, end, frames, 1 if start != end else 0)
        best = Fit(reach, _MOST, reach.start, reach.end)
        pick, picked_up, passed = math.inf, reach.start, 0
        for at, put in zip(frames, puts, strict=True):
            time = self._times[at]
            # Where frames are dropped, a whole move may lie between two of them.
            latest = time - _QUICKEST if carried and self._seconds(at) < _QUICKEST else time
            while passed < len(frames) and self._times[frames[passed]] <= latest:
                if picks[passed] <= pick:
                    pick, picked_up = picks[passed], self._times[frames[passed]]
                passed += 1
            if time >= reach.start and pick + put < best.cost - 0.2:
                best = Fit(reach, pick + put, picked_up, time)
        return best

    def _costs(self, reach: Reach, cell: int | None, frames: list[int], gains: int) -> list[float]:
        """For each frame, the cost that this is when the cell `gains` a barrel: 1, 0 or -1."""
        if cell is None:
            return [0.0] * len(frames)
        if (reach.number, cell) not in self._fingers:
            self._fingers[reach.number, cell] = [_afar(reading, reach, cell) for reading in self._readings]
        if cell not in self._sights:
            self._sights[cell] = [
                occupied(each, cell) * min(self._seconds(at), 0.2) for at, each in enumerate(self._readings)
            ]
        fingers, sights = self._fingers[reach.number, cell], [gains * self._sights[cell][at] for at in frames]
        too_soon = [0.0, *accumulate(max(sight, 0) for sight in sights)]
        too_late = [0.0, *accumulate(max(-sight, 0) for sight in sights)]
        return [
            fingers[at] + min(_SEEN * (too_soon[index] + too_late[-1] - too_late[index + 1]), _MOST_SEEN)
            for index, at in enumerate(frames)
        ]

    def _seconds(self, at: int) -> float:
        return self._times[at] - self._times[at - 1] if at else 0.1


def occupied(reading: Reading, cell: int) -> float:
    """From -1 for clearly empty to 1, and 0 when hidden."""
    if not reading.visible[cell] or any(cell in reach.cells for reach in reading.reaches):
        return 0.0
    empty, *faces = reading.surprise[cell]
    return min(max((empty - min(faces)) / _CLEAR, -1), 1)


def _afar(reading: Reading, reach: Reach, cell: int) -> float:
    """The cost of this hand holding the cell's barrel in this frame."""
    around = _around(cell, math.isqrt(len(reading.visible)))
    return -math.log(max((_ANYWHERE, *_nearness(reading, reach, around))))


def _nearness(reading: Reading, reach: Reach, around: Mapping[int, float]) -> Iterator[float]:
    for each in reading.reaches:
        share = 1 if each.number == reach.number else _OTHER_HAND
        yield from (share * around[cell] * grip for cell, grip in each.fingers.items() if cell in around)


@cache
def _around(cell: int, size: int) -> Mapping[int, float]:
    y, x = divmod(cell, size)
    return {
        (y + down) * size + x + across: (1, _BESIDE, _ASLANT)[abs(down) + abs(across)]
        for down in (-1, 0, 1)
        for across in (-1, 0, 1)
        if 0 <= x + across < size and 0 <= y + down < size
    }
