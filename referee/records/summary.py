"""A stored game as the list and the review need it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from referee.board import Seat
from referee.game import Game
from referee.records.agreement import Agreement, HelpUsed


@dataclass(frozen=True)
class GameSummary:
    """One line in the list of games."""

    id: str
    """A number. The virtual table's games have `virtual-` before it."""
    seats: tuple[Seat, ...]
    winner: Seat | None
    """None for a game that was abandoned, or whose record stops short."""
    turns: int
    fouls: int
    """Not counting warnings that were withdrawn."""
    seconds: float | None = None
    started: datetime | None = None
    """With a time zone."""
    title: str = ""
    names: Mapping[Seat, str] = field(default_factory=dict)
    fouls_by: Mapping[Seat, int] = field(default_factory=dict)
    live: bool = False
    """It was refereed at this table as it was played, and not typed, uploaded or imported."""
    on_screen: bool = False
    agreement: Agreement = field(default_factory=dict)


@dataclass(frozen=True)
class PlayerTotals:
    """One player's games. A player who gave no name is counted under their seat, and the computer has neither."""

    name: str
    seat: Seat | None
    games: int
    wins: int
    fouls: int


@dataclass(frozen=True)
class GameList:
    games: Sequence[GameSummary]
    """Newest first."""
    count: int
    """How many games there are on all pages together."""
    totals: Sequence[PlayerTotals] = ()
    """Most games first."""
    damaged: Sequence[str] = ()
    """Names of the files that were passed over."""


@dataclass(frozen=True)
class StoredGame:
    summary: GameSummary
    game: Game
    photos: frozenset[int] = frozenset()
    """The indexes in `game.events` that have a photo."""
    symbols: Mapping[Seat, bytes] = field(default_factory=dict)
    """A PNG of each seat's symbol, where the camera learned one."""
    has_footage: bool = False
    """Whether frames are kept, from which a report can be made. A typed or imported game has none."""
    help_used: Sequence[HelpUsed] = ()


@dataclass(frozen=True)
class Bundle:
    """A report of a moment at which the referee was wrong."""

    id: str
    size: int
    """In bytes."""
    ready: bool
    """False while its game runs."""
    saved: datetime | None = None
    game_id: str | None = None
    event: int | None = None
    """An index in the game's events, if the report was made in the review."""
    turn: int | None = None
    """The number of the turn that is reported, from 1; 0 for the set-up."""
