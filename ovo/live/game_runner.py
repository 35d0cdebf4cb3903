"""All that the live loop's thread owns: pipeline, game and log. Only that thread may call its methods."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from zlib import crc32

from ovo.live.preview import PREVIEW_SIDE, PreviewFrame
from ovo.opponent.table_computer import TableComputer
from ovo.pipeline.interface import MakePipeline, restore
from ovo.pipeline.portraits import portrait_png
from ovo.store.log_format import Log
from ovo.store.log_store import GameFiles, LogStore
from ovo.store.log_writer import LogWriter
from ovo.store.media.recorder import MediaRecorder
from ovo.store.setup.calibration_file import Calibration, read_calibration, write_calibration
from ovo.store.setup.settings_file import store_settings
from referee.board import Cell, Seat
from referee.corrections import Command, takes_turn, turns_played
from referee.events import Action, Peek
from referee.game import Game
from referee.records.agreement import Agreement, Help, HelpUsed, agreed, computers
from referee.records.settings import Settings
from referee.refusals import Refused, StoreRefusal, TableRefusal
from referee.state import EMPTY, State
from referee.view import NoticeCode, Standing, public_view
from vision.frames import Frame
from vision.sources.limits import fitted_size
from web.protocols import Point, Published

_RESTART_SECONDS = 3.0
"""After a restart the game's clock goes on this long after its last event, however long the power was off."""
_SLOW_SECONDS, _FRAMES_AVERAGED = 0.08, 30
"""A computer that takes so long for a frame, on average, loses frames of every hand."""


