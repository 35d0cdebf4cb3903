"""A game is the replay of its events. Replay applies what is recorded and never judges again."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from referee.board import Cell, Seat
from referee.events import Action, Call, Correction, Event, Foul, FoulCode, Move, Outcome, Peek, Unseen
from referee.refusals import GameRefusal, Refused
from referee.rules import can_move, legal_turns, neighbour
from referee.state import FLIPPED, State


@dataclass(frozen=True)
class Game:
    """
    >>> from referee.rules import judge_move
    >>> game = Game(State.start(("S", "N")))
    >>> game = game.then(judge_move(game.state, "S", "d1", "d2"))
    >>> game.state.position(), game.state.turn
    ('NNNNNN/....../....../....../...S../SSS.SS', 'N')
    """

    start: State
    events: tuple[Event, ...] = ()

    @cached_property
    def states(self) -> tuple[State, ...]:
        """The start, and the state after each event."""
        return tuple(accumulate(self.events, apply, initial=self.start))

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def last_event(self) -> Event | None:
        """The newest event, apart from unseen spells."""
        return next((event for event in reversed(self.events) if not isinstance(event, Unseen)), None)

    @property
    def begun(self) -> bool:
        """Whether anything has happened, apart from unseen spells. Only such a game is stored or printed."""
        return self.last_event is not None

    @property
    def warning(self) -> Foul | None:
        """The newest foul that has been neither put back nor played on from."""
        return next((e for e in reversed(self.events) if isinstance(e, Foul) and e.outcome == Outcome.OPEN), None)

    @cached_property
    def abandoned(self) -> bool:
        endings = (Action.NEW_GAME, Action.CLEARED)
        return not self.state.winner and any(isinstance(e, Correction) and e.action in endings for e in self.events)

    @property
    def over(self) -> bool:
        return self.state.winner is not None or self.abandoned

    def then(self, *events: Event) -> "Game":
        game = Game(self.start, self.events + events)
        game.__dict__["states"] = self.states[:-1] + tuple(accumulate(events, apply, initial=self.state))
        return game


def apply(state: State, event: Event) -> State:
    match event:
        case Move(seat, start, end, flip):
            barrel = state[start]
            if barrel is None:
                raise Refused(GameRefusal.NO_BARREL, start)
            if state[end]:
                raise Refused(GameRefusal.OCCUPIED, end)
            moved = state.changed(((start, None), (end, replace(barrel, flipped=True) if flip else barrel)))
            return _end_turn(moved, seat, (start, end))
        case Peek(seat):
            return _end_turn(state, seat, None)
        case Foul(code, seat, start, end, leaves, Outcome.STANDS):
            left = state.changed(((start, None), (end, leaves)))
            # A flip that was forgotten belongs to a move that has had its turn.
            if seat is None or (code == FoulCode.MISSED_FLIP and start == end):
                return left
            move = (start, end) if start != end else None
            if code == FoulCode.OUT_OF_TURN and not event.skips:
                return replace(left, last_move=move)  # Whoever was on turn still is.
            return _end_turn(left, seat, move)
        case Call(seat, True):
            return replace(state, winner=seat)
        case Call(seat, False, removed):
            return _put_out(state, seat, removed)
        case Correction(_, changes, turn):
            edited = state.changed(changes)
            return replace(edited, turn=turn, previous=None) if turn else edited
    return state


def _end_turn(state: State, seat: Seat, move: tuple[Cell, Cell] | None) -> State:
    direction = state.direction
    if direction == 0 and state.previous not in (None, seat):
        assert state.previous is not None
        backwards = seat == neighbour(state, state.previous, -1) != neighbour(state, state.previous, 1)
        direction = -1 if backwards else 1
    return state.with_turn(_next_to_act(state, seat, direction), direction, seat, move)


def _next_to_act(state: State, seat: Seat, direction: int) -> Seat:
    for _ in state.seats:
        seat = neighbour(state, seat, direction or 1)
        if FLIPPED in state.faces or can_move(state, seat):
            break
    return seat


def _put_out(state: State, seat: Seat, removed: tuple[Cell, ...]) -> State:
    state = replace(state, out=state.out | {seat})
    if len(state.playing) == 1:
        return replace(state, winner=state.playing[0])
    state = state.changed(tuple((cell, None) for cell in removed)).narrowed()
    return replace(state, turn=_next_to_act(state, seat, state.direction)) if state.turn == seat else state


def count_sequences(state: State, depth: int) -> int:
    """How many ways the next `depth` turns can go, clockwise and without calls."""
    if depth == 0:
        return 1
    turns = legal_turns(state, state.turn or state.seats[0])
    return len(turns) if depth == 1 else sum(count_sequences(apply(state, turn), depth - 1) for turn in turns)
