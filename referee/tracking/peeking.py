"""Whether a reach that moved nothing was a peek. It takes longer than straightening a barrel or thinking over one."""

import math
from dataclasses import dataclass

from referee.board import Cell
from referee.state import FLIPPED, State
from referee.tracking.evidence import Step

_USUAL_DWELL = 0.9
"""Seconds at one barrel that are as likely to be a peek as not."""
_IDLE = 1.0


@dataclass(frozen=True)
class Lingering:
    cell: Cell | None
    peek: float
    """The cost of its being a peek."""
    idle: float


def lingering(step: Step, table: State) -> Lingering | None:
    reach = step.reach
    flipped = [cell for cell in step.touched if table.faces[cell] == FLIPPED]
    if reach is None or not flipped:
        return None
    nudged = [cell for cell in step.nudged if cell in flipped]
    dwell = {cell: reach.dwell.get(cell, 0.0) for cell in flipped}
    longest = max(dwell, key=lambda cell: dwell[cell])
    lifted = max(nudged, key=lambda cell: dwell[cell], default=None)
    stay = max(reach.dwell.values(), default=0.0)
    odds = min(max(4 * (stay - _USUAL_DWELL), -4), 2.5) + (1.0 if nudged else -1.0)
    if reach.resting or not reach.over:
        odds -= 5
    if dwell[longest] < 0.2 * stay and not nudged:
        odds -= 2
    cell = lifted if lifted is not None and len(nudged) == 1 and dwell[lifted] > 0.3 * dwell[longest] else None
    return Lingering(None if cell is None else table.board.cells[cell], _surprise(odds), _IDLE + _surprise(-odds))


def _surprise(odds: float) -> float:
    return math.log1p(math.exp(-odds))
