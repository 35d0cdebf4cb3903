"""Sorts a stream of readings into steps: what the board showed after each reach.

Costs here and in the rest of the tracker are surprises: minus the logarithm of a chance, so that they add up.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from referee.reading import FACES, Reach, Reading
from referee.tracking.trail import Trail
from referee.tracking.visit import Visit

Costs = tuple[float, ...]
"""For each of `FACES`. The likeliest costs 0."""

FIRM = 1.2
"""Seconds in view after which a cell's reading is complete."""
CONTRADICTS = 4.0
_UPSET = 2.5
_LONGEST_FRAME = 0.4
_GLANCE, _HINT = 0.25, 4.0
"""The seconds that a glance needs, and the most that it counts."""
_LEAVING = 0.35
_JUST_AFTER = 0.8
_TRAIL = 100
"""Frames."""
_GAP = 2.0
"""Seconds without a reading in which anything may have happened."""


def likeliest(costs: Costs) -> str:
    return FACES[costs.index(0)]


def cost_of(costs: Costs | None, face: str) -> float:
    return costs[FACES.index(face)] if costs else 0.0


def _kinds(costs: Costs) -> tuple[float, float, float]:
    return costs[0], costs[1], min(costs[2:])


def _settles_the_face(old: Costs | None, new: Costs | None) -> bool:
    """Whether a barrel that only seemed to show one end now clearly does."""
    if old is None or new is None or likeliest(old) != likeliest(new) or old[0] == 0:
        return False
    return max(_kinds(old)[1:]) < _UPSET and max(_kinds(new)[1:]) > CONTRADICTS


@dataclass(frozen=True)
class Step:
    time: float
    reach: Reach | None
    """None when the board changed and no hand was seen."""
    touched: frozenset[int]
    costs: tuple[Costs | None, ...]
    """None for a cell that has not been seen since the reach."""
    earlier: tuple[Costs | None, ...]
    """The same for the step before."""
    known: tuple[Costs | None, ...]
    """Each cell as it was last seen before this step."""
    nudged: frozenset[int] = frozenset()
    lifted: frozenset[int] = frozenset()
    """Cells that were seen without their barrel while the hand was there."""
    lain_on: frozenset[int] = frozenset()
    """Cells under something that rests there."""
    dwell: Mapping[int, float] = field(default_factory=dict)
    """For how many seconds the hand's fingers stayed at each cell."""
    hid: Mapping[int, float] = field(default_factory=dict)
    """For how many seconds the hand was over each cell."""
    trail: Trail = field(default_factory=Trail)
    after_gap: bool = False

    def is_news(self, cell: int) -> bool:
        """Whether the cell reads differently than before, or was in doubt and is clear now that a hand has been."""
        now, before = self.costs[cell], self.known[cell]
        if now is None or before is None:
            return now is not None
        cleared = any(
            old < _UPSET and new > 2 * CONTRADICTS for old, new in zip(_kinds(before), _kinds(now), strict=True)
        )
        return cost_of(before, likeliest(now)) > 1 or (cleared and cell in self.touched)


@dataclass
class _Look:
    """A cell since it last came into view."""

    since: float
    seconds: float = 0.0
    surprise: Sequence[float] = ()
    costs: Costs | None = None
    _sure_of: int | None = None

    def is_upset_by(self, surprise: Sequence[float]) -> bool:
        return self._sure_of is not None and surprise[self._sure_of] > _UPSET

    def add(self, surprise: Sequence[float], seconds: float) -> None:
        self.seconds += seconds
        if self._sure_of is not None and surprise[self._sure_of] < 0.05:
            return  # Most cells, most of the time: the same again.
        share = min(seconds / min(self.seconds, FIRM) * (1.5 if self.seconds < FIRM else 1), 1)
        self.surprise = [
            old + (new - old) * share for old, new in zip(self.surprise or surprise, surprise, strict=True)
        ]
        least, weight = min(self.surprise), 0.6 + 0.7 * min(self.seconds / FIRM, 1)
        self.costs = tuple([(each - least) * weight for each in self.surprise])
        self._sure_of = self.costs.index(0) if self.seconds >= FIRM and least < 0.05 else None


