"""Decides how much of the likeliest history is sure enough to tell, and keeps the record of what was told."""

from collections.abc import Hashable
from dataclasses import replace

from referee.corrections import takes_turn
from referee.events import Action, Call, Correction, Event, Foul, FoulCode, Move, Outcome, Peek
from referee.game import Game, apply
from referee.tracking.history import History
from referee.tracking.meanings import MISSING_AFTER

CLEARLY = 2.0
"""By how much a ruling must beat every history that lacks it."""
_WAIT = {FoulCode.BARREL_MISSING: MISSING_AFTER, FoulCode.BARREL_ADDED: 3.0, FoulCode.MISSED_FLIP: 1.5}
_MISCOUNTS = (FoulCode.BARREL_MISSING, FoulCode.BARREL_ADDED)
_FOUL_WAIT, _HAND_WAIT, _CALL_WAIT = 0.35, 2.5, 1.0
"""Seconds for which a foul, a foul whose hand is still there, and a call must hold."""


def _name(event: Event) -> Hashable:
    """What stays the same about an event while its seat, outcome or code are still being weighed."""
    match event:
        case Move(_, start, end) | Foul(_, _, start, end):
            return type(event).__name__, event.time, start, end
        case Call(seat, right):
            return "Call", event.time, seat, right
        case Correction(action):
            return action, event.time
    return "Peek", event.time


class Announcer:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.revised_at: float | None = None
        self.holding_back = False
        """The likeliest history has something in it that is not clear enough to tell."""
        self._told = game.events
        self._passed_over: set[Hashable] = set()
        self._times = {_name(event): event.time for event in game.events}
        self._warnings = {_name(event): event for event in game.events if isinstance(event, Foul)}

    def announce(self, rivals: list[History], time: float, hand_there: bool) -> None:
        """`hand_there` says that a hand that may be the newest deed's is still over the board."""
        best = rivals[0]
        close = [{_name(event) for event in rival.events} for rival in rivals if rival.cost < CLEARLY]
        events, self.holding_back = list(best.events), False
        for at in range(max(best.older - 4, 0), len(events)):
            event, name = events[at], _name(events[at])
            if name in self._times:
                continue
            disputed = any(name not in names for names in close)
            if not self._is_ready(best, at, disputed, time - (event.time or 0), hand_there):
                self.holding_back = not isinstance(event, Foul) or disputed
                del events[at:]
                break
        # What is still being weighed must not make the page jump back and forth.
        if len(events) < len(best.events) and _turns(events) < _turns(self._told) and not best.foul:
            return
        told = self._with_warnings(events, close)
        if told != self._told:
            self._tell(told, time)

    @staticmethod
    def _is_ready(best: History, at: int, disputed: bool, age: float, hand_there: bool) -> bool:
        event = best.events[at]
        followed = any(takes_turn(later) or isinstance(later, Call) for later in best.events[at + 1 :])
        match event:
            case Foul(code, _, start, end, outcome=Outcome.OPEN):
                wait = _WAIT.get(code, _HAND_WAIT if hand_there else _FOUL_WAIT)
                if code == FoulCode.EARLY_FLIP and start == end:
                    wait = MISSING_AFTER  # A barrel that has fallen over shows no symbol either.
                return age >= wait and not (
                    disputed or best.guessed or (hand_there and code == FoulCode.BARREL_MISSING)
                )
            case Call() | Correction(Action.SHOWN):
                return age >= _CALL_WAIT and not disputed
            case Correction(Action.CAUGHT_UP):
                return followed or not best.turn_unknown
            case Peek():
                return at < best.older or not best.guessed
            case Move():
                return at < best.older or not (disputed or best.guessed)
        return True

    def _with_warnings(self, events: list[Event], close: list[set[Hashable]]) -> tuple[Event, ...]:
        """Every warning that was shown stays on record, and no foul is added to it on thin evidence."""
        kept: list[Event] = []
        for event in events:
            if isinstance(event, Foul) and _name(event) not in self._warnings:
                if event.outcome == Outcome.PUT_BACK:
                    continue
                # A miscount that play outran before its warning was due may only be a misreading.
                outrun = event.outcome == Outcome.STANDS and event.code in _MISCOUNTS
                if outrun or _name(event) in self._passed_over or any(_name(event) not in names for names in close):
                    self._passed_over.add(_name(event))
                    state = Game(self.game.start, tuple(kept)).state
                    after = apply(state, event)
                    event = Correction(Action.CAUGHT_UP, state.changes_to(after), after.turn, event.time)
                else:
                    self._warnings[_name(event)] = event
            kept.append(event)
        names = {_name(event) for event in kept}
        for name, foul in self._warnings.items():
            if name not in names:
                at = sum((event.time or 0) <= (foul.time or 0) for event in kept)
                kept.insert(at, replace(foul, outcome=Outcome.WITHDRAWN))
        return tuple(kept)

    def _tell(self, events: tuple[Event, ...], time: float) -> None:
        names = {_name(event) for event in events}
        if any(_name(event) not in names for event in list(filter(takes_turn, self._told))[:-1]):
            self.revised_at = time
        self._told = events
        stamped = tuple(replace(event, time=self._times.setdefault(_name(event), round(time, 2))) for event in events)
        old = self.game.events
        self.game = (
            self.game.then(*stamped[len(old) :]) if stamped[: len(old)] == old else Game(self.game.start, stamped)
        )


def _turns(events: list[Event] | tuple[Event, ...]) -> int:
    return sum(map(takes_turn, events))
