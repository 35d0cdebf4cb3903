"""Whether a reach that moved nothing was a peek. It takes longer than straightening a barrel."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from referee.board import Cell, Seat
from referee.rules import home_is_full
from referee.state import FLIPPED, State
from referee.tracking import odds
from referee.tracking.evidence import CONTRADICTS, Step, cost_of

_QUICKEST = 1.38
"""Seconds to lift a barrel, look and put it back: the mean of the whole reach and of its stay at one cell."""
_STEEPNESS = 30
_HIDDEN_FOR = 0.5
"""Seconds. A hand that was over no flipped barrel for so long has hardly looked under one."""


@dataclass(frozen=True)
class Lingering:
    cell: Cell | None
    """None unless the barrel was seen to be handled: the fingers alone may be a cell out."""
    peek: float
    """The cost of its being a peek."""
    idle: float


def lingering(step: Step, table: State, arms: Mapping[Seat, float]) -> Lingering | None:
    reach = step.reach
    dwell = {cell: step.dwell.get(cell, 0.0) for cell in step.touched if table.faces[cell] == FLIPPED}
    if reach is None or reach.shoved or not dwell:
        return None
    stay = min(max(step.dwell.values(), default=0.0), reach.end - reach.start + 0.2)
    back = {cell for cell in step.lifted if cost_of(step.costs[cell], FLIPPED) < CONTRADICTS}
    lifted = [cell for cell in dwell if cell in back and dwell[cell] > 0.2 * stay]
    nudged = [cell for cell in dwell if cell in step.nudged and dwell[cell] > 0.5 * stay]
    speaks = min(max(_STEEPNESS * ((stay + reach.end - reach.start) / 2 - _QUICKEST), -12), 2.8) + (
        1.0 if nudged else -0.5
    )
    if max(dwell.values()) < 0.2 * stay:
        speaks -= 1.5 if any(dwell.values()) else 5
    if max(step.hid.get(cell, 0) for cell in dwell) < _HIDDEN_FOR:
        speaks -= 6
    if lifted:
        speaks = max(speaks, 0) + 2.5
    if reach.resting or not reach.over:
        speaks -= 5
    handled = lifted or nudged
    cell = table.board.cells[handled[0]] if len(handled) == 1 and (lifted or len(step.nudged) == 1) else None
    # A player who is about to call looks under their own home, on turn or not.
    checking = any(arms[seat] < 1 for seat in looks_under_homes(step, table))
    return Lingering(cell, _surprise(speaks), odds.IDLE + min(_surprise(-speaks), 1 if checking else math.inf))


def looks_under_homes(step: Step, state: State) -> Counter[Seat]:
    """How many barrels of each full home this reach stayed at for long enough to look."""
    looks: Counter[Seat] = Counter()
    reach = step.reach
    if reach is None or reach.resting:
        return looks
    for seat in state.playing:
        if home_is_full(state, seat):
            home = [state.board.index(cell) for cell in state.board.home(seat, state.seats)]
            if any(step.dwell.get(cell, 0) > _QUICKEST / 2 for cell in home):
                looks[seat] = max(int((reach.end - reach.start) / (1.3 * _QUICKEST)), 1)
    return looks


def _surprise(log_odds: float) -> float:
    return math.log1p(math.exp(-log_odds))
