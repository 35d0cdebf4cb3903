"""One way that the game may have gone."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from referee.board import Cell, Seat
from referee.events import Event, Foul, FoulCode, Move, Outcome
from referee.game import apply
from referee.reading import Reach
from referee.state import EMPTY, Barrel, State


class Why(Enum):
    """Why the board does not show the game's position."""

    FOUL = auto()
    FLIP_DUE = auto()
    CALLING = auto()
    TAKE_OFF = auto()
    RESTORE = auto()


@dataclass(frozen=True, slots=True)
class Pending:
    why: Why
    cell: Cell | None = None
    """Where the barrel in question is now."""
    seat: Seat | None = None
    deposit: float = 0.0
    """Cost that is given back if a barrel that left the board returns."""


@dataclass(frozen=True, slots=True)
class LastMove:
    """The newest move, for as long as its player may still take it back or jump on."""

    move: Move
    before: State
    reach: Reach | None
    arm: float = 0.0
    """What it cost to take that reach for the player's."""


@dataclass(frozen=True, slots=True)
class Deed:
    """What a hand did with one barrel. A cell of None is off the board, and the same cell twice is turning it over."""

    start: Cell | None
    end: Cell | None
    face: str
    """What the barrel shows afterwards."""


@dataclass(frozen=True)
class History:
    events: tuple[Event, ...]
    """Their times are those of the steps in which they happened."""
    state: State
    table: State
    """The barrels as they really stand. It differs from `state` only while something is pending."""
    cost: float = 0.0
    pending: Pending | None = None
    last: LastMove | None = None
    turn_unknown: bool = False
    older: int = 0
    """How many of the events come from before the newest step."""
    guessed: bool = False
    """The newest step has a move with an end that nobody has seen yet."""
    clock: float = 0.0
    """When a barrel was last let go."""
    actors: tuple[Reach, ...] = ()
    """The last few reaches that took a turn."""

    def has_acted(self, reach: Reach) -> bool:
        return any(actor.number == reach.number for actor in self.actors)

    def costing(self, cost: float) -> "History":
        return replace(self, cost=self.cost + cost) if cost else self

    def then(self, event: Event, cost: float = 0.0) -> "History":
        """After an event that leaves the board showing the game's position."""
        state = apply(self.state, event)
        return History((*self.events, event), state, state, self.cost + cost, older=self.older, guessed=self.guessed)

    def showing(self, table: State, pending: Pending | None) -> "History":
        if table.faces == self.state.faces:
            return replace(self, table=self.state, pending=None)
        return replace(self, table=table, pending=pending)

    @property
    def deposit(self) -> float:
        return self.pending.deposit if self.pending else 0.0

    @property
    def barrel_off_the_board(self) -> bool:
        return self.pending is not None and self.table.faces.count(EMPTY) > self.state.faces.count(EMPTY)

    @property
    def lost_from(self) -> Cell | None:
        """Where a barrel last went missing for good."""
        standing = (e for e in reversed(self.events) if isinstance(e, Foul) and e.outcome == Outcome.STANDS)
        return next((foul.start for foul in standing if foul.code == FoulCode.BARREL_MISSING), None)

    @property
    def foul(self) -> Foul | None:
        """The foul that is open."""
        if self.pending is None or self.pending.why != Why.FOUL:
            return None
        return next((e for e in reversed(self.events) if isinstance(e, Foul) and e.outcome == Outcome.OPEN), None)

    def foul_ended(self, outcome: Outcome) -> "History":
        foul = self.foul
        assert foul is not None
        ended = replace(foul, outcome=outcome)
        state = apply(self.state, ended)
        events = tuple(ended if event is foul else event for event in self.events)
        last = None if outcome == Outcome.STANDS else self.last
        return replace(self, events=events, state=state, table=state, pending=None, last=last)

    @property
    def astray(self) -> tuple[Cell, ...]:
        """Where the board differs from the game's position."""
        cells = zip(self.state.board.cells, self.state.faces, self.table.faces, strict=True)
        return tuple(cell for cell, due, shown in cells if due != shown)


def turned_to(barrel: Barrel, face: str) -> Barrel:
    if barrel.face == face:
        return barrel
    return Barrel.of(face) if face.isupper() else replace(barrel, flipped=True)


def faces_after(table: State, deed: Deed) -> str:
    faces = list(table.faces)
    for cell, face in ((deed.start, EMPTY), (deed.end, deed.face)):
        if cell:
            faces[table.board.index(cell)] = face
    return "".join(faces)


def done(table: State, deed: Deed) -> State:
    """The table after a deed."""
    barrel = (table[deed.start] if deed.start else None) or table.anyones
    changes = ((deed.start, None), (deed.end, turned_to(barrel, deed.face)))
    return table.changed(tuple((cell, each) for cell, each in changes if cell))
