import io
import json
import shutil
import tarfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ovo.backup import Backup, Restored, archive, restore, restoring
from ovo.cli import main
from ovo.store.finished_games import StoredGames
from ovo.store.log_format import events_line, header_line, names_line, to_bytes
from ovo.store.log_store import LogStore
from ovo.store.media.photos import write_photos
from ovo.store.setup.settings_file import read_settings, store_settings
from referee.game import Game
from referee.records.settings import Settings
from referee.refusals import Refused
from tests.ovo.scripted import scripted_game

SAMPLES = Path(__file__).parents[1] / "samples"
PLAYED = scripted_game(turns=2)
JPEG = b"\xff\xd8\xff\xe0"


def add_game(data, day, over=True, title=""):
    """A live game with a photo at its first event."""
    logs = LogStore(data)
    events = PLAYED.events if over else PLAYED.events[:-1]
    game = Game(PLAYED.start, tuple(replace(event, time=1.0 + at) for at, event in enumerate(events)))
    header = header_line(game.start, "camera", datetime(2026, 1, 1, tzinfo=UTC) + timedelta(day), live=True)
    files = logs.new_files()
    logs.create(files, [header, names_line(title, {"S": "Аня"}), events_line(Game(game.start), game, 9.0)])
    write_photos(files, {1000: JPEG + b"day %d" % day})
    return files


def backup_of(data):
    return b"".join(Backup(LogStore(data)))


def restored(data, content):
    return restore(LogStore(data), io.BytesIO(content))


def games_in(data):
    """Every line but the header's mark of a live game, and the photos."""
    return {
        files.id: (
            [line | {"live": None} for line in files.read().lines],
            {photo.name: photo.read_bytes() for photo in files.photos.glob("*")},
        )
        for files in LogStore(data).all_files()
    }


def everything_in(data):
    return {path: path.is_file() and path.read_bytes() for path in data.rglob("*")}


@pytest.fixture
def old(tmp_path):
    for day in range(3):
        add_game(tmp_path / "old", day, title=f"Ёлка {day}")
    store_settings(tmp_path / "old", Settings(names={"S": "Аня"}, learning=True), ["names", "learning"])
    return tmp_path / "old"


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new"


def test_restoring_twice_gives_each_game_once_under_its_number(old, new):
    StoredGames(LogStore(old)).delete("1")
    content = backup_of(old)
    assert restored(new, content) == Restored(games=2, photos=2, settings=True)
    assert restored(new, content) == Restored(known_games=2)
    assert games_in(new) == games_in(old)
    assert list(games_in(new)) == ["2", "3"]
    assert read_settings(new) == read_settings(old)


def test_only_what_is_missing_is_added(old):
    content, before = backup_of(old), games_in(old)
    StoredGames(LogStore(old)).delete("3")
    StoredGames(LogStore(old)).rename("1", "A later title", {})
    shutil.rmtree(old / "photos/000002")
    store_settings(old, Settings(), ["learning"])
    assert restored(old, content) == Restored(games=1, known_games=2, photos=2)
    after = games_in(old)
    assert (after["2"], after["4"], len(after)) == (before["2"], before["3"], 3)
    assert (LogStore(old).files_of("1").read().title, read_settings(old).learning) == ("A later title", False)


def test_a_game_that_was_corrected_after_the_backup_is_not_added_again(tmp_path):
    files = add_game(tmp_path, 0)
    content, game = backup_of(tmp_path), files.read().game
    with files.log.open("ab") as log:
        log.write(to_bytes([events_line(game, Game(game.start, game.events[1:]), 20.0)]))
    corrected = games_in(tmp_path)
    assert files.read().game != game
    assert (restored(tmp_path, content), games_in(tmp_path)) == (Restored(known_games=1), corrected)


def test_two_games_that_are_alike_stay_two(old, new):
    add_game(old, 0, title="Its twin")
    for _ in range(2):
        restored(new, backup_of(old))
    assert games_in(new) == games_in(old)


def test_nothing_of_a_running_game_gets_in(old, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1)
    calibration = {"version": 1, "size": 6, "memory": {"version": 1}}
    (old / "calibration-camera.json").write_text(json.dumps(calibration))
    before = backup_of(old)
    add_game(old, 9, over=False)
    (old / "calibration-camera.json").write_text(json.dumps(calibration | {"set_up": {"barrels": {"c3": "s"}}}))
    backup = Backup(LogStore(old))
    assert (b"".join(backup), backup.running) == (before, ["4"])


def test_an_unfinished_game_is_no_secret_once_another_has_begun(tmp_path):
    for day in range(2):
        add_game(tmp_path, day, over=False)
    backup = Backup(LogStore(tmp_path))
    list(backup)
    assert (backup.games, backup.running) == (1, ["2"])


def test_the_game_at_the_table_is_still_resumed(old, new):
    running = add_game(new, 9, over=False)
    restored(new, backup_of(old))
    assert LogStore(new).unfinished("camera")[0] == running


