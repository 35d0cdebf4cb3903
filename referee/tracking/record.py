"""The record that the players see: the events told so far, with the warnings and unseen spells that stay in it."""

from collections.abc import Sequence
from dataclasses import replace

from referee.causes import Cause
from referee.corrections import takes_turn
from referee.events import Action, Call, Correction, Event, Foul, Move, Outcome, Peek, Unseen
from referee.game import Game, apply

_SAME_SECONDS = 4.0
"""Rival histories may put one and the same event this far apart."""
_RESUMES_SECONDS = 3.0
"""A cause that is back so soon continues its spell."""


def same(one: Event, other: Event) -> bool:
    """Whether two histories mean the same event, though they may differ on its seat, code or outcome."""
    return abs((one.time or 0) - (other.time or 0)) < _SAME_SECONDS and _gist(one) == _gist(other)


def _gist(event: Event) -> tuple[object, ...]:
    match event:
        case Move(_, start, end):
            return Move, start, end
        case Foul(_, _, start):
            return Foul, start
        case Call(seat, right):
            return Call, seat, right
        case Peek(seat):
            return Peek, seat
        case Correction(action):
            return Correction, action
    return (event,)


class Record:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.told = game.events
        """As the history has them, with the times at which they were done."""
        self.revised_at: float | None = None
        """When a turn before the newest was last struck."""
        self.unfounded: list[Foul] = []
        """Fouls of which nobody is to be accused, however long they stay open."""
        self._shown: list[Event | None] = list(game.events)
        """For each of `told`, as the players saw it. None is a foul that was put back before it was announced."""
        self._kept: list[tuple[int, Event]] = []
        """Withdrawn warnings and unseen spells, each with the number of told events before it."""

    def shared(self, events: Sequence[Event]) -> int:
        """How many events at the start are the very ones that were told."""
        return next(
            (at for at, (one, other) in enumerate(zip(events, self.told, strict=False)) if one is not other),
            min(len(events), len(self.told)),
        )

    def shown_as(self, event: Event, since: int) -> Event | None:
        """How an event was announced, if it was. Only what was told from index `since` on is searched."""
        return next(
            (shown for told, shown in zip(self.told[since:], self._shown[since:], strict=True) if same(told, event)),
            None,
        )

    def tell(self, events: Sequence[Event], passed_over: Sequence[Event], time: float) -> None:
        """`passed_over` are the fouls among the events that stand, and of which nobody is to be accused."""
        since = self.shared(events)
        shown = self._shown[:since]
        for event in events[since:]:
            before = self.shown_as(event, since)
            if any(event is each for each in passed_over):
                state = Game(self.game.start, tuple(filter(None, shown))).state
                after = apply(state, event)
                event = Correction(Action.CAUGHT_UP, state.changes_to(after), after.turn)
            elif isinstance(event, Foul) and not isinstance(before, Foul) and event.outcome == Outcome.PUT_BACK:
                shown.append(None)
                continue
            elif isinstance(event, Foul) and isinstance(before, Foul) and event.outcome == Outcome.PUT_BACK:
                # Once the barrel is back, nothing more can be seen of where it stood when the warning was given.
                event = event if event.end == before.end else replace(before, outcome=Outcome.PUT_BACK)
            elif isinstance(event, Move) and self._unseen_at(event.time):
                event = replace(event, guessed=True)
            shown.append(replace(event, time=before.time if before else round(time, 2)))
        for at, (told, before) in enumerate(zip(self.told[since:], self._shown[since:], strict=True), since):
            if not any(same(told, event) for event in events[since:]):
                if isinstance(before, Foul):
                    self._kept.append((at, replace(before, outcome=Outcome.WITHDRAWN)))
                elif takes_turn(told) and any(map(takes_turn, self.told[at + 1 :])):
                    self.revised_at = time
        self.told, self._shown = tuple(events), shown
        self._kept = [(min(at, len(shown)), each) for at, each in self._kept]
        self._publish()

    def _unseen_at(self, time: float | None) -> bool:
        spells = (
            each for _, each in self._kept if isinstance(each, Unseen) and each.cause in (Cause.BLUR, Cause.FLICKER)
        )
        return time is not None and any((each.time or 0) < time < (each.until or time + 1) for each in spells)

    def begin_spell(self, cause: Cause, time: float) -> None:
        at, last = self._kept[-1] if self._kept else (0, None)
        if isinstance(last, Unseen) and last.cause == cause and time - (last.until or time) < _RESUMES_SECONDS:
            self._kept[-1] = at, replace(last, until=None)
        else:
            self._kept.append((len(self.told), Unseen(cause, None, round(time, 2))))
        self._publish()

    def end_spell(self, time: float) -> None:
        self._kept = [(at, ended(each, time)) for at, each in self._kept]
        self._publish()

    def _publish(self) -> None:
        places = [(at - 0.5, event) for at, event in self._kept] + [
            (at, event) for at, event in enumerate(self._shown) if event
        ]
        events, old = tuple(event for _, event in sorted(places, key=lambda place: place[0])), self.game.events
        if events != old:
            self.game = (
                self.game.then(*events[len(old) :]) if events[: len(old)] == old else Game(self.game.start, events)
            )


def ended(event: Event, time: float) -> Event:
    """The event, or if it is an unseen spell that lasts, that spell ended."""
    return replace(event, until=round(time, 2)) if isinstance(event, Unseen) and event.until is None else event
