"""The beam search: extends rival histories, deed by deed, until they explain a window of evidence."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace

from referee import parameters
from referee.corrections import carry_owners
from referee.events import Peek
from referee.reading import likeliest
from referee.state import EMPTY, FLIPPED, Barrel, State
from referee.tracking.actions import calls, meanings
from referee.tracking.arms import ArmCosts, Arms
from referee.tracking.deeds import Proposal, Proposer
from referee.tracking.evidence import CONTRADICTS, Evidence
from referee.tracking.hand_state import SLACK_SECONDS, Visit
from referee.tracking.history import History
from referee.tracking.rivals import ACCUSATION, DOUBT, RECENT, Rival, Use, future, last_hand, merged, standing_fouls

TO_DECIDE, TO_KEEP = 2 * ACCUSATION, 3 * ACCUSATION
"""By how much a history may cost more than the best: to count in a decision, and to be kept for the next window."""
_NARROW, _WIDE = 24, 40
"""The width of the beam."""
_RULINGS, _MOST_DEEDS = 3, 14
"""The deeds that are ruled on for each place in the beam, and the most in one window."""


def search(rivals: list[Rival], evidence: Evidence, arms: Arms, margin: float, expected: float) -> list[Rival]:
    """The likeliest histories at the end of the window, best first. `expected` is what the best cost last time."""
    blind = any(visit.blind for visit in evidence.visits.since(evidence.since))
    found = _Search(evidence, arms, margin, _WIDE if blind else _NARROW).run(rivals)
    best = found[0]
    unexplained = best.cost > expected + TO_KEEP and best.misfit > CONTRADICTS
    new_foul = best.history.foul and not any(best.history.foul == rival.history.foul for rival in rivals)
    if not blind and (unexplained or new_foul):
        # The history that explains the board, or that needs no foul to do so, may have been pruned.
        return _Search(evidence, arms, TO_KEEP, _WIDE).run(rivals)
    return found


def _promise(rival: Rival) -> float:
    """What a history may be hoped to cost in the end."""
    return rival.history.cost + rival.outlook + rival.skipped


class _Search:
    def __init__(self, evidence: Evidence, arms: Arms, margin: float, width: int) -> None:
        self._evidence, self._margin = evidence, margin
        self._visits = evidence.visits.since(evidence.since)
        self._cells = [cell for cell in range(len(evidence.hidden)) if evidence.gaps(cell)]
        self._blind = any(visit.blind for visit in self._visits)
        self._width = width
        self._arms = arms
        self._arrivals = evidence.arrivals()
        self._unwatched = evidence.unwatched()
        self._busy = set(filter(evidence.changed_the_board, self._visits))
        self._arm_costs: dict[Visit | None, ArmCosts] = {}
        self._proposed: dict[Hashable, list[Proposal]] = {}
        self._peeks: dict[tuple[Visit, int], tuple[float, bool]] = {}

    def run(self, rivals: list[Rival]) -> list[Rival]:
        """Each layer adds one deed, and any peeks before it."""
        found: list[Rival] = []
        layer = roots = [self._refitted(rival) for rival in rivals]
        best = math.inf
        for _ in range(_MOST_DEEDS):
            found += (layer := self._with_peeks(layer))
            best = min(best, *map(self._cost, layer))
            if not (layer := self._with_a_deed(layer, best)):
                break
        for rival in (min(found, key=self._cost), min(roots, key=self._cost)):
            found += self._caught_up(rival, best + self._margin)
        aged = (
            replace(each, history=meanings.aged(each.history, self._evidence.time)) if each.history.held else each
            for each in found
            if self._cost(each) < best + self._margin
        )
        costed = [replace(each, cost=self._cost(each)) for each in aged]
        return merged(costed, self._evidence.visits.in_view, self._blind)

    def _cost(self, rival: Rival) -> float:
        history, held = rival.history, rival.history.held
        waiting = held[0].cost(self._evidence.time) if held else 0.0
        if history.pending and (calm := self._evidence.visits.calm_seconds) and calls.lacks_one(history):
            waiting += min(parameters.UNUSUAL + calm, parameters.CALL_LEFT_UNFINISHED)
        return history.cost + rival.misfit + waiting

    def _refitted(self, rival: Rival) -> Rival:
        evidence, faces = self._evidence, rival.history.faces
        fits = [
            evidence.fit(cell, rival.gaps.get(cell, 0), face, cell in rival.gaps) for cell, face in enumerate(faces)
        ]
        misfit, outlook = map(sum, zip(*fits, strict=True))
        return Rival(rival.history, misfit, outlook, rival.uses, rival.clock, rival.gaps)

    def _whose(self, visit: Visit | None) -> ArmCosts:
        if visit not in self._arm_costs:
            self._arm_costs[visit] = self._arms.costs(visit)
        return self._arm_costs[visit]

    def _pruned(self, rivals: list[Rival]) -> list[Rival]:
        rivals.sort(key=_promise)
        kept: dict[Hashable, Rival] = {}
        for rival in rivals:
            if len(kept) < self._width and _promise(rival) < _promise(rivals[0]) + self._margin:
                history, visits = rival.history, frozenset(use.visit for use in rival.uses[-2:])
                # A history that needs no foul may be the one to go by, though it costs a little more.
                fouls = standing_fouls(history.events[-RECENT:])
                kept.setdefault((future(history), history.owners, visits, fouls), rival)
        return list(kept.values())

    def _with_peeks(self, layer: list[Rival]) -> list[Rival]:
        most, newest = min(map(_promise, layer)) + self._margin, layer
        for _ in range(len(layer[0].history.state.seats) - 1 + (not self._blind)):
            able = [rival for rival in newest if FLIPPED in rival.history.faces]
            newest = [peeked for rival in able for visit in self._visits for peeked in self._peeked(rival, visit, most)]
            newest += (peeked for rival in able for peeked in self._peeked_unseen(rival, most))
            if not newest:
                break
            layer = [*layer, *(newest := self._pruned(newest))]
        return layer

    def _with_a_deed(self, layer: list[Rival], best: float) -> list[Rival]:
        """`best` is the cost of the best history so far."""
        steps = []
        for rival in layer:
            for proposal in self._proposals(rival):
                if proposal.touch.possible[1] >= rival.clock[0] or proposal.deed.end is None:
                    cost, misfit, outlook = self._fit(rival, proposal)
                    time = proposal.touch.possible[0] if proposal.deed.end else rival.clock[0]
                    skipped = self._skipped(rival, time, but=proposal.changes[-1][0].cell)
                    promise = rival.history.cost + cost + outlook + skipped + proposal.least_ruling
                    steps.append((promise, cost, misfit, outlook, rival, proposal))
        # Ruling on a deed takes most of the time, so only those that promise most get a ruling.
        steps.sort(key=lambda step: step[0])
        children: list[Rival] = []
        for promise, cost, misfit, outlook, rival, proposal in steps[: _RULINGS * self._width]:
            if promise > best + self._margin:
                break
            for child in self._done(rival, proposal, cost, misfit, outlook):
                children.append(child)
                best = min(best, _promise(child))
        return [child for child in self._pruned(children) if _promise(child) < best + self._margin]

    def _skipped(self, rival: Rival, time: float, but: int | None = None) -> float:
        """`Rival.skipped`, once its clock has reached a time, and a deed has changed the cell `but`."""
        faces, time = rival.history.faces, max(time, rival.clock[0])
        return sum(
            sighting.cost(EMPTY) - CONTRADICTS
            for cell, gap, sighting in self._arrivals
            if sighting.start + SLACK_SECONDS < time and faces[cell] == EMPTY and rival.gaps.get(cell, -1) < gap
            if cell != but
        )

    def _proposals(self, rival: Rival) -> list[Proposal]:
        history, last = rival.history, rival.history.last
        key = history.faces, history.held, frozenset(rival.gaps.items()), last and (last.deed.start, last.deed.end)
        if key not in self._proposed:
            self._proposed[key] = list(Proposer(history, rival.gaps, self._evidence, self._cells).proposals())
        return self._proposed[key]

    def _fit(self, rival: Rival, proposal: Proposal) -> tuple[float, float, float]:
        """The cost of the hand having done a deed, and the misfit and the outlook afterwards."""
        evidence, faces, deed = self._evidence, rival.history.faces, proposal.deed
        cost, misfit, outlook = proposal.cost, rival.misfit, rival.outlook
        for place, face in proposal.changes:
            cell, since = place.cell, rival.gaps.get(place.cell)
            again = since == place.gap
            new, old = evidence.fit(cell, place.gap, face, True), evidence.fit(cell, place.gap, faces[cell], again)
            # What the cell showed between its last change and this one can no longer be explained.
            whole = evidence.fit(cell, since or 0, faces[cell], since is not None)
            misfit, outlook = misfit + new[0] - old[0], outlook + new[1] + whole[0] - old[0] - whole[1]
            if again and deed.visit and not deed.visit.blind and any(use.visit is deed.visit for use in rival.uses):
                # To put a barrel down unseen and lift it again is only to have lifted it.
                cost += parameters.UNUSUAL if deed.end else math.inf
        late = deed.end is not None and proposal.touch.likely[1] + SLACK_SECONDS < rival.clock[1]
        return cost + parameters.OUT_OF_ORDER * late, misfit, outlook

    def _done(self, rival: Rival, proposal: Proposal, cost: float, misfit: float, outlook: float) -> Iterator[Rival]:
        history, deed, touch, clock = rival.history, proposal.deed, proposal.touch, rival.clock
        gaps = {**rival.gaps, **{place.cell: place.gap for place, _ in proposal.changes}}
        if deed.end:
            clock = max(clock[0], touch.possible[0]), max(clock[1], touch.likely[0])
        for meaning in self._possible(history, meanings.of_deed(history, deed, self._whose(deed.visit))):
            uses, took_turn, crowding = rival.uses, meaning.turns > history.turns, 0.0
            if deed.visit and (took_turn or meaning.table is not history.table):
                use = Use(deed.visit, took_turn)
                uses, crowding = (*uses, use), _crowding(uses, use)
            skipped = self._skipped(rival, clock[0], but=proposal.changes[-1][0].cell)
            yield Rival(meaning.costing(cost + crowding), misfit, outlook, uses, clock, gaps, skipped=skipped)

    def _peeked(self, rival: Rival, visit: Visit, most: float) -> Iterator[Rival]:
        history, names = rival.history, rival.history.state.board.cells
        earlier = [use for use in rival.uses if use.visit is visit]
        if visit.end + SLACK_SECONDS < rival.clock[0]:
            return
        if visit.blind:
            log_odds, cell = -parameters.PEEK, None
        elif any(use.peek is not None for use in earlier):
            return
        else:
            flipped = (cell for cell in visit.samples if history.faces[cell] == FLIPPED)
            odds = sorted(((*self._peek_odds(visit, cell), cell) for cell in flipped), reverse=True)
            if not odds:
                return
            log_odds, handled, index = odds[0]
            cell = names[index] if handled and (len(odds) == 1 or log_odds > odds[1][0] + DOUBT) else None
            # A player who is about to call looks under their own home, and that takes no turn.
            if earlier or history.foul or not visit.over or calls.caller_at(history.state, names[index]):
                log_odds = min(log_odds, -parameters.EXPECTED)
            if any(each.blind and each.seconds_with(visit) >= 0 for each in self._visits):
                log_odds = min(log_odds, -parameters.PEEK)  # It may have moved a barrel while it could not be seen.
            if visit in self._busy:  # The odds are those of a visit that leaves the board as it was.
                log_odds = min(log_odds, -parameters.PEEK - parameters.UNUSUAL)
        use = Use(visit, True, log_odds)
        cost = _crowding(rival.uses, use) - log_odds
        skipped = self._skipped(rival, visit.start)
        if _promise(rival) + cost + skipped - rival.skipped > most:
            return
        clock = max(rival.clock[0], visit.start), max(rival.clock[1], visit.start)
        peeks = meanings.peeked(history, cell, visit.end, self._whose(visit), guessed=log_odds < 0)
        for meaning in self._possible(history, peeks):
            yield replace(rival, history=meaning.costing(cost), uses=(*rival.uses, use), clock=clock, skipped=skipped)

    def _peeked_unseen(self, rival: Rival, most: float) -> Iterator[Rival]:
        """Whatever hides a flipped barrel for as long as a turn takes, such as a head, may hide a peek too."""
        history, cost = rival.history, parameters.PEEK + parameters.NO_HAND / 2
        times = [
            time
            for cell, since, until in self._unwatched
            if history.faces[cell] == FLIPPED and (time := max(since, rival.clock[1]) + parameters.TURN_SECONDS) < until
        ]
        if times and _promise(rival) + cost <= most:
            time = min(times)
            clock, skipped = (time, time), self._skipped(rival, time)
            peeks = meanings.peeked(history, None, time, self._whose(None), guessed=True)
            for meaning in self._possible(history, peeks):
                yield replace(rival, history=meaning.costing(cost), clock=clock, skipped=skipped)

    def _possible(self, before: History, histories: Iterator[History]) -> Iterator[History]:
        """Those in which no computer has peeked by hand."""
        for history in histories:
            new = history.events[len(before.events) :]
            if not any(isinstance(event, Peek) and event.seat in self._arms.computers for event in new):
                yield history

    def _peek_odds(self, visit: Visit, cell: int) -> tuple[float, bool]:
        """The log odds that a visit was a peek under a cell's barrel, and whether that was seen to be handled."""
        if (visit, cell) not in self._peeks:
            log_odds = self._evidence.peek_style.log_odds(self._evidence.peek_features(visit, cell))
            self._peeks[visit, cell] = log_odds, self._evidence.was_handled(visit, cell)
        return self._peeks[visit, cell]

    def _caught_up(self, rival: Rival, most: float) -> list[Rival]:
        """The board as it is seen, if it has all its barrels. It is for when no line of play explains it."""
        evidence, history = self._evidence, rival.history
        cells, state = evidence.contradicted(history.faces), history.state
        gain = sum(evidence.sightings[cell][-1].cost(history.faces[cell]) for cell in cells)
        if len(cells) < 2 or not evidence.visits.calm_seconds or state.winner:
            return []
        # Whatever happened, somebody handled these cells.
        handling = sum(map(evidence.handling_cost, cells))
        cost = parameters.CATCH_UP[0] + parameters.CATCH_UP[1] * len(cells) + handling
        if self._cost(rival) + cost - gain > most:
            return []
        seen = {cell: likeliest(evidence.sightings[cell][-1].mean) for cell in cells}
        table = as_seen(state, "".join(seen.get(cell, face) for cell, face in enumerate(history.faces)))
        if table is None:
            return []
        before = replace(history.foul_stands() if history.foul else history, held=())
        caught = before.caught_up(table, max(evidence.sightings[cell][-1].start for cell in cells), cost)
        return [replace(rival, history=replace(caught, turn_unknown=True), misfit=rival.misfit - gain)]


