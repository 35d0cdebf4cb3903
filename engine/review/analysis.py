"""A game explained: winning chances, slips, accuracy and the moments that decided it. It uses every owner."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from statistics import fmean

from engine.position import PASS, Position
from engine.review.wrong_call import When, WrongCall, timeline, wrong_calls
from engine.search import Limit, Result, forecast
from engine.sporting import Budgets
from referee.board import Cell, Seat
from referee.events import Call, Event, Move, Peek
from referee.game import Game

LIMIT = Limit(nodes=500)
"""For each search, of which a turn needs two at most. Nodes give the same analysis on a fast machine and a slow one."""
MOMENTS = 3
_HALF_MARKS = 0.12
"""The lost chance that halves a move's accuracy."""


class Slip(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


_SLIPS = ((0.3, Slip.BLUNDER), (0.2, Slip.MISTAKE), (0.1, Slip.INACCURACY))


@dataclass(frozen=True)
class Grade:
    """The verdict on a move or a wrong call. Peeks, fouls and guessed moves get none."""

    when: When
    loss: float
    """The chance of winning that it gave up, against the engine's choice."""
    slip: Slip | None
    better: Move | None
    """For a slip, the move to make instead."""
    missed_call: bool
    """The player's home was complete, and a call would have won."""


class Turning(StrEnum):
    """The kinds of deciding moment."""

    LOST_CHANCE = "lost_chance"
    MIXED_UP = "mixed_up"
    """Two barrels passed each other, and the caller later took one for the other."""
    LEFT_ASTRAY = "left_astray"
    """The caller's barrel came to the cell on which it was forgotten."""
    STRANGER_CAME = "stranger_came"
    """Somebody else's barrel came to the cell of the caller's home on which it stayed."""
    WRONG_CALL = "wrong_call"


@dataclass(frozen=True)
class DecidingMoment:
    kind: Turning
    when: When
    cell: Cell | None = None
    """Where the barrel stood at the call."""


@dataclass(frozen=True)
class GameAnalysis:
    chances: tuple[dict[Seat, float], ...]
    """For each of `game.states`."""
    grades: tuple[Grade, ...]
    accuracy: dict[Seat, float | None]
    """From 0 to 100; None for a player with nothing to grade."""
    moments: tuple[DecidingMoment, ...]
    """In the order of the game."""
    wrong_calls: tuple[WrongCall, ...]


def analyse(game: Game, progress: Callable[[int, int], None] | None = None, limit: Limit = LIMIT) -> GameAnalysis:
    """`progress` is told the steps done and their total. To stop the work, it can raise."""
    seats, searched = game.start.seats, cache(partial(forecast, limit=limit))
    positions, times = list(_positions(game)), timeline(game)
    chances: list[dict[Seat, float]] = []
    grades = []
    for step, state in enumerate(game.states):
        given = [float(seat == state.winner) for seat in seats] if state.winner else searched(positions[step]).chances
        chances.append({seat: round(chance, 3) for seat, chance in zip(seats, given, strict=True)})
        event = game.events[step - 1] if step else None
        if isinstance(event, Move | Call) and _is_graded(event):
            grades.append(_grade(times[step], event, positions[step - 1], chances[step][event.seat], searched))
        if progress:
            progress(step + 1, len(positions))
    stories = wrong_calls(game)
    accuracy = {seat: _accuracy([grade.loss for grade in grades if grade.when.seat == seat]) for seat in seats}
    return GameAnalysis(tuple(chances), tuple(grades), accuracy, _moments(game, grades, stories), stories)


def _positions(game: Game) -> Iterator[Position]:
    """For each step, with the budgets that sporting play would have left."""
    budgets = Budgets.full(len(game.start.seats))
    for state, event in zip(game.states, (*game.events, None), strict=True):
        # In the first round the state does not tell yet who acts next, or which way play goes.
        seat = event.seat if isinstance(event, Move | Peek) else state.turn or state.playing[0]
        position = Position.of(replace(state, direction=game.state.direction), seat, budgets.left)
        yield position
        if isinstance(event, Move):
            budgets = budgets.after(position.layout, position.turn, position.move_between(event.start, event.end))


def _is_graded(event: Event) -> bool:
    return (isinstance(event, Move) and not event.guessed) or (isinstance(event, Call) and event.right is False)


def _grade(
    when: When, event: Move | Call, before: Position, kept: float, searched: Callable[[Position], Result]
) -> Grade:
    """`kept` is the player's chance after the event."""
    number, best = before.layout.seats.index(event.seat), searched(before)
    better, possible = None, best.chances[number]
    missed_call = isinstance(event, Move) and before.steps()[number] == 0
    if isinstance(event, Move) and not missed_call:
        if best.move in (PASS, before.move_between(event.start, event.end)):
            possible = kept
        else:
            # Both moves are judged by a search of the position after them, so that neither is seen more deeply.
            better, possible = before.event(best.move), searched(before.play(best.move)).chances[number]
    loss = round(max(possible - kept, 0.0), 3)
    slip = next((slip for least, slip in _SLIPS if loss >= least), None)
    return Grade(when, loss, slip, better if slip else None, missed_call)


def _accuracy(losses: list[float]) -> float | None:
    return round(100 * fmean(math.exp2(-loss / _HALF_MARKS) for loss in losses), 1) if losses else None


def _moments(game: Game, grades: list[Grade], stories: tuple[WrongCall, ...]) -> tuple[DecidingMoment, ...]:
    """A wrong call that ended the game, with its causes; and then the greatest losses, those of the losers first."""
    ranked = [moment for story in stories if game.states[story.when.step].winner for moment in _causes(story)]
    calls = {story.when for story in stories}
    for grade in sorted(grades, key=lambda grade: (grade.when.seat == game.state.winner, -grade.loss)):
        if grade.loss:
            ranked.append(
                DecidingMoment(Turning.WRONG_CALL if grade.when in calls else Turning.LOST_CHANCE, grade.when)
            )
    by_step: dict[int, DecidingMoment] = {}
    for moment in ranked:
        by_step.setdefault(moment.when.step, moment)
    return tuple(by_step[step] for step in sorted(list(by_step)[:MOMENTS]))


def _causes(story: WrongCall) -> Iterator[DecidingMoment]:
    yield DecidingMoment(Turning.WRONG_CALL, story.when)
    for mix_up in story.mix_ups:
        if mix_up.passing and mix_up.when:
            yield DecidingMoment(Turning.MIXED_UP, mix_up.when)
        for kind, trail in ((Turning.STRANGER_CAME, mix_up.stranger), (Turning.LEFT_ASTRAY, mix_up.astray)):
            if trail and trail.since:
                yield DecidingMoment(kind, trail.since, trail.cell)
