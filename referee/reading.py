"""What vision hands to the tracker for each frame. Cells are indexes, row by row from the top left."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from referee.causes import Cause

FACES = ".oSWNE"
"""What a cell can show: nothing, a plain end, or a seat's symbol."""

Costs = tuple[float, ...]
"""For each of `FACES`, minus the logarithm of its likelihood. The likeliest costs 0."""


def likeliest(costs: Costs) -> str:
    return FACES[costs.index(min(costs))]


def cost_of(costs: Costs | None, face: str) -> float:
    return costs[FACES.index(face)] if costs else 0.0


def barrel_odds(costs: Costs) -> float:
    """The log odds that a barrel stands on the cell, whatever it shows."""
    return costs[0] - min(costs[1:])


def angle(one: float, other: float) -> float:
    """Between two sides of the board, in radians."""
    return abs(math.remainder(one - other, math.tau))


@dataclass(frozen=True, slots=True)
class HandReading:
    """A hand that is over the board in this frame."""

    visit: int
    """The same number from the moment that it comes until it has left."""
    side: float
    """Where the arm comes from, in radians round the board's middle: 0 is East and pi / 2 is South."""
    fingers: Mapping[int, float] = field(default_factory=dict)
    """For the cells near its fingertips, the chance that they meet over that cell."""
    contact: Mapping[int, float] = field(default_factory=dict)
    """For the same cells, the chance that they hold a barrel that stands there."""
    lift: float = 0.0
    """The chance that it holds a barrel aloft."""
    tilt: float = 0.0
    """The chance that it holds a barrel tilted."""
    resting: bool = False
    """It has not moved for some seconds."""


@dataclass(frozen=True, slots=True)
class Reading:
    time: float
    costs: Sequence[Costs]
    visible: Sequence[float]
    """For each cell, how well it was seen, from 0 to 1. At 0 its costs mean nothing."""
    hands: tuple[HandReading, ...] = ()
    handled: Mapping[int, float] = field(default_factory=dict)
    """For the cells just read anew, the log odds that they do not look as they did before a hand came."""
    cause: Cause | None = None
    """Why the picture cannot be trusted."""
    cause_cells: tuple[int, ...] = ()
    """The cells that the cause affects; none if it is the whole picture."""
    blind: bool = False
    """A hand may have come and gone unseen since the last frame."""
    board_moved: bool = False
    turned_unseen: bool = False
    """The board lies at quite another angle than when it was last seen. It may be the camera that was turned."""
    bold_seats: str = ""
    """While the cause is faint symbols, the seats whose own are not."""
