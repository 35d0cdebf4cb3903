"""What each hand did while it was over the board: where it hovered, what it touched, and whether it held a barrel."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from referee import parameters
from referee.causes import Cause
from referee.reading import HandReading, Reading

SLACK_SECONDS = 0.35
"""By so much a hand may be seen later or earlier than the change that it makes."""
_LONGEST_FRAME_SECONDS = 0.4
_SHORTEST_BLIND_SECONDS = 0.6
"""No hand comes, takes a turn and goes in less."""
_MISSING_SECONDS = 12.0
"""Frames that are missing are taken to have lasted at least so long."""
_KEPT_SECONDS, _MOST_VISITS = 40.0, 24
_LONGEST_SECONDS = 60.0
"""A longer visit is cut in two, so that a hand that never leaves takes no more and more memory."""
_AT_THE_CELL = 0.4
"""The share of their best chance at a cell from which fingers count as being there."""


def surprise(log_odds: float) -> float:
    """The cost of something that has these log odds."""
    return math.log1p(math.exp(-log_odds)) if log_odds > -30 else -log_odds


def weighted(features: Sequence[float], weights: Sequence[float]) -> float:
    return sum(feature * weight for feature, weight in zip(features, weights, strict=True))


@dataclass(frozen=True, slots=True)
class Sample:
    """One hand at one cell in one frame."""

    time: float
    seconds: float
    fingers: float
    contact: float


def touch_features(samples: Sequence[Sample]) -> tuple[float, ...]:
    """What `TOUCH_WEIGHTS` weigh."""
    fingers, contact = (max((getattr(each, name) for each in samples), default=0.0) for name in ("fingers", "contact"))
    seconds = sum(each.fingers * each.seconds for each in samples)
    return 1, math.log(fingers + 0.02), math.log(contact + 0.02), math.log(min(seconds, 0.5) + 0.02)


def touch_cost(samples: Sequence[Sample]) -> float:
    """Of a hand having handled a cell, at which it was seen like this."""
    return surprise(weighted(touch_features(samples), parameters.TOUCH_WEIGHTS))


@dataclass(eq=False)
class Visit:
    """A hand's stay over the board, until it leaves or comes to rest. Or a spell in which hands could not be seen."""

    hand: int | None
    """None for a blind spell."""
    start: float
    end: float
    over: bool = False
    rested: bool = False
    """It ended with the hand lying still."""
    board_moved: bool = False
    missing_frames: bool = False
    samples: dict[int, list[Sample]] = field(default_factory=dict)
    lift_seconds: float = 0.0
    tilt_seconds: float = 0.0
    _sides: complex = 0j
    _contact_seconds: dict[int, float] = field(default_factory=dict)

    @property
    def blind(self) -> bool:
        return self.hand is None

    @property
    def seconds(self) -> float:
        return max(self.end - self.start, _MISSING_SECONDS * self.missing_frames)

    @property
    def side(self) -> float | None:
        return cmath.phase(self._sides) if self._sides else None

    def add(self, hand: HandReading, time: float, seconds: float) -> None:
        self.end = time
        self._sides += cmath.rect(0.1 + max(hand.fingers.values(), default=0), hand.side)
        self.lift_seconds += hand.lift * seconds
        self.tilt_seconds += hand.tilt * seconds
        for cell, fingers in hand.fingers.items():
            contact = hand.contact.get(cell, 0.0)
            self.samples.setdefault(cell, []).append(Sample(time, seconds, fingers, contact))
            self._contact_seconds[cell] = self.contact_seconds(cell) + contact * seconds

    def seconds_with(self, other: "Visit") -> float:
        """For how long both were under way. Below 0, it is the pause between them."""
        return min(self.end, other.end) - max(self.start, other.start)

    def contact_seconds(self, cell: int) -> float:
        return self._contact_seconds.get(cell, 0.0)

    def last_at(self, cell: int) -> float:
        """When its fingers were last at a cell."""
        return next(
            (each.time for each in reversed(self.samples.get(cell, ())) if each.fingers > _AT_THE_CELL), -math.inf
        )

    def samples_between(self, cell: int, since: float, until: float) -> list[Sample]:
        return [
            each for each in self.samples.get(cell, ()) if since - SLACK_SECONDS <= each.time <= until + SLACK_SECONDS
        ]

    def peek_features(self, cell: int, lifted: bool, handled: float) -> tuple[float, ...]:
        """What `PEEK_WEIGHTS` weigh. `lifted` says that the cell was seen empty, and `handled` is as in a reading."""
        fingers = sum(each.fingers * each.seconds for each in self.samples.get(cell, ()))
        contact, most = self.contact_seconds(cell), max(map(self.contact_seconds, self.samples), default=0.0)
        seconds = (self.seconds, fingers, contact, self.lift_seconds, self.tilt_seconds)
        logarithms = (math.log(min(each, 3.0) + 0.03) for each in seconds)
        return (
            1,
            *logarithms,
            (contact + 0.02) / (most + 0.02),
            lifted,
            min(max(handled, -4), 4),
            self.rested,
            self.board_moved,
        )


