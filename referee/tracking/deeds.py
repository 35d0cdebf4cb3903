"""The deeds that the evidence suggests for a history: each begins or ends at a cell that was seen to change."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from referee import parameters
from referee.board import Cell
from referee.reading import barrel_odds, likeliest
from referee.rules import routes
from referee.state import EMPTY, FLIPPED
from referee.tracking.actions import calls
from referee.tracking.arms import same_arm
from referee.tracking.evidence import CONTRADICTS, Evidence, Sighting
from referee.tracking.hand_state import SLACK_SECONDS, Touch
from referee.tracking.history import Deed, Held, History, Why

_SEEN_TO_CHANGE = 1.5
"""The cost of a cell's old face from which it is worth explaining."""
_MAYBE_TOUCHED, _WELL_TOUCHED = 3.5, 2.0
"""The most that the touch may cost at the other end of a move: if it is hidden, and if it shows no change."""
_NEARLY = 4.0
"""A symbol that costs so much more than the likeliest one is not tried."""

_MAYBE_SHOWN = 2.5
"""In a home whose barrels are being turned up, a symbol is tried even if it costs so much more than a plain end."""


class Place(NamedTuple):
    """A cell in one of its gaps."""

    cell: int
    gap: int


@dataclass(frozen=True, slots=True)
class Proposal:
    deed: Deed
    changes: tuple[tuple[Place, str], ...]
    """The new face of each cell."""
    cost: float
    """Of the hand having touched those cells."""
    touch: Touch
    """At the cell that was handled last."""
    least_ruling: float = 0.0
    """No meaning of the deed costs less."""


