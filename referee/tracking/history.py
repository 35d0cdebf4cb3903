"""One way that the game may have gone."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from referee import parameters
from referee.board import Cell, Seat
from referee.events import Action, Correction, Event, Foul, Outcome
from referee.game import apply
from referee.state import EMPTY, Barrel, State
from referee.tracking.hand_state import Visit


@dataclass(frozen=True, slots=True)
class Deed:
    """What a hand did with one barrel. A cell of None is off the board, and the same cell twice is turning it over."""

    start: Cell | None
    end: Cell | None
    face: str
    """What the barrel shows afterwards."""
    time: float
    visit: Visit | None = None


@dataclass(frozen=True, slots=True)
class Held:
    """A barrel in a hand. It is not missing, so a history's `table` still has it on its cell."""

    cell: Cell
    since: float
    visit: Visit | None

    def cost(self, time: float) -> float:
        """Of its having been held until a time. It grows to that of a barrel that is missing."""
        if self.visit and (not self.visit.over or self.visit.rested or time <= self.visit.end):
            return 0.0
        middle, spread = parameters.HOLD_LOG_SECONDS
        seconds = max(time - (self.visit.end if self.visit else self.since), 0.01)
        still_away = 0.5 * math.erfc((math.log(seconds) - middle) / spread / math.sqrt(2))
        return min(parameters.CARRIED_OFF - math.log(still_away + 1e-9), parameters.FOULS["barrel_missing"])


class Why(Enum):
    """Why the board does not show the game's position, if it is not for a foul."""

    FLIP_DUE = auto()
    CALLING = auto()
    TAKE_OFF = auto()
    RESTORE = auto()


@dataclass(frozen=True, slots=True)
class Pending:
    why: Why
    seat: Seat | None = None


@dataclass(frozen=True, slots=True)
class OpenTurn:
    """The newest move or foul, for as long as its barrel may still be put back or moved on."""

    before: "History"
    deed: Deed
    """From where the barrel stood before to where it is now."""
    seat: Seat | None
    arm: float = 0.0
    """What it cost to take the arm for that seat's."""
    foul: Foul | None = None
    """As it was first made."""


@dataclass(frozen=True)
class History:
    events: tuple[Event, ...]
    """Their times are those at which they were done, not announced."""
    state: State
    table: State
    """The barrels as they really stand. It differs from `state` during a foul, or while something is pending."""
    cost: float = 0.0
    held: tuple[Held, ...] = ()
    pending: Pending | None = None
    last: OpenTurn | None = None
    turn_unknown: bool = False
    turns: int = 0
    peeker: Seat | None = None
    """Who has just peeked beyond doubt, by carrying a barrel off the board."""

    @cached_property
    def faces(self) -> str:
        """What the camera should see."""
        return (
            self.table.changed(tuple((each.cell, None) for each in self.held)).faces if self.held else self.table.faces
        )

    @property
    def owners(self) -> tuple[frozenset[Seat], ...]:
        return tuple([barrel.owners for barrel in self.table.barrels if barrel])

    @property
    def astray(self) -> tuple[Cell, ...]:
        """Where the table differs from the game's position."""
        cells = zip(self.state.board.cells, self.state.faces, self.table.faces, strict=True)
        return tuple(cell for cell, due, shown in cells if due != shown)

    @property
    def foul(self) -> Foul | None:
        """The foul that is open."""
        return self.last.foul if self.last else None

    def costing(self, cost: float) -> "History":
        if not cost:
            return self
        return History(
            self.events,
            self.state,
            self.table,
            self.cost + cost,
            self.held,
            self.pending,
            self.last,
            self.turn_unknown,
            self.turns,
            self.peeker,
        )

    def then(self, event: Event, cost: float = 0.0) -> "History":
        """After an event that leaves the table showing the game's position."""
        state = apply(self.state, event)
        return History((*self.events, event), state, state, self.cost + cost, self.held, turns=self.turns)

    def showing(self, table: State, pending: Pending | None) -> "History":
        if table.faces == self.state.faces:
            return replace(self, table=self.state, pending=None)
        return replace(self, table=table, pending=pending)

    def caught_up(self, table: State, time: float, cost: float = 0.0) -> "History":
        """The game goes on from these barrels, with nobody accused."""
        return self.then(Correction(Action.CAUGHT_UP, self.state.changes_to(table), time=time), cost)

    def fouled(self, foul: Foul, deed: Deed, cost: float, first: Foul | None = None) -> "History":
        """With an open foul, which this deed made."""
        table = done(self.state, deed)
        foul = replace(foul, leaves=table[foul.end])
        last = OpenTurn(self, deed, foul.seat, foul=first or foul)
        return History(
            (*self.events, foul), self.state, table, self.cost + cost, self.held, None, last, turns=self.turns + 1
        )

    def foul_stands(self) -> "History":
        fouls = ((at, event) for at, event in enumerate(self.events) if isinstance(event, Foul))
        at, foul = [(at, foul) for at, foul in fouls if foul.outcome == Outcome.OPEN][-1]
        stands = replace(foul, outcome=Outcome.STANDS)
        state, events = apply(self.state, stands), (*self.events[:at], stands, *self.events[at + 1 :])
        miscounted = self.table.faces.count(EMPTY) != self.state.faces.count(EMPTY)
        cost = self.cost + parameters.FOUL_STANDS + parameters.ONE_SHORT * miscounted
        return History(events, state, state, cost, self.held, turns=self.turns)


def done(table: State, deed: Deed) -> State:
    """The table after a deed."""
    barrel = (table[deed.start] if deed.start else None) or table.anyones
    if deed.end and barrel.face != deed.face:
        barrel = Barrel.of(deed.face) if deed.face.isupper() else replace(barrel, flipped=True)
    changes = ((deed.start, None), (deed.end, barrel))
    return table.changed(tuple((cell, each) for cell, each in changes if cell))
