"""What a deed may mean in a history: a move, a foul, part of a call, or putting something right."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from referee.board import Cell, Seat
from referee.events import Action, Correction, Foul, FoulCode, Outcome, Peek
from referee.reading import Reach
from referee.rules import flips_at, judge_move, on_turn, routes
from referee.state import EMPTY, FLIPPED, Barrel, State
from referee.tracking import calls, odds
from referee.tracking.arms import MOST, SAME_REACH_WITHIN, another_arm
from referee.tracking.history import Deed, History, LastMove, Pending, Why, done

MISSING_AFTER = 4.0
"""Seconds off the board after which a barrel is missing."""
_TWO_DEEDS = 2.0
"""The fewest seconds in which one hand puts a move back and makes another."""


@dataclass(frozen=True)
class Moment:
    """The step in which a deed was done."""

    time: float
    reach: Reach | None
    arms: Mapping[Seat, float]
    """The cost of the arm being each seat's."""

    def arm_on_turn(self, state: State) -> float:
        return self.arms[state.turn] if state.turn else 0.0


def meanings(history: History, deed: Deed, moment: Moment) -> Iterator[History]:
    pending = history.pending
    last = history.events[-1] if history.events else None
    just_taken_back = isinstance(last, Correction) and last.action == Action.TAKEN_BACK and last.time == moment.time
    hasty = moment.reach is not None and moment.reach.end - moment.reach.start < _TWO_DEEDS
    # A barrel that goes straight from one cell to another has not been put back first.
    if history.state.winner or (just_taken_back and pending is None and hasty):
        return
    if pending is None:
        yield from _afresh(history, deed, moment)
        yield from _amended(history, deed, moment)
        return
    after = history.showing(done(history.table, deed), pending)
    if pending.why == Why.FOUL:
        yield from _after_foul(history, after, deed, moment)
    elif len(after.astray) < len(history.astray):
        yield after.costing(odds.PUT_RIGHT)
        if pending.why == Why.CALLING and deed.start is None and after.pending is None:
            yield from peeks(after.costing(-odds.BEGIN_CALL), deed.end, moment)
    elif pending.why == Why.FLIP_DUE:
        yield from _amended(history, deed, moment)
        yield from _flip_missed(history, deed, moment)
    elif pending.why == Why.CALLING:
        yield from calls.continued(history, deed, moment.time)
        yield from _call_dropped(history, deed, moment)
    elif not {deed.start, deed.end} & set(history.astray):
        # The others play on while the board is still being tidied.
        for each in _afresh(replace(history, table=history.state, pending=None), deed, moment):
            if each.pending is None:
                yield each.showing(after.table, pending).costing(odds.STANDS * (pending.why == Why.RESTORE))


def peeks(history: History, cell: Cell | None, moment: Moment) -> Iterator[History]:
    """Only the player on turn can be seen to peek, so an idle reach by another costs nobody a turn."""
    if history.pending and history.pending.why == Why.FOUL:
        history = _played_on(history, moment).costing(odds.STANDS)
    if history.pending is None and FLIPPED in history.state.faces:
        cell = cell if cell and (barrel := history.state[cell]) and barrel.flipped else None
        for seat in _acting(history):
            arm = moment.arms[seat] if moment.reach else MOST
            yield history.then(Peek(seat, cell, moment.time), arm + odds.PEEK_FOR_ANOTHER * (arm >= MOST))


def _acting(history: History) -> tuple[Seat, ...]:
    return history.state.playing if history.turn_unknown else on_turn(history.state)


