"""What one hand has been over, and has had in its fingers."""

import math
from dataclasses import dataclass, field

from referee.reading import Reach, Reading
from referee.tracking.arms import apart
from referee.tracking.trail import occupied

_GRIPPED = 0.7
_BEND, _SAME_FINGERS = math.radians(40), 0.7


@dataclass
class Visit:
    """A reach that has not had its step yet."""

    reach: Reach
    left: dict[int, float] = field(default_factory=dict)
    """When it was last over each cell."""
    dwell: dict[int, float] = field(default_factory=dict)
    lifted: dict[int, float] = field(default_factory=dict)
    """When each cell was first seen without its barrel."""
    gripped: dict[int, float] = field(default_factory=dict)
    """When its fingers were last at each cell."""

    def follow(self, reach: Reach, reading: Reading, seconds: float) -> None:
        self.reach = reach
        self.left |= dict.fromkeys(reach.cells, reading.time)
        for cell, grip in reach.fingers.items():
            if occupied(reading, cell) < 1:  # A barrel that stands in plain view is in nobody's fingers.
                self.dwell[cell] = self.dwell.get(cell, 0) + seconds * grip
            if grip > _GRIPPED:
                self.gripped[cell] = reading.time

    def is_part_of(self, other: "Visit") -> bool:
        """What comes and goes beside a hand, from nearly its side and with its fingers, is a bend in its arm."""
        mine, theirs = self.reach, other.reach
        if other is self or not (theirs.start <= mine.start <= mine.end <= theirs.end and apart(mine, theirs) < _BEND):
            return False
        shared = sum(min(seconds, other.dwell.get(cell, 0)) for cell, seconds in self.dwell.items())
        return shared >= _SAME_FINGERS * sum(self.dwell.values())

    def take_over(self, other: "Visit") -> None:
        self.left = {cell: max(self.left.get(cell, at), at) for cell, at in (self.left | other.left).items()}
