"""The deeds that are worth weighing, given what the board shows."""

from collections.abc import Iterator
from dataclasses import dataclass

from referee.board import Cell
from referee.rules import flips_at, routes
from referee.state import EMPTY, FLIPPED, State
from referee.tracking import odds
from referee.tracking.evidence import CONTRADICTS, Costs, Step, cost_of
from referee.tracking.history import Deed, History, Why

_SPEAKS = 1.0
"""The least evidence that speaks for a change."""
_MISREAD = 8.0
"""The most evidence against one end of a move that may still be a misreading."""


@dataclass(frozen=True, slots=True)
class Lead:
    deed: Deed
    cost: float
    guessed: bool = False
    """An end of it is hidden."""
    promising: bool = False
    """It is worth following up even though it leaves other cells unexplained."""


def misfits(table: State, step: Step) -> list[int]:
    """The cells that clearly show something else."""
    return [cell for cell, face in enumerate(table.faces) if cost_of(step.costs[cell], face) >= CONTRADICTS]


def evident(table: State, step: Step) -> Iterator[Lead]:
    """Deeds that the board speaks for, and legal moves that a hand may hide."""
    sources: dict[int, float] = {}
    targets: dict[int, float] = {}
    for cell, (face, costs) in enumerate(zip(table.faces, step.costs, strict=True)):
        gain = cost_of(costs, face) - (min(costs[1:]) if costs and face == EMPTY else cost_of(costs, EMPTY))
        if gain > (-_MISREAD if cell in step.touched else _SPEAKS):
            (targets if face == EMPTY else sources)[cell] = gain
        if costs and cost_of(costs, face) > _SPEAKS:
            yield from _in_place(table, step, cell, costs)
    for start, lost in sources.items():
        ways = None
        for end, found in targets.items():
            if max(lost, found) < _SPEAKS:
                if min(lost, found) < -_SPEAKS or step.reach is None or step.reach.resting:
                    continue
                ways = _ways(table, start) if ways is None else ways
                if table.board.cells[end] not in ways:
                    continue
            unseen = (step.costs[start] is None) + (step.costs[end] is None)
            cost = odds.GUESS * unseen + odds.UNTOUCHED * ((start not in step.touched) + (end not in step.touched))
            cost += odds.UNTOUCHED * (step.costs[start] is None and start in step.lain_on)
            for face in _faces_on_arrival(table, start, end, step.costs[end]):
                deed = Deed(table.board.cells[start], table.board.cells[end], face)
                yield Lead(deed, cost, unseen > 0, min(lost, found) > -_SPEAKS and max(lost, found) > _SPEAKS)


def _in_place(table: State, step: Step, cell: int, costs: Costs) -> Iterator[Lead]:
    """Putting on, taking off and turning over."""
    name, face = table.board.cells[cell], table.faces[cell]
    cost = 0.0 if step.is_news(cell) and cell in step.touched else odds.UNTOUCHED
    better = [each for each in (EMPTY, FLIPPED, *table.seats) if cost_of(costs, each) < cost_of(costs, face) - _SPEAKS]
    if face == EMPTY:
        deeds = [Deed(None, name, each) for each in better if cost_of(costs, each) < CONTRADICTS]
    else:
        deeds = [Deed(name, None, face)] * (EMPTY in better)
        deeds += [Deed(name, name, each) for each in better if each != EMPTY and FLIPPED in (face, each)]
    return (Lead(deed, cost, promising=True) for deed in deeds)


def _faces_on_arrival(table: State, start: int, end: int, costs: Costs | None) -> list[str]:
    barrel = table.barrels[start]
    assert barrel is not None
    due = FLIPPED if flips_at(table, barrel, table.board.cells[end]) else barrel.face
    options = (FLIPPED, *sorted(barrel.owners))
    return [face for face in options if face == due or cost_of(costs, face) < cost_of(costs, due) - _SPEAKS]


def expected(history: History, step: Step) -> Iterator[Lead]:
    """A flip that is due, and the return of a barrel that is off the board. The board need not speak for these."""
    state, table, pending = history.state, history.table, history.pending
    if pending and pending.why == Why.FLIP_DUE and pending.cell:
        cell = table.board.index(pending.cell)
        if cell in step.touched and step.costs[cell] is None:
            yield Lead(Deed(pending.cell, pending.cell, FLIPPED), 0.0, guessed=True)
    elif history.barrel_off_the_board:
        for name in history.astray:
            cell = table.board.index(name)
            costs, face = step.costs[cell], state.faces[cell]
            doubtful = cost_of(costs, face) < _MISREAD and cost_of(costs, EMPTY) <= _SPEAKS
            if cell in step.touched and table.faces[cell] == EMPTY and doubtful:
                yield Lead(Deed(None, name, face), odds.GUESS * (costs is None), costs is None)


def detours(table: State, step: Step) -> Iterator[Lead]:
    """Legal moves with one end that shows no change, because a later move undid it."""
    board, wrong = table.board, set(misfits(table, step))
    for start, barrel in enumerate(table.barrels):
        if barrel and start in step.touched and wrong:
            for end in sorted(map(board.index, _ways(table, start))):
                if (start in wrong) != (end in wrong) and end in step.touched:
                    face = FLIPPED if flips_at(table, barrel, board.cells[end]) else barrel.face
                    yield Lead(Deed(board.cells[start], board.cells[end], face), odds.DETOUR, promising=True)


def _ways(table: State, start: int) -> set[Cell]:
    face = table.faces[start]
    movers = table.playing if face == FLIPPED else (face,)
    return {end for seat in movers for end in routes(table, seat, table.board.cells[start])}