@dataclass(frozen=True, slots=True)
class Touch:
    """One way in which a cell may have been handled while it was out of sight."""

    visit: Visit | None
    """None if no hand was seen to do it."""
    cost: float
    possible: tuple[float, float]
    """The earliest and the latest time."""
    likely: tuple[float, float]
    """The same, by the fingers."""


def _at_work(reading: Reading) -> dict[int | None, HandReading | None]:
    """The hands that move, by their numbers. None stands for those that could not be seen."""
    hands: dict[int | None, HandReading | None] = {hand.visit: hand for hand in reading.hands if not hand.resting}
    if reading.blind or (reading.cause and not any(reading.visible)):
        hands[None] = None
    return hands


def _seconds_outside(visits: Sequence[Visit], since: float, until: float) -> float:
    watched = (min(until, each.end + SLACK_SECONDS) - max(since, each.start - SLACK_SECONDS) for each in visits)
    return until - since - sum(watched)


class Visits:
    def __init__(self, time: float, after_gap: bool = False) -> None:
        """`after_gap` says that anything may have happened before the first reading."""
        self.recent = [Visit(None, time, time, missing_frames=True)] if after_gap else []
        self.ended = False
        """Whether the last reading ended a visit."""
        self.in_view: frozenset[int] = frozenset()
        """The hands that it showed over the board, at work or at rest."""
        self._open: dict[int | None, Visit] = {None: self.recent[0]} if after_gap else {}
        self._time = time
        self._last_busy = time

    @property
    def calm_seconds(self) -> float:
        """For how long no hand has been at work."""
        return self._time - self._last_busy

    def would_begin(self, reading: Reading) -> bool:
        """Whether a reading shows a visit that is new."""
        return not _at_work(reading).keys() <= self._open.keys()

    def add(self, reading: Reading) -> None:
        time, seconds = reading.time, min(reading.time - self._time, _LONGEST_FRAME_SECONDS)
        hands, self.ended = _at_work(reading), False
        self.in_view = frozenset(hand.visit for hand in reading.hands)
        for number, visit in list(self._open.items()):
            if number not in hands or (number is not None and visit.seconds > _LONGEST_SECONDS):
                visit.over, visit.rested, self.ended = True, number in self.in_view, True
                visit.end = time if visit.blind else visit.end
                del self._open[number]
        for number, hand in hands.items():
            if number not in self._open:
                self._open[number] = Visit(number, time if hand else self._time, time)
                kept = [each for each in self.recent[-_MOST_VISITS:] if time - each.end < _KEPT_SECONDS]
                self.recent = [*kept, self._open[number]]
            visit = self._open[number]
            visit.end, visit.board_moved = time, visit.board_moved or reading.board_moved
            if hand:
                visit.add(hand, time, seconds)
            elif reading.cause in (Cause.GAP, Cause.TOO_FAST):
                visit.missing_frames = True
        self._time, self._last_busy = time, time if hands else self._last_busy

    def since(self, time: float) -> list[Visit]:
        """Those that went on after a time, and were long enough for a turn."""
        return [
            each
            for each in self.recent
            if each.end >= time and (not each.blind or each.seconds >= _SHORTEST_BLIND_SECONDS)
        ]

    def last_at(self, cell: int) -> float:
        return max((visit.last_at(cell) for visit in self.recent), default=-math.inf)

    def _between(self, since: float, until: float) -> list[Visit]:
        return [visit for visit in self.since(since - SLACK_SECONDS) if visit.start <= until + SLACK_SECONDS]

    def unwatched_seconds(self, since: float, until: float) -> float:
        """For how long, between two times, no visit was under way."""
        return _seconds_outside(self._between(since, until), since, until)

    def touches(self, cell: int, since: float, until: float) -> Iterator[Touch]:
        """The ways in which a cell that was out of sight between two times may have been handled."""
        visits = self._between(since, until)
        # A cell that is hidden with no hand at work may be under something that hides a hand too.
        hidden = _seconds_outside(visits, since, until) > _SHORTEST_BLIND_SECONDS
        yield Touch(None, parameters.NO_HAND / (1 + hidden), (since, until), (since, until))
        for visit in visits:
            possible = max(since, visit.start) - SLACK_SECONDS, min(until, visit.end) + SLACK_SECONDS
            if visit.blind:
                yield Touch(visit, parameters.WHICH_MOVE / 2, possible, possible)
                continue
            samples = visit.samples_between(cell, since, until)
            cost = touch_cost(samples)
            best = max((each.fingers for each in samples), default=0.0)
            times = [each.time for each in samples if each.fingers >= _AT_THE_CELL * best > _AT_THE_CELL**2 / 2]
            yield Touch(
                visit, min(cost, parameters.MOST_TOUCH_COST), possible, (times[0], times[-1]) if times else possible
            )