class Proposer:
    """Finds the deeds for one history. `earliest` is the gap of the last change of each cell that it has changed."""

    def __init__(self, history: History, earliest: Mapping[int, int], evidence: Evidence, cells: list[int]) -> None:
        self._history, self._evidence, self._faces = history, evidence, history.faces
        self._earliest = earliest
        self._names = history.state.board.cells
        self._routes: dict[int, Container[Cell]] = {}
        self._touches: dict[Place, list[Touch]] = {}
        self._emptied: list[Place] = []
        self._filled: list[Place] = []
        self._turned: list[Place] = []
        self._unchanged: list[Place] = []
        flip_due = history.astray if history.pending and history.pending.why == Why.FLIP_DUE else ()
        self._to_show = calls.still_to_show(history)
        for cell in cells:
            face, before = self._faces[cell], None
            for gap in evidence.gaps(cell):
                if gap < earliest.get(cell, 0):
                    continue
                after = evidence.after(cell, gap)
                seen = likeliest(after.mean) if after and after.cost(face) > _SEEN_TO_CHANGE else None
                if after and face.isupper() and seen != EMPTY and self._names[cell] in flip_due:
                    self._turned.append(Place(cell, gap))  # A marked plain end may read as a symbol.
                elif after and seen is None and cell in self._to_show and min(after.costs[2:]) < _MAYBE_SHOWN:
                    self._turned.append(Place(cell, gap))
                elif seen is None or (seen.isupper() and face.isupper()):
                    self._unchanged.append(Place(cell, gap))
                elif seen != before:
                    kind = self._emptied if seen == EMPTY else self._filled if face == EMPTY else self._turned
                    kind.append(Place(cell, gap))
                before = seen

    def proposals(self) -> Iterator[Proposal]:
        """With no cell seen to change there are none: a move that is wholly hidden is found once it shows."""
        if not (self._emptied or self._filled or self._turned):
            return
        self._touches = {place: self._evidence.touches(*place) for place in self._emptied + self._filled}
        self._touches |= {place: self._likely_touches(place) for place in self._unchanged + self._turned}
        touched = [place for place in self._unchanged if self._touches[place]]
        sources = [place for place in touched if self._faces[place.cell] != EMPTY] + self._turned
        targets = [place for place in touched if self._faces[place.cell] == EMPTY]
        for start in self._emptied:
            yield from self._single(start, self._names[start.cell], None, EMPTY)
            for end in self._filled + targets:
                yield from self._carried(start, end)
        for end in self._filled:
            name = self._names[end.cell]
            for start in sources:
                yield from self._carried(start, end)
            held = [each.cell for each in self._history.held]
            # Of several barrels in hand, a cell gets its own back.
            for origin in (
                [name]
                if name in held
                else [each.cell for each in self._history.held[-2:] if not self._same_hand(each, end)]
            ):
                cell = self._names.index(origin)
                early = self._seen_at_both(Place(cell, self._earliest[cell]), end) if cell in self._earliest else 0.0
                for face in self._faces_at(end, self._history.table.faces[cell]):
                    yield from self._single(end, origin, name, face, early)
            if not held and (added := self._likeliest_barrel(end)):
                yield from self._single(end, None, name, added)
        for place in self._turned:
            for face in self._faces_at(place, self._faces[place.cell])[1:]:
                name, more = self._names[place.cell], -self._paid_by_the_top(place, place, face)
                yield from self._single(place, name, name, face, more)

    def _same_hand(self, held: Held, end: Place) -> bool:
        """Whether a barrel was lifted in this window by the hand that was at a place, so that it was simply carried."""
        visit = min(self._evidence.touches(end.cell, end.gap), key=lambda touch: touch.cost).visit
        return visit is held.visit and self._names.index(held.cell) in self._earliest

    def _likeliest_barrel(self, place: Place) -> str | None:
        after = self._evidence.after(place.cell, place.gap)
        return min((FLIPPED, *self._history.state.playing), key=after.cost) if after else None

    def _flip_is_due(self, face: str, cell: int) -> bool:
        state = self._history.state
        return face != FLIPPED and state.board.homes(state.seats)[cell] not in (None, face)

    def _faces_at(self, place: Place, face: str) -> list[str]:
        """What a barrel that showed `face` may show at a place, beginning with that face."""
        after, state = self._evidence.after(place.cell, place.gap), self._history.state
        if face != FLIPPED:
            due = self._flip_is_due(face, place.cell)
            return [face, FLIPPED] if due or (after and after.cost(FLIPPED) < after.cost(face)) else [face]
        if after is None:
            return [face]
        plain = after.cost(FLIPPED) + _MAYBE_SHOWN * (place.cell in self._to_show)
        most = min(plain, min(map(after.cost, state.playing)) + _NEARLY)
        return [face, *(seat for seat in state.playing if after.cost(seat) < most)]

    def _single(
        self, place: Place, start: str | None, end: str | None, face: str, more: float = 0.0
    ) -> Iterator[Proposal]:
        # The cost of a touch includes the choice of its cell, and a barrel that goes back has no choice.
        known = parameters.WHICH_MOVE / 2 * (start == end and self._faces[place.cell] == EMPTY)
        for touch in _best(self._evidence.touches(place.cell, place.gap)):
            deed = Deed(start, end, face, _time(touch), touch.visit)
            yield Proposal(deed, ((place, face),), max(touch.cost - known, 0) + more, touch)

    def _carried(self, start: Place, end: Place) -> Iterator[Proposal]:
        evidence, lifts, puts = self._evidence, self._touches[start], self._touches[end]
        pairs = [(cost, lift, put) for lift in lifts for put in puts if (cost := _together(lift, put)) is not None]
        if not pairs or start.cell == end.cell:
            return
        least = min(cost for cost, _, _ in pairs)
        hidden = sum(evidence.after(place.cell, place.gap) is None for place in (start, end))
        may_go, history = self._may_go(start.cell, end.cell), self._history
        least_ruling = 0.0 if may_go or history.foul or history.pending else parameters.JUMP_ON + parameters.UNUSUAL
        if not may_go and not (start in self._emptied and end in self._filled):
            # A foul is not worth guessing at, unless a hand was seen at the cell that is still hidden.
            pairs = [pair for pair in pairs if hidden and not (pair[2].visit and pair[2].visit.blind)]
        for face in self._faces_at(end, self._faces[start.cell]):
            more = hidden * parameters.HIDDEN_END + self._seen_at_both(start, end)
            more -= self._paid_by_the_top(start, end, face)
            for cost, lift, put in pairs:
                if cost < least + parameters.NO_HAND / 2 or (lift.visit and put.visit):
                    names = self._names[start.cell], self._names[end.cell]
                    deed = Deed(*names, face, _time(put), put.visit or lift.visit)
                    yield Proposal(deed, ((start, EMPTY), (end, face)), cost + more, put, least_ruling)

    def _seen_at_both(self, start: Place, end: Place) -> float:
        """The cost of a barrel showing at the end of its move while it still showed at the start."""
        left, arrived = self._evidence.after(*start), self._evidence.after(*end)
        return parameters.OUT_OF_ORDER * bool(left and arrived and arrived.start < left.hidden_since)

    def _paid_by_the_top(self, start: Place, end: Place, face: str) -> float:
        """What a deed gains because a top tends to read as it did before, whether rightly or wrongly."""
        before = self._evidence.after(start.cell, start.gap - 1) if start.gap else None
        after = self._evidence.after(*end)
        if before is None or after is None:
            return 0.0
        if face == (shown := self._faces[start.cell]):
            return _misread_again(before, after, face)
        return 0.0 if self._flip_is_due(shown, end.cell) else _read_as_turned(before, after, shown, face)

    def _may_go(self, start: int, end: int) -> bool:
        history, name = self._history, self._names[start]
        if start not in self._routes:
            self._routes[start] = routes(history.table, "", name, jump_own=True)
        undoes = history.last is not None and (history.last.deed.start, history.last.deed.end) == (
            self._names[end],
            name,
        )
        return undoes or self._names[end] in self._routes[start]

    def _likely_touches(self, place: Place) -> list[Touch]:
        after, touches = self._evidence.after(*place), self._evidence.touches(*place)
        # The less sure it is whether a barrel stands there, the less sign of a hand is needed.
        sureness = abs(barrel_odds(after.mean)) if after else 0.0
        most = max(_WELL_TOUCHED, parameters.MOST_TOUCH_COST + _SEEN_TO_CHANGE - sureness) if after else _MAYBE_TOUCHED
        if sum(touch.visit is not None and touch.cost <= _MAYBE_TOUCHED for touch in touches) > 1:
            most = max(most, _MAYBE_TOUCHED)  # One hand may have undone what another did, before the cell was seen.
        one_too_many = len(self._filled) > len(self._emptied) + len(self._history.held)
        if one_too_many and self._faces[place.cell] != EMPTY and sureness < CONTRADICTS:
            most = max(most, parameters.MOST_TOUCH_COST)  # It must have come from somewhere.
        return [touch for touch in touches if touch.cost <= most]


