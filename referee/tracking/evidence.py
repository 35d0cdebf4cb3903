"""What was seen on each cell, as sightings with gaps between them. A barrel can only come or go in a gap."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

from referee import parameters
from referee.reading import FACES, Costs, Reading, barrel_odds, likeliest
from referee.state import EMPTY
from referee.tracking.hand_state import SLACK_SECONDS, Touch, Visit, Visits
from referee.tracking.peek_style import PeekStyle

CONTRADICTS = 4.0
"""The cost from which a cell plainly does not show a face."""
_FIRM_SECONDS = 0.25
"""The time constant with which a sighting gains weight. Evidence adds up by the second, not by the frame."""
_AVERAGED_SECONDS = 1.0
_ANOTHER_FACE = 1.5
"""The cost of a sighting's face from which a reading begins a new one."""
_LONGEST_FRAME_SECONDS = 0.34
_MOST_SIGHTINGS = 12
"""Of one cell in one window. With more, the window is closed."""
_POOR_WINDOWS = 4
_A_CHANGE = 4.0
"""What a change of a cell that is still to be explained is reckoned to cost, for pruning."""
_AS_LIKELY = 0.5
"""Costs that differ by less are alike."""
_NOTHING: Costs = (0.0,) * len(FACES)


@dataclass(eq=False, slots=True)
class Sighting:
    """A run of frames in which a cell was in view and showed one face."""

    hidden_since: float
    """When the gap before it began."""
    start: float
    end: float
    mean: Costs
    charged: Costs
    """What a history that leaves the cell alone has already paid for the same reading."""
    seconds: float = 0.0
    weight: float = 0.0
    costs: Costs = _NOTHING
    continued: bool = False
    """It began in an earlier window, so that the gap before it is closed."""
    handled: float = -math.inf
    untouched: bool = False
    """It took the place of another in plain view, with no hand near."""
    best_view: float = 0.0
    """The most that the cell was visible."""

    @property
    def is_plain(self) -> bool:
        """Whether it leaves no doubt if a barrel stands there."""
        return abs(barrel_odds(self.costs)) > CONTRADICTS

    @property
    def is_firm(self) -> bool:
        """Whether it was more than a glimpse."""
        return self.best_view == 1 and self.seconds >= 2 * _FIRM_SECONDS

    def cost(self, face: str) -> float:
        """For a history that has changed the cell in the gap before it."""
        return self.costs[FACES.index(face)]

    def further_cost(self, face: str, most_paid: float) -> float:
        """For a history that has not. One that changed it earlier has paid only for the sightings since."""
        at = FACES.index(face)
        more = self.costs[at] - min(self.charged[at], most_paid)
        return more if self.continued else max(more, parameters.REPEATED_READING * self.costs[at])

    def add(self, costs: Costs, seconds: float) -> None:
        self.seconds += seconds
        if costs != self.mean:
            share = max(seconds / min(self.seconds, _AVERAGED_SECONDS), 0.0)
            mean = tuple(old + min(share, 1) * (new - old) for old, new in zip(self.mean, costs, strict=True))
            self.mean = costs if max(abs(old - new) for old, new in zip(mean, costs, strict=True)) < 0.3 else mean
        elif self.weight == 1:
            self.mean = costs
            return
        self.weigh(1.0 if self.seconds > 4 * _FIRM_SECONDS else 1 - math.exp(-self.seconds / _FIRM_SECONDS))

    def weigh(self, weight: float) -> None:
        self.weight, self.costs = weight, tuple([weight * each for each in self.mean])


