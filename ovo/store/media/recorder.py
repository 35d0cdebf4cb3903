"""Takes the pictures that go with a log: a photo for each event, and the footage for bundles."""

import json
import math
from contextlib import suppress

from ovo.pipeline.encoding import footage_frame, photo
from ovo.pipeline.interface import PipelineProtocol
from ovo.store.log_store import GameFiles
from ovo.store.log_writer import OpenLog
from ovo.store.media.footage import (
    CALM_GAP_SECONDS,
    FOOTAGE_FPS,
    SECONDS_AFTER,
    FootageBuffer,
    FootageItem,
    FootageWriter,
    ItemKind,
)
from ovo.store.media.photos import millisecond, write_photos
from referee.formats.game_json import Json
from referee.game import Game
from referee.view import Standing
from vision.frames import Frame
from vision.sources.limits import FrameThinner

_SETTLING_SECONDS = 1.0
"""How long after a hand has left frames are still kept at the full rate."""
_MEMORY_GAP_SECONDS = 10.0
"""How often the pipeline's memory is looked at for changes while no ruling is made."""
_PHOTO_SECONDS = 2.0
"""How long after an event its photo may be taken. Later, it might show the next turn."""


class MediaRecorder:
    def __init__(self) -> None:
        self.buffer = FootageBuffer()
        self.memory: Json | None = None
        """The pipeline's memory as it was last noted. It is replaced, never changed."""
        self._pace = FrameThinner(FOOTAGE_FPS)
        self._filmed_at = self._hand_at = self._remembered_at = -math.inf
        self._remembered: tuple[PipelineProtocol, int] | None = None
        self._standing: Standing | None = None
        self._of_game: _GamePictures | None = None

    def remember(self, pipeline: PipelineProtocol, time: float) -> None:
        self._remembered, self._remembered_at = (pipeline, pipeline.memory_revision), time
        self.memory = pipeline.memory()
        self.buffer.add(FootageItem(ItemKind.MEMORY, time, json.dumps(self.memory).encode()))

    def take(self, frame: Frame, pipeline: PipelineProtocol, open_log: OpenLog | None, slow: bool = False) -> None:
        """Call it after the pipeline has had the frame, and again with the same frame after a correction.

        A `slow` computer has no time to spare, and keeps as few frames of hands as of a calm board.
        """
        if pipeline.standing is not self._standing or frame.time - self._remembered_at >= _MEMORY_GAP_SECONDS:
            self._standing = pipeline.standing
            if self._remembered != (pipeline, pipeline.memory_revision):
                self.remember(pipeline, frame.time)
        self._film(frame, pipeline.hand_in_view, slow)
        if open_log and open_log.files:
            if self._of_game is None or self._of_game.files != open_log.files:
                self._of_game = _GamePictures(open_log.files)
            self._of_game.take(frame, pipeline, open_log.game, self.buffer)

    def _film(self, frame: Frame, hand: bool, slow: bool) -> None:
        if hand:
            self._hand_at = frame.time
        calm = frame.time - self._hand_at > _SETTLING_SECONDS
        due = frame.time - self._filmed_at >= CALM_GAP_SECONDS if calm or slow else self._pace.wants(frame.time)
        if due:
            self._filmed_at = frame.time
            self.buffer.add(
                FootageItem(ItemKind.HAND if hand else ItemKind.CALM, frame.time, footage_frame(frame.picture_bgr))
            )


class _GamePictures:
    def __init__(self, files: GameFiles) -> None:
        self.files = files
        with suppress(OSError):
            files.photos.mkdir(parents=True, exist_ok=True)
        self._footage = FootageWriter(files)
        self._game: Game | None = None
        self._changed_at = -math.inf
        self._photographed: set[int] = set()
        self._to_retake: set[int] = set()

    def take(self, frame: Frame, pipeline: PipelineProtocol, game: Game, buffer: FootageBuffer) -> None:
        wanted = set()
        ended = game.over and game is not self._game
        if game is not self._game:
            self._game, self._changed_at = game, frame.time
            # Events from before a restart must not get a photo of today's board.
            times = (time for time in map(millisecond, game.events) if time is not None)
            wanted = {time for time in times if time / 1000 > frame.time - _PHOTO_SECONDS} - self._photographed
            self._photographed |= wanted
            # A photo with a hand in it is better than none, and is taken again if the hand leaves in time.
            self._to_retake = wanted if pipeline.hand_in_view else set()
        elif not pipeline.hand_in_view and frame.time - self._changed_at <= _PHOTO_SECONDS:
            wanted, self._to_retake = self._to_retake, set()
        if wanted:
            write_photos(self.files, dict.fromkeys(wanted, photo(frame.picture_bgr, pipeline.grid)))
        # Only what surrounds an event is stored, so a game left overnight does not wear out the card.
        if frame.time - self._changed_at <= SECONDS_AFTER:
            self._footage.catch_up(buffer)
        if ended:
            self._footage.write_readings(pipeline.trace())