def _misread_again(before: Sighting, after: Sighting, face: str) -> float:
    """A top that reads wrongly at both ends of a move pays little for the second time."""
    return (1 - parameters.REPEATED_READING) * min(each.cost(face) - min(each.costs[1:]) for each in (before, after))


def _read_as_turned(before: Sighting, after: Sighting, shown: str, face: str) -> float:
    """Had it not been turned over, a top that was read rightly would now be misread."""
    if not (before.is_firm and after.is_firm):
        return 0.0
    changes = before.cost(face) - before.cost(shown), after.cost(shown) - after.cost(face)
    return parameters.NEW_MISREADING * max(min(*changes, parameters.FOULS["turned_up"]), 0)


def _best(touches: list[Touch]) -> list[Touch]:
    least = min(touch.cost for touch in touches)
    return [touch for touch in touches if touch.cost < least + _WELL_TOUCHED]


def _together(lift: Touch, put: Touch) -> float | None:
    """The cost of one hand making these two touches in this order, or None if it cannot have."""
    if lift.possible[0] > put.possible[1]:
        return None
    cost = lift.cost + put.cost + parameters.OUT_OF_ORDER * (lift.likely[0] > put.likely[1] + SLACK_SECONDS)
    one, other = lift.visit, put.visit
    if one is None or other is None or one.hand == other.hand:
        return cost
    # Two arms side by side may be taken for each other.
    side_by_side = not (one.blind or other.blind) and one.seconds_with(other) >= -SLACK_SECONDS
    return cost + parameters.UNUSUAL + same_arm(one, other) if side_by_side else None


def _time(touch: Touch) -> float:
    """When the barrel was let go, as nearly as is known."""
    return min(touch.likely[1], touch.possible[1] - SLACK_SECONDS * (touch.visit is not None))