def _afresh(history: History, deed: Deed, moment: Moment) -> Iterator[History]:
    """The deed on a board that showed the game's position."""
    if deed.start and deed.end and deed.start != deed.end:
        yield from _moved(history, deed, moment)
        return
    state = history.state
    barrel = state[deed.start] if deed.start else None
    cell = deed.start or deed.end
    assert cell is not None
    table = done(state, deed)
    yield from calls.begun(history, deed, moment.arms, moment.time)
    yield from calls.begun_one_short(history, deed, moment.arms, moment.time)
    if barrel is None or deed.end is None:
        if state.spare < 0 if barrel is None else state.spare > 0:
            cost = odds.COUNT_MENDED + odds.ELSEWHERE * (barrel is None and history.lost_from not in (None, cell))
            yield history.then(Correction(Action.CAUGHT_UP, state.changes_to(table.narrowed()), time=moment.time), cost)
            return
        code = FoulCode.BARREL_MISSING if barrel else FoulCode.BARREL_ADDED
        held = barrel is not None and moment.reach is not None and not moment.reach.over
        foul = Foul(code, None, cell, cell, table[cell], time=moment.time)
        fouled = _fouled(history, foul, table)
        if barrel:
            deposit = odds.IN_HAND if held else odds.FOUL
            fouled = replace(fouled, cost=history.cost + deposit, pending=Pending(Why.FOUL, deposit=deposit - 1))
        yield fouled if barrel else fouled.costing(odds.ONE_MORE)
    elif flips_at(state, barrel, cell):
        yield history.then(Correction(Action.CAUGHT_UP, state.changes_to(table), time=moment.time), odds.LATE_FLIP)
    else:
        code = FoulCode.TURNED_UP if barrel.flipped else FoulCode.EARLY_FLIP
        seat = min(state.playing, key=lambda seat: moment.arms[seat] + (seat not in _acting(history)))
        if not (barrel.flipped and any(calls.begun(history, deed, moment.arms, moment.time))):
            yield _fouled(history, Foul(code, seat, cell, cell, table[cell], time=moment.time), table)


def _fouled(history: History, foul: Foul, table: State) -> History:
    cost = odds.WRONG_END if foul.code in (FoulCode.TURNED_UP, FoulCode.EARLY_FLIP) else odds.FOUL
    fouled = replace(history, events=(*history.events, foul), cost=history.cost + cost)
    return fouled.showing(table, Pending(Why.FOUL, foul.end if table[foul.end] else None))


def _moved(history: History, deed: Deed, moment: Moment) -> Iterator[History]:
    assert deed.start is not None
    state, arms, acting = history.state, moment.arms, _acting(history)
    barrel = state[deed.start]
    if barrel is None:
        return
    if barrel.face in acting:
        movers = {barrel.face: 0.7 * arms[barrel.face]}
    elif barrel.flipped:
        movers = {seat: arms[seat] + (0 if seat in acting else odds.UNNOTICED_TURN) for seat in state.playing}
    else:
        # It is a foul either way, and the arm only says which.
        suspects = [seat for seat in (*acting, barrel.face) if seat in state.playing]
        movers = {min(suspects, key=lambda seat: arms[seat]): 0.0}
    for seat, cost in movers.items():
        allowed = barrel.flipped or seat in acting
        judged = replace(state, turn=seat) if allowed and seat not in on_turn(state) else state
        backwards = seat in acting and state.turn not in (None, seat) and not history.turn_unknown
        moved = _ruled(history.costing(cost + odds.ANTICLOCKWISE * backwards), judged, seat, deed, moment)
        if moved and (seat in acting or not barrel.flipped or not moved.foul):
            yield moved


def _ruled(history: History, judged: State, seat: Seat, deed: Deed, moment: Moment) -> History | None:
    """`judged` is the history's state, with the turn given to `seat` where that is not held against them."""
    assert deed.start is not None
    assert deed.end is not None
    barrel = judged[deed.start]
    if barrel is None or judged[deed.end]:
        return None
    table = done(history.state, deed)
    flip = deed.face == FLIPPED or flips_at(judged, barrel, deed.end)
    ruling = replace(judge_move(judged, seat, deed.start, deed.end, flip), time=moment.time)
    if isinstance(ruling, Foul):
        return _fouled(history, replace(ruling, leaves=table[deed.end]), table)
    if barrel.flipped and deed.face != FLIPPED:
        return _fouled(
            history, Foul(FoulCode.TURNED_UP, seat, deed.start, deed.end, table[deed.end], time=moment.time), table
        )
    moved = replace(history.then(ruling), last=LastMove(ruling, history.state, moment.reach, moment.arms[seat]))
    moved = moved.showing(table, Pending(Why.FLIP_DUE, deed.end))
    return moved.costing(odds.LATE_FLIP) if moved.pending else moved


