"""Decides what to say. A false accusation costs far more than a question, and a question more than silence."""

import math
from dataclasses import dataclass, replace

from referee import parameters
from referee.causes import Cause
from referee.corrections import takes_turn
from referee.events import Action, Call, Correction, Event, Foul, FoulCode, Move, Outcome, Peek
from referee.reading import Reading, cost_of, likeliest
from referee.state import EMPTY
from referee.tracking.actions.meanings import MISSING_AFTER_SECONDS
from referee.tracking.evidence import Evidence
from referee.tracking.hand_state import SLACK_SECONDS, Visit, touch_cost
from referee.tracking.record import Record, same
from referee.tracking.record_doubts import OF_FACES, OF_THE_TURN, may_be_misjudged
from referee.tracking.rivals import ACCUSATION, Rival, standing_fouls

_HEAD_START = 0.7
"""Of the history that the players have been told, so that the page does not jump back and forth."""
_FOUL_SECONDS = 0.35
_SECONDS = {FoulCode.BARREL_MISSING: 4.0, FoulCode.BARREL_ADDED: 3.0, FoulCode.MISSED_FLIP: 1.5}
_IN_PLACE_SECONDS = 1.2
"""For how long a foul must hold: a move, these kinds, and a barrel turned over on its cell."""
_PARTLY_HIDDEN_SECONDS = 1.5
"""And for how long if some cells are hidden or in doubt, where a legal move may have begun or ended."""
_HAND_SECONDS = 2.0
"""And for how long if its hand is still over the board, and may yet choose another cell."""
_TOUCHED = 0.2
"""A shadow may be read as a plain end. So a hand must have touched a cell on which one appears, with this chance."""
_PLAIN_VIEW = 0.9
_QUICKEST_SECONDS = 0.5
"""A hand that comes, moves a barrel and leaves is in view for longer."""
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


def _is_open_foul(event: Event) -> bool:
    return isinstance(event, Foul) and event.outcome == Outcome.OPEN


def _last_visit(rival: Rival) -> Visit | None:
    return rival.history.last.deed.visit if rival.history.last else None


