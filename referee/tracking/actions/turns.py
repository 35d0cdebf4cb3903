"""Rules on a deed as a turn: a new one, or a change to the one that is still open."""

from collections.abc import Iterator
from dataclasses import replace

from referee import parameters
from referee.board import Cell, Seat
from referee.events import Action, Correction, Foul, FoulCode, Outcome, Peek
from referee.rules import flips_at, judge_move, on_turn, routes
from referee.state import FLIPPED, State
from referee.tracking.arms import ArmCosts, same_arm
from referee.tracking.hand_state import SLACK_SECONDS
from referee.tracking.history import Deed, History, OpenTurn, Pending, Why, done
from referee.tracking.set_up import is_set_up


def acting(history: History) -> tuple[Seat, ...]:
    return history.state.playing if history.turn_unknown else on_turn(history.state)


def looker(arms: ArmCosts, seat: Seat) -> float:
    """The cost of an arm that lifts a barrel to look under it being a seat's."""
    return parameters.PEEK_FOR_ANOTHER if arms[seat] >= parameters.FOR_ANOTHER else arms[seat]


def peeks(history: History, cell: Cell | None, time: float, arms: ArmCosts, guessed: bool) -> Iterator[History]:
    """Only the player on turn can peek, so an idle reach by another costs nobody a turn."""
    for seat in acting(history):
        peeked = history.then(Peek(seat, cell, time, guessed), looker(arms, seat) + _backwards(history, seat))
        yield replace(peeked, table=history.table, pending=history.pending, turns=history.turns + 1)


def _backwards(history: History, seat: Seat) -> float:
    return parameters.ANTICLOCKWISE * (history.state.turn not in (None, seat) and not history.turn_unknown)


def new_turn(history: History, deed: Deed, arms: ArmCosts) -> Iterator[History]:
    """The deed, on a table that shows the game's position."""
    state, cell = history.state, deed.start or deed.end
    assert cell is not None
    barrel = state[deed.start] if deed.start else None
    if (deed.start and barrel is None) or (deed.end and deed.end != deed.start and state[deed.end]):
        return
    if barrel and deed.end not in (None, deed.start):
        yield from _moved(history, deed, arms)
    elif barrel is None and state.spare < 0:
        yield history.caught_up(done(state, deed).narrowed(), deed.time, parameters.FOULS["barrel_added"])
    elif barrel and deed.end and flips_at(state, barrel, cell):
        yield history.caught_up(done(state, deed), deed.time, parameters.LATE_FLIP)
    elif barrel and deed.end:
        code = FoulCode.TURNED_UP if barrel.flipped else FoulCode.EARLY_FLIP
        seat = min(state.playing, key=lambda seat: arms[seat] + (seat not in acting(history)))
        yield history.fouled(Foul(code, seat, cell, cell, None, time=deed.time), deed, _foul_cost(code, state, deed))
    else:
        code = FoulCode.BARREL_MISSING if barrel else FoulCode.BARREL_ADDED
        yield history.fouled(Foul(code, None, cell, cell, None, time=deed.time), deed, parameters.FOULS[code])


def _foul_cost(code: FoulCode, state: State, deed: Deed) -> float:
    barrel = state[deed.start] if deed.start else None
    another = barrel is not None and deed.face.isupper() and deed.face not in barrel.owners
    return parameters.FOULS[code] + parameters.OVERRULE * another


def _peeker_discount(history: History, seat: Seat) -> float:
    """By how much less a move out of turn costs, if its player has just been seen to peek."""
    return (parameters.FOULS["out_of_turn"] - parameters.PEEK_AND_MOVE) * (seat == history.peeker)


def _moved(history: History, deed: Deed, arms: ArmCosts) -> Iterator[History]:
    assert deed.start is not None
    state, may_act = history.state, acting(history)
    face = state.faces[state.board.index(deed.start)]
    if face in may_act:
        yield _ruled(history.costing(arms[face] + _backwards(history, face)), face, deed, arms[face], in_turn=True)
    elif face != FLIPPED:
        # It is a foul either way, and the arm only says which.
        seats = (seat for seat in (*may_act, face) if seat in state.playing)
        seat = min(seats, key=lambda seat: arms[seat] - _peeker_discount(history, seat))
        yield _ruled(history, seat, deed, 0.0, in_turn=seat in may_act)
    else:
        for seat in state.playing:
            turn = _backwards(history, seat) if seat in may_act else parameters.WRONG_TURN
            moved = _ruled(history.costing(arms[seat] + turn), seat, deed, arms[seat], in_turn=True)
            if seat in may_act or not moved.foul:
                yield moved


