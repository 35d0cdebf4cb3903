"""Follows one game, from its first position to its end."""

from collections import Counter
from dataclasses import replace

from referee.board import Cell, Seat
from referee.events import Action, Call, Correction, Move
from referee.game import Game
from referee.state import FLIPPED, State
from referee.tracking.announcer import CLEARLY, Announcer
from referee.tracking.arms import Arms
from referee.tracking.evidence import Step, cost_of
from referee.tracking.history import History, LastMove, Pending, Why
from referee.tracking.leads import misfits
from referee.tracking.peeking import looks_under_homes
from referee.tracking.search import extend
from referee.view import Notice, NoticeCode

_STICKINESS = 0.7
"""The head start of the history that the players have been told."""
_UNSURE_AFTER = 2.0
_WEIGH_EVERY = 0.39
_TELL_FOR = 6.0
_LOOKS_FOR_A_CALL = 3


class Play:
    def __init__(self, game: Game, table: State | None = None, arms: Arms | None = None) -> None:
        """`table` is how the barrels stand, if that is not as the game has them."""
        self.arms = arms or Arms(game.start.seats)
        self._announcer = Announcer(game)
        self._before = self._rivals = [_pinned(game, table)]
        self._step: Step | None = None
        self._weighed: Step | None = None
        self._weighed_at = 0.0
        self._checked_before = self._checked = Counter[Seat]()
        """How many barrels of each full home have been looked under since the last move."""

    @property
    def game(self) -> Game:
        return self._announcer.game

    @property
    def table(self) -> State:
        return self._rivals[0].table

    def close(self, step: Step) -> None:
        """The step is complete, and every later one builds on it."""
        self._weigh(step)
        best = self._rivals[0]
        if best.last and best.last.move.time == step.time and (reach := best.last.reach) and reach.side is not None:
            move, before = best.last.move, best.last.before
            if before.faces[before.board.index(move.start)] != FLIPPED and len(best.events) == best.older + 1:
                self.arms.learn(move.seat, reach.side)
        self._checked_before = self._checked
        self._before, self._weighed, self._step = self._rivals, None, None

    def consider(self, step: Step, time: float, hand_there: bool) -> None:
        """The newest step, as far as it has been seen."""
        self._step = step
        # Readings that only grow firmer can wait a little.
        if (
            self._weighed is None
            or time - self._weighed_at >= _WEIGH_EVERY
            or _outline(step) != _outline(self._weighed)
        ):
            self._weighed_at = time
            self._weigh(step)
        self._announcer.announce(self._rivals, time, hand_there)

    def _weigh(self, step: Step) -> None:
        if self._weighed is None or _matters(self._weighed, step):
            leader = self._rivals[0].events if self._weighed else None
            rivals = extend(self._before, step, self.arms)
            kept = next((each for each in rivals if each.cost < _STICKINESS and each.events == leader), rivals[0])
            self._rivals, self._weighed = [kept, *(each for each in rivals if each is not kept)], step
            played = any(isinstance(event, Move | Call) for event in kept.events[kept.older :])
            self._checked = Counter() if played else self._checked_before + looks_under_homes(step, kept.state)

    def settled(self, time: float) -> str | None:
        """The faces on the board, when there is no doubt about them."""
        best, step = self._rivals[0], self._step
        if step is None or time - step.time < 0.3 or best.pending or best.guessed or best.turn_unknown:
            return None
        if any(rival.cost < 2 * CLEARLY and rival.table.faces != best.table.faces for rival in self._rivals):
            return None
        faces = best.table.faces
        return faces if all(cost_of(costs, face) < 6 for costs, face in zip(step.costs, faces, strict=True)) else None

    def doubts(self, time: float) -> tuple[Cell, ...]:
        """The cells that nothing explains, or that several things explain equally well."""
        best, step = self._rivals[0], self._step
        if step is None or time - step.time < _UNSURE_AFTER or best.state.winner:
            return ()
        cells = best.table.board.cells
        if self._announcer.holding_back and not best.guessed:
            told = self.game.state.faces
            return tuple(cell for cell, one, other in zip(cells, told, best.table.faces, strict=True) if one != other)
        return tuple(cells[cell] for cell in misfits(best.table, step))

    def notice(self, time: float) -> Notice | None:
        best, game = self._rivals[0], self.game
        pending, revised = best.pending, self._announcer.revised_at
        last = game.events[-1] if game.events else None
        if pending and pending.why == Why.TAKE_OFF and pending.seat in game.state.out:
            left = tuple(cell for cell in best.astray if game.state[cell] is None)
            return Notice(NoticeCode.TAKE_OFF, left, pending.seat) if left else Notice(NoticeCode.RESTORE, best.astray)
        if pending and pending.why == Why.RESTORE:
            return Notice(NoticeCode.RESTORE, best.astray)
        if isinstance(last, Call) and last.right is None:
            return Notice(NoticeCode.SHOW_SYMBOLS, game.state.board.home(last.seat, game.state.seats), last.seat)
        # One barrel off the board is more likely a peek.
        if pending and pending.why == Why.CALLING and (len(best.astray) > 1 or best.table[best.astray[0]]):
            return Notice(NoticeCode.CALLING, seat=pending.seat)
        for seat, looks in self._checked.most_common(1):
            if looks >= _LOOKS_FOR_A_CALL:
                return Notice(NoticeCode.CALLING, seat=seat)
        if pending and pending.why == Why.FLIP_DUE and isinstance(last, Move) and last.end == pending.cell:
            return Notice(NoticeCode.FLIP_DUE, (last.end,), last.seat)
        if isinstance(last, Correction) and last.action == Action.TAKEN_BACK:
            return Notice(NoticeCode.TAKEN_BACK, seat=game.state.turn)
        if revised is not None and time - revised < _TELL_FOR:
            return Notice(NoticeCode.REVISED)
        return None

    @property
    def barrel_off_the_board(self) -> bool:
        return self._rivals[0].barrel_off_the_board


def _outline(step: Step) -> tuple[float, list[int | None]]:
    return step.time, [min(costs.index(0), 2) if costs else None for costs in step.costs]


def _matters(old: Step, new: Step) -> bool:
    """Whether the evidence has moved enough to weigh it all again."""
    if old is new:
        return False
    if old.time != new.time or old.reach != new.reach or old.nudged != new.nudged:
        return True
    for before, now in zip(old.costs, new.costs, strict=True):
        if before is None or now is None:
            if before is not now:
                return True
        elif before != now and any(abs(a - b) > 0.8 + 0.15 * a for a, b in zip(before, now, strict=True)):
            return True
    return False


def _pinned(game: Game, table: State | None) -> History:
    """The one history that a game on record has."""
    history = History(game.events, game.state, game.state)
    last = game.events[-1] if game.events else None
    if foul := game.warning:
        left = game.state.changed(((foul.start, None), (foul.end, foul.leaves)))
        return replace(history, table=left, pending=Pending(Why.FOUL, foul.end if foul.leaves else None))
    if isinstance(last, Move):
        history = replace(history, last=LastMove(last, game.states[-2], None))
    if table is None:
        return history
    if isinstance(last, Call):
        return history.showing(table, Pending(Why.TAKE_OFF, seat=last.seat))
    return history.showing(table, Pending(Why.RESTORE))