class Evidence:
    def __init__(self, cells: int) -> None:
        self._looks: list[_Look | None] = [None] * cells
        self._glances: dict[int, tuple[_Look, float]] = {}
        self._visits: dict[int, Visit] = {}
        self._trail: deque[Reading] = deque(maxlen=_TRAIL)
        self._gone: list[Visit] = []
        """The hands in the trail that have had their step."""
        self._complete: set[int] = set()
        self._overruled: dict[int, str] = {}
        self._time: float | None = None
        nothing = (None,) * cells
        self.step = Step(0.0, None, frozenset(range(cells)), nothing, nothing, nothing, after_gap=True)
        """The newest step. It stays open, and its costs firm up, until the next one begins."""

    @property
    def now(self) -> list[Costs | None]:
        """Each cell as it looks at this moment."""
        return [look.costs if look else None for look in self._looks]

    def steady(self, seconds: float) -> list[Costs | None]:
        return [look.costs if look and look.seconds >= seconds else None for look in self._looks]

    @property
    def busy(self) -> bool:
        """Whether a hand is at work over the board."""
        return bool(self._visits)

    def is_there(self, reach: Reach | None) -> bool:
        return reach is not None and reach.number in self._visits

    def start_again(self, faces: str, time: float, overrule: bool = False) -> None:
        """Begin from a board that shows `faces`. With `overrule`, a cell that reads otherwise is taken as misread."""
        now = self.now
        self._overruled = {
            cell: likeliest(costs)
            for cell, costs in enumerate(now)
            if overrule and costs and cost_of(costs, faces[cell]) > 1
        }
        known = tuple(tuple(0.0 if face == each else 9.0 for each in FACES) for face in faces)
        self.step, self._complete = Step(time, None, frozenset(), known, known, known), set(range(len(faces)))

    def add(self, reading: Reading) -> list[Step]:
        """The steps that this reading has closed, oldest first."""
        closed: list[Step] = []
        time, everything = reading.time, frozenset(range(len(self._looks)))
        seconds = _LONGEST_FRAME / 2 if self._time is None else max(time - self._time, 1e-3)
        self._time = time
        if seconds > _GAP:
            self._looks, self._visits = [None] * len(self._looks), {}
            closed.append(self._open(time, None, everything, after_gap=True))
        self._follow(reading, min(seconds, _LONGEST_FRAME))
        self._look(reading, min(seconds, _LONGEST_FRAME))
        for visit in sorted(self._visits.values(), key=lambda visit: (not visit.reach.over, visit.reach.start)):
            self._note_lifted(visit)
            if visit.reach.over and (whole := self._whole_of(visit, time)):
                self._join(visit, whole)
            elif visit.reach.over or self._has_played(visit):
                closed.append(self._take_step(visit, reading))
                self._refresh(frozenset())
        self._refresh(reading.nudged)
        if unexplained := self._changed_unseen():
            closed.append(self._open(time, None, unexplained))
            self._refresh(frozenset())
        return closed

    def _follow(self, reading: Reading, seconds: float) -> None:
        if reading.reaches and not self._visits and reading.time - self.step.time > _JUST_AFTER:
            self._trail.clear()
            self._gone = []
        if reading.reaches:
            self._trail.append(reading)
        for number in self._visits.keys() - {reach.number for reach in reading.reaches}:
            # The view was lost.
            self._visits[number].reach = replace(self._visits[number].reach, over=True)
        for reach in reading.reaches:
            self._visits.setdefault(reach.number, Visit(reach)).follow(reach, reading, seconds)

    def _look(self, reading: Reading, seconds: float) -> None:
        time, covered = reading.time, frozenset().union(*(reach.cells for reach in reading.reaches))
        working = next(iter(self._visits.values()), None)
        for cell, look in enumerate(self._looks):
            if not reading.visible[cell] or cell in covered:
                if look and look.seconds >= _GLANCE:
                    self._glances[cell] = (look, time)
                self._looks[cell] = None
                continue
            disturbed = look.is_upset_by(reading.surprise[cell]) if look else cell in self._complete
            if working and disturbed and not self._is_claimed(cell):
                # It lay under a resting hand, or a quick one was there between two frames.
                working.left[cell], look = time, None
            self._looks[cell] = look = look or _Look(time)
            look.add(reading.surprise[cell], seconds)

    def _is_claimed(self, cell: int) -> bool:
        return any(cell in visit.left for visit in self._visits.values())

    def _whole_of(self, visit: Visit, time: float) -> Visit | None:
        """The hand that this was only a part of. That can be told only once it has gone."""
        others = [other for other in self._visits.values() if other is not visit]
        if self._gone and self._gone[-1].reach is self.step.reach and time - self.step.time < _JUST_AFTER:
            others.append(self._gone[-1])
        return next(filter(visit.is_part_of, others), None)

    def _join(self, part: Visit, whole: Visit) -> None:
        del self._visits[part.reach.number]
        if self.is_there(whole.reach):
            whole.take_over(part)
        else:
            self._complete -= part.left.keys()
            self.step = replace(self.step, touched=self.step.touched.union(part.left))

    def _note_lifted(self, visit: Visit) -> None:
        for cell in visit.left:
            look, known = self._looks[cell], self.step.costs[cell] or self.step.known[cell]
            if look and look.costs and known and look.seconds > 0.3 and min(look.costs[1:]) > 2 and known[0] > 2:
                visit.lifted.setdefault(cell, look.since)

    def _has_played(self, visit: Visit) -> bool:
        """Whether a cell that this hand has left shows something new. An emptied one may only mean a barrel in hand."""
        for cell, left in visit.left.items():
            look, known = self._looks[cell], self.step.costs[cell] or self.step.known[cell]
            if look is None or look.costs is None or known is None or look.seconds < FIRM * (1 if look.costs[0] else 4):
                continue
            was_last = all(other.left.get(cell, left) <= left for other in self._visits.values())
            if was_last and cost_of(look.costs, likeliest(known)) >= CONTRADICTS:
                return True
        return False

    def _take_step(self, visit: Visit, reading: Reading) -> Step:
        reach, others = visit.reach, [other for other in self._visits.values() if other is not visit]
        # Where two hands have met, it is never quite sure which was over what. The trail sorts that out.
        met = {cell for other in others for cell, left in other.left.items() if left >= reach.start}
        closed = self._open(reading.time, reach, frozenset(met.union(visit.left)))
        costs, lifted = list(self.step.costs), set(visit.lifted)
        alone_until = min((other.reach.start for other in others), default=reading.time)
        for other in others:
            for cell in [cell for cell, left in other.left.items() if left < visit.left.get(cell, left)]:
                del other.left[cell]
        for cell in filter(self.step.touched.__contains__, {cell for other in others for cell in other.left}):
            costs[cell] = self._glanced(visit, cell)
            if visit.lifted.get(cell, 0) >= alone_until:
                lifted.discard(cell)
        covered = frozenset().union(*(each.cells for each in reading.reaches))
        self.step = replace(
            self.step,
            costs=tuple(costs),
            lifted=frozenset(lifted),
            lain_on=frozenset(cell for cell, visible in enumerate(reading.visible) if not visible) - covered,
            dwell=dict(visit.dwell),
            hid=dict(visit.hid),
            trail=Trail(tuple(self._trail), tuple(each.reach for each in (*self._gone[-2:], *self._visits.values()))),
        )
        if reach.over:
            self._gone.append(self._visits.pop(reach.number))
        else:
            visit.left = dict.fromkeys(reach.cells, reading.time)
        return closed

    def _glanced(self, visit: Visit, cell: int) -> Costs | None:
        """A hint from a glance at the cell during the reach: its barrel gone, or the cell as the hand was leaving."""
        look, until = self._glances.get(cell, (None, 0.0))
        known = self.step.known[cell]
        if look is None or look.costs is None or known is None or look.since <= visit.reach.start:
            return None
        gone_for_good = look.costs[0] == 0 < known[0] and visit.gripped.get(cell, 0) < until + _LEAVING
        if until < visit.reach.end - _LEAVING and not gone_for_good:
            return None
        return tuple(min(cost, _HINT) for cost in look.costs)

    def _open(self, time: float, reach: Reach | None, touched: frozenset[int], after_gap: bool = False) -> Step:
        closed = self.step
        known = tuple(now or before for now, before in zip(closed.costs, closed.known, strict=True))
        costs = tuple(None if cell in touched else each for cell, each in enumerate(closed.costs))
        self.step = Step(time, reach, touched, costs, closed.costs, known, after_gap=after_gap)
        self._complete -= touched
        return closed

    def _free_looks(self) -> list[tuple[int, _Look]]:
        """The cells in view that no hand has been over since the newest step began."""
        claimed = {cell for visit in self._visits.values() for cell in visit.left}
        return [(cell, look) for cell, look in enumerate(self._looks) if look and cell not in claimed]

    def _heeded(self, cell: int, look: _Look) -> Costs | None:
        if cell in self._overruled and look.costs:
            if likeliest(look.costs) == self._overruled[cell] or look.seconds < FIRM / 2:
                return None
            del self._overruled[cell]
        return look.costs

    def _refresh(self, nudged: frozenset[int]) -> None:
        step, costs = self.step, list(self.step.costs)
        for cell, look in self._free_looks():
            if cell not in self._complete:
                costs[cell] = self._heeded(cell, look)
                if look.seconds >= FIRM and costs[cell]:
                    self._complete.add(cell)
            elif cell in step.touched and _settles_the_face(costs[cell], look.costs):
                costs[cell] = look.costs
        if tuple(costs) != step.costs or nudged & step.touched:
            self.step = replace(step, costs=tuple(costs), nudged=step.nudged | (nudged & step.touched))

    def _changed_unseen(self) -> frozenset[int]:
        changed = {
            cell: cost_of(self._heeded(cell, look), likeliest(costs))
            for cell, look in self._free_looks()
            if cell in self._complete and look.seconds >= FIRM and (costs := self.step.costs[cell])
            if costs is not look.costs
        }
        if max(changed.values(), default=0) < CONTRADICTS:
            return frozenset()
        return frozenset(cell for cell, cost in changed.items() if cost > 0.5)
