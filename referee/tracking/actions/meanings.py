"""What a deed may mean in a history, each meaning with its cost: a turn, part of a call, or putting something right."""

from collections.abc import Iterator
from dataclasses import replace

from referee import parameters
from referee.board import Cell
from referee.events import Foul, FoulCode, Peek
from referee.state import EMPTY, FLIPPED
from referee.tracking.actions import calls, turns
from referee.tracking.arms import ArmCosts, same_arm
from referee.tracking.history import Deed, Held, History, Pending, Why, done

MISSING_AFTER_SECONDS = 30.0
"""By the rules."""
_AWAY_SECONDS = 0.5
"""A hand that is back sooner may only have been lost from view."""


def of_deed(history: History, deed: Deed, arms: ArmCosts) -> Iterator[History]:
    if history.state.winner:
        yield from calls.revealed(history, deed)
        return
    if deed.end is None:
        yield from _lifted(history, deed, arms)
        return
    held = next((each for each in history.held if each.cell == deed.start), None)
    if held:
        others = tuple(each for each in history.held if each is not held)
        passed_on = same_arm(held.visit, deed.visit) if held.visit is not deed.visit else 0.0
        history = replace(history, held=others, cost=history.cost + held.cost(deed.time) * (not others) + passed_on)
    if deed.start == deed.end and history.table.faces[history.table.board.index(deed.end)] == deed.face:
        yield from _put_back(history, deed, held, arms)
        return
    tidied = list(_tidied(history, deed))
    if history.pending == Pending(Why.RESTORE) and any(each.pending is None for each in tidied):
        yield from tidied  # The players have done what the page asked, and that is nobody's turn.
        return
    excuses = [*tidied, *calls.shown(history, deed, arms)]
    if not any(each.cell == deed.end for each in history.held):
        excuses += turns.amended(history, deed, arms)
    yield from excuses
    # What the rules allow is no foul, however else it might be taken. Only the arm tells a reversal from a take-back.
    excused = any(not each.foul for each in excuses)
    for each in _next_turn(history, deed, arms):
        if not (excused and each.foul) or each.foul.code == FoulCode.REVERSAL:
            yield each


def peeked(history: History, cell: Cell | None, time: float, arms: ArmCosts, guessed: bool) -> Iterator[History]:
    if not history.state.winner and not history.held and not (history.pending and history.pending.why == Why.CALLING):
        yield from turns.peeks(history.foul_stands() if history.foul else history, cell, time, arms, guessed)


def aged(history: History, time: float) -> History:
    """A barrel that has been held for too long is missing."""
    if len(history.held) != 1 or history.foul or history.pending:
        return history
    (held,) = history.held
    deed = Deed(held.cell, None, EMPTY, held.since + MISSING_AFTER_SECONDS, held.visit)
    if time < deed.time or not held.cost(time):
        return history
    return next(turns.new_turn(replace(history, held=()), deed, {}))


def _tidied(history: History, deed: Deed) -> Iterator[History]:
    """The table comes nearer to the game's position."""
    if history.pending and not (deed.end and deed.end != deed.start and history.table[deed.end]):
        after = history.showing(done(history.table, deed), history.pending)
        moved_back = history.pending.why == Why.RESTORE and deed.start in history.astray and deed.end in history.astray
        if len(after.astray) < len(history.astray) or moved_back:
            yield after.costing(parameters.EXPECTED)


def _lifted(history: History, deed: Deed, arms: ArmCosts) -> Iterator[History]:
    assert deed.start is not None
    if history.foul and history.foul.code == FoulCode.BARREL_ADDED:
        yield from turns.amended(history, deed, arms)
    elif history.state.spare > 0 and not history.pending:
        yield history.caught_up(done(history.table, deed), deed.time, parameters.UNUSUAL)
    if history.pending and history.state[deed.start] is None and history.table.spare > history.state.spare:
        yield from _tidied(history, deed)
    holding = replace(history, held=(*history.held, Held(deed.start, deed.time, deed.visit)))
    if history.held:
        holding = holding.costing(parameters.EXPECTED if calls.may_be_taking_off(holding) else parameters.UNUSUAL)
    yield from list(calls.taken_off(holding, arms, deed.time)) or [holding]


