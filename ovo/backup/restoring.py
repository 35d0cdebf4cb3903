"""Adding a backup to a data folder. All of it is checked and set aside first, so a refusal changes nothing."""

import json
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import IO

from filelock import FileLock

from ovo.backup import archive
from ovo.backup.contents import CALIBRATIONS, JPEG, LOG, MOST_GAMES, MOST_SMALL_FILE_BYTES, PHOTO, SETTINGS
from ovo.store.disk import entries, has_room, make_folder, replacing, saving, size_of
from ovo.store.exchange import imported
from ovo.store.index import record_digest
from ovo.store.log_format import Log, to_bytes
from ovo.store.log_store import GameFiles, LogStore
from ovo.store.media.photos import SHARES, millisecond
from ovo.store.setup import json_file
from referee.formats.game_json import Json
from referee.refusals import Refused, StoreRefusal
from web.system.system_services import BackupRefusal, Restored

_ASIDE = ".restoring-"
_ABANDONED_SECONDS = 24 * 3600

_Key = tuple[str, datetime | None]
_Identity = tuple[_Key, ...]
"""A game's record and the time of its start, by which an import also knows it; then what no correction changes."""


def restore(logs: LogStore, stream: IO[bytes]) -> Restored:
    """Refuses with a `BackupRefusal` or `no_space`, having changed nothing.

    After `not_saved`, some games may have been added, each of them whole, and another try adds the rest.
    """
    members = archive.unpack(stream)
    with saving():
        first = next(members, None)  # A foreign file is refused before any folder is made.
        with _folder_aside(logs.data) as folder:
            staged = _Staging(logs, folder)
            for part in ([first] if first else [], members):
                for name, content in part:
                    staged.take(name, content)
            with FileLock(logs.data / "restore.lock"):
                _remove_abandoned(logs.data)
                return _add(logs, staged)


class _KnownGames:
    """Each stored game answers for one game of the backup, so two that are alike stay two."""

    def __init__(self, logs: LogStore) -> None:
        self._logs = logs
        self._identities: dict[GameFiles, _Identity] = {}
        self._games: dict[_Key, list[GameFiles]] = {}
        self._matched: set[GameFiles] = set()
        self.start_again()

    def start_again(self) -> None:
        self._games, self._matched = defaultdict(list), set()
        for files in reversed(list(self._logs.all_files())):
            with suppress(Refused):
                identity = self._identities[files] = self._identities.get(files) or _identity(files.read())
                for key in identity:
                    self._games[key].append(files)

    def match(self, identity: _Identity) -> GameFiles | None:
        for key in identity:
            while copies := self._games.get(key):
                if (files := copies.pop()) not in self._matched:
                    self._matched.add(files)
                    return files
        return None


@dataclass
class _Staging:
    """What the backup holds, laid out as in a data folder. Photos that are there already are not written."""

    logs: LogStore
    folder: Path
    games: dict[GameFiles, _Identity] = field(default_factory=dict)
    small_files: dict[str, Json] = field(default_factory=dict)
    photos_left_out: int = 0

    def __post_init__(self) -> None:
        self.known = _KnownGames(self.logs)
        games = entries(self.logs.data / "photos")
        self._room = SHARES["photos"] - sum(size_of(photo) for game in games for photo in entries(Path(game)))
        self._last = GameFiles(self.folder, 0)
        self._wanted_photos: set[str] = set()

    def take(self, name: str, content: bytes) -> None:
        if log := LOG.fullmatch(name):
            self._take_log(GameFiles(self.folder, int(log[1])), content)
        elif len(content) > MOST_SMALL_FILE_BYTES:
            raise Refused(BackupRefusal.BACKUP_TOO_LARGE)
        elif (photo := PHOTO.fullmatch(name)) and int(photo[1]) == self._last.number and content.startswith(JPEG):
            self._take_photo(photo[2], content)
        elif name in (SETTINGS, *CALIBRATIONS):
            self.small_files[name] = _fields(content)
        else:
            raise Refused(BackupRefusal.BACKUP_DAMAGED)

    def _take_log(self, files: GameFiles, content: bytes) -> None:
        if files.number <= self._last.number:
            raise Refused(BackupRefusal.BACKUP_DAMAGED)
        if len(self.games) >= MOST_GAMES:
            raise Refused(BackupRefusal.BACKUP_TOO_LARGE)
        log = _log(content)
        self._last, self.games[files] = files, _identity(log)
        self._write(files.log, to_bytes(log.lines))
        self._wanted_photos = {f"{millisecond(event)}.jpg" for event in log.game.events}
        if stored := self.known.match(self.games[files]):
            self._wanted_photos -= {photo.name for photo in entries(stored.photos) if size_of(photo)}

    def _take_photo(self, name: str, jpeg: bytes) -> None:
        if name in self._wanted_photos and len(jpeg) > self._room:
            self.photos_left_out += 1
        elif name in self._wanted_photos:
            self._room -= len(jpeg)
            self._write(self._last.photos / name, jpeg)

    def _write(self, path: Path, content: bytes) -> None:
        if not has_room(self.folder, len(content)):
            raise Refused(StoreRefusal.NO_SPACE)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _identity(log: Log) -> _Identity:
    # A log only grows, so its first events stay as they were written.
    first = next((line for line in log.lines if line.get("events")), None)
    opening = [(sha256(to_bytes([first])).hexdigest(), log.started)] if first and log.started else []
    return (record_digest(log.game), log.started), *opening