class GameRunner:
    """`origin` is the kind of source. The virtual table is new every time, so nothing is remembered of it."""

    def __init__(
        self,
        logs: LogStore,
        origin: str,
        settings: Settings,
        make_pipeline: MakePipeline,
        unfinished: tuple[GameFiles, Log] | None = None,
    ) -> None:
        self.settings = settings
        self.log_writer = LogWriter(logs, origin)
        self.recorder = MediaRecorder()
        self.computer = TableComputer()
        self.phone_keys: dict[Seat, str] = {}
        """For each seat whose own barrels a phone shows in this game, that phone's key."""
        self._has_players = origin == "camera"
        """Whether anybody could make the computer's moves, which a video and the demo cannot."""
        self.preview_frame: PreviewFrame | None = None
        self._data, self._origin, self._make_pipeline = logs.data, origin, make_pipeline
        self._calibration = Calibration(settings.size)
        if origin != "virtual":
            self._calibration = read_calibration(logs.data, origin, settings.size)
        self._stored_calibration = self._calibration
        self._damaged_log = logs.damaged_log
        self._frame: Frame | None = None
        self._symbols: Mapping[Seat, bytes] = {}
        self._symbols_revision: int | None = None
        self._number = self._revision = 0
        self._clock = self._clock_offset = 0.0
        self._frame_seconds = 0.0
        """How long the pipeline has lately taken for a frame."""
        self._resumed: Game | None = None
        self._computer_seats: frozenset[Seat] = frozenset()
        """As the pipeline was last told them."""
        if unfinished:
            files, log = unfinished
            self.log_writer.resume(files, log)
            self._resumed, self._revision, self._symbols = log.game, len(log.lines), log.symbols
            self._clock = self._clock_offset = log.clock + _RESTART_SECONDS
        self._last_set_up = None if unfinished else self._calibration.set_up
        self._start_pipeline(self._calibration.memory, self._resumed)
        self._shown: tuple[Standing, bool, dict[str, Any]] | None = None

    @property
    def game(self) -> Game | None:
        return self._standing.game

    @property
    def game_runs(self) -> bool:
        return self.game is not None and not self.game.over

    @property
    def revision(self) -> int:
        return self._revision

    @property
    def agreement(self) -> Agreement:
        if open_log := self.log_writer.open_log:
            return open_log.agreement
        terms = self.settings.agreement if self._has_players else {}
        return agreed(terms, self.game.start.seats) if self.game else terms

    def see(self, frame: Frame) -> None:
        self._clock = frame.time + self._clock_offset
        self._frame = Frame(frame.picture_bgr, self._clock)
        began = time.monotonic()
        standing = self._pipeline.feed(self._frame)
        self._frame_seconds += (time.monotonic() - began - self._frame_seconds) / _FRAMES_AVERAGED
        self._note(standing)
        self._keep_preview(self._frame)
        if self._last_set_up:
            self._look_for_first_moves(self._last_set_up)
        self._let_computer_play()

    def finish(self) -> None:
        self._note(self._pipeline.finish())

    def correct(self, command: Command, revision: int) -> None:
        if revision != self._revision:
            raise Refused(TableRefusal.STALE)
        if not (command.action == Action.PLAY_ON and self._lets_move_stand()):
            # The computer would make its peek again at once, so "Undo" takes the turn before it too.
            while command.action == Action.UNDO and self._computer_peeked_last():
                self._note(self._pipeline.correct(command))
            self._note(self._pipeline.correct(command))
        # Even a command that leaves the record as it is must make a second tap stale.
        self._revision = max(self._revision, revision + 1)
        self._let_computer_play()

    def note_help(self, kind: Help, seat: Seat) -> None:
        self.log_writer.note_help(HelpUsed(kind, seat, turns_played(self.game) if self.game else 0), self._clock)

    def change_settings(self, changes: dict[str, Any]) -> None:
        old, new = self.settings, self.settings.changed(**changes)
        if new.size != old.size and self._begun():
            raise Refused(TableRefusal.GAME_RUNNING)
        store_settings(self._data, new, changes)
        self.settings = new
        if new.size != old.size:
            self._next_game()
            self._calibration, self._symbols = Calibration(new.size), {}
            self._frame = self.preview_frame = self._last_set_up = None
            self._start_pipeline(None, None)
        elif new.rules != old.rules:
            self._pipeline.set_rules(new.rules)
        if new.camera != old.camera and self._calibration.by_hand:
            with suppress(Refused):  # The calibration is written as soon as the disk allows.
                self.set_corners(None)
        self._note(self._pipeline.standing, renamed=True)

    def set_corners(self, corners_px: Sequence[Point] | None) -> None:
        """In the pixels of the preview, which may be smaller than the frame."""
        if corners_px is not None:
            if self._frame is None:
                raise Refused(TableRefusal.BAD_CORNERS)
            height, width = self._frame.picture_bgr.shape[:2]
            scale = width / fitted_size(width, height, PREVIEW_SIDE)[0]
            corners_px = [((x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5) for x, y in corners_px]
        try:
            self._pipeline.set_corners(corners_px)
        except ValueError as error:
            raise Refused(TableRefusal.BAD_CORNERS, str(error)) from error
        self.recorder.remember(self._pipeline, self._clock)
        self._store_calibration(by_hand=corners_px is not None)
        self._note(self._pipeline.standing)
        if self.preview_frame:
            self.preview_frame = replace(self.preview_frame, grid=self._pipeline.grid, by_hand=corners_px is not None)
        if self._calibration != self._stored_calibration:
            raise Refused(StoreRefusal.NOT_KEPT)

    def learn_peek(self, cell: Cell, since: float) -> bool:
        """`since` is a frame's own time."""
        return self._pipeline.learn_peek(cell, since + self._clock_offset)

    def trace(self) -> bytes:
        return self._pipeline.trace()

    def recover(self, forget: bool) -> None:
        """After a fault in the pipeline, go on with a new one from the record, as after a restart."""
        game = self._begun()
        if game is None:
            self._next_game()
        self.preview_frame = None
        self._start_pipeline(None if forget else self._calibration.memory, game)

    def keep_pictures(self) -> None:
        """The part of storing that can wait until the ruling is out."""
        if self._frame:
            slow = self._origin == "camera" and self._frame_seconds > _SLOW_SECONDS
            self.recorder.take(self._frame, self._pipeline, self.log_writer.open_log, slow)
            self._store_calibration()

    def close(self) -> None:
        self.computer.close()
        self.log_writer.catch_up(now=True)
        if self._frame:
            self.recorder.remember(self._pipeline, self._clock)
            self._store_calibration()

    def published(self, last: Published) -> Published:
        """`last`, with all that the referee knows brought up to date."""
        if last.virtual:
            self._has_players = last.virtual["visitor"]
        open_log, pipeline = self.log_writer.open_log, self._pipeline
        learning = open_log.learning if open_log else self.settings.learning
        if self._shown is None or self._shown[0] is not self._standing or self._shown[1] != learning:
            self._shown = self._standing, learning, public_view(self._standing, learning)
        return replace(
            last,
            view=self._shown[2],
            revision=self._revision,
            game_number=self._number,
            game_id=self.log_writer.game_id,
            settings=self.settings,
            final_names=open_log.names if open_log and open_log.game.over else None,
            damaged_log=self._damaged_log,
            learning=learning,
            agreement=self.agreement,
            help_used=open_log.help_used if open_log else (),
            computer=self.computer.view,
            board_problem=pipeline.problem.problem.value if pipeline.problem and not pipeline.grid else None,
            hand=pipeline.hand_in_view,
            blurred=pipeline.blurred,
            can_report=self._frame is not None,
            resumed=self._resumed is not None,
            saving=self.log_writer.saving,
            symbols=self._symbols,
        )

    def _begun(self) -> Game | None:
        """The running game, if anything has happened in it."""
        return self.game if self.game and self.game.begun and self.game_runs else None

    def _let_computer_play(self) -> None:
        levels, open_log = computers(self.agreement) if self._has_players else {}, self.log_writer.open_log
        if levels.keys() != self._computer_seats:
            self._computer_seats = frozenset(levels)
            self._pipeline.seat_computers(self._computer_seats)
        # The seed comes from the log, so that the computer remembers the same after a restart.
        seed = crc32(str(open_log.lines[0]["started"]).encode()) if open_log else 0
        for command in self.computer.follow(self._standing, levels, seed, self._clock, self._pipeline.hand_in_view):
            self._note(self._pipeline.correct(command))

    def _lets_move_stand(self) -> bool:
        return self.game is not None and not self.game.warning and self.computer.let_stand(self.game)

    def _computer_peeked_last(self) -> bool:
        turns = list(filter(takes_turn, self.game.events)) if self.game and not self.game.warning else []
        return len(turns) > 1 and isinstance(turns[-1], Peek) and turns[-1].seat in self._computer_seats

    def _start_pipeline(self, memory: dict[str, Any] | None, game: Game | None) -> None:
        self._pipeline = self._make_pipeline(self.settings.size, self.settings.rules)
        if memory or game:
            restore(self._pipeline, memory, game)
        self._standing = self._pipeline.standing
        self._computer_seats = frozenset()
        self._symbols_revision = None

    def _note(self, standing: Standing, renamed: bool = False) -> None:
        """Log what has changed. Nothing is published before this returns."""
        before, self._standing = self._standing, standing
        if standing is before and not renamed and self._pipeline.memory_revision == self._symbols_revision:
            return
        if standing.number != before.number or (before.game and not standing.game):
            self._next_game()
        elif standing.game is not before.game and standing.game != before.game:
            self._revision += 1
        self._symbols_revision = self._pipeline.memory_revision
        learned = {seat: portrait_png(symbol) for seat, symbol in self._pipeline.symbols().items()}
        self._symbols = learned or (self._symbols if self.log_writer.open_log else {})
        if game := standing.game:
            names, learning = self.settings.names, self.settings.learning
            self.log_writer.write(game, self._clock, names, self._symbols, learning, self.agreement)
            if self._resumed and (game.over or turns_played(game) != turns_played(self._resumed)):
                self._resumed = None
            if game.begun and not self._resumed:
                self._damaged_log = None

    def _next_game(self) -> None:
        self.log_writer.end_game(self._clock)
        self.computer.new_game()
        self.phone_keys.clear()
        self._number += 1
        self._revision += 1
        self._resumed = None

    def _keep_preview(self, frame: Frame) -> None:
        """Note the frame for the camera page."""
        # With a hand in view, a peek could show. Until the first move there is no secret, and aiming needs the picture.
        notice = self._standing.notice
        secret = bool(self._begun() if self.game else notice and notice.code is NoticeCode.MID_GAME)
        withheld = secret and self._pipeline.hand_in_view
        self.preview_frame = PreviewFrame(
            frame.picture_bgr,
            self._pipeline.grid,
            withheld,
            self._calibration.by_hand,
            self._standing,
            self._pipeline.reading,
        )

    def _look_for_first_moves(self, set_up: State) -> None:
        """Go back to the set-up from before a restart only if play began meanwhile. Otherwise it is learned anew."""
        seen = (self._standing.seen or "").replace("/", "")
        missing = seen.count(EMPTY) - set_up.faces.count(EMPTY)
        if self.game or (seen and (missing > 1 or len(seen) != len(set_up.faces))):
            self._last_set_up = None
        elif seen and missing == 0:
            arrived = sum(now != EMPTY == then for now, then in zip(seen, set_up.faces, strict=True))
            if 0 < arrived <= len(set_up.seats):
                self._last_set_up = None
                self._next_game()
                self._start_pipeline(self._calibration.memory, Game(set_up))

    def _store_calibration(self, **changes: Any) -> None:
        set_up = self.game.start if self.game and not self.game.begun else self._last_set_up
        self._calibration = replace(self._calibration, memory=self.recorder.memory, set_up=set_up, **changes)
        # While the disk fails, the log writer finds out when it works again.
        if self._calibration == self._stored_calibration or not (changes or self.log_writer.saving):
            return
        try:
            if self._origin != "virtual":
                write_calibration(self._data, self._origin, self._calibration)
        except OSError:
            self.log_writer.note_failure()
        else:
            self._stored_calibration = self._calibration
