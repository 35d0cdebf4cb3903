"""Photos and videos that the page sends to be inspected. `ovo inspect` does it in a process of its own, so that
a huge or broken file cannot harm a running game."""

import json
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ovo.store.disk import MEGABYTE, RESERVE, make_folder, saving
from ovo.terminal.source_errors import explain
from referee.causes import Cause
from referee.refusals import Refused, StoreRefusal, TableRefusal
from vision.sources import SourceError, SourceProblem
from web.camera.perception import Perception
from web.photo.photo_page import CheckedPhoto, PhotoRefusal

_PATIENCE_SECONDS = 180
"""A Pi may need a minute for ten seconds of 4K video."""


class StoredPhotoChecks:
    """One file at a time, which is deleted once it has been looked at."""

    most_bytes = 200 * MEGABYTE

    def __init__(self, data: Path, board_size: Callable[[], int]) -> None:
        self._folder, self._board_size = data / "inspection", board_size
        self._file = self._folder / "sent"
        self._lock = threading.Lock()
        self._received: tuple[str, int] | None = None
        """The name of the file that is arriving, and its bytes so far."""
        self._clear()

    def add(self, name: str, offset: int, piece: bytes) -> None:
        if not self._lock.acquire(blocking=False):
            raise Refused(TableRefusal.BUSY)
        try:
            if offset and self._received != (name, offset):
                raise Refused(PhotoRefusal.INTERRUPTED)
            self._received = None
            with saving():
                make_folder(self._folder)
                if offset + len(piece) > self.most_bytes:
                    raise Refused(PhotoRefusal.PHOTO_TOO_LARGE)
                if shutil.disk_usage(self._folder).free < RESERVE + len(piece):
                    raise Refused(StoreRefusal.NOT_SAVED)
                with self._file.open("ab" if offset else "wb") as file:
                    file.write(piece)
            self._received = name, offset + len(piece)
        finally:
            if self._received is None:
                self._clear()
            self._lock.release()

    def check(self, name: str) -> CheckedPhoto:
        with self._lock:
            if self._received is None or self._received[0] != name:
                raise Refused(PhotoRefusal.INTERRUPTED)
            try:
                return self._inspect()
            finally:
                self._clear()

    def _inspect(self) -> CheckedPhoto:
        drawing, size = self._folder.resolve() / "drawn.jpg", self._board_size()
        flags = ["--json", "--draw", str(drawing), "--board", str(size)]
        try:
            done = subprocess.run(
                [sys.executable, "-m", "ovo", "inspect", str(self._file.resolve()), *flags],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=Path(__file__).parents[2],  # so that no folder of the user's is taken for one of our packages
                timeout=_PATIENCE_SECONDS,
            )
            if explain(SourceError(SourceProblem.NO_MEMORY, "")).encode() in done.stderr:
                raise Refused(PhotoRefusal.NO_MEMORY)
            found = json.loads(done.stdout)
        except (subprocess.TimeoutExpired, ValueError) as error:
            raise Refused(PhotoRefusal.UNREADABLE) from error
        causes = {Cause(cause["code"]): cause["cells"] for cause in found["causes"]}
        with saving():
            return CheckedPhoto(
                Perception(causes, found["good"]), found["board_problem"], found["position"], drawing.read_bytes()
            )

    def _clear(self) -> None:
        self._received = None
        with suppress(OSError):
            shutil.rmtree(self._folder)