def as_seen(state: State, faces: str) -> State | None:
    """The state with its barrels standing as `faces` says, or None if they cannot be the same barrels."""
    if faces.count(EMPTY) not in (state.faces.count(EMPTY), state.faces.count(EMPTY) + state.spare):
        return None
    if any(faces.count(face) > state.faces.count(face) for face in set(faces) - {EMPTY, FLIPPED}):
        return None
    barrels = tuple(None if face == EMPTY else state.anyones if face == FLIPPED else Barrel.of(face) for face in faces)
    return carry_owners(state, replace(state, barrels=barrels))


def _crowding(uses: tuple[Use, ...], use: Use) -> float:
    """The cost of a visit doing this as well as what it has done already."""
    earlier = [each for each in uses if each.visit is use.visit]
    if use.visit.blind:
        turns = 1 + sum(each.took_turn for each in earlier)
        return 2 * max(math.log(turns * parameters.TURN_SECONDS / use.visit.seconds), 0)
    if not earlier:
        return parameters.SECOND_TURN if use.took_turn and last_hand(uses) == use.visit.hand else 0.0
    peeks = [each.peek for each in (*earlier, use) if each.peek is not None]
    if peeks:
        # A peek leaves no trace, and would excuse any move. Its odds were those of a visit that did nothing else.
        return parameters.SECOND_TURN + parameters.PEEK + max(peeks[0], 0)
    return parameters.SECOND_TURN if use.took_turn and any(each.took_turn for each in earlier) else parameters.EXPECTED
