"""Whether a photo or a short video of the start position will do. It goes through the live pipeline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from calibration.detect.finder import NoGrid
from calibration.grid import Grid
from ovo.inspection.perceiving import perception_of
from ovo.pipeline.refereeing import Pipeline
from referee.board import Board, Seat
from referee.causes import Cause
from referee.formats.game_json import Json
from referee.state import State
from referee.tracking import set_up
from vision.frames import Frame, Picture
from vision.sources import Pictures, SourceError, SourceProblem, open_path
from web.camera.perception import Perception

LONGEST_SECONDS = 10.0
"""Of a video, no more is looked at."""
_HELD_SECONDS = (0.4, 0.8, 1.2)
_LASTING_SHARE = 1 / 3
"""Of a video's frames, for a cause to count."""


@dataclass(frozen=True)
class Inspection:
    perception: Perception
    position: str | None
    """None without a board."""
    picture_bgr: Picture
    grid: Grid | None
    problem: NoGrid | None
    symbols: Mapping[Seat, Picture]

    @property
    def good(self) -> bool:
        return not self.perception.causes

    def to_json(self) -> Json:
        causes = [{"code": cause.value, "cells": list(cells)} for cause, cells in self.perception.causes.items()]
        problem = self.problem and self.problem.problem.value
        return {"good": self.good, "position": self.position, "causes": causes, "board_problem": problem}


def inspect_path(path: Path, size: int) -> Inspection:
    """Of a folder, the first picture. Raises `SourceError`."""
    with open_path(path) as source:
        first = source.read()
        if first is None:
            raise SourceError(SourceProblem.CODEC, str(path))
        if not (isinstance(source, Pictures) or source.time_lapse):
            rest = takewhile(lambda frame: frame.time - first.time < LONGEST_SECONDS, source)
            return inspect_frames(first, rest, size)
        found = inspect_frames(first, (), size)
        too_fast = {Cause.TOO_FAST: ()} if source.time_lapse else {}
        return replace(found, perception=replace(found.perception, causes={**too_fast, **found.perception.causes}))


def inspect_frames(first: Frame, rest: Iterable[Frame], size: int) -> Inspection:
    """A video needs to show the start position only once, and is judged by the causes that last."""
    latest: dict[Cause | None, Inspection] = {}
    counts: Counter[Cause | None] = Counter()
    start: Inspection | None = None
    for now, started in _moments(_held(first, rest), size):
        # Where symbols are faint, the referee begins a game even with a barrel that looks flipped.
        start = start or (now if started and Cause.NOT_SET_UP not in now.perception.causes else None)
        cause = next(iter(now.perception.causes), None)
        latest[cause] = now
        counts[cause] += 1
    if start:
        del counts[Cause.NOT_SET_UP]
    named = [cause for cause, _ in counts.most_common() if cause]
    lasting = [cause for cause in named if counts[cause] >= _LASTING_SHARE * counts.total()]
    if start and not lasting:
        return replace(start, perception=replace(start.perception, causes={}))
    # With no cause and no start position either, the homes were never in plain view.
    worst = latest[named[0] if named else None]
    causes = {cause: latest[cause].perception.causes[cause] for cause in lasting} | dict(worst.perception.causes)
    perception = replace(worst.perception, causes=causes or {Cause.COVERED: ()})
    return replace(worst, perception=perception, position=(start or worst).position)


def _moments(frames: Iterable[Frame], size: int) -> Iterator[tuple[Inspection, bool]]:
    """Each frame's verdict, and whether the referee has begun a game from a start position by then."""
    pipeline, board, started = Pipeline(size), Board(size), False
    for frame in frames:
        standing = pipeline.feed(frame)
        reading, grid = pipeline.reading, pipeline.grid
        assert reading is not None
        # The live referee waits a second before it names a cause, so as not to flash messages.
        named = replace(standing, cause=reading.cause, cause_cells=tuple(board.cells[at] for at in reading.cause_cells))
        perception = perception_of(named, reading, grid, expects_start=not started)
        seats = set_up.seated(board, reading)
        position = State.start(seats, size).position() if seats else set_up.as_seen(board, reading)
        symbols = pipeline.symbols() or pipeline.faces.profile.portraits()
        started = started or bool(seats and standing.game)
        problem = None if grid else pipeline.problem
        yield Inspection(perception, position if grid else None, frame.picture_bgr, grid, problem, symbols), started


def _held(first: Frame, rest: Iterable[Frame]) -> Iterator[Frame]:
    """The frames. A photo, or the end of a very short video, is held until the referee would begin a game."""
    last = first
    yield first
    for last in rest:
        yield last
    if last.time - first.time < _HELD_SECONDS[-1]:
        yield from (Frame(last.picture_bgr, last.time + seconds) for seconds in _HELD_SECONDS)