def test_codes_and_a_cameras_password_stay_out(old):
    (old / "join.json").write_text('{"version": 1, "code": "31415926"}')
    store_settings(old, Settings(camera="rtsp://me:hunter2@camera.invalid/"), ["camera"])
    assert not any(secret in backup_of(old) for secret in (b"31415926", b"hunter2"))


def test_a_damaged_log_is_named_and_the_others_are_saved(old, new):
    (old / "games/000002.jsonl").write_text("rubbish\nmore\n")
    backup = Backup(LogStore(old))
    assert (restored(new, b"".join(backup)).games, backup.unreadable) == (2, ["000002.jsonl"])


def test_photos_that_are_there_are_not_pushed_out(old, new, monkeypatch):
    add_game(new, 9)
    monkeypatch.setitem(restoring.SHARES, "photos", 2 * len(JPEG + b"day 0"))
    assert restored(new, backup_of(old)) == Restored(games=3, photos=1, photos_left_out=2, settings=True)


def test_the_first_releases_folder_comes_through(new):
    sample = SAMPLES / "release-0.1/data"
    assert restored(new, backup_of(sample)).learned_set
    kept = games_in(new)
    assert kept and kept.items() <= games_in(sample).items()
    learned = (json.loads((data / "calibration-camera.json").read_text())["memory"] for data in (sample, new))
    assert next(learned) == next(learned)


def test_a_backup_of_version_1_opens(new):
    content = (Path(__file__).parent / "version-1.tar").read_bytes()
    assert restored(new, content) == Restored(games=2, photos=2, settings=True)
    assert LogStore(new).files_of("2").read().title == "Ёлка 1"


def test_any_tar_program_opens_it(old):
    with tarfile.open(fileobj=io.BytesIO(backup_of(old))) as opened:
        assert opened.extractfile("photos/000003/1000.jpg").read() == JPEG + b"day 2"


def test_it_may_arrive_a_few_bytes_at_a_time(old, new):
    class Trickle(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 7))

    assert restore(LogStore(new), Trickle(backup_of(old))).games == 3


def refusal(data, content):
    before = everything_in(data)
    with pytest.raises(Refused) as caught:
        restored(data, content)
    assert everything_in(data) == before
    return caught.value.code


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1), st.booleans())
def test_a_changed_byte_or_a_cut_is_refused(old, new, where, cut):
    content = bytearray(backup_of(old))
    at = int(where * (len(content) - 3 * 512 + 7))  # Only zeros follow the checksum.
    content[at] ^= 0x41
    assert refusal(new, content[:at] if cut else content) in ("backup_damaged", "not_a_backup", "backup_newer")


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("../outside", b"x", "backup_damaged"),
        ("join.json", b"{}", "backup_damaged"),
        ("photos/000003/../../x.jpg", JPEG, "backup_damaged"),
        ("photos/000003/2000.jpg", b"<script>", "backup_damaged"),
        ("games/000009.jsonl", b"[]", "backup_damaged"),
        ("settings.json", b"[]", "backup_damaged"),
        ("settings.json", b'{"version": 2}', "backup_newer"),
        ("ovo-backup.json", b'{"format": "ovo-backup", "version": 2}', "backup_newer"),
        ("photos/000003/2000.jpg", JPEG * 600_000, "backup_too_large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_last_member_undoes_all(old, new, name, content, code):
    members = [*archive.unpack(io.BytesIO(backup_of(old))), (name, content)]
    assert refusal(new, b"".join(archive.pack(members, 0))) == code


def test_a_huge_member_is_refused_by_its_header(old, new):
    header = tarfile.TarInfo("games/000001.jsonl")
    header.size = 10**9
    assert refusal(new, backup_of(old)[:1024] + header.tobuf()) == "backup_too_large"


def test_a_full_disk_is_refused(old, new, monkeypatch):
    monkeypatch.setattr(restoring, "has_room", lambda *_: False)
    assert refusal(new, backup_of(old)) == "no_space"


def test_the_commands(old, new, tmp_path, capsys):
    file = str(tmp_path / "мои игры.tar")
    for _ in range(2):
        assert main(["backup", file, "--data", str(old), "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == {"games": 3, "photos": 3, "running": [], "unreadable": []}
    assert main(["restore", file, "--data", str(new)]) == 0
    assert "games 3, photos 3" in capsys.readouterr().out
    assert games_in(new) == games_in(old)


@pytest.mark.parametrize(
    ("command", "file", "data", "words"),
    [
        ("backup", "old/settings.json", "old", "is no backup"),
        ("backup", "old", "old", "is no backup"),
        ("backup", "file.tar", "mistyped", "--data"),
        ("restore", "old/settings.json", "new", "is not a backup"),
        ("restore", "missing.tar", "new", "no such file"),
    ],
)
def test_a_wrong_file_is_named_and_left_alone(old, tmp_path, capsys, command, file, data, words):
    before = everything_in(tmp_path)
    assert main([command, str(tmp_path / file), "--data", str(tmp_path / data)]) == 2
    assert (words in capsys.readouterr().err, everything_in(tmp_path)) == (True, before)
