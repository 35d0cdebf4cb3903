"""The seam between seeing and judging. Cells are indexes, row by row from the top left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

FACES = ".oSWNE"
"""What a cell can show: nothing, a plain end, or a seat's symbol."""


@dataclass(frozen=True)
class Reach:
    """One visit of one hand, as far as it has got."""

    number: int
    start: float
    end: float
    """When it was last seen."""
    side: float | None
    """Where the arm comes from, as an angle round the board's middle: 0 is East and pi / 2 is South."""
    cells: frozenset[int] = frozenset()
    """The cells that it is over now."""
    fingers: Mapping[int, float] = field(default_factory=dict)
    """Where its fingers are now: 1 at the likeliest cell, and less at others."""
    over: bool = False
    """It has left or come to rest. This is told once."""
    resting: bool = False
    """It is over because it has lain still since `end`. It may be a cup."""
    shoved: bool = False
    """The board has moved while it was there."""


@dataclass(frozen=True)
class Reading:
    time: float
    surprise: Sequence[Sequence[float]]
    """For each cell and each of `FACES`, minus the logarithm of its chance."""
    visible: Sequence[bool]
    """Where this is false, `surprise` means nothing."""
    reaches: tuple[Reach, ...] = ()
    nudged: frozenset[int] = frozenset()
    """Cells whose barrel has just been found to stand a little differently, so that somebody has held it."""