def _put_back(history: History, deed: Deed, held: Held | None, arms: ArmCosts) -> Iterator[History]:
    """A barrel is back as it stood. If it is flipped and was carried off the board, somebody has peeked."""
    assert held is not None
    left = held.visit.end if held.visit else held.since
    back = deed.visit.start if deed.visit else deed.time
    carried_off = (held.visit or deed.visit) and held.cost(deed.time) and back - left >= _AWAY_SECONDS
    fouled_with_it = history.foul and history.foul.end == deed.end
    if not carried_off or deed.face != FLIPPED or fouled_with_it or history.held:
        yield history.costing(parameters.EXPECTED)
        return
    for each in peeked(history, deed.end, deed.time, arms, guessed=False):
        peek = each.events[-1]
        assert isinstance(peek, Peek)
        yield replace(each, peeker=peek.seat)
    # The arm alone never makes a foul, so a peek by somebody who is not on turn is passed over.
    costs = dict.fromkeys(history.state.playing, parameters.FOULS["out_of_turn"])
    # If no hand was seen to take it, its cell may only have been misread.
    costs |= dict.fromkeys(turns.acting(history), parameters.NOT_LOOKED_AT / (1 if held.visit else 2))
    if caller := calls.caller_at(history.state, deed.end):
        costs[caller] = -parameters.EXPECTED
    yield history.costing(min(cost + turns.looker(arms, seat) for seat, cost in costs.items()))


def _next_turn(history: History, deed: Deed, arms: ArmCosts) -> Iterator[History]:
    """Play goes on, whatever is still open."""
    if history.foul:
        stands = history.foul_stands()
        yield from _next_turn(stands, deed, arms)
        anyones = replace(stands, turn_unknown=True).costing(parameters.TURN_AFTER_FOUL)
        yield from (
            each for each in _next_turn(anyones, deed, arms) if not each.foul and deed.start != history.foul.end
        )
    elif left := _left_undone(history, deed):
        yield from _after_left_undone(history, *left, deed, arms)
    elif history.pending is None:
        yield from turns.new_turn(history.costing(parameters.UNUSUAL * bool(history.held)), deed, arms)
    elif history.pending.why == Why.RESTORE:
        played_on = history.caught_up(history.table, deed.time, parameters.FOUL_STANDS)
        yield from turns.new_turn(replace(played_on, turn_unknown=True), deed, arms)
    elif not {deed.start, deed.end} & set(history.astray):
        # The others play on while barrels are still being shown or taken off.
        for each in turns.new_turn(history.showing(history.state, None), deed, arms):
            if not each.foul and not each.pending:
                yield replace(each, last=None).showing(done(history.table, deed), history.pending)


def _left_undone(history: History, deed: Deed) -> tuple[Foul, Deed] | None:
    """What becomes a foul once play goes on: one barrel that is off the board, or symbol up."""
    pending = history.pending
    if pending is None and len(history.held) == 1 and history.held[0].cost(deed.time):
        cell = history.held[0].cell
        return Foul(FoulCode.BARREL_MISSING, None, cell, cell, None, time=deed.time), Deed(
            cell, None, EMPTY, deed.time, history.held[0].visit
        )
    if pending and pending.why in (Why.FLIP_DUE, Why.CALLING) and len(history.astray) == 1:
        (cell,) = history.astray
        code, seat = (FoulCode.MISSED_FLIP, pending.seat) if pending.why == Why.FLIP_DUE else (FoulCode.TURNED_UP, None)
        face = history.table.faces[history.table.board.index(cell)]
        return Foul(code, seat, cell, cell, None, time=deed.time), Deed(cell, cell, face, deed.time, deed.visit)
    return None


def _after_left_undone(history: History, foul: Foul, left: Deed, deed: Deed, arms: ArmCosts) -> Iterator[History]:
    held = () if left.end is None else history.held
    tidy = replace(history, held=held, last=None).showing(history.state, None)
    cost = parameters.FOULS[foul.code] - parameters.UNUSUAL * (foul.code == FoulCode.TURNED_UP)
    if foul.end not in (deed.start, deed.end):
        starts = [tidy]
        if left.end is None and history.table.faces[history.table.board.index(foul.end)] == FLIPPED:
            # The next player may not have waited for the end of a peek.
            unknown = dict.fromkeys(arms, 0.0)
            starts += peeked(tidy.costing(parameters.EXPECTED), None, history.held[0].since, unknown, guessed=True)
        for each in (each for start in starts for each in turns.new_turn(start, deed, arms)):
            if not each.foul and not each.pending:
                yield each.fouled(foul, left, cost)
    yield from turns.new_turn(tidy.fouled(foul, left, cost).foul_stands().costing(parameters.UNUSUAL), deed, arms)
