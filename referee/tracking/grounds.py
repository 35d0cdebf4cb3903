"""What must have been seen before anybody is accused. Costs compare only the histories that were found."""

import math
from itertools import product

from referee import parameters
from referee.causes import Cause
from referee.events import Foul, FoulCode, Move, Outcome
from referee.game import Game
from referee.reading import Reading, likeliest
from referee.state import EMPTY
from referee.tracking.actions.meanings import MISSING_AFTER_SECONDS
from referee.tracking.arms import same_arm
from referee.tracking.evidence import Evidence
from referee.tracking.hand_state import SLACK_SECONDS, Visit, touch_cost
from referee.tracking.record_doubts import OF_FACES, depends_on_the_turn, may_be_misjudged
from referee.tracking.rivals import Rival

_FOUL_SECONDS = 0.35
_SECONDS = {FoulCode.BARREL_MISSING: 4.0, FoulCode.BARREL_ADDED: 3.0, FoulCode.MISSED_FLIP: 1.5}
_IN_PLACE_SECONDS = 1.2
"""For how long a foul must hold: a move, these kinds, and a barrel turned over on its cell."""
_IN_DOUBT_SECONDS = 1.5
"""And for how long if it is only just sure enough, or a legal move may lie on cells that are hidden or in doubt."""
_HAND_SECONDS = 2.0
"""And for how long if its hand is still over the board, and may yet choose another cell."""
_TOUCHED, _MAYBE_TOUCHED = 0.2, 0.1
"""The chance from which a hand counts as having been at a cell: against a player, and in their favour."""
_PLAIN_VIEW = 0.9
_QUICKEST_SECONDS = 0.5
"""A hand that comes, moves a barrel and leaves is in view for longer."""


