"""Follows one game, from the position on record to its end or the next correction."""

from dataclasses import replace

from referee import parameters
from referee.board import Cell, barrels_each
from referee.causes import Cause
from referee.corrections import questioned_peeks
from referee.events import Action, Call, Correction, Foul, Move
from referee.game import Game
from referee.reading import Reading, cost_of, likeliest
from referee.state import EMPTY, FLIPPED, State
from referee.tracking.actions import calls
from referee.tracking.arms import Arms
from referee.tracking.beam import TO_DECIDE, TO_KEEP, search
from referee.tracking.evidence import CONTRADICTS, Evidence
from referee.tracking.grounds import Grounds
from referee.tracking.hand_state import SLACK_SECONDS
from referee.tracking.history import Deed, History, OpenTurn, Pending, Why
from referee.tracking.peek_style import Features, PeekStyle
from referee.tracking.policy import Decision, Policy
from referee.tracking.record import Record
from referee.tracking.rivals import Rival
from referee.view import Notice, NoticeCode

UNKNOWN = "?"
"""In `settled`, a cell that is in doubt."""
_SOON_SECONDS, _LATER_SECONDS = 0.15, 1.0
"""Between searches while the evidence only grows firmer: if something is still to be told, and if not."""
_CALM_SECONDS = 0.4
"""With no hand at work for so long, the cells have been read, and the next hand begins a new window."""
_CALM_AFTER_GAP_SECONDS = 1.0
"""By then every sighting has its full weight."""
_MOST_VISITS, _LONGEST_WINDOW_SECONDS = 4, 20.0
_FRESH_SECONDS = 0.6
"""A change that was first seen so lately is not firm yet, and no later window could explain it."""
_UNSURE_AFTER_SECONDS = 2.0
_NOTICE_SECONDS = 6.0
_BEYOND_DOUBT = 4.0
"""By how much a position must beat every other before the set is learned from it."""
_LOOKS_FOR_A_CALL, _LOOK_SECONDS = 3, 0.25
"""So many barrels of a full home, each held for so long, make the page ask whether this is a call."""


