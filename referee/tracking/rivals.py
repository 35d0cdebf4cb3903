"""The histories that compete to explain the evidence, and the merging of those that have the same future."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from referee import parameters
from referee.events import Action, Correction, Event, Foul, Move, Outcome
from referee.state import EMPTY, Barrel
from referee.tracking.evidence import Evidence
from referee.tracking.hand_state import Visit
from referee.tracking.history import History

ACCUSATION = math.log(parameters.SURE_TO_ACCUSE / (1 - parameters.SURE_TO_ACCUSE))
"""By how much a history with a foul must beat one without."""
DOUBT = math.log(parameters.SURE_OF_OWNER / (1 - parameters.SURE_OF_OWNER))
RECENT = 8
"""Events or visits. Older ones are not looked at again."""
_RIVALS = 8


@dataclass(frozen=True, slots=True)
class Use:
    """A visit that a history has given a meaning."""

    visit: Visit
    took_turn: bool
    peek: float | None = None
    """The log odds, if it was taken for a peek."""


@dataclass(frozen=True)
class Rival:
    """A history, with how it fits the evidence."""

    history: History
    misfit: float = 0.0
    """The cost of this window's sightings."""
    outlook: float = 0.0
    """The same, if further deeds explain what they can."""
    uses: tuple[Use, ...] = ()
    clock: tuple[float, float] = (-math.inf, -math.inf)
    """The time of its last deed: the earliest possible, and the earliest likely."""
    gaps: Mapping[int, int] = field(default_factory=dict)
    """For each cell that it has changed, the gap of the last change. Those not seen since outlast the window."""
    cost: float = 0.0
    """All told. It is set once the search is over."""
    skipped: float = 0.0
    """What the outlook lacks for barrels that came before its clock, and can no longer be explained."""

    def unconfirmed(self, evidence: Evidence) -> list[int]:
        return [cell for cell, gap in self.gaps.items() if evidence.after(cell, gap) is None]

    def has_seen_both_ends(self, move: Move | Foul, evidence: Evidence) -> bool:
        """Whether the cells of a move have been seen since it was made."""
        return set(map(self.history.state.board.index, (move.start, move.end))).isdisjoint(self.unconfirmed(evidence))

    def may_have_moved(self, evidence: Evidence, since: float) -> Iterator[Visit]:
        """The visits since a time that made no move in it, and left a barrel and an empty cell out of sight."""
        moved = {use.visit for use in self.uses if use.took_turn and use.peek is None}
        for visit in evidence.visits.since(since):
            kinds = {self.history.faces[cell] == EMPTY for cell in evidence.hidden_since(visit)}
            if len(kinds) > 1 and not visit.blind and visit not in moved:
                yield visit

    def fixed(self, evidence: Evidence, best: float) -> "Rival":
        """As the start of the next window."""
        gaps = {cell: int(bool(evidence.sightings[cell])) for cell in self.unconfirmed(evidence)}
        return Rival(
            self.history.costing(self.misfit - best), 0.0, 0.0, self.uses[-RECENT:], self.clock, gaps, self.cost - best
        )


def future(history: History) -> Hashable:
    """What two histories must share to have the same future, owners aside."""
    state, last = history.state, history.last
    turn = (state.turn, state.direction, state.out, state.winner, history.turn_unknown)
    held = frozenset(each.cell for each in history.held)
    return history.table.faces, state.faces, held, turn, history.pending, last and last.foul and last.foul.code


def last_hand(uses: tuple[Use, ...]) -> int | None:
    """The hand that took the last turn, if it was seen."""
    return next((each.visit.hand for each in reversed(uses) if each.took_turn), None)


def standing_fouls(events: Sequence[Event]) -> int:
    return sum(isinstance(event, Foul) and event.outcome == Outcome.STANDS for event in events)


def merged(rivals: list[Rival], in_view: frozenset[int], blind: bool) -> list[Rival]:
    """One history for each future, best first. Where others nearly as good had other owners or moves, it says so.

    `in_view` are the hands over the board, and `blind` says that there was a spell in which none could be seen.
    """
    kept: dict[Hashable, Rival] = {}
    for rival in sorted(rivals, key=lambda each: each.cost + ACCUSATION * standing_fouls(each.history.events)):
        # A hand that has had its turn is unlikely to take another before it leaves.
        hand = last_hand(rival.uses)
        key = future(rival.history), hand if hand in in_view else None
        better = kept.setdefault(key, rival)
        if rival is not better and rival.cost < better.cost + DOUBT + parameters.WHICH_MOVE * blind:
            kept[key] = replace(better, history=_in_doubt(better.history, rival.history))
    return sorted(kept.values(), key=lambda each: each.cost)[:_RIVALS]


def _in_doubt(history: History, other: History) -> History:
    state = history.state
    changes = tuple(
        (cell, Barrel(ours.owners | theirs.owners, flipped=True))
        for cell, ours, theirs in zip(state.board.cells, state.barrels, other.state.barrels, strict=True)
        if ours and theirs and not theirs.owners <= ours.owners
    )
    if not changes or state.winner:
        return history
    moves = {(event.start, event.end) for event in other.events[-2 * RECENT :] if isinstance(event, Move)}
    recent = (
        replace(event, guessed=True) if isinstance(event, Move) and (event.start, event.end) not in moves else event
        for event in history.events[-RECENT:]
    )
    doubt = Correction(Action.DOUBT, changes, time=history.events[-1].time if history.events else None)
    doubted = state.changed(changes)
    table = history.table.changed(
        tuple((cell, barrel) for cell, barrel in changes if history.table[cell] == state[cell])
    )
    last = history.last
    if last and last.foul:
        # The doubt outlasts the foul's being put back.
        last = replace(last, before=replace(last.before.then(doubt), last=None))
    return replace(history, events=(*history.events[:-RECENT], *recent, doubt), state=doubted, table=table, last=last)