def _amended(history: History, deed: Deed, moment: Moment) -> Iterator[History]:
    """The last move's player takes it back, jumps on, or had never let go."""
    last, reach = history.last, moment.reach
    if last is None or deed.start != last.move.end or deed.end in (None, deed.start):
        return
    if last.move.time == moment.time:
        return
    move, before = last.move, last.before
    events = tuple(event for event in history.events if event is not move)
    undone = History(
        events, before, before, history.cost + moment.arms[move.seat], older=min(history.older, len(events))
    )
    undone = replace(undone, guessed=history.guessed)
    held = bool(reach and last.reach and (reach.number == last.reach.number))
    # Anyone may move a flipped barrel. Only the arm tells this from the next player's move, so it must be the same.
    anyones = before.faces[before.board.index(move.start)] == FLIPPED
    same_arm = 2 * moment.arms[move.seat] + another_arm(last.reach, reach) if anyones else 0.0
    if deed.end == move.start:
        if deed.face not in (FLIPPED, before.faces[before.board.index(move.start)]):
            return
        if not held:
            cost = odds.TAKE_BACK + same_arm if anyones else odds.TAKE_OWN_BACK
            if not _is_jump(before, move.start, move.end):
                # A barrel that is knocked over may lie on the next cell. Neither arm need be the player's then.
                cost = min(cost, odds.STOOD_UP + 2 * another_arm(last.reach, reach) - last.arm - moment.arms[move.seat])
            undone = undone.then(Correction(Action.TAKEN_BACK, time=moment.time), cost)
        undone = undone.showing(done(history.table, deed), Pending(Why.RESTORE))
        yield undone.costing(odds.LATE_FLIP) if undone.pending else undone
        return
    assert deed.end is not None
    stayed = bool(reach and last.reach and 0 <= reach.start - last.reach.end <= SAME_REACH_WITHIN)
    jumps_on = _is_jump(before, move.start, move.end) and _is_jump(before, move.end, deed.end)
    jumps_on = jumps_on and deed.end in routes(history.table, move.seat, move.end, jump_own=True, past_home=True)
    if held or stayed or jumps_on:
        cost = 0.5 if held else same_arm + (odds.JUMP_ON if jumps_on else odds.TAKE_BACK)
        whole = Deed(move.start, deed.end, deed.face)
        if amended := _ruled(undone.costing(cost), replace(before, turn=move.seat), move.seat, whole, moment):
            yield amended


def _is_jump(state: State, start: Cell, end: Cell) -> bool:
    return all((a - b) % 2 == 0 for a, b in zip(state.board.xy(start), state.board.xy(end), strict=True))


