"""A call of "OVO!", as the camera sees it: a home's barrels turned up, or a player's barrels taken off."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from referee import parameters
from referee.board import Cell, Seat, barrels_each
from referee.events import Action, Correction
from referee.rules import home_is_full, judge_call
from referee.state import FLIPPED, Barrel, State
from referee.tracking.arms import ArmCosts
from referee.tracking.history import Deed, History, Pending, Why, done


def caller_at(state: State, cell: Cell | None) -> Seat | None:
    """The player whose home this cell is, if that home is full of flipped barrels."""
    seat = state.board.homes(state.seats)[state.board.index(cell)] if cell else None
    return seat if seat in state.playing and seat and home_is_full(state, seat) else None


def shown(history: History, deed: Deed, arms: ArmCosts) -> Iterator[History]:
    """A barrel is turned up in a full home."""
    state, seat = history.state, caller_at(history.state, deed.end)
    calling = Pending(Why.CALLING, seat)
    if seat is None or deed.end is None or deed.start != deed.end or deed.face == FLIPPED or history.foul:
        return
    barrel, table = state[deed.end], done(history.table, deed)
    assert barrel is not None
    cost = parameters.EXPECTED if history.pending == calling else parameters.UNUSUAL + arms[seat] / 2
    cost += parameters.OVERRULE if deed.face not in barrel.owners else parameters.EXPECTED * (deed.face != seat)
    history = history.costing(cost).showing(table, calling)
    home = state.board.home(seat, state.seats)
    symbols = {cell: each.face for cell in home if (each := table[cell]) and not each.flipped}
    yield _judged(history, seat, symbols, deed.time) if len(symbols) == len(home) else history


def revealed(history: History, deed: Deed) -> Iterator[History]:
    """Once a call has ended the game, everybody wants to see whose the other barrels were."""
    barrel = history.table[deed.end] if deed.end and deed.start == deed.end else None
    if barrel and barrel.flipped and deed.face != FLIPPED:
        cost = parameters.EXPECTED + parameters.OVERRULE * (deed.face not in barrel.owners)
        yield replace(history, table=done(history.table, deed)).costing(cost)


def still_to_show(history: History) -> list[int]:
    """The cells of a caller's home that are not yet turned up."""
    if history.pending is None or history.pending.why != Why.CALLING:
        return []
    homes = history.state.board.homes(history.state.seats)
    return [cell for cell, face in enumerate(history.faces) if face == FLIPPED and homes[cell] == history.pending.seat]


def lacks_one(history: History) -> bool:
    """Whether a caller has shown all of their home's barrels but one. People seldom stop there."""
    calling = history.pending is not None and history.pending.why == Why.CALLING
    return calling and len(history.astray) == barrels_each(history.state.seats) - 1


def may_be_taking_off(history: History) -> list[Seat]:
    """The players whose call the barrels in hand may be. Whose they are must not count, or the page would tell."""
    state = history.state
    faces = {state.faces[state.board.index(each.cell)] for each in history.held}
    return [seat for seat in state.playing if faces <= {FLIPPED, seat} and home_is_full(state, seat)]


def taken_off(history: History, arms: ArmCosts, time: float) -> Iterator[History]:
    """As many barrels are in hand as one player has."""
    state, cells = history.state, [each.cell for each in history.held]
    if len(cells) != barrels_each(state.seats) or history.foul:
        return
    for seat in may_be_taking_off(history):
        foreign = sum(seat not in each.owners for cell in cells if (each := state[cell]))
        # Between two players, other barrels than the caller's are only being tidied away.
        if foreign <= (len(state.playing) > 2):
            table = history.table.changed(tuple((cell, None) for cell in cells))
            cost = history.cost + arms[seat] / 2 + parameters.OVERRULE * foreign
            yield _judged(replace(history, table=table, held=(), cost=cost), seat, dict.fromkeys(cells, seat), time)


def _judged(history: History, seat: Seat, told: Mapping[Cell, Seat], time: float) -> History:
    table = history.table
    if changes := history.state.changes_to(_with_owners(history.state, told)):
        history = history.then(Correction(Action.SHOWN, changes, time=time))
    history = history.then(replace(judge_call(history.state, seat), time=time))
    return history.showing(table, Pending(Why.TAKE_OFF, seat))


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
