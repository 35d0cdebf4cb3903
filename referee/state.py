"""The whole truth about a game at one moment, owners included."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from referee.board import CLOCKWISE, SIZES, Board, Cell, Seat, barrels_each
from referee.refusals import GameRefusal, Refused

JUMP_OWN = "jump-own"
NO_REVERSAL = "no-reversal"
HOUSE_RULES = (JUMP_OWN, NO_REVERSAL)

EMPTY = "."
FLIPPED = "o"


def house_rules(names: str) -> frozenset[str]:
    """The rules that a text such as `jump-own,no-reversal` names."""
    rules = frozenset(names.lower().replace(",", " ").replace("_", "-").split())
    for unknown in sorted(rules.difference(HOUSE_RULES)):
        raise Refused(GameRefusal.BAD_RULE, unknown)
    return rules


@dataclass(frozen=True, slots=True)
class Barrel:
    owners: frozenset[Seat]
    """Who may own it: one seat, unless the referee lost track of a flipped barrel."""
    flipped: bool = False

    @classmethod
    def of(cls, seat: Seat, flipped: bool = False) -> "Barrel":
        return cls(frozenset({seat}), flipped)

    @property
    def owner(self) -> Seat | None:
        return next(iter(self.owners)) if len(self.owners) == 1 else None

    @property
    def face(self) -> str:
        """What anyone sees from above."""
        return FLIPPED if self.flipped else min(self.owners)

    @property
    def letter(self) -> str:
        """Its letter in a position with owners."""
        return (self.owner or FLIPPED).lower() if self.flipped else self.face


Changes = tuple[tuple[Cell, Barrel | None], ...]


@dataclass(frozen=True)
class State:
    board: Board
    seats: tuple[Seat, ...]
    barrels: tuple[Barrel | None, ...]
    """In the order of `board.cells`."""
    rules: frozenset[str] = frozenset()
    turn: Seat | None = None
    """None until somebody has begun."""
    direction: int = 0
    """1 is clockwise and -1 the other way; 0 until the second turn has shown which."""
    previous: Seat | None = None
    """Who took the last turn."""
    last_move: tuple[Cell, Cell] | None = None
    """The last turn's move; None after a peek."""
    out: frozenset[Seat] = frozenset()
    winner: Seat | None = None

    @classmethod
    def start(cls, seats: tuple[Seat, ...] = ("S", "N"), size: int = 6, rules: Iterable[str] = ()) -> "State":
        board = Board(size)
        barrels = tuple(Barrel.of(seat) if seat else None for seat in board.homes(seats))
        return cls(board, seats, barrels, frozenset(rules))

    @classmethod
    def from_position(
        cls, position: str, seats: tuple[Seat, ...], turn: Seat | None = None, rules: Iterable[str] = ()
    ) -> "State":
        rows = position.strip().split("/")
        if len(rows) not in SIZES:
            raise Refused(GameRefusal.BAD_ROWS, str(len(rows)))
        for row in rows:
            if len(row) != len(rows):
                raise Refused(GameRefusal.BAD_ROW, row)
        if turn is not None and turn not in seats:
            raise Refused(GameRefusal.NOT_SEATED, turn)
        barrels = tuple(_barrel(letter, seats) for letter in "".join(rows))
        for seat in seats:
            if sum(barrel is not None and barrel.owner == seat for barrel in barrels) > barrels_each(seats):
                raise Refused(GameRefusal.TOO_MANY_BARRELS, seat)
        if sum(barrel is not None for barrel in barrels) > barrels_each(seats) * len(seats):
            raise Refused(GameRefusal.TOO_MANY_BARRELS, FLIPPED)
        return cls(Board(len(rows)), seats, barrels, frozenset(rules), turn)

    def __getitem__(self, cell: Cell) -> Barrel | None:
        return self.barrels[self.board.index(cell)]

    @cached_property
    def faces(self) -> str:
        """One letter a cell, as seen from above."""
        return "".join([barrel.face if barrel else EMPTY for barrel in self.barrels])

    def position(self, owners: bool = True) -> str:
        letters = "".join(barrel.letter if barrel else EMPTY for barrel in self.barrels) if owners else self.faces
        return in_rows(letters, self.board.size)

    @property
    def playing(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.seats if seat not in self.out)

    @property
    def spare(self) -> int:
        """How many barrels too many are on the board. Below 0, some are lost."""
        return len(self.faces) - self.faces.count(EMPTY) - barrels_each(self.seats) * len(self.playing)

    @property
    def anyones(self) -> Barrel:
        """A flipped barrel of which nothing is known."""
        return Barrel(frozenset(self.playing), flipped=True)

    def changed(self, changes: Changes) -> "State":
        barrels, faces = list(self.barrels), list(self.faces)
        for cell, barrel in changes:
            at = self.board.index(cell)
            barrels[at], faces[at] = barrel, barrel.face if barrel else EMPTY
        return self._with(barrels=tuple(barrels), faces="".join(faces))

    def with_turn(self, turn: Seat, direction: int, previous: Seat, last_move: tuple[Cell, Cell] | None) -> "State":
        return self._with(turn=turn, direction=direction, previous=previous, last_move=last_move)

    def _with(self, **changes: object) -> "State":
        """As `replace`, which the tracker's search would spend much of its time in. It keeps `faces` too."""
        state = object.__new__(State)
        state.__dict__.update(self.__dict__, **changes)
        return state

    def changes_to(self, other: "State") -> Changes:
        pairs = zip(self.board.cells, self.barrels, other.barrels, strict=True)
        return tuple((cell, new) for cell, old, new in pairs if old != new)

    def narrowed(self) -> "State":
        """Strike a seat from doubtful barrels once all of its barrels are accounted for."""
        state = self
        for seat in self.seats:
            known = sum(barrel is not None and barrel.owner == seat for barrel in state.barrels)
            if known < barrels_each(self.seats) and seat not in self.out:
                continue
            state = state.changed(
                tuple(
                    (cell, replace(barrel, owners=barrel.owners - {seat}))
                    for cell, barrel in zip(state.board.cells, state.barrels, strict=True)
                    if barrel and barrel.owner is None and seat in barrel.owners
                )
            )
        return self if state == self else state.narrowed()


def in_rows(letters: str, size: int) -> str:
    return "/".join(letters[at : at + size] for at in range(0, size * size, size))


def _barrel(letter: str, seats: tuple[Seat, ...]) -> Barrel | None:
    if letter == EMPTY:
        return None
    if letter == FLIPPED:
        return Barrel(frozenset(seats), flipped=True)
    if letter.upper() not in seats:
        raise Refused(GameRefusal.NOT_SEATED if letter.upper() in CLOCKWISE else GameRefusal.BAD_LETTER, letter)
    return Barrel.of(letter.upper(), flipped=letter.islower())