def _after_foul(history: History, after: History, deed: Deed, moment: Moment) -> Iterator[History]:
    foul, pending = history.foul, history.pending
    assert foul is not None
    assert pending is not None
    put_back = history.foul_ended(Outcome.PUT_BACK)
    # A barrel that was off the board for a moment was only on its way.
    refund = -pending.deposit
    soon = moment.time - (foul.time or 0) < MISSING_AFTER
    if after.pending is None:
        # A flipped barrel that is soon back has been looked at.
        looked = foul.code == FoulCode.BARREL_MISSING and deed.face == FLIPPED
        yield put_back.costing(refund + (odds.NOT_LOOKED_AT if looked and soon else odds.PUT_RIGHT))
        if looked:
            yield from peeks(put_back.costing(refund + (0 if soon else odds.STANDS)), foul.end, moment)
        return
    if deed.start == pending.cell:
        turned_away = foul.code == FoulCode.BARREL_MISSING
        if not (turned_away and soon):
            yield replace(after.costing(odds.STILL_WRONG), pending=Pending(Why.FOUL, deed.end))
        if deed.end and (turned_away or deed.end != foul.start) and history.state[foul.start]:
            for each in _afresh(put_back, Deed(foul.start, deed.end, deed.face), moment):
                if refund or not each.foul:
                    yield each.costing(refund or odds.PUT_RIGHT_AND_MOVE)
    just_added = foul.code == FoulCode.BARREL_ADDED and soon and foul.time != moment.time
    if just_added and foul.leaves and deed.start and deed.end is None:
        # The cell that it came from was seen late.
        moved = Deed(deed.start, foul.end, foul.leaves.face)
        yield from _afresh(put_back.costing(odds.PUT_RIGHT_AND_MOVE - odds.FOUL - odds.ONE_MORE), moved, moment)
    played_on = _played_on(history, moment)
    yield from _afresh(played_on, deed, moment)
    if foul.seat and played_on.state.turn != history.state.turn:
        cost = odds.TURN_KEPT * (2 if foul.seat == history.state.turn else 1)
        waiting = played_on.then(Correction(Action.TURN, turn=history.state.turn, time=moment.time), cost)
        yield from (each for each in _afresh(waiting, deed, moment) if not each.foul)


def _played_on(history: History, moment: Moment) -> History:
    miscounted = history.table.faces.count(EMPTY) != history.state.faces.count(EMPTY)
    stands = history.foul_ended(Outcome.STANDS).costing(odds.STANDS + odds.ONE_SHORT * miscounted)
    if stands.state.faces == history.table.faces:
        return stands
    return stands.then(Correction(Action.CAUGHT_UP, stands.state.changes_to(history.table), time=moment.time))


def _flip_missed(history: History, deed: Deed, moment: Moment) -> Iterator[History]:
    assert history.pending is not None
    cell, last = history.pending.cell, history.last
    if cell is None or cell == deed.start:
        return
    foul = Foul(
        FoulCode.MISSED_FLIP, last.move.seat if last else None, cell, cell, history.table[cell], time=moment.time
    )
    for each in _afresh(replace(history, table=history.state, pending=None), deed, moment):
        table = done(history.table, deed)
        if each.pending is None:
            # The barrel has been seen face up all along, so this needs no more evidence than the move does.
            yield replace(_fouled(each, foul, table), cost=each.cost + odds.STANDS, last=None)
    stands = history.then(replace(foul, outcome=Outcome.STANDS), odds.TAKE_BACK)
    yield from (each for each in _afresh(stands, deed, moment) if each.pending)


def _call_dropped(history: History, deed: Deed, moment: Moment) -> Iterator[History]:
    """The one barrel that was off is put on another cell, or play goes on with it left up or off: it was no call."""
    assert history.pending is not None
    if len(history.astray) != 1 or deed.end in (None, deed.start):
        return
    (cell,) = history.astray
    left: Barrel | None = history.table[cell]
    if deed.start is None:
        if left is None and deed.end != cell:
            before = replace(history.costing(1 - odds.BEGIN_CALL), table=history.state, pending=None)
            yield from _afresh(before, Deed(cell, deed.end, deed.face), moment)
        return
    foul = Foul(FoulCode.TURNED_UP if left else FoulCode.BARREL_MISSING, None, cell, cell, left, time=moment.time)
    for each in _afresh(replace(history, table=history.state, pending=None), deed, moment):
        if each.pending is None and cell not in (deed.start, deed.end):
            yield _fouled(each.costing(-odds.BEGIN_CALL), foul, done(history.table, deed))
