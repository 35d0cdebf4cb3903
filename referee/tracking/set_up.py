"""Recognises a start position by its pattern of like tops, and says what keeps the board from being one."""

from functools import cache

from referee.board import SEATINGS, Board, Seat
from referee.causes import Cause
from referee.game import apply
from referee.reading import Costs, Reading, barrel_odds, cost_of, likeliest
from referee.rules import legal_moves, on_turn
from referee.state import EMPTY, FLIPPED, State, in_rows
from referee.tracking.evidence import CONTRADICTS
from referee.view import Notice, NoticeCode

HIDDEN, SYMBOL = "?", "*"
_LEEWAY = 1.5 * CONTRADICTS
"""How much a start position may contradict the board: a faint misreading must not keep a game from beginning."""
_FAINT = 3.0
"""A barrel in a home that reads as plain by no more than this may show a faint symbol, if the set has such."""
_HARD_TO_READ = (Cause.FAINT_SYMBOLS, Cause.BLUR)
_MOVES_IN = 2


def kinds(reading: Reading) -> str:
    """For each cell, `EMPTY`, `FLIPPED`, `SYMBOL` or `HIDDEN`."""
    faces = (
        likeliest(costs) if visible else HIDDEN for costs, visible in zip(reading.costs, reading.visible, strict=True)
    )
    return "".join(SYMBOL if face.isupper() else face for face in faces)


def _cost(costs: Costs, face: str, whose: bool, faint: bool) -> float:
    if face == EMPTY:
        return costs[0]
    symbol = min(costs[2:])
    return min(symbol, max(costs[1], symbol - _FAINT * faint)) + whose * max(cost_of(costs, face) - symbol - 1, 0)


def _shows(state: State, reading: Reading, whose: bool) -> bool:
    """A hand may hide the middle of the board, but no cell that could be a home."""
    total, faint = 0.0, reading.cause in _HARD_TO_READ
    for face, home, costs, visible in zip(
        state.faces, state.board.homes(SEATINGS[-1]), reading.costs, reading.visible, strict=True
    ):
        cost = _cost(costs, face, whose, faint) if visible else CONTRADICTS * (home is not None or face != EMPTY)
        total += cost
        if cost >= CONTRADICTS or total > _LEEWAY:
            return False
    return True


@cache
def _start(seats: tuple[Seat, ...], size: int) -> State:
    return State.start(seats, size)


def is_set_up(state: State) -> bool:
    return state.faces == _start(state.seats, state.board.size).faces


def seated(board: Board, reading: Reading) -> tuple[Seat, ...] | None:
    """Who plays, if the board plainly shows a start position."""
    seats = next((seats for seats in SEATINGS if _shows(_start(seats, board.size), reading, whose=True)), None)
    return seats if seats and not _barrel_in_doubt(board, reading, seats) else None


def homes_filled(board: Board, reading: Reading) -> tuple[Seat, ...] | None:
    """Who plays, if the board may show a start position. Any symbol may stand in any home."""
    return next((seats for seats in SEATINGS if _shows(_start(seats, board.size), reading, whose=False)), None)


def _barrel_in_doubt(board: Board, reading: Reading, seats: tuple[Seat, ...]) -> bool:
    """Whether a home reads sooner as empty or plain, with nothing wrong with the picture to account for it."""
    homes = zip(board.homes(seats), kinds(reading), strict=True)
    return not reading.cause and any(home and kind != SYMBOL for home, kind in homes)


def just_begun(board: Board, reading: Reading, rules: frozenset[str]) -> State | None:
    """The position that the board shows, if it is one or two moves from a start.

    Players who begin are not waited for because a barrel seems to be in the wrong home: it may be misread.
    """
    seen = kinds(reading)
    if HIDDEN in seen:
        return None
    for seats in SEATINGS:
        states = [State.start(seats, board.size, rules)]
        moved = {
            cell: abs(barrel_odds(costs))
            for cell, kind, face, costs in zip(board.cells, seen, states[0].faces, reading.costs, strict=True)
            if (kind == EMPTY) != (face == EMPTY)
        }
        if sum(sureness >= CONTRADICTS for sureness in moved.values()) > 2 * _MOVES_IN:
            continue
        for _ in range(_MOVES_IN):
            moves = ((state, move) for state in states for seat in on_turn(state) for move in legal_moves(state, seat))
            states = [apply(state, move) for state, move in moves if move.start in moved and move.end in moved]
            if found := [state for state in states if _shows(state, reading, whose=False)]:
                return min(found, key=lambda state: sum(map(cost_of, reading.costs, state.faces)))
    return None


