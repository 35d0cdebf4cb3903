"""Extends every rival history by what may have happened in one step, and keeps the likeliest."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from referee.corrections import carry_owners, takes_turn
from referee.events import Action, Correction
from referee.reading import FACES, Reach
from referee.state import EMPTY, FLIPPED, Barrel, State
from referee.tracking import odds
from referee.tracking.arms import Arms, runs_on
from referee.tracking.evidence import Step, likeliest
from referee.tracking.history import Deed, History, faces_after
from referee.tracking.leads import Lead, detours, evident, expected, misfits
from referee.tracking.meanings import Moment, meanings, peeks
from referee.tracking.peeking import Lingering, lingering
from referee.tracking.trail import Fit

RIVALS = 8
WIDTH = 11.0
"""A history that costs this much more than the best is dropped."""
DOUBT = 2.5
"""Histories this close that differ only in owners become one, with those owners in doubt."""
_DEEDS = 7
"""In one step: a caller may turn up a whole home without taking their hand away."""
_BRANCHES = 5
_LONG_REACH = 2.6
_LEAVES_IN = 0.7


def extend(rivals: list[History], step: Step, arms: Arms) -> list[History]:
    """The likeliest first, which costs 0."""
    search = _Search(step, arms)
    for history in rivals:
        if history.cost - history.deposit < search.best + WIDTH:
            search.explain(replace(history, older=len(history.events), guessed=False))
    return _likeliest(search.found, step.time)


class _Search:
    def __init__(self, step: Step, arms: Arms) -> None:
        self.step, self._arms = step, arms
        self._moments: dict[int | None, Moment] = {}
        self.moment = self._moment_of(step.reach)
        self.found: list[History] = []
        self.best = float("inf")
        self._origin = ""
        self._weights = [_weight_of_leaving(step, cell) for cell in range(len(step.costs))]
        self._misfits: dict[tuple[str, str], float] = {}
        self._leads: dict[tuple[str, str, bool], list[tuple[float, Lead]]] = {}

    def explain(self, history: History) -> None:
        step, reach = self.step, self.step.reach
        if history.state.winner:
            self._keep(history)
            return
        self._origin = history.table.faces
        pending = history.pending
        if pending and pending.deposit and (reach is None or reach.over):
            # The hand has gone, so a barrel that is still off the board is no longer simply in it.
            owed = odds.FOUL - 1 - pending.deposit
            history = replace(
                history, cost=history.cost + owed, pending=replace(pending, deposit=pending.deposit + owed)
            )
        moved = self._deepen([history], with_detours=False)
        lingered = self._left_alone(history)
        unexplained = history.cost + self._misfit(self._origin) >= self.best + WIDTH
        if unexplained and lingered and reach and reach.end - reach.start > _LONG_REACH and not reach.resting:
            # Two hands that were taken for one: a peek and a move, in either order.
            peek = lingered.peek + odds.MERGED_PEEK
            # Only hands from nearly the same side are taken for one.
            peeked_first = peeks(history.costing(peek), lingered.cell, self.moment)
            replies = [each.costing(self.moment.arm_on_turn(each.state)) for each in peeked_first]
            self._deepen(replies, with_detours=False)
            for each in moved[:1]:
                for peeked in peeks(each.costing(peek + odds.SECOND_TURN), lingered.cell, self.moment):
                    self._score(peeked)
        if self.best > history.cost + odds.SECOND_TURN - 1 or (step.after_gap and history.cost < DOUBT):
            self._deepen([history], with_detours=True)
            self._catch_up(history)

    def _moment_of(self, reach: Reach | None) -> Moment:
        number = reach.number if reach else None
        if number not in self._moments:
            self._moments[number] = Moment(self.step.time, reach, self._arms.costs(reach.side if reach else None))
        return self._moments[number]

    def _left_alone(self, history: History) -> Lingering | None:
        """The step's own hand has moved nothing."""
        reach = self.step.reach
        if reach is None or history.has_acted(reach):
            self._score(history)
            return None
        lingered = lingering(self.step, history.table, self.moment.arms)
        self._score(history.costing(lingered.idle if lingered else odds.IDLE))
        if lingered and history.cost + self._misfit(history.table.faces) < self.best + WIDTH:
            for peeked in peeks(history.costing(lingered.peek), lingered.cell, self.moment):
                self._score(replace(peeked, clock=reach.end - _LEAVES_IN, actors=(*history.actors[-2:], reach)))
        return lingered

    def _keep(self, history: History) -> None:
        if history.cost < self.best + WIDTH:
            self.found.append(history)
            self.best = min(self.best, history.cost)

    def _misfit(self, faces: str) -> float:
        """The cost of contradicting the board."""
        key = (self._origin, faces)
        if key not in self._misfits:
            self._misfits[key] = sum(
                costs[FACES.index(face)] * (weight if face == before else 1)
                for before, face, costs, weight in zip(*key, self.step.costs, self._weights, strict=True)
                if costs
            )
        return self._misfits[key]

    def _score(self, history: History) -> None:
        self._keep(history.costing(self._misfit(history.table.faces)))

    def _deepen(self, frontier: list[History], with_detours: bool) -> list[History]:
        """Try one deed after another, for as long as the board is not explained. Returns the best single deeds."""
        first: list[History] = []
        for depth in range(_DEEDS):
            children: dict[Hashable, tuple[float, History]] = {}
            for history in frontier:
                for child, misfit, reach in self._children(history, with_detours and depth < 2, depth):
                    if reach is self.step.reach:
                        self._keep(child.costing(misfit))
                    else:
                        self._left_alone(child)
                    key = (_key(child), child.state.barrels)
                    if key not in children or child.cost + misfit < children[key][0]:
                        children[key] = (child.cost + misfit, child)
            ranked = sorted(children.values(), key=lambda each: each[0])
            first = first or [child for _, child in ranked]
            hopeful = [child for cost, child in ranked if cost > child.cost + 2 and child.cost < self.best + DOUBT]
            frontier = hopeful[: _BRANCHES * (4 if with_detours else 1)]
        return first

    def _children(
        self, history: History, with_detours: bool, depth: int
    ) -> Iterator[tuple[History, float, Reach | None]]:
        due = [(self._misfit(faces_after(history.table, each.deed)), each) for each in expected(history, self.step)]
        for misfit, lead in (*due, *self._leads_on(history.table, with_detours)):
            least = history.cost + lead.cost - history.deposit
            if not self._is_hopeful(lead, least, misfit) or (lead.guessed and depth > 1):
                continue
            for fit in self._fits(history, lead.deed):
                if self._is_hopeful(lead, least + fit.cost, misfit):
                    yield from ((child, misfit, fit.reach) for child in self._done(history, lead, fit, depth))

    def _is_hopeful(self, lead: Lead, cost: float, misfit: float) -> bool:
        """A deed that leaves much unexplained may still be the first of several."""
        return cost + misfit <= self.best + WIDTH or (lead.promising and cost < self.best)

    def _fits(self, history: History, deed: Deed) -> list[Fit]:
        """Whose hand it may have been, and when."""
        own, index = self.step.reach, history.table.board.index
        start, end = (index(cell) if cell else None for cell in (deed.start, deed.end))
        return self.step.trail.fits(start, end, history.clock, own)

    def _done(self, history: History, lead: Lead, fit: Fit, depth: int) -> Iterator[History]:
        reach, moment = fit.reach, self._moment_of(fit.reach)
        turns = sum(map(takes_turn, history.events[history.older :])) + bool(depth and history.foul)
        cost = lead.cost + fit.cost + odds.OTHER_HAND * (reach is not self.step.reach)
        for child in meanings(replace(history, guessed=True) if lead.guessed else history, lead.deed, moment):
            accuses = child.foul is not None and child.foul is not history.foul
            if accuses and (reach is None or lead.cost > odds.GUESS):
                continue
            child = replace(child, cost=child.cost + cost, clock=fit.let_go, actors=history.actors)
            is_turn = accuses or sum(map(takes_turn, child.events[history.older :])) > turns
            yield self._as_turn(history, child, moment, accuses, first=not turns) if is_turn else child

    def _as_turn(self, history: History, child: History, moment: Moment, accuses: bool, first: bool) -> History:
        """A turn is expected to have a reach of its own. `first` says that the step has had none yet."""
        reach, actors = moment.reach, history.actors
        if reach is None:
            return child.costing(odds.UNSEEN_TURN)
        if history.has_acted(reach):
            return child.costing(odds.SECOND_TURN * (0.5 if first and reach is self.step.reach else 1))
        if child.deposit and not reach.over:
            return child
        if actors and not history.deposit and (nearly := runs_on(actors[-1], reach)):
            # Unless it puts down what was picked up, it is another hand only if it may well be the next player's.
            arm = 0 if accuses and not child.deposit else moment.arm_on_turn(history.state)
            child = child.costing(nearly * (odds.SECOND_TURN / 2 + arm))
        return replace(child, actors=(*actors[-2:], reach))

    def _leads_on(self, table: State, with_detours: bool) -> list[tuple[float, Lead]]:
        """Each with the misfit that it leaves, the best first."""
        key = (self._origin, table.faces, with_detours)
        if key not in self._leads:
            leads = [*evident(table, self.step), *(detours(table, self.step) if with_detours else ())]
            scored = [(self._misfit(faces_after(table, lead.deed)), lead) for lead in leads]
            self._leads[key] = sorted(scored, key=lambda each: each[0] + each[1].cost)
        return self._leads[key]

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
        unknown = state.anyones
        barrels = tuple(None if face == EMPTY else unknown if face == FLIPPED else Barrel.of(face) for face in faces)
        changes = state.changes_to(carry_owners(state, replace(state, barrels=barrels)))
        cost = odds.CATCH_UP + odds.CATCH_UP_EACH_CELL * len(wrong)
        caught_up = history.then(Correction(Action.CAUGHT_UP, changes, time=self.step.time), cost)
        self._score(replace(caught_up, turn_unknown=True))


def _weight_of_leaving(step: Step, cell: int) -> float:
    """How much a cell's reading counts against a history that leaves the cell as it was."""
    return odds.OLD_NEWS if step.earlier[cell] is not None and not step.is_news(cell) else 1.0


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
            # Guesses are many and cheap, and must not crowd out what needs none.
            alike = sum(each.guessed == history.guessed for each in kept.values())
            if alike < RIVALS * (3 if history.guessed else 1):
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