class GameTracker:
    def __init__(
        self, game: Game, time: float, arms: Arms, table: State | None = None, after_gap: bool = False
    ) -> None:
        """`table` is how the barrels stand, if not as the game has them. `after_gap` says that they may have moved."""
        self.arms = arms
        self.record = Record(game)
        self.evidence = Evidence(len(game.state.barrels), time, after_gap)
        self._fixed = self.rivals = [Rival(_on_record(game, table))]
        self._decision = Decision(self.rivals[0])
        self._searched_at, self._stale = time, False
        self._cause: Cause | None = None
        self._learned_until = time

    @property
    def game(self) -> Game:
        return self.record.game

    @property
    def history(self) -> History:
        """The one that the referee goes by."""
        return self._decision.rival.history

    def see(self, reading: Reading) -> None:
        evidence, visits = self.evidence, self.evidence.visits
        if self._window_is_over(reading):
            self._close(reading)
        evidence.add(reading)
        self._stale |= evidence.changed
        if self._waits_after_a_gap():
            return
        if visits.ended or self._search_is_due():
            self._search(reading)
        elif self._decision.withheld:
            self._decide(reading)

    def _waits_after_a_gap(self) -> bool:
        """This search is the longest. A slow computer loses frames over it, so it is made once, on firm readings."""
        visits = self.evidence.visits
        if visits.calm_seconds >= _CALM_AFTER_GAP_SECONDS:
            return False
        return any(visit.missing_frames for visit in visits.since(self.evidence.since))

    def _search_is_due(self) -> bool:
        """Searching is most of the tracker's work, so it waits for news. A barrel that is only lifted is none."""
        evidence, rival = self.evidence, self._decision.rival
        waited, calm = evidence.time - self._searched_at, evidence.visits.calm_seconds
        if evidence.new_faces.strip(EMPTY) or (evidence.new_faces and (calm or self._decision.withheld)):
            return True
        if self._stale and (self._decision.withheld or (calm and self._is_unexplained())):
            return waited >= _SOON_SECONDS
        # A barrel in a hand costs more as time passes, and so does a call that is not finished.
        unfinished = bool(rival.history.held) or any(calls.lacks_one(each.history) for each in self.rivals)
        return waited >= _LATER_SECONDS and bool(calm) and unfinished

    def finish(self, reading: Reading) -> None:
        self.rivals = search(self._fixed, self.evidence, self.arms, TO_DECIDE, self.rivals[0].cost)
        self._decide(reading, final=True)
        self.blame(None, reading.time)

    def peek_at(self, cell: int, since: float) -> Features | None:
        """What a hand did that came after a time, had its fingers at a flipped barrel, and has left it there."""
        evidence, costs = self.evidence, self.evidence.now(cell)
        visits = [visit for visit in evidence.visits.since(since) if visit.start >= since and cell in visit.samples]
        if not visits or evidence.visits.calm_seconds < 2 * _CALM_SECONDS or not costs or likeliest(costs) != FLIPPED:
            return None
        return evidence.peek_features(max(visits, key=lambda visit: visit.contact_seconds(cell)), cell)

    def use_peek_style(self, style: PeekStyle, reading: Reading) -> None:
        if style != self.evidence.peek_style:
            self.evidence.peek_style = style
            self._search(reading)

    def blame(self, cause: Cause | None, since: float) -> None:
        """From this time on, the picture cannot be trusted for this cause."""
        if cause != self._cause:
            self._cause = cause
            self.record.end_spell(since)
            if cause:
                self.record.begin_spell(cause, since)

    def _window_is_over(self, reading: Reading) -> bool:
        evidence, visits = self.evidence, self.evidence.visits
        if evidence.crowded:
            return True
        if not visits.would_begin(reading):
            return False
        in_window = visits.since(evidence.since)
        ages = (evidence.time - each.end for each in self._decision.rival.may_have_moved(evidence, evidence.since))
        # The edge of a head is often seen as one short visit after another.
        has_room = sum(visit.seconds > SLACK_SECONDS for visit in in_window) < 2 * _MOST_VISITS
        if has_room and any(age < _LONGEST_WINDOW_SECONDS for age in ages):
            return False  # Only in its own window can a move be found in its own turn.
        fresh = has_room and evidence.time - evidence.new_face_at < _FRESH_SECONDS
        if visits.calm_seconds >= _CALM_SECONDS * (1 + any(visit.blind for visit in in_window)):
            # Long after the last hand, a change shows only because something else, such as a head, has gone.
            return not fresh or visits.calm_seconds < parameters.TURN_SECONDS
        if fresh:
            return False
        return len(in_window) >= _MOST_VISITS or (
            len(in_window) > 1 and evidence.time - in_window[0].start > _LONGEST_WINDOW_SECONDS
        )

    def _search(self, reading: Reading, margin: float = TO_DECIDE) -> None:
        self.rivals = search(self._fixed, self.evidence, self.arms, margin, self.rivals[0].cost)
        self._searched_at, self._stale = reading.time, False
        self._decide(reading)

    def _is_unexplained(self) -> bool:
        sightings, faces = self.evidence.sightings, self.history.faces
        return any(seen and seen[-1].cost(face) > 1 for seen, face in zip(sightings, faces, strict=True))

    def _decide(self, reading: Reading, final: bool = False) -> None:
        self._decision = Policy(self.rivals, self.evidence, reading, self.record).decide(final)

    def _close(self, reading: Reading) -> None:
        self._search(reading, TO_KEEP)
        if (foul := self.history.foul) and not Grounds(foul, self._decision.rival, self.evidence).hand_was_seen():
            self.record.unfounded.append(foul)  # The next window no longer has the evidence.
        last = self.history.last
        if last and not last.foul and last.seat and last.deed.start and last.deed.time > self._learned_until:
            self._learned_until, before, visit = last.deed.time, last.before.state, last.deed.visit
            if before.faces[before.board.index(last.deed.start)] != FLIPPED and visit and visit.side is not None:
                self.arms.learn(last.seat, visit.side)
        chosen = next(at for at, rival in enumerate(self.rivals) if rival is self._decision.rival)
        best = self.rivals[0].cost
        self._fixed = self.rivals = [rival.fixed(self.evidence, best) for rival in self.rivals]
        self._decision = replace(self._decision, rival=self.rivals[chosen])
        self.evidence.close(best)

    def settled(self) -> str | None:
        """The faces on the board, when there is no doubt about them and no hand is at work."""
        rival, history = self._decision.rival, self.history
        if (
            not self.evidence.visits.calm_seconds
            or self._decision.withheld
            or history.pending
            or history.foul
            or history.held
        ):
            return None
        # A barrel that is lost may be standing on a cell that is taken for empty.
        faces = list(history.faces.replace(EMPTY, UNKNOWN) if history.state.spare < 0 else history.faces)
        others = [other.history.faces for other in self.rivals if other.cost < rival.cost + _BEYOND_DOUBT]
        for cell, barrel in enumerate(history.table.barrels):
            costs = self.evidence.now(cell)
            if barrel and barrel.flipped and costs:
                # Unless it may be empty or is plainly its owner's symbol, whatever it resembles is its plain end.
                symbol = min(cost_of(costs, owner) for owner in barrel.owners) + 1.5 * CONTRADICTS
                sure = min(cost_of(costs, EMPTY), symbol) > cost_of(costs, FLIPPED)
            else:
                sure = cost_of(costs, history.faces[cell]) <= CONTRADICTS
            faces[cell] = faces[cell] if sure else UNKNOWN
        return "".join(
            face if all(other[cell] == face for other in others) else UNKNOWN for cell, face in enumerate(faces)
        )

    def doubts(self) -> tuple[Cell, ...]:
        """The cells that nothing explains, or that several things explain equally well."""
        history, evidence = self.history, self.evidence
        if evidence.visits.calm_seconds < _UNSURE_AFTER_SECONDS or self.game.state.winner:
            return ()
        cells = history.state.board.cells
        lasting = [
            cell
            for cell in evidence.contradicted(history.faces)
            if evidence.time - evidence.sightings[cell][-1].start > 1
        ]
        old = [each for each in self._decision.withheld if evidence.time - (each.time or 0) > 2 * _UNSURE_AFTER_SECONDS]
        vanished = any(each.visit is None for each in history.held)
        if (old or vanished or (len(history.held) > 1 and not calls.may_be_taking_off(history))) and not lasting:
            lasting = [cell for cell, face in enumerate(self.game.state.faces) if face != history.faces[cell]]
        return tuple(cells[cell] for cell in lasting)

    def seen(self) -> str:
        """What the camera sees, and where it sees nothing clearly, what the referee believes."""
        costs = map(self.evidence.now, range(len(self.history.faces)))
        return "".join(
            likeliest(each) if each and cost_of(each, face) > 1 else face
            for each, face in zip(costs, self.history.faces, strict=True)
        )

    def notice(self) -> Notice | None:
        history, game, time = self.history, self.game, self.evidence.time
        pending, last, revised = history.pending, game.last_event, self.record.revised_at
        if pending and pending.why == Why.TAKE_OFF and pending.seat in game.state.out:
            left = tuple(cell for cell in history.astray if game.state[cell] is None)
            return (
                Notice(NoticeCode.TAKE_OFF, left, pending.seat) if left else Notice(NoticeCode.RESTORE, history.astray)
            )
        if pending and pending.why == Why.RESTORE:
            return Notice(NoticeCode.RESTORE, history.astray)
        if isinstance(last, Call) and last.right is None:
            return Notice(NoticeCode.SHOW_SYMBOLS, game.state.board.home(last.seat, game.state.seats), last.seat)
        if caller := self._caller():
            return Notice(NoticeCode.CALLING, seat=caller)
        if pending and pending.why == Why.FLIP_DUE and isinstance(last, Move) and last.end in history.astray:
            return Notice(NoticeCode.FLIP_DUE, (last.end,), last.seat)
        if isinstance(last, Correction) and last.action == Action.TAKEN_BACK:
            return Notice(NoticeCode.TAKEN_BACK, seat=game.state.turn)
        if guessed := _guessed_cells(game):
            return Notice(NoticeCode.GUESSED, guessed)
        if questioned := questioned_peeks(game):
            return Notice(NoticeCode.PEEKED, seat=min(questioned, key=questioned.__getitem__))
        return Notice(NoticeCode.REVISED) if revised is not None and time - revised < _NOTICE_SECONDS else None

    def _caller(self) -> str | None:
        """Who seems to be calling. One barrel off the board is more likely a peek."""
        history, state = self.history, self.history.state
        if history.pending and history.pending.why == Why.CALLING:
            return history.pending.seat
        if len(history.held) > 1:
            return next(iter(calls.may_be_taking_off(history)), None)
        if state.faces.count(FLIPPED) < barrels_each(state.seats):
            return None
        visits = self.evidence.visits.since((history.last.deed.time if history.last else 0) + 1)
        for seat in state.playing if visits and not history.foul else ():
            home = state.board.home(seat, state.seats)
            if calls.caller_at(state, home[0]):
                looks = sum(
                    any(visit.contact_seconds(state.board.index(cell)) > _LOOK_SECONDS for visit in visits)
                    for cell in home
                )
                if looks >= _LOOKS_FOR_A_CALL:
                    return seat
        return None