def is_undone(start: State, reading: Reading, may_be_held: bool) -> bool:
    """Whether the board shows more barrels than a start position has, or fewer. One of them `may_be_held`."""
    cells = zip(start.faces, reading.costs, reading.visible, strict=True)
    seen = [(face != EMPTY, barrel_odds(costs)) for face, costs, visible in cells if visible]
    due, plain = len(start.faces) - start.faces.count(EMPTY), sum(odds >= CONTRADICTS for _, odds in seen)
    most = len(start.faces) - sum(odds <= -CONTRADICTS for _, odds in seen)
    # Engraved homes read faintly as barrels: on a board that is still empty, or where the first mover stood.
    faint = sum(home and 0 < odds < CONTRADICTS for home, odds in seen)
    return plain + max(faint - 1, 0) > due or most < due - may_be_held


def left_home(board: Board, reading: Reading, seats: tuple[Seat, ...]) -> bool:
    """Whether the board shows all the barrels of these seats, and more than one of them outside the homes."""
    seen, homes = kinds(reading), board.homes(seats)
    outside = sum(kind != EMPTY and home is None for kind, home in zip(seen, homes, strict=True))
    return HIDDEN not in seen and seen.count(EMPTY) == homes.count(None) and outside > 1


def as_seen(board: Board, reading: Reading) -> str:
    """A position for the editor to start from. A symbol that is not known goes to the nearest side."""
    letters = []
    for cell, kind, costs in zip(board.cells, kinds(reading), reading.costs, strict=True):
        x, y = board.xy(cell)
        distances = dict(zip("SNWE", (board.size - 1 - y, y, x, board.size - 1 - x), strict=True))
        seat = min(distances, key=lambda seat: (cost_of(costs, seat) > min(costs[2:]) + 1, distances[seat]))
        letters.append({SYMBOL: seat, HIDDEN: EMPTY}.get(kind, kind))
    return in_rows("".join(letters), board.size)


def _fills_the_homes(board: Board, seen: dict[str, str]) -> bool:
    occupied = [kind != EMPTY for kind in seen.values()]
    return any(occupied == [home is not None for home in board.homes(seats)] for seats in SEATINGS)


def awaited(board: Board, reading: Reading) -> Notice | None:
    """What keeps the board from being the start position that it is nearest to."""
    seen = dict(zip(board.cells, kinds(reading), strict=True))
    barrels = sum(kind in (SYMBOL, FLIPPED) for kind in seen.values())

    def faults(seats: tuple[Seat, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        homes = dict(zip(board.cells, board.homes(seats), strict=True))
        missing = tuple(cell for cell, kind in seen.items() if homes[cell] and kind == EMPTY)
        extra = tuple(cell for cell, kind in seen.items() if kind == FLIPPED or (kind == SYMBOL and not homes[cell]))
        return missing, extra

    if (seats := homes_filled(board, reading)) and not _barrel_in_doubt(board, reading, seats):
        cells = zip(board.cells, board.homes(seats), reading.costs, strict=True)
        wrong = tuple(cell for cell, home, costs in cells if home and cost_of(costs, home) > min(costs[2:]) + 2)
        return Notice(NoticeCode.WRONG_HOME, wrong) if wrong else None
    if reading.cause in _HARD_TO_READ and _fills_the_homes(board, seen):
        return None  # The barrels only seem to be flipped.
    missing, extra = min(map(faults, SEATINGS), key=lambda each: len(each[0]) + 2 * len(each[1]))
    if len(extra) > 2 and barrels >= 8:
        return Notice(NoticeCode.MID_GAME)
    if extra:
        return Notice(NoticeCode.EXTRA, extra)
    return Notice(NoticeCode.MISSING, missing) if missing and barrels else None
