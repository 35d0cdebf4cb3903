"""Decides what to say. A false accusation costs far more than a question, and a question more than silence."""

import math
from dataclasses import dataclass, replace

from referee import parameters
from referee.corrections import takes_turn
from referee.events import Action, Call, Correction, Event, Foul, Move, Outcome, Peek
from referee.reading import Reading, cost_of, likeliest
from referee.tracking.evidence import Evidence
from referee.tracking.grounds import Grounds
from referee.tracking.hand_state import SLACK_SECONDS
from referee.tracking.record import Record, same
from referee.tracking.record_doubts import OF_FACES
from referee.tracking.rivals import ACCUSATION, Rival, standing_fouls

_HEAD_START = 0.7
"""Of the history that the players have been told, so that the page does not jump back and forth."""
_CALL_SECONDS = 1.0
_REVISE_SECONDS = 0.2
"""What has been told is not struck for one odd frame."""
_OPEN_QUESTION_SECONDS = 2.5
"""A doubtful move that play has gone on from will get no surer, and holds up the later ones only for so long."""
_GUESS_SECONDS = 1.0
"""After an unseen spell, the board must have been in view for so long."""
_STALE_SECONDS = 3.5
"""A foul that the players have played on from for so long is no longer worth a warning."""


@dataclass(frozen=True)
class Decision:
    rival: Rival
    """The history that the referee goes by."""
    withheld: tuple[Event, ...] = ()
    """Its newest events, which are not yet sure enough to tell."""


def _agree(one: Event, other: Event) -> bool:
    """Two fouls agree if they are of the same barrel, wherever it came from."""
    if isinstance(one, Foul) and isinstance(other, Foul):
        return one.end == other.end and same(one, replace(other, start=one.start))
    return same(one, other)


def _is_announced(event: Event, shown: Event | None) -> bool:
    if not isinstance(event, Foul):
        return shown is not None
    # A foul that was passed over may be open again in another history. One that has come to be about a flip is new.
    return isinstance(shown, Foul) and (
        event.code == shown.code or event.code not in OF_FACES or event.outcome == Outcome.PUT_BACK
    )


def _is_open_foul(event: Event) -> bool:
    return isinstance(event, Foul) and event.outcome == Outcome.OPEN


