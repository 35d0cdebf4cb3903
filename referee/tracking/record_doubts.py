"""What has happened earlier in a game that may make a legal move look like a foul."""

from collections.abc import Sequence

from referee.board import Cell
from referee.events import Action, Correction, Event, Foul, FoulCode, Move, Outcome
from referee.game import Game

SYMBOL_UP = (FoulCode.MISSED_FLIP, FoulCode.TURNED_UP)
OF_FACES = (FoulCode.EARLY_FLIP, *SYMBOL_UP)
"""The fouls that depend on telling a symbol from a plain end."""
_OF_ANY_FACE = (FoulCode.UNREACHABLE, FoulCode.BARREL_MISSING, FoulCode.BARREL_ADDED)
"""Those that are fouls whichever way up the barrels are."""
_OF_THE_TURN = (FoulCode.OUT_OF_TURN, FoulCode.NOT_YOUR_BARREL, FoulCode.JUMPED_OWN, FoulCode.REVERSAL)
_CONFIRMING_MOVES = 2


def depends_on_the_turn(foul: Foul) -> bool:
    """Only its owner may move a face-up barrel, so its jump over their own is a foul whoever is on turn."""
    face_up = foul.leaves is not None and not foul.leaves.flipped
    return foul.code in _OF_THE_TURN and not (foul.code == FoulCode.JUMPED_OWN and face_up)


def may_be_misjudged(foul: Foul, events: Sequence[Event], told: Game) -> bool:
    """`events` are the foul's history. In the game as it was `told`, a foul that was passed over is a catch-up."""
    events = [each for each in _since_the_last_edit(events) if each is not foul]
    # One foul that was passed over leaves only the turn in doubt.
    forgiven = int(foul.code not in _OF_THE_TURN)
    return (
        _lately_caught_up(events)
        or _lately_caught_up(_since_the_last_edit(told.events), forgiven)
        or _undoes_a_foul(foul, events)
        or (foul.code == FoulCode.UNREACHABLE and _lost_a_barrel(told))
        or (foul.code not in _OF_ANY_FACE and _hangs_on_a_symbol_left_up(foul, events))
    )


def _is(event: Event, action: Action) -> bool:
    return isinstance(event, Correction) and event.action == action


def _since_the_last_edit(events: Sequence[Event]) -> Sequence[Event]:
    return events[max((at + 1 for at, event in enumerate(events) if _is(event, Action.EDIT)), default=0) :]


def _lately_caught_up(events: Sequence[Event], forgiven: int = 0) -> bool:
    """Whether the board was taken as it stood, and too few moves have since shown that to be right.

    Two moves do, and three times as many each time that it happens again: this set may be one that is often misread.
    """
    places = [at for at, event in enumerate(events) if _is(event, Action.CAUGHT_UP)][forgiven:]
    moves = sum(isinstance(event, Move) for event in events[places[-1] :]) if places else 0
    return bool(places) and moves < _CONFIRMING_MOVES * 3 ** (len(places) - 1)


def _undoes_a_foul(foul: Foul, events: Sequence[Event]) -> bool:
    """Whether it only brings back a barrel whose last move was a foul that stands, and is the late cure of that."""
    moves = (each for each in events if isinstance(each, Move) or (isinstance(each, Foul) and _stands(each)))
    last = [each for each in moves if each.end == foul.start][-1:]
    return foul.start != foul.end and any(isinstance(each, Foul) and each.start == foul.end for each in last)


def _stands(event: Event) -> bool:
    return isinstance(event, Foul) and event.outcome == Outcome.STANDS


def _lost_a_barrel(game: Game) -> bool:
    """Whether the referee went on without a barrel of which nobody has said that it is gone. It may be jumped."""
    return game.state.spare < 0 and any(_is(event, Action.CAUGHT_UP) for event in _since_the_last_edit(game.events))


def _hangs_on_a_symbol_left_up(foul: Foul, events: Sequence[Event]) -> bool:
    """Play went on with a symbol wrongly up. That may be a marked plain end, or else the game may be over."""
    cells: set[Cell] = set()
    moves = 0
    """Since such a barrel was last handled."""
    for event in events:
        stands = _stands(event)
        if isinstance(event, Foul) and stands and event.code in SYMBOL_UP:
            cells, moves = cells | {event.end}, 0
        elif isinstance(event, Move | Foul) and (stands or isinstance(event, Move)):
            cells, moves = (cells - {event.start} | {event.end}, 0) if event.start in cells else (cells, moves + 1)
        elif isinstance(event, Correction) and not cells.isdisjoint(dict(event.changes)):
            cells |= {cell for cell, barrel in event.changes if barrel}
    of_that_barrel = foul.start in cells or moves < _CONFIRMING_MOVES
    return bool(cells) and (of_that_barrel or foul.code in (*OF_FACES, FoulCode.JUMPED_OWN))