def _log(content: bytes) -> Log:
    """It is marked as not live, so that it cannot take the place of the game that is to be resumed."""
    try:
        return imported(content).log
    except Refused as refusal:
        codes: dict[str, BackupRefusal] = {
            StoreRefusal.NEWER_VERSION: BackupRefusal.BACKUP_NEWER,
            StoreRefusal.TOO_LARGE: BackupRefusal.BACKUP_TOO_LARGE,
        }
        raise Refused(codes.get(refusal.code, BackupRefusal.BACKUP_DAMAGED)) from None


def _fields(content: bytes) -> Json:
    try:
        fields: Json = json.loads(content)
        newer = fields.get("version", json_file.VERSION) > json_file.VERSION
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise Refused(BackupRefusal.BACKUP_DAMAGED) from None
    if newer:
        raise Refused(BackupRefusal.BACKUP_NEWER)
    return fields


def _add(logs: LogStore, staged: _Staging) -> Restored:
    restored = Restored(photos_left_out=staged.photos_left_out)
    staged.known.start_again()  # Another restore may have ended meanwhile.
    least = 0
    for source, identity in staged.games.items():
        if files := staged.known.match(identity):
            restored.known_games += 1
        else:
            files = _claim_number(logs, source.number, least)
            least = files.number + 1
            with replacing(files.log) as file:
                file.write(source.log.read_bytes())
            logs.changes += 1
            restored.games += 1
        for photo in entries(source.photos):
            make_folder(files.photos)
            Path(photo).replace(files.photos / photo.name)
            restored.photos += 1
    for name, fields in staged.small_files.items():
        if name == SETTINGS:
            restored.settings = _add_settings(logs.data / name, fields)
        elif fields.get("memory") and not json_file.read(logs.data / name).get("memory"):
            json_file.write(logs.data / name, fields)
            restored.learned_set = True
    return restored


def _claim_number(logs: LogStore, wished: int, least: int) -> GameFiles:
    """A game keeps its number, and so its address, unless that may have been given here. `least` is 0 if unknown."""
    if not least:
        next_free = logs.new_files()
        if next_free.number >= wished:
            return next_free
        next_free.photos.rmdir()
    files = GameFiles(logs.data, max(wished, least))
    try:
        files.photos.mkdir()
    except FileExistsError:  # A game has begun at the table.
        return logs.new_files()
    return files


def _add_settings(path: Path, fields: Json) -> bool:
    """Settings that were chosen here stay, but having no players' names is no choice."""
    here = json_file.read(path)
    merged = fields | here
    if fields.get("names") and not here.get("names"):
        merged["names"] = fields["names"]
    if merged != here:
        json_file.write(path, merged)
    return merged != here


@contextmanager
def _folder_aside(data: Path) -> Iterator[Path]:
    make_folder(data)
    with tempfile.TemporaryDirectory(prefix=_ASIDE, dir=data, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _remove_abandoned(data: Path) -> None:
    """What a restore had set aside when the power went."""
    for folder in data.glob(f"{_ASIDE}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder)