class Policy:
    """One decision, on the rivals as they are at one moment."""

    def __init__(self, rivals: list[Rival], evidence: Evidence, reading: Reading, record: Record) -> None:
        self._rivals, self._evidence, self._reading, self._record = rivals, evidence, reading, record
        self._since = min(record.shared(rival.history.events) for rival in rivals)
        self._risks = list(map(self._risk, rivals))

    def decide(self, final: bool = False) -> Decision:
        """Tells the record what is sure enough. If `final`, there is nothing more to wait for."""
        rival = self._rivals[self._risks.index(min(self._risks))]
        events, record = rival.history.events, self._record
        passed_over, ready = [], len(events)
        for at in range(record.shared(events), len(events)):
            event, shown = events[at], record.shown_as(events[at], self._since)
            announced = _is_announced(event, shown)
            if isinstance(event, Foul) and event.outcome == Outcome.STANDS and not announced:
                if shown or self._is_too_late(event) or not self._may_accuse(rival, event, final):
                    passed_over.append(event)
            elif not announced and (not self._is_ready(rival, at, final) or (passed_over and _is_open_foul(event))):
                ready = at
                break
        while ready > self._since and self._needs_the_next(events[ready - 1]):
            ready -= 1
        takes_back = any(
            not any(same(told, event) for event in events[self._since : ready]) for told in record.told[self._since :]
        )
        if takes_back and self._evidence.time - self._evidence.new_face_at < _REVISE_SECONDS and not final:
            return Decision(rival, events[self._since :] or record.told[-1:])
        if not (takes_back and (ready < len(events) or rival.unconfirmed(self._evidence))) or rival.history.foul:
            record.tell(events[:ready], passed_over, self._evidence.time)
        return Decision(rival, events[ready:])

    def _risk(self, rival: Rival) -> float:
        since = self._record.shared(rival.history.events)
        recent, told = rival.history.events[since:], self._record.told[since:]
        new = [event for event in recent if not any(same(event, each) for each in told)]
        struck = any(not any(same(each, event) for event in recent) for each in told)
        accusations = sum(isinstance(event, Foul) and event.outcome != Outcome.PUT_BACK for event in new)
        return rival.cost + ACCUSATION * bool(accusations) + _HEAD_START * struck

    def _chance(self, event: Event, by_risk: bool = False) -> float:
        """That an event happened. `by_risk` gives the benefit of the doubt to the histories that accuse nobody."""
        costs = self._risks if by_risk else [rival.cost for rival in self._rivals]
        if _is_open_foul(event):
            # An earlier foul that nobody minded is no better an explanation than this one.
            costs = [rival.cost + ACCUSATION * standing_fouls(rival.history.events) for rival in self._rivals]
        weights = [math.exp(min(costs) - cost) for cost in costs]
        has = (any(_agree(event, each) for each in rival.history.events[self._since :]) for rival in self._rivals)
        return sum(weight for weight, agrees in zip(weights, has, strict=True) if agrees) / sum(weights)

    def _age(self, event: Event) -> float:
        return self._evidence.time - (event.time or 0)

    def _is_too_late(self, foul: Foul) -> bool:
        """Whether play has gone on from it for long, or from its having been told as a legal move."""
        legal = Move(foul.seat or "", foul.start, foul.end, time=foul.time)
        return self._age(foul) > _STALE_SECONDS or self._record.shown_as(legal, self._since) is not None

    def _needs_the_next(self, event: Event) -> bool:
        """A guessed peek is there only to explain the turn after it."""
        return isinstance(event, Peek) and event.guessed and not self._record.shown_as(event, self._since)

    def _is_ready(self, rival: Rival, at: int, final: bool) -> bool:
        event, evidence = rival.history.events[at], self._evidence
        later = sum(takes_turn(each) or isinstance(each, Call | Foul) for each in rival.history.events[at + 1 :])
        match event:
            case Foul(outcome=Outcome.OPEN):
                return self._may_accuse(rival, event, final)
            case Correction(Action.SHOWN) if later < 2 and self._overrules_faintly(event):
                return False
            case Call() | Correction(Action.SHOWN):
                sure = self._chance(event) >= parameters.SURE_TO_ACCUSE and not evidence.contradicted(
                    rival.history.faces
                )
                return later > 1 or (sure and (final or self._age(event) >= _CALL_SECONDS))
            case Correction(Action.CAUGHT_UP):
                return final or bool(later) or not rival.history.turn_unknown
            case Move() | Peek() | Correction(Action.TAKEN_BACK):
                if not later and not final and self._is_under_way(rival, event):
                    return False
                return (
                    later > (isinstance(event, Move) and self._age(event) < _OPEN_QUESTION_SECONDS)
                    or final
                    or self._chance(event, by_risk=True) >= parameters.SURE_TO_TELL
                )
        return True

    def _overrules_faintly(self, shown: Correction) -> bool:
        """Whether a shown symbol contradicts the owner on record, and is not clear enough to decide a game."""
        state = self._record.game.state
        for cell, barrel in shown.changes:
            before, sightings = state[cell], self._evidence.sightings[state.board.index(cell)]
            if before and barrel and sightings and before.owners.isdisjoint(barrel.owners):
                costs = sightings[-1].costs
                lead = min(cost_of(costs, owner) for owner in before.owners)
                if likeliest(costs) in barrel.owners and lead < parameters.OVERRULE + ACCUSATION:
                    return True
        return False

    def _is_under_way(self, rival: Rival, event: Event) -> bool:
        """Whether the hand that took the newest turn may not have finished."""
        history = rival.history
        if isinstance(event, Move):
            holds_another = history.last and any(each.visit is history.last.deed.visit for each in history.held)
            return bool(holds_another) or not self._is_let_go(rival, event)
        visits = self._evidence.visits.since(self._evidence.time) if isinstance(event, Peek) else ()
        return any(not visit.over and visit.start < (event.time or 0) - SLACK_SECONDS for visit in visits)

    def _is_let_go(self, rival: Rival, move: Move) -> bool:
        """Both its cells have been seen since, or the hand has gone and they stay hidden."""
        evidence = self._evidence
        if evidence.visits.calm_seconds >= _GUESS_SECONDS:
            return True
        return self._age(move) > 3 * _GUESS_SECONDS if move.guessed else rival.has_seen_both_ends(move, evidence)

    def _may_accuse(self, rival: Rival, foul: Foul, final: bool) -> bool:
        grounds = Grounds(foul, rival, self._evidence)
        chance = self._chance(foul)
        overdue = self._age(foul) - grounds.seconds_to_hold(chance)
        return (
            not any(same(foul, each) for each in self._record.unfounded)
            and grounds.board_shows_it(self._reading)
            and grounds.hand_was_seen()
            and not grounds.record_is_doubtful(self._record.game)
            and (final or overdue >= 0)
            and (overdue < _STALE_SECONDS or not grounds.was_overtaken())
            and chance >= parameters.SURE_TO_ACCUSE
        )
