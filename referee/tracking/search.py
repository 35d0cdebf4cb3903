"""Extends every rival history by what may have happened in one step, and keeps the likeliest."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

from referee.board import Seat
from referee.corrections import carry_owners, takes_turn
from referee.events import Action, Correction
from referee.reading import FACES
from referee.rules import flips_at, routes
from referee.state import EMPTY, FLIPPED, Barrel, State
from referee.tracking import odds
from referee.tracking.evidence import CONTRADICTS, Step, cost_of, likeliest
from referee.tracking.history import Deed, History, done
from referee.tracking.meanings import Moment, meanings, peeks
from referee.tracking.peeking import lingering

RIVALS = 12
WIDTH = 12.0
"""A history that costs this much more than the best is dropped."""
DOUBT = 2.5
"""Histories this close that differ only in owners become one, with those owners in doubt."""
_DEEDS = 7
"""In one step: a caller may turn up a whole home without taking their hand away."""
_BRANCHES = 8
_LONG_REACH = 3.5


def extend(rivals: list[History], step: Step, arms: Mapping[Seat, float]) -> list[History]:
    """The likeliest first, which costs 0."""
    search = _Search(step, Moment(step.time, step.reach, arms))
    for history in rivals:
        if history.cost < search.best + WIDTH:
            search.explain(replace(history, older=len(history.events), guessed=False))
    return _likeliest(search.found, step.time)


def misfits(table: State, step: Step) -> list[int]:
    """The cells that clearly show something else."""
    return [cell for cell, face in enumerate(table.faces) if cost_of(step.costs[cell], face) >= CONTRADICTS]


class _Search:
    def __init__(self, step: Step, moment: Moment) -> None:
        self.step, self.moment = step, moment
        self.found: list[History] = []
        self.best = float("inf")
        self._repeated = [
            earlier is not None and costs is not None and not step.is_news(cell)
            for cell, (costs, earlier) in enumerate(zip(step.costs, step.earlier, strict=True))
        ]
        self._misfit: dict[tuple[str, str], float] = {}
        self._deeds: dict[tuple[str, bool], list[tuple[Deed, float, bool]]] = {}

    def explain(self, history: History) -> None:
        step, reach = self.step, self.step.reach
        if history.state.winner:
            self._keep(history)
            return
        self._origin = history.table.faces
        acted = bool(reach and history.last and history.last.reach and history.last.reach.number == reach.number)
        lingered = None if acted else lingering(step, history.table)
        self._score(history.costing(lingered.idle if lingered else 0 if acted or reach is None else 1))
        peeked = list(peeks(history.costing(lingered.peek), lingered.cell, self.moment)) if lingered else []
        for each in peeked:
            self._score(each)
        long_reach = reach is not None and reach.end - reach.start > _LONG_REACH and not reach.resting
        moved = self._deepen([history, *(peeked if long_reach else ())], loose=False)
        if lingered and long_reach:
            for each in moved[:2]:
                for then in peeks(each.costing(lingered.peek + odds.SECOND_TURN), lingered.cell, self.moment):
                    self._score(then)
        if self.best > history.cost + odds.SECOND_TURN - 1 or step.after_gap:
            self._deepen([history], loose=True)
            self._catch_up(history)

    def _keep(self, history: History) -> None:
        if history.cost < self.best + WIDTH:
            self.found.append(history)
            self.best = min(self.best, history.cost)

    def _score(self, history: History, table: State | None = None) -> float:
        """Keeps the history at its full cost, and returns the part that comes from contradicting the board."""
        key = (self._origin, (table or history.table).faces)
        if key not in self._misfit:
            self._misfit[key] = sum(
                costs[FACES.index(face)] * (odds.OLD_NEWS if repeated and face == before else 1)
                for before, face, costs, repeated in zip(*key, self.step.costs, self._repeated, strict=True)
                if costs
            )
        self._keep(history.costing(self._misfit[key]))
        return self._misfit[key]

    def _deepen(self, frontier: list[History], loose: bool) -> list[History]:
        """Try one deed after another, for as long as the board is not explained. Returns the best single deeds."""
        first: list[History] = []
        for depth in range(_DEEDS):
            children: dict[Hashable, tuple[float, float, History]] = {}
            for history in frontier:
                for child, table in self._children(history, loose and depth < 2, depth):
                    misfit = self._score(child, table)
                    key = (_key(child), child.state.barrels)
                    if key not in children or child.cost + misfit < children[key][0]:
                        children[key] = (child.cost + misfit, misfit, child)
            ranked = sorted(children.values(), key=lambda each: each[0])
            first = first or [child for _, _, child in ranked]
            hopeful = [child for _, misfit, child in ranked if misfit > 2 and child.cost < self.best + WIDTH / 2]
            frontier = hopeful[: _BRANCHES * (3 if loose else 1)]
        return first

    def _children(self, history: History, loose: bool, depth: int) -> Iterator[tuple[History, State | None]]:
        step = self.step
        turns = sum(map(takes_turn, history.events[history.older :])) + bool(depth and history.foul)
        for deed, cost, guessed in self._deeds_on(history.table, loose):
            if history.cost + cost > self.best + WIDTH or (guessed and depth > 1):
                continue
            for child in meanings(replace(history, guessed=history.guessed or guessed), deed, self.moment):
                accuses = child.foul is not None and child.foul is not history.foul
                if accuses and (step.reach is None or cost > odds.GUESS):
                    continue
                extra = 0.0
                if accuses or sum(map(takes_turn, child.events[history.older :])) > turns:
                    extra = odds.UNSEEN_TURN if step.reach is None else odds.SECOND_TURN * bool(turns)
                # A call that ends the game leaves the barrels as they were shown.
                yield child.costing(cost + extra), _as_left(history, child, deed)

    def _deeds_on(self, table: State, loose: bool) -> list[tuple[Deed, float, bool]]:
        key = (table.faces, loose)
        if key not in self._deeds:
            self._deeds[key] = list(self._detours(table) if loose else ()) + list(self._evident(table))
        return self._deeds[key]

    def _evident(self, table: State) -> Iterator[tuple[Deed, float, bool]]:
        """Deeds that the board speaks for, or that a hand hides; with their cost, and whether they are guesses."""
        step, cells = self.step, table.board.cells
        seats = [face for face in FACES if face in table.seats]
        sources: dict[int, float] = {}
        targets: dict[int, float] = {}
        for cell, (face, costs) in enumerate(zip(table.faces, step.costs, strict=True)):
            if costs is None:
                if cell in step.touched:
                    (targets if face == EMPTY else sources)[cell] = 0.0
                continue
            now = cost_of(costs, face)
            symbol = min(seats, key=lambda seat: cost_of(costs, seat))
            barrel = min(FLIPPED, symbol, key=lambda face: cost_of(costs, face))
            gain = now - cost_of(costs, barrel if face == EMPTY else EMPTY)
            if gain > (-6 if cell in step.touched else 1):
                (targets if face == EMPTY else sources)[cell] = gain
            if not (step.is_news(cell) and cell in step.touched) and now < 1:
                continue
            cost = 0.0 if step.is_news(cell) and cell in step.touched else odds.UNTOUCHED
            if gain > 1:
                yield Deed(None, cells[cell], barrel) if face == EMPTY else Deed(cells[cell], None, face), cost, False
            if face == FLIPPED:
                yield from (
                    (Deed(cells[cell], cells[cell], s), cost, False) for s in seats if cost_of(costs, s) < now - 1
                )
            elif face != EMPTY and cost_of(costs, FLIPPED) < now - 1:
                yield Deed(cells[cell], cells[cell], FLIPPED), cost, False

        for start, lost in sources.items():
            ways: set[str] | None = None
            for end, found in targets.items():
                unseen = (step.costs[start] is None) + (step.costs[end] is None)
                if max(lost, found) < 1:
                    if min(lost, found) < -1 or step.reach is None:
                        continue
                    ways = _ways(table, start) if ways is None else ways
                    if cells[end] not in ways:
                        continue
                cost = odds.GUESS * unseen + odds.UNTOUCHED * ((start not in step.touched) + (end not in step.touched))
                for face in self._faces_on_arrival(table, start, end):
                    yield Deed(cells[start], cells[end], face), cost, unseen > 0

    def _faces_on_arrival(self, table: State, start: int, end: int) -> set[str]:
        barrel, costs = table.barrels[start], self.step.costs[end]
        assert barrel is not None
        due = FLIPPED if flips_at(table, barrel, table.board.cells[end]) else barrel.face
        if costs is None:
            return {due}
        options = (FLIPPED, *barrel.owners)
        least = min(cost_of(costs, face) for face in options)
        return {due, *(face for face in options if cost_of(costs, face) < least + 2)}

    def _detours(self, table: State) -> Iterator[tuple[Deed, float, bool]]:
        """Legal moves with one end that shows no change, because a later move undid it."""
        step, board = self.step, table.board
        wrong = set(misfits(table, step))
        for start, barrel in enumerate(table.barrels):
            if barrel and start in step.touched and wrong:
                for end in sorted(map(board.index, _ways(table, start))):
                    if (start in wrong) != (end in wrong) and end in step.touched:
                        face = FLIPPED if flips_at(table, barrel, board.cells[end]) else barrel.face
                        yield Deed(board.cells[start], board.cells[end], face), odds.GUESS + 0.1, False

    def _catch_up(self, history: History) -> None:
        """The last resort: take the board as it is, so long as it still holds every barrel."""
        state, wrong = history.state, misfits(history.table, self.step)
        faces = [
            likeliest(costs) if cell in wrong and (costs := self.step.costs[cell]) else face
            for cell, face in enumerate(history.table.faces)
        ]
        if not wrong or faces.count(EMPTY) != state.faces.count(EMPTY) or history.foul:
            return
        if any(faces.count(seat) > state.faces.count(seat) for seat in FACES[2:]):
            return
        unknown = Barrel(frozenset(state.playing), flipped=True)
        barrels = tuple(None if face == EMPTY else unknown if face == FLIPPED else Barrel.of(face) for face in faces)
        changes = state.changes_to(carry_owners(state, replace(state, barrels=barrels)))
        cost = odds.CATCH_UP + odds.CATCH_UP_EACH_CELL * len(wrong)
        caught_up = history.then(Correction(Action.CAUGHT_UP, changes, time=self.step.time), cost)
        self._score(replace(caught_up, turn_unknown=True))


def _as_left(before: History, after: History, deed: Deed) -> State | None:
    return done(before.table, deed) if after.state.winner else None


def _ways(table: State, start: int) -> set[str]:
    face = table.faces[start]
    movers = table.playing if face == FLIPPED else (face,)
    return {end for seat in movers for end in routes(table, seat, table.board.cells[start])}


def _key(history: History) -> Hashable:
    """Histories with the same key fare alike from here on, until a call shows the owners."""
    state, foul = history.state, history.foul
    turn = (state.turn, state.direction, state.last_move, state.out, state.winner, history.turn_unknown)
    return history.table.faces, state.faces, turn, history.pending, foul and (foul.start, foul.end), bool(history.last)


def _likeliest(found: list[History], time: float) -> list[History]:
    found.sort(key=lambda history: history.cost)
    best = found[0].cost
    kept: dict[Hashable, History] = {}
    for history in found:
        if history.cost > best + WIDTH:
            break
        key = _key(history)
        if key not in kept:
            if len(kept) < RIVALS or (history.guessed and len(kept) < 4 * RIVALS):
                kept[key] = history
        elif history.cost < kept[key].cost + DOUBT and not history.state.winner:
            kept[key] = _in_doubt(kept[key], history, time)
    return [history.costing(-best) for history in kept.values()]


def _in_doubt(history: History, rival: History, time: float) -> History:
    if history.pending or history.state.barrels == rival.state.barrels:
        return history
    changes = tuple(
        (cell, Barrel(mine.owners | theirs.owners, flipped=True))
        for cell, mine, theirs in zip(
            history.state.board.cells, history.state.barrels, rival.state.barrels, strict=True
        )
        if mine and theirs and not theirs.owners <= mine.owners
    )
    if not changes:
        return history
    return replace(history.then(Correction(Action.DOUBT, changes, time=time)), turn_unknown=history.turn_unknown)