class Evidence:
    """Holds one window: all that has been seen since the rival histories were last fixed."""

    def __init__(self, cells: int, time: float, after_gap: bool = False) -> None:
        self.visits = Visits(time, after_gap)
        self.peek_style = PeekStyle()
        self.sightings: list[list[Sighting]] = [[] for _ in range(cells)]
        self.hidden = [True] * cells
        self.since = self.time = time
        """When the window began, and the time of the last reading."""
        self.changed = False
        """Whether any cost has moved in the last reading."""
        self.new_faces = ""
        """The faces that it showed on cells that had another before."""
        self.new_face_at = -math.inf
        """When a reading last showed such a face."""
        self.handled_at = [-math.inf] * cells
        """When the last hand came that had its fingers near each cell, and left it looking handled."""
        self.poorly_explained_at: deque[float] = deque(maxlen=_POOR_WINDOWS)
        """When the last windows ended that no history explained well."""
        self._overruled: dict[int, tuple[str, str]] = {}
        self._touches: dict[tuple[int, int], list[Touch]] = {}
        self._fits: dict[tuple[int, int, str, bool], tuple[float, float]] = {}

    @property
    def crowded(self) -> bool:
        return max(map(len, self.sightings)) > _MOST_SIGHTINGS

    def add(self, reading: Reading) -> None:
        seconds = min(max(reading.time - self.time, 1e-3), _LONGEST_FRAME_SECONDS)
        self.visits.add(reading)
        self.time, self._touches, self._fits, self.changed, self.new_faces = reading.time, {}, {}, False, ""
        for cell, (visible, costs, hidden) in enumerate(zip(reading.visible, reading.costs, self.hidden, strict=True)):
            if visible and not hidden and (last := self.sightings[cell][-1]).mean is costs and last.weight == 1:
                last.end, last.seconds = reading.time, last.seconds + seconds
            elif visible:
                costs = self._heeding_the_editor(cell, costs) if self._overruled else costs
                if visible < 1:  # However long it lasts, a glimpse past a hand stays a glimpse.
                    costs = tuple(min(cost, visible * parameters.MOST_CELL_COST) for cost in costs)
                sighting = self._sighting(cell, costs)
                before, sighting.end = sighting.costs, reading.time
                sighting.add(costs, seconds * visible)
                sighting.best_view = max(sighting.best_view, visible)
                self.changed |= sighting.costs is not before
        self.hidden = [not visible for visible in reading.visible]
        for cell, log_odds in reading.handled.items():
            if reading.visible[cell] and (sighting := self.sightings[cell][-1]).seconds < _AVERAGED_SECONDS:
                sighting.handled = max(sighting.handled, log_odds) if sighting.seconds > 2 * _FIRM_SECONDS else log_odds
            if log_odds > CONTRADICTS:
                visits = (each for each in self.visits.since(self.time - _AVERAGED_SECONDS) if cell in each.samples)
                self.handled_at[cell] = max((each.start for each in visits), default=self.handled_at[cell])

    def _sighting(self, cell: int, costs: Costs) -> Sighting:
        """The one that a reading belongs to."""
        sightings, time = self.sightings[cell], self.time
        if not sightings:
            sightings.append(Sighting(self.since, time, time, costs, _NOTHING))
            return sightings[-1]
        last = sightings[-1]
        alike = costs == last.mean or costs[last.mean.index(min(last.mean))] <= _ANOTHER_FACE
        if alike and not self.hidden[cell]:
            return last
        hidden_since = last.end
        untouched = not self.hidden[cell] and self.visits.last_at(cell) < last.end - SLACK_SECONDS / 2
        untouched = untouched and not self._blind()
        occupied = EMPTY not in (likeliest(costs), likeliest(last.mean))
        if untouched and last.seconds < 2 * _AVERAGED_SECONDS and not (last.is_firm and occupied):
            # Nothing changes in plain view with no hand near, so one of the two readings is wrong. A top that was
            # firmly read is as likely to be right as the next look at it.
            last.weigh(last.weight * parameters.REPEATED_READING)
            hidden_since = last.hidden_since
        charged = tuple(map(max, last.costs, last.charged))
        if not alike:
            self.new_faces, self.new_face_at = self.new_faces + likeliest(costs), time
            # A shadow that passes for a barrel is one misreading, whichever face it is given.
            charged = tuple(cost * (occupied and face == EMPTY) for face, cost in zip(FACES, charged, strict=True))
        sightings.append(Sighting(hidden_since, time, time, costs, charged, untouched=untouched))
        return sightings[-1]

    def _blind(self) -> bool:
        return any(visit.blind for visit in self.visits.since(self.time - SLACK_SECONDS))

    def close(self, cost: float) -> None:
        """Begin the next window. `cost` is that of the best history of this one."""
        if cost > parameters.POORLY_EXPLAINED:
            self.poorly_explained_at.append(self.time)
        self.since, self._touches, self._fits = self.time, {}, {}
        for sightings in self.sightings:
            del sightings[:-1]
            for last in sightings:
                last.charged, last.continued = last.costs, True

    def forget_blind_spell(self) -> None:
        """Drop all that was seen since the newest blind spell began, or failing one, in the last second."""
        self._touches, self._fits = {}, {}
        time = max((visit.start for visit in self.visits.since(self.since) if visit.blind), default=self.time - 1)
        for cell, sightings in enumerate(self.sightings):
            sightings[:] = [each for each in sightings if each.continued or each.start <= time]
            self.hidden[cell] = True

    def overrule(self, cell: int, misread_as: str, face: str) -> None:
        """The players say that a cell holds `face`. That counts for as long as the camera goes on misreading it."""
        self._overruled[cell] = misread_as, face

    def _heeding_the_editor(self, cell: int, costs: Costs) -> Costs:
        if cell not in self._overruled:
            return costs
        misread_as, face = self._overruled[cell]
        if likeliest(costs) != misread_as:
            del self._overruled[cell]
            return costs
        return tuple(0.0 if each == face else cost for each, cost in zip(FACES, costs, strict=True))

    def gaps(self, cell: int) -> range:
        """The gaps in which a cell may have changed. Gap N is the one before sighting N, and may still be open."""
        sightings = self.sightings[cell]
        return range(bool(sightings and sightings[0].continued), len(sightings) + self.hidden[cell])

    def after(self, cell: int, gap: int) -> Sighting | None:
        return self.sightings[cell][gap] if gap < len(self.sightings[cell]) else None

    def touches(self, cell: int, gap: int) -> list[Touch]:
        if (cell, gap) not in self._touches:
            sightings, after = self.sightings[cell], self.after(cell, gap)
            since = after.hidden_since if after else sightings[-1].end if sightings else self.since
            self._touches[cell, gap] = list(self.visits.touches(cell, since, after.start if after else self.time))
        return self._touches[cell, gap]

    def handling_cost(self, cell: int) -> float:
        """Of anybody having changed a cell to what it last showed."""
        if self.sightings[cell][-1].untouched:
            return parameters.NO_HAND
        touches = self.touches(cell, len(self.sightings[cell]) - 1)
        return min(parameters.MOST_TOUCH_COST, *(touch.cost for touch in touches))

    def fit(self, cell: int, gap: int, face: str, changed: bool) -> tuple[float, float]:
        """The cost of a cell showing one face from a gap on, and what is left of it if the cell may change again.

        `changed` says that the face was put there in that gap.
        """
        key = cell, gap, face, changed
        if key not in self._fits:
            sightings = self.sightings[cell][gap:]
            costs, most_paid = [], 0.0 if changed else math.inf
            for at, each in enumerate(sightings):
                costs.append(each.cost(face) if changed and not at else each.further_cost(face, most_paid))
                most_paid = max(most_paid, each.cost(face))
            outlook, changes, after = 0.0, 0, None
            for cost, sighting in zip(reversed(costs), reversed(sightings), strict=True):
                seen = likeliest(sighting.mean)
                changes, after = changes + (seen != after), seen
                outlook = cost + outlook if sighting.continued else min(cost + outlook, changes * _A_CHANGE)
            self._fits[key] = sum(costs), outlook
        return self._fits[key]

    def now(self, cell: int) -> Costs | None:
        return None if self.hidden[cell] else self.sightings[cell][-1].costs

    def hidden_since(self, visit: Visit) -> list[int]:
        """The cells that have not been seen since a visit was under way."""
        cells = enumerate(zip(self.sightings, self.hidden, strict=True))
        return [cell for cell, (seen, hidden) in cells if hidden and seen and seen[-1].end < visit.end]

    def plainly_empty(self, cell: int) -> bool:
        costs = self.now(cell)
        return costs is not None and min(costs[1:]) > CONTRADICTS

    def bears_out(self, faces: str) -> bool:
        """Whether every cell is in view, and more likely than not is empty or occupied as `faces` says."""
        return not any(self.hidden) and all(
            (likeliest(sightings[-1].mean) == EMPTY) == (face == EMPTY)
            for sightings, face in zip(self.sightings, faces, strict=True)
        )

    def contradicted(self, faces: str) -> list[int]:
        """The cells that are in view and plainly show something else."""
        return [
            cell
            for cell, face in enumerate(faces)
            if not self.hidden[cell] and self.sightings[cell][-1].cost(face) > CONTRADICTS
        ]

    def _after_visit(self, visit: Visit, cell: int) -> tuple[bool, float]:
        """Whether a cell was seen empty during a visit, and the log odds that it looked handled afterwards."""
        later = [each for each in self.sightings[cell] if each.start > visit.start]
        lifted = any(each.start <= visit.end and likeliest(each.mean) == EMPTY for each in later)
        return lifted, next(
            (each.handled for each in reversed(later) if each.start < visit.end + 1 and each.handled > -math.inf), 0.0
        )

    def changed_the_board(self, visit: Visit) -> bool:
        """Whether a cell shows something else after a visit than before it, and no other hand is as likely."""
        for cell in visit.samples if visit.over else ():
            firm = [(gap, each) for gap, each in enumerate(self.sightings[cell]) if each.is_plain]
            first, before = next(((gap, each) for gap, each in firm[::-1] if each.start < visit.start), (0, None))
            # A hand that lay still may put a barrel back with too small a motion to be seen.
            later = firm[-1:] if visit.rested else firm
            last, after = next(((gap, each) for gap, each in later if each.end >= visit.end), (0, None))
            if before and after and after.cost(likeliest(before.mean)) > CONTRADICTS:
                touches = [touch for gap in range(first + 1, last + 1) for touch in self.touches(cell, gap)]
                least = min(touch.cost for touch in touches)
                if all(touch.visit is visit for touch in touches if touch.cost < least + _AS_LIKELY):
                    return True
        return False

    def arrivals(self) -> list[tuple[int, int, Sighting]]:
        """Each cell and gap after which a barrel plainly stood where none had, with that sighting."""
        return [
            (cell, gap, after)
            for cell, sightings in enumerate(self.sightings)
            for gap, (before, after) in enumerate(pairwise(sightings), 1)
            if after.cost(EMPTY) > CONTRADICTS >= before.cost(EMPTY)
        ]

    def unwatched(self) -> list[tuple[int, float, float]]:
        """Each cell that is back in view after it lay hidden with no hand at work, and from when until when it did."""
        return [
            (cell, each.hidden_since, each.start)
            for cell, sightings in enumerate(self.sightings)
            for each in sightings
            if not each.continued and each.start - each.hidden_since > parameters.TURN_SECONDS
            if self.visits.unwatched_seconds(each.hidden_since, each.start) > parameters.TURN_SECONDS
        ]

    def was_handled(self, visit: Visit, cell: int) -> bool:
        lifted, log_odds = self._after_visit(visit, cell)
        return lifted or log_odds > 0

    def peek_features(self, visit: Visit, cell: int) -> tuple[float, ...]:
        return visit.peek_features(cell, *self._after_visit(visit, cell))
