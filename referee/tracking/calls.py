"""A call of "OVO!", as the camera sees it: a home's barrels turned up, or a player's barrels taken off."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from referee.board import Cell, Seat, barrels_each
from referee.events import Action, Correction
from referee.rules import home_is_full, judge_call
from referee.state import FLIPPED, Barrel, State
from referee.tracking import odds
from referee.tracking.history import Deed, History, Pending, Why, done


def begun(history: History, deed: Deed, arms: Mapping[Seat, float], time: float) -> Iterator[History]:
    for seat in history.state.playing:
        if home_is_full(history.state, seat):
            afar = deed.start not in history.state.board.home(seat, history.state.seats)
            cost = odds.BEGIN_CALL + arms[seat] / 2 + odds.CALL_AFAR * afar
            calling = replace(history.costing(cost), pending=Pending(Why.CALLING, seat=seat))
            yield from continued(calling, deed, time)


def begun_one_short(history: History, deed: Deed, arms: Mapping[Seat, float], time: float) -> Iterator[History]:
    """A barrel is turned up in a home with one gap, and one is lost. It may stand in the gap, too faint to be seen."""
    state = history.state
    if state.spare >= 0 or deed.start != deed.end:
        return
    for seat in state.playing:
        home = state.board.home(seat, state.seats)
        gaps = [cell for cell in home if state[cell] is None]
        if len(gaps) == 1 and deed.start in home:
            found = state.changed(((gaps[0], state.anyones),)).narrowed()
            caught_up = history.then(Correction(Action.CAUGHT_UP, state.changes_to(found), time=time), odds.IN_THE_GAP)
            yield from begun(replace(caught_up, table=state), deed, arms, time)


def continued(history: History, deed: Deed, time: float) -> Iterator[History]:
    assert history.pending is not None
    state, seat = history.state, history.pending.seat
    # A barrel may be carried off to be turned over, and come back symbol up.
    cell = deed.start or deed.end
    barrel = state[cell] if cell else None
    if seat is None or barrel is None:
        return
    home = state.board.home(seat, state.seats)
    if deed.end is None:
        # Whose it is must not count yet, or what the page says next would give that away.
        as_tracked = True
        if barrel.face not in (FLIPPED, seat):
            return
    elif cell == deed.end and cell in home and deed.face.isupper():
        as_tracked = deed.face in barrel.owners
    else:
        return
    table = done(history.table, deed)
    history = history.costing(0 if as_tracked else odds.OVERRULE).showing(table, history.pending)
    removed = [cell for cell in history.astray if table[cell] is None]
    shown = {cell: each.face for cell in home if (each := table[cell]) and not each.flipped}
    if len(removed) == barrels_each(state.seats):
        foreign = sum(seat not in each.owners for cell in removed if (each := state[cell]))
        # Between two players, other barrels than the caller's are only being tidied away.
        if foreign <= (len(state.playing) > 2):
            yield _judged(history.costing(odds.OVERRULE * foreign), seat, dict.fromkeys(removed, seat), time)
    elif len(shown) == len(home):
        yield _judged(history, seat, shown, time)
    else:
        yield history


def _judged(history: History, seat: Seat, told: Mapping[Cell, Seat], time: float) -> History:
    table = history.table
    if changes := history.state.changes_to(_with_owners(history.state, told)):
        history = history.then(Correction(Action.SHOWN, changes, time=time))
    history = history.then(replace(judge_call(history.state, seat), time=time))
    return history if history.state.winner else history.showing(table, Pending(Why.TAKE_OFF, seat=seat))


def _with_owners(state: State, told: Mapping[Cell, Seat]) -> State:
    """Where a barrel turns out to be another's, one of that player's other flipped barrels must be the swapped one."""
    for cell, seat in told.items():
        barrel = state[cell]
        assert barrel is not None
        swapped = tuple(
            (other, Barrel(each.owners | barrel.owners, flipped=True))
            for other, each in zip(state.board.cells, state.barrels, strict=True)
            if seat not in barrel.owners and each and each.flipped and seat in each.owners and other not in told
        )
        state = state.changed((*swapped, (cell, Barrel.of(seat, barrel.flipped))))
    return state.narrowed()
