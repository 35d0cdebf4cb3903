"""Frames in, rulings out: the one path that the live table and `ovo analyse` share."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from calibration.detect.finder import NoGrid
from calibration.follow.keeper import GridKeeper
from calibration.grid import Grid
from ovo.pipeline.memory import Memory
from referee.board import Cell, Seat
from referee.causes import Cause
from referee.corrections import Command
from referee.game import Game
from referee.reading import Reading
from referee.tracking.trace import TraceWriter
from referee.tracking.tracker import Tracker
from referee.view import Standing, Status
from vision.barrels.faces import FaceReader
from vision.barrels.set_profile import SetProfile
from vision.frames import Frame, Picture
from vision.given_grid import GivenGrid
from vision.motion import RoomMotion
from vision.pipeline import VisionPipeline

_FURNITURE_SECONDS = 15.0
"""After so long, something that lies still by the board no longer counts as a hand."""
_REMEMBER_GRID_SECONDS, _REMEMBER_SET_SECONDS = 10.0, 60.0
"""The least time between two writes, to spare the memory card."""


class Pipeline:
    def __init__(self, size: int = 6, rules: frozenset[str] = frozenset()) -> None:
        self.standing = Standing(Status.NO_BOARD)
        self.reading: Reading | None = None
        self.hand_in_view = False
        self.memory_revision = 0
        self.vision = VisionPipeline(size, size)
        self.faces = FaceReader(size)
        self.tracker = Tracker(size, rules)
        self._size, self._rules = size, rules
        self._trace = TraceWriter(size, rules, None)
        self._room = RoomMotion()
        self._memory = Memory()
        self._portraits: Mapping[Seat, Picture] = {}
        self._learned: int | None = None
        """The number of the running game, once its symbols have been learned."""
        self._picture_wh: tuple[int, int] | None = None
        self._grid_remembered_at = self._set_remembered_at = -math.inf
        self._learned_more = False
        self._told: tuple[Standing | None, bool] = (None, False)

    @property
    def grid(self) -> Grid | None:
        return self.vision.grid_status.grid

    @property
    def problem(self) -> NoGrid | None:
        sighting = self.vision.grid_status
        return NoGrid(sighting.problem, sighting.seen) if sighting.problem else None

    @property
    def blurred(self) -> bool:
        return self.tracker.standing.cause == Cause.BLUR

    def feed(self, frame: Frame) -> Standing:
        """The very same object as last time, unless something has changed."""
        vision, tracker = self.vision, self.tracker
        self._picture_wh = frame.picture_bgr.shape[1], frame.picture_bgr.shape[0]
        observation = vision.see(frame)
        self.reading = reading = self.faces.read(frame, observation, vision)
        self._trace.add_reading(reading)
        tracker.see(reading)
        if tracker.turned:
            vision.turn(tracker.turned)
            self.faces.forget_cells()
        self._follow_game()
        if observation.view and self.faces.has_to_learn and (faces := tracker.settled):
            self._learned_more |= self.faces.learn(faces, observation, vision)
        hidden = reading.blind and self.grid is not None
        hands = frame.time - vision.hands.last_moved() < _FURNITURE_SECONDS
        motion = self._room.is_moving(frame, hands=vision.hands.last_moved() == frame.time)
        self.hand_in_view = motion or hidden or hands or tracker.barrel_off_the_board
        self._remember_in_time(frame.time)
        return self._stand()

    def finish(self) -> Standing:
        self.tracker.finish()
        return self._stand()

    def correct(self, command: Command) -> Standing:
        self.tracker.correct(command)
        self._trace.add_command(command)
        self._follow_game()
        return self._stand()

    def set_rules(self, rules: frozenset[str]) -> None:
        self._rules = rules
        self.tracker.set_rules(rules)
        self._follow_game()
        self._stand()

    def seat_computers(self, seats: frozenset[Seat]) -> None:
        self.tracker.computers = seats
        self._trace.add_computers(seats)

    def learn_peek(self, cell: Cell, since: float) -> bool:
        if learned := self.tracker.learn_peek(cell, since):
            self._trace.add_peek_style(self.tracker.peek_style)
            self._remember_set()
        return learned

    def set_corners(self, corners_px: Sequence[Sequence[float]] | None) -> None:
        """The centres of the corner cells, clockwise from the top left. None lets the grid be found again."""
        grid = None
        if corners_px is not None:
            if self._picture_wh is None:
                raise ValueError("there is no picture yet")
            grid = Grid.from_corners(corners_px, self._size, self._size, self._picture_wh)
        self._use_grid(grid or self.grid, by_hand=grid is not None, restored=False)
        self._remember(grid=grid, by_hand=grid is not None)

    def symbols(self) -> Mapping[Seat, Picture]:
        return self._portraits

    def memory(self) -> dict[str, Any]:
        return self._memory.to_json()

    def trace(self) -> bytes:
        return self._trace.lines(self.tracker.rivals)

    def restore(self, memory: dict[str, Any] | None, game: Game | None) -> None:
        """Before the first frame. Raises ValueError if the memory cannot be used."""
        if memory is not None:
            self._memory = Memory.from_json(memory)
            self._use_grid(self._memory.grid, self._memory.by_hand, restored=True)
            self.faces.cutter.radius, self.faces.profile = self._memory.radius, SetProfile({}, self._memory.plain_ends)
            self.tracker.peek_style = self._memory.peek_style
        if game is not None:
            known, self._learned = self._memory, self.tracker.resume(game).number
            tops = {seat: known.tops.get(seat, []) for seat in game.start.seats}
            self.faces.use(game.start.seats, SetProfile(tops, known.plain_ends), self.vision)
            self._portraits = self.faces.profile.portraits()
            if len(known.empties) == self._size**2 and not game.over:
                self.vision.cells.empties = list(known.empties)
        self._follow_game()
        self._stand()

    def _use_grid(self, grid: Grid | None, by_hand: bool, restored: bool) -> None:
        keeper = GridKeeper(self._size, self._size, grid, by_hand, restored)
        given = GivenGrid(grid, restored) if by_hand and grid and grid.columns == self._size else None
        self.vision = VisionPipeline(self._size, self._size, keeper, given)
        self.faces.forget_cells()

    def _follow_game(self) -> None:
        """Symbols are learned again for every game: the players may have changed sides."""
        tracker = self.tracker
        if tracker.opening and tracker.opening is not self._trace.opening:
            self._trace = TraceWriter(self._size, self._rules, tracker.opening)
            self._trace.add_computers(tracker.computers)
            self._trace.add_peek_style(tracker.peek_style)
        if tracker.opening is None and self._learned is not None:
            self._learned = None
            self.faces.end_game()
        elif tracker.opening and tracker.standing.number != self._learned and (faces := tracker.seen):
            self._learned = tracker.standing.number
            self.faces.begin_game(tracker.opening.game.start.seats, faces, self.vision)
            self._portraits = self.faces.profile.portraits()
            self._remember_set()

    def _remember_in_time(self, time: float) -> None:
        if self.grid not in (None, self._memory.grid) and time - self._grid_remembered_at >= _REMEMBER_GRID_SECONDS:
            self._grid_remembered_at = time
            self._remember(grid=self.grid)
        if self._learned_more and time - self._set_remembered_at >= _REMEMBER_SET_SECONDS:
            self._set_remembered_at = time
            self._remember_set()

    def _remember_set(self) -> None:
        profile, self._learned_more = self.faces.profile, False
        self._remember(
            tops=profile.tops,
            plain_ends=profile.plain_ends,
            radius=self.faces.cutter.radius,
            empties=list(self.vision.cells.empties),
            peek_style=self.tracker.peek_style,
        )

    def _remember(self, **changes: Any) -> None:
        self._memory = replace(self._memory, **changes)
        self.memory_revision += 1

    def _stand(self) -> Standing:
        standing, lost = self.tracker.standing, self.grid is None
        self.vision.keeper.hold_names(standing.game is not None and not standing.game.over)
        if standing is not self._told[0] or lost != self._told[1]:
            self._told = standing, lost
            unseen = lost and standing.status != Status.OVER
            self.standing = replace(standing, status=Status.NO_BOARD, notice=None, seen=None) if unseen else standing
        return self.standing