def _guessed_cells(game: Game) -> tuple[Cell, ...]:
    """Where the guessed moves ended that no move in plain view has followed."""
    cells: list[Cell] = []
    for event in reversed(game.events):
        if isinstance(event, Move) and event.guessed:
            cells.append(event.end)
        elif isinstance(event, Move | Foul | Call) or (isinstance(event, Correction) and event.action == Action.EDIT):
            break
    return tuple(dict.fromkeys(reversed(cells)))


def _on_record(game: Game, table: State | None) -> History:
    """The one history that a game on record has."""
    last, state = game.last_event, game.state
    if foul := game.warning:
        before = History(tuple(event for event in game.events if event is not foul), state, state)
        start = foul.start if state[foul.start] else None
        deed = Deed(
            start, foul.end if foul.leaves else None, foul.leaves.face if foul.leaves else EMPTY, foul.time or 0
        )
        return replace(before.fouled(foul, deed, 0.0), events=game.events)
    history = History(game.events, state, state)
    if isinstance(last, Move) and last is game.events[-1]:
        earlier = History(game.events[:-1], game.states[-2], game.states[-2])
        deed = Deed(last.start, last.end, state.faces[state.board.index(last.end)], last.time or 0)
        history = replace(history, last=OpenTurn(earlier, deed, last.seat))
    if table is None:
        return history
    return history.showing(table, Pending(Why.TAKE_OFF, last.seat) if isinstance(last, Call) else Pending(Why.RESTORE))