class Grounds:
    """For accusing somebody of one foul of one history."""

    def __init__(self, foul: Foul, rival: Rival, evidence: Evidence) -> None:
        self._foul, self._rival, self._history, self._evidence = foul, rival, rival.history, evidence
        self._start, self._end = map(rival.history.state.board.index, (foul.start, foul.end))
        self._time = time = foul.time or 0
        seen = evidence.visits
        self._under_way = [each for each in seen.since(time - 2 * SLACK_SECONDS) if each.start <= time + SLACK_SECONDS]
        hands = {each.hand for each in self._under_way} - {None}
        self._visits = [each for each in seen.recent if each in self._under_way or each.hand in hands]
        """With the other visits of the same hands."""
        self._came = min((each.start for each in self._visits), default=time)
        last = rival.history.last
        self._open_visit = last.deed.visit if last and foul.outcome == Outcome.OPEN else None

    def board_shows_it(self, reading: Reading) -> bool:
        """Whether a picture that can be trusted shows the foul, and nothing else that is unexplained."""
        foul, evidence, history = self._foul, self._evidence, self._history
        gathering = len(history.held) > (foul.outcome == Outcome.STANDS)
        if gathering or self._is_spoilt(reading) or evidence.contradicted(history.faces):
            return False
        views = (each.best_view for each in evidence.sightings[self._end][-1:])
        if foul.code in OF_FACES and max(views, default=0) < _PLAIN_VIEW:
            return False  # A barrel that has fallen over shows no symbol either, and is never in quite plain view.
        if foul.code == FoulCode.BARREL_MISSING and not self._is_plainly_gone():
            return False
        if foul.code == FoulCode.MISSED_FLIP and self._was_handled_again():
            return False  # It has been turned over, and its plain end looks like a symbol.
        return self._rival.has_seen_both_ends(foul, evidence)

    def hand_was_seen(self) -> bool:
        """Whether one player's hand did it. Else it is as likely to be a misreading, a gap in the film or two moves."""
        foul = self._foul
        if any(use.visit.blind for use in self._rival.uses[-2:]) or self._hands_took_turns():
            return False
        if foul.outcome == Outcome.OPEN and not self._open_visit:
            return False
        if foul.start != foul.end:
            return self._was_carried_in() or not (self._is_too_quick() or self._may_have_moved_before())
        # A shadow may be read as a plain end.
        plain_end_came = foul.leaves is not None and foul.leaves.flipped
        touches = (touch_cost(each.samples.get(self._end, ())) for each in self._visits)
        return not plain_end_came or any(math.exp(-cost) >= _TOUCHED for cost in touches)

    def was_overtaken(self) -> bool:
        """Whether it is a move, and another hand has come since. Other fouls can be put right at any time."""
        later = (each for each in self._evidence.visits.since(self._time) if each.start > self._time)
        return self._start != self._end and any(each not in self._visits for each in later)

    def record_is_doubtful(self, told: Game) -> bool:
        turn_unseen = depends_on_the_turn(self._foul) and self._turn_may_be_unseen()
        return turn_unseen or may_be_misjudged(self._foul, self._history.events, told)

    def seconds_to_hold(self, chance: float) -> float:
        foul, evidence, time = self._foul, self._evidence, self._time
        seconds = _SECONDS.get(foul.code, _IN_PLACE_SECONDS if foul.start == foul.end else _FOUL_SECONDS)
        if foul.code == FoulCode.BARREL_MISSING:
            # The wait is for a barrel that play has gone on without. One that is away for long enough has had it.
            seconds = min(seconds, max(evidence.sightings[self._end][-1].start + MISSING_AFTER_SECONDS - time, 0))
        elif chance < parameters.SURE_AT_ONCE or not evidence.bears_out(self._history.faces):
            seconds = max(seconds, _IN_DOUBT_SECONDS)
        if (visit := self._open_visit) and (not visit.over or visit.rested):
            stayed = max(visit.last_at(self._start), visit.last_at(self._end), time) - time
            seconds = max(seconds, _HAND_SECONDS + stayed)
        return seconds

    def _is_spoilt(self, reading: Reading) -> bool:
        """Whether what is wrong with the picture bears on this foul."""
        foul = self._foul
        if reading.cause in (None, Cause.ALIKE_SYMBOLS):
            return False
        if reading.cause == Cause.FAINT_SYMBOLS:
            return foul.code in OF_FACES and not (foul.leaves and foul.leaves.owners <= set(reading.bold_seats))
        return not reading.cause_cells or self._start in reading.cause_cells or self._end in reading.cause_cells

    def _is_plainly_gone(self) -> bool:
        """The barrel is not on its cell, nor is it likelier to stand on another that only just reads as empty."""
        evidence, cell = self._evidence, self._end
        empty = (evidence.now(at) for at, face in enumerate(self._history.faces) if face == EMPTY and at != cell)
        elsewhere = any(costs and min(costs[1:]) < parameters.FOULS["barrel_missing"] for costs in empty)
        return bool(evidence.visits.calm_seconds) and evidence.plainly_empty(cell) and not elsewhere

    def _was_handled_again(self) -> bool:
        """Since the move that brought it to its cell."""
        moves = (each for each in self._history.events if isinstance(each, Move) and each.end == self._foul.end)
        moved = max((each.time or 0 for each in moves), default=math.inf)
        return self._evidence.handled_at[self._end] > moved

    def _hands_took_turns(self) -> bool:
        """Whether two arms may have been at one of its cells, one after the other, while that was hidden."""
        gaps = self._rival.gaps
        for cell in {self._start, self._end} & gaps.keys():
            touches = self._evidence.touches(cell, gaps[cell])
            visits = [each.visit for each in touches if each.visit and math.exp(-each.cost) >= _MAYBE_TOUCHED]
            if any(each.blind for each in visits):
                return True
            there = [each for each in visits if each.seconds >= SLACK_SECONDS]
            for one, other in product(there, self._under_way):
                # A barrel may also be passed from hand to hand.
                if _take_turns(one, other) and (other in there or one.end + SLACK_SECONDS < other.start):
                    return True
        return False

    def _was_carried_in(self) -> bool:
        """Whether its barrel had plainly been lifted in an earlier visit, and has been in the hand since."""
        seen = [each for each in self._evidence.sightings[self._start] if each.start < self._came]
        return bool(seen) and seen[-1].is_plain and likeliest(seen[-1].costs) == EMPTY

    def _is_too_quick(self) -> bool:
        """Whether hands were there too briefly to have done it. Two visits in a row may be the same hand's."""
        if not self._visits or any(not each.over or each.rested for each in self._visits):
            return False
        # A head may hide most of a visit, and then it hides the cell too. Any hand does so a little before it is seen.
        later = (each for each in self._evidence.sightings[self._end] if each.start > self._came)
        hidden = next((each.start - each.hidden_since - SLACK_SECONDS for each in later), 0)
        return max(max(each.end for each in self._visits) - self._came, hidden) < _QUICKEST_SECONDS

    def _may_have_moved_before(self) -> bool:
        """Whether its barrel had been out of sight for as long as a turn takes, when the hand came for it."""
        sightings = self._evidence.sightings[self._start]
        return any(each.hidden_since + parameters.TURN_SECONDS < self._came < each.start for each in sightings)

    def _turn_may_be_unseen(self) -> bool:
        """Just before the foul: among visits that were poorly explained, or on cells that are still hidden."""
        state, evidence, time = self._history.state, self._evidence, self._time
        moves = [each for each in self._history.events if isinstance(each, Move) and (each.time or 0) < time]
        moved = moves[-1].time or 0 if moves else 0
        unexplained = self._rival.may_have_moved(evidence, moved)
        if any(moved < each.start and each.end < time - SLACK_SECONDS for each in unexplained):
            return True
        # Only its owner moves a face-up barrel, so such a move shows whose turn is next.
        barrel = state[moves[-1].end] if moves else None
        face_up = barrel and (moves[-1].flip or not barrel.flipped)
        since = max(time - 2 * parameters.TURN_SECONDS, moved if face_up else 0)
        # The foul's own window also pays for the foul, so its limit is higher.
        poor_now = self._rival.cost > 2 * parameters.POORLY_EXPLAINED
        return poor_now or any(at > since for at in evidence.poorly_explained_at)


def _take_turns(one: Visit, other: Visit) -> bool:
    """Whether two visits are of different arms, and were mostly not over the board together, as one player's are."""
    together = one.seconds_with(other)
    return same_arm(one, other) > parameters.FOR_ANOTHER / 2 and together < min(one.seconds, other.seconds) / 2
