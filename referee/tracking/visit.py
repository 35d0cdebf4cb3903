"""What one hand has been over, and has had in its fingers."""

import math
from dataclasses import dataclass, field

from referee.reading import Reach, Reading
from referee.tracking.arms import apart
from referee.tracking.trail import occupied

_GRIPPED = 0.7
_BLIP, _BEND = 0.3, math.radians(40)
_FRINGE, _OWN_SHARE = 2, 1 / 3
"""The most cells that a blurred edge has to itself, and the largest share for a bend."""


@dataclass
class Visit:
    """A reach that has not had its step yet."""

    reach: Reach
    left: dict[int, float] = field(default_factory=dict)
    """When it was last over each cell."""
    hid: dict[int, float] = field(default_factory=dict)
    """For how many seconds it has been over each cell. Unlike `left`, this gives none up to a later hand."""
    dwell: dict[int, float] = field(default_factory=dict)
    lifted: dict[int, float] = field(default_factory=dict)
    """When each cell was first seen without its barrel."""
    gripped: dict[int, float] = field(default_factory=dict)
    """When its fingers were last at each cell."""

    def follow(self, reach: Reach, reading: Reading, seconds: float) -> None:
        self.reach = reach
        self.left |= dict.fromkeys(reach.cells, reading.time)
        self.hid |= {cell: self.hid.get(cell, 0) + seconds for cell in reach.cells}
        for cell, grip in reach.fingers.items():
            if occupied(reading, cell) < 1:  # A barrel that stands in plain view is in nobody's fingers.
                self.dwell[cell] = self.dwell.get(cell, 0) + seconds * grip
            if grip > _GRIPPED:
                self.gripped[cell] = reading.time

    def is_part_of(self, other: "Visit") -> bool:
        """Whether this, now that it has gone, was only the other hand's blurred edge, or a bend in its arm."""
        mine, theirs = self.reach, other.reach
        own = len(self.hid.keys() - other.hid.keys())
        if mine.end - mine.start < _BLIP:
            return own <= _FRINGE
        alongside = theirs.start <= mine.start <= mine.end <= theirs.end and apart(mine, theirs) < _BEND
        return alongside and own <= _OWN_SHARE * len(self.hid)

    def take_over(self, other: "Visit") -> None:
        self.left = {cell: max(self.left.get(cell, at), at) for cell, at in (self.left | other.left).items()}