def _ruled(history: History, seat: Seat, deed: Deed, arm: float, in_turn: bool) -> History:
    """`in_turn` says that it is not held against the player if the record has another on turn."""
    assert deed.start is not None
    assert deed.end is not None
    state = replace(history.state, turn=seat) if in_turn and seat not in on_turn(history.state) else history.state
    barrel = state[deed.start]
    assert barrel is not None
    ruling = judge_move(state, seat, deed.start, deed.end, deed.face == FLIPPED or flips_at(state, barrel, deed.end))
    if not isinstance(ruling, Foul) and barrel.flipped and deed.face != FLIPPED:
        ruling = Foul(FoulCode.TURNED_UP, seat, deed.start, deed.end, None)
    if isinstance(ruling, Foul):
        cost = _foul_cost(ruling.code, state, deed) - _peeker_discount(history, seat) * (not in_turn)
        return history.fouled(replace(ruling, time=deed.time), deed, cost)
    moved = history.then(replace(ruling, time=deed.time, guessed=deed.visit is not None and deed.visit.blind))
    # Players who have brought every barrel back may mean to begin again, and then anyone may.
    again = is_set_up(moved.state)
    moved = replace(moved, last=OpenTurn(history, deed, seat, arm), turns=history.turns + 1, turn_unknown=again)
    if ruling.flip and deed.face != FLIPPED:
        return moved.showing(done(history.state, deed), Pending(Why.FLIP_DUE, seat)).costing(parameters.LATE_FLIP)
    return moved


def amended(history: History, deed: Deed, arms: ArmCosts) -> Iterator[History]:
    """The barrel of the open turn is handled again. Only where it began and where it ends up counts."""
    last = history.last
    if last is None or deed.start != last.deed.end:
        return
    before, whole = replace(last.before, cost=history.cost, held=history.held), replace(deed, start=last.deed.start)
    back = done(before.state, whole).faces == before.state.faces
    if last.foul:
        yield from _foul_amended(replace(before, turns=history.turns), last.foul, whole, back, arms)
    elif deed.end not in (None, deed.start) and not (deed.visit and deed.visit.blind):
        for each in _move_amended(history, last, before, whole, arms):
            yield replace(each, turns=history.turns)


def _foul_amended(before: History, foul: Foul, whole: Deed, back: bool, arms: ArmCosts) -> Iterator[History]:
    put_back = replace(before, events=(*before.events, replace(foul, outcome=Outcome.PUT_BACK)))
    if back:
        yield put_back.costing(parameters.EXPECTED)
    elif whole.end:
        for each in new_turn(put_back, whole, arms):
            if each.foul:
                # It is the same foul, and its cure follows the barrel.
                each = before.fouled(replace(each.foul, time=foul.time), whole, 0.0, foul)
            yield replace(each.costing(parameters.UNUSUAL), turns=before.turns)


def _move_amended(history: History, last: OpenTurn, before: History, whole: Deed, arms: ArmCosts) -> Iterator[History]:
    """The player takes the move back, jumps on, or had never let go."""
    (start, stop), end, seat, visit = (last.deed.start, last.deed.end), whole.end, last.seat, last.deed.visit
    assert start is not None
    assert stop is not None
    assert end is not None
    assert seat is not None
    face = before.state.faces[before.state.board.index(start)]
    stayed = bool(
        visit
        and whole.visit
        and (visit.hand == whole.visit.hand or 0 <= whole.visit.start - visit.end <= SLACK_SECONDS)
    )
    # Anyone may move a flipped barrel, so only the arm tells this from the next player's move.
    arm = same_arm(visit, whole.visit) / 2 + arms[seat] if whole.face == FLIPPED else arms[seat] / 2
    if end == start and whole.face in (FLIPPED, face):
        # A barrel that is knocked onto the next cell and stood up again need not have been the player's doing.
        cost = parameters.TAKE_BACK + min(arm, parameters.KNOCKED + 2 * same_arm(visit, whole.visit) - last.arm)
        starts = [before]
        if not stayed and FLIPPED in before.state.faces and same_arm(visit, whole.visit) < parameters.FOR_ANOTHER:
            # The move may have been a foul, because its player had just peeked.
            unseen = before.costing(parameters.PEEK_BEFORE_TAKE_BACK)
            starts += peeks(unseen, None, visit.start if visit else last.deed.time, arms, guessed=True)
        for each in starts:
            events = each.events if stayed else (*each.events, Correction(Action.TAKEN_BACK, time=whole.time))
            undone = replace(each, events=events).showing(done(each.state, whole), Pending(Why.RESTORE))
            yield undone.costing(cost + parameters.LEFT_FLIPPED * (undone.pending is not None))
    elif end != start:
        jumps_on = _is_jump(before.state, start, stop) and _is_jump(before.state, stop, end)
        if (jumps_on and end in routes(history.table, seat, stop, jump_own=True, past_home=True)) or stayed:
            yield _ruled(before.costing(arm + parameters.JUMP_ON), seat, whole, last.arm, in_turn=True)


def _is_jump(state: State, start: Cell, end: Cell) -> bool:
    return all((a - b) % 2 == 0 for a, b in zip(state.board.xy(start), state.board.xy(end), strict=True))