def _spoils(reading: Reading, foul: Foul, cells: set[int]) -> bool:
    """Whether what is wrong with the picture bears on a foul at these cells."""
    if reading.cause in (None, Cause.ALIKE_SYMBOLS):
        return False
    if reading.cause == Cause.FAINT_SYMBOLS:
        return foul.code in OF_FACES and not (foul.leaves and foul.leaves.owners <= set(reading.bold_seats))
    return not reading.cause_cells or not cells.isdisjoint(reading.cause_cells)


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
            # A foul that was passed over has not been announced, and may be open again in another history.
            announced = isinstance(shown, Foul) if isinstance(event, Foul) else shown is not None
            if isinstance(event, Foul) and event.outcome == Outcome.STANDS and not announced:
                if shown or not self._may_accuse(rival, event, final) or self._age(event) > _STALE_SECONDS:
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
            costs = [rival.cost + ACCUSATION * standing_fouls(rival.history) for rival in self._rivals]
        weights = [math.exp(min(costs) - cost) for cost in costs]
        has = (any(_agree(event, each) for each in rival.history.events[self._since :]) for rival in self._rivals)
        return sum(weight for weight, agrees in zip(weights, has, strict=True) if agrees) / sum(weights)

    def _age(self, event: Event) -> float:
        return self._evidence.time - (event.time or 0)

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

    def _is_let_go(self, rival: Rival, move: Move | Foul) -> bool:
        """Both its cells have been seen since, or the hand has gone and they stay hidden."""
        evidence, board = self._evidence, rival.history.state.board
        if isinstance(move, Move) and move.guessed:
            return evidence.visits.calm_seconds >= _GUESS_SECONDS or self._age(move) > 3 * _GUESS_SECONDS
        unseen = {board.index(move.start), board.index(move.end)}.intersection(rival.unconfirmed(evidence))
        return not unseen or (isinstance(move, Move) and evidence.visits.calm_seconds >= _GUESS_SECONDS)

    def _is_too_quick(self, foul: Foul) -> bool:
        """Whether hands were in view too briefly to have done it. Two visits in a row may be the same hand's."""
        visits = self._visits_at(foul)
        if not visits or any(not each.over or each.rested for each in visits):
            return False
        return max(each.end for each in visits) - min(each.start for each in visits) < _QUICKEST_SECONDS

    def _may_accuse(self, rival: Rival, foul: Foul, final: bool) -> bool:
        return (
            self._board_shows(rival, foul)
            and self._hand_was_seen(rival, foul)
            and not self._record_is_doubtful(rival, foul)
            and (final or self._age(foul) >= self._seconds_to_hold(rival, foul))
            and self._chance(foul) >= parameters.SURE_TO_ACCUSE
        )

    def _board_shows(self, rival: Rival, foul: Foul) -> bool:
        """Whether a picture that can be trusted shows the foul, and nothing else that is unexplained."""
        evidence, history = self._evidence, rival.history
        start, end = map(history.state.board.index, (foul.start, foul.end))
        gathering = len(history.held) > (foul.outcome == Outcome.STANDS)
        if gathering or _spoils(self._reading, foul, {start, end}) or evidence.contradicted(history.faces):
            return False
        if foul.code in OF_FACES and not any(each.best_view >= _PLAIN_VIEW for each in evidence.sightings[end][-1:]):
            return False  # A barrel that has fallen over shows no symbol either, and is never in quite plain view.
        if foul.code == FoulCode.BARREL_MISSING and not self._is_plainly_gone(rival, end):
            return False
        return self._is_let_go(rival, foul)

    def _is_plainly_gone(self, rival: Rival, cell: int) -> bool:
        """The barrel is not on its cell, nor is it likelier to stand on another that only just reads as empty."""
        evidence = self._evidence
        empty = (evidence.now(at) for at, face in enumerate(rival.history.faces) if face == EMPTY and at != cell)
        elsewhere = any(costs and min(costs[1:]) < parameters.FOULS["barrel_missing"] for costs in empty)
        return bool(evidence.visits.calm_seconds) and evidence.plainly_empty(cell) and not elsewhere

    def _hand_was_seen(self, rival: Rival, foul: Foul) -> bool:
        """Without one it is as likely to be a misreading, or a gap in the film."""
        if any(use.visit.blind for use in rival.uses[-2:]) or (_is_open_foul(foul) and not _last_visit(rival)):
            return False
        plain_end_came = foul.start == foul.end and foul.leaves is not None and foul.leaves.flipped
        if plain_end_came and not self._was_touched(rival, foul):
            return False
        return foul.start == foul.end or not (self._is_too_quick(foul) or self._may_have_moved_before(rival, foul))

    def _was_touched(self, rival: Rival, foul: Foul) -> bool:
        cell = rival.history.state.board.index(foul.end)
        costs = (touch_cost(visit.samples.get(cell, ())) for visit in self._visits_at(foul))
        return any(math.exp(-cost) >= _TOUCHED for cost in costs)

    def _may_have_moved_before(self, rival: Rival, foul: Foul) -> bool:
        """Whether its barrel had been out of sight for as long as a turn takes, when the hand came for it."""
        came = min((each.start for each in self._visits_at(foul)), default=foul.time or 0)
        sightings = self._evidence.sightings[rival.history.state.board.index(foul.start)]
        return any(each.hidden_since + parameters.TURN_SECONDS < came < each.start for each in sightings)

    def _visits_at(self, foul: Foul) -> list[Visit]:
        """With the other visits of the same hands."""
        time, seen = foul.time or 0, self._evidence.visits
        visits = [each for each in seen.since(time - 2 * SLACK_SECONDS) if each.start <= time + SLACK_SECONDS]
        hands = {each.hand for each in visits} - {None}
        return [each for each in seen.recent if each in visits or each.hand in hands]

    def _record_is_doubtful(self, rival: Rival, foul: Foul) -> bool:
        turn_unseen = foul.code in OF_THE_TURN and self._turn_may_be_unseen(rival, foul.time or 0)
        return turn_unseen or may_be_misjudged(foul, rival.history.events, self._record.game)

    def _turn_may_be_unseen(self, rival: Rival, time: float) -> bool:
        """Just before a time: among visits that were poorly explained, or on cells that are still hidden."""
        state, evidence = rival.history.state, self._evidence
        moves = [each for each in rival.history.events if isinstance(each, Move) and (each.time or 0) < time]
        moved = moves[-1].time or 0 if moves else 0
        if any(moved < visit.start and visit.end < time - SLACK_SECONDS for visit in rival.may_have_moved(evidence)):
            return True
        # Only its owner moves a face-up barrel, so such a move shows whose turn is next.
        barrel = state[moves[-1].end] if moves else None
        face_up = barrel and (moves[-1].flip or not barrel.flipped)
        since = max(time - 2 * parameters.TURN_SECONDS, moved if face_up else 0)
        return any(since < at < time for at in evidence.poorly_explained_at)

    def _seconds_to_hold(self, rival: Rival, foul: Foul) -> float:
        evidence, time = self._evidence, foul.time or 0
        start, end = map(rival.history.state.board.index, (foul.start, foul.end))
        seconds = _SECONDS.get(foul.code, _IN_PLACE_SECONDS if start == end else _FOUL_SECONDS)
        if foul.code == FoulCode.BARREL_MISSING:
            # The wait is for a barrel that play has gone on without. One that is away for long enough has had it.
            seconds = min(seconds, max(evidence.sightings[end][-1].start + MISSING_AFTER_SECONDS - time, 0))
        elif not evidence.bears_out(rival.history.faces):
            seconds = max(seconds, _PARTLY_HIDDEN_SECONDS)
        if _is_open_foul(foul) and (visit := _last_visit(rival)) and (not visit.over or visit.rested):
            seconds = max(seconds, _HAND_SECONDS + max(visit.last_at(start) - time, visit.last_at(end) - time, 0))
        return seconds
