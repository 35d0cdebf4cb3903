import json
import zipfile

import pytest

from ovo import __version__
from ovo.cli import main
from ovo.pipeline import interface
from ovo.recordings import bundle_source
from ovo.store.log_store import LogStore
from ovo.store.media import bundles, footage
from ovo.store.media.footage import FootageBuffer, FootageItem, ItemKind
from ovo.store.media.recorder import MediaRecorder
from referee.refusals import Refused
from tests.ovo.scripted import END, GAME, NO_BOARD, RunningTable, ScriptedPipeline, picture
from vision.frames import Frame


@pytest.fixture
def replays(monkeypatch):
    """The pipelines that `ovo analyse` makes."""
    made = []
    monkeypatch.setattr(interface, "real_pipeline", lambda *how: made.append(ScriptedPipeline(*how)) or made[-1])
    return made


def play_slowly(running, steps):
    """Ten seconds a step."""
    for step in steps:
        running.show(step, step, hand=True, seconds=0.5)
        running.show(*[step] * 9)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with RunningTable(tmp_path_factory.mktemp("data")) as running:
        play_slowly(running, range(END + 1))
    return running


def test_a_bundle_from_the_review_replays_the_moment(played, replays, capsys):
    bundle = played.library.bundles.save("1", 3)
    assert (bundle.ready, bundle.game_id, bundle.event, bundle.turn) == (True, "1", 3, 3)
    assert played.library.bundles.save("1", 3) == bundle
    path = played.library.bundles.file(bundle.id)
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("bundle.json"))["program"] == __version__
        assert json.loads(archive.read("readings.jsonl")) == {"played": END}
        times = [int(name[7:-4]) / 1000 for name in archive.namelist() if name.startswith("frames/")]
    assert 40.5 - 20 <= times[0] <= 40.5 - 10 and 40.5 + 7 <= times[-1] <= 40.5 + 10

    assert main(["analyse", str(path), "--json"]) == 0
    events = json.loads(capsys.readouterr().out)["events"]
    assert [event["time"] for event in events[:4]] == [10.5, 20.5, 30.5, 40.5]
    assert (events[3]["from"], events[3]["to"]) == (GAME.events[3].start, GAME.events[3].end)
    assert replays[0].restored == {"version": 1, "corners": None}


def test_a_bundle_from_the_table_is_locked_until_the_game_is_over(tmp_path):
    with RunningTable(tmp_path) as running:
        running.play(3)
        kept = running.library.bundles
        saved = running.table.report()
        assert [bundle.ready for bundle in kept.listing()] == [False]
        with pytest.raises(Refused, match="running"):
            kept.file(saved)
    (tmp_path / "bundles/.000002.zip.torn.part").touch()
    with RunningTable(tmp_path) as running:
        assert [path.name for path in (tmp_path / "bundles").iterdir()] == ["000001.zip"]
        kept = running.library.bundles
        assert not kept.listing()[0].ready
        running.show(END)
        with zipfile.ZipFile(kept.file(saved)) as archive:
            assert json.loads(archive.read("readings.jsonl")) == {"played": 3}
        kept.delete(saved)
        assert kept.listing() == []
        for missing in (saved, "../join", ""):
            with pytest.raises(Refused, match="not_found"):
                kept.file(missing)


def test_a_bundle_of_no_board_replays_to_the_same_complaint(tmp_path, replays, capsys):
    with RunningTable(tmp_path) as running:
        with pytest.raises(Refused, match="no_picture"):
            running.table.report()
        running.show(NO_BOARD, NO_BOARD, NO_BOARD)
        path = running.library.bundles.file(running.table.report())
    assert main(["analyse", str(path)]) == 2
    assert "8x8 were seen" in capsys.readouterr().err


def test_footage_with_a_torn_end_and_a_restart_is_still_cut(tmp_path):
    with RunningTable(tmp_path) as running:
        play_slowly(running, range(4))
    torn = max(tmp_path.glob("footage/000001/00002*.jpg"))
    torn.write_bytes(torn.read_bytes()[:-100])
    with RunningTable(tmp_path) as running:
        play_slowly(running, range(3, END + 1))
    frames = footage.cut_stored(LogStore(tmp_path).files_of("1"), 20, 60).frames
    times = [frame.time for frame in frames]
    assert torn.name[:9] not in [frame.stem for frame in frames]
    assert times == sorted(times) and times[0] < 25 and times[-1] > 55


def test_a_long_game_loses_its_oldest_footage(tmp_path, monkeypatch):
    monkeypatch.setattr(footage, "MOST_GAME_BYTES", 9000)
    with RunningTable(tmp_path) as running:
        play_slowly(running, range(END + 1))
    assert 7000 < sum(frame.stat().st_size for frame in tmp_path.glob("footage/000001/*.jpg")) <= 9000
    files = LogStore(tmp_path).files_of("1")
    assert not footage.cut_stored(files, 5, 40).frames
    assert footage.cut_stored(files, 75, 90).frames and footage.cut_stored(files, 75, 90).memory


def test_deleting_a_game_deletes_its_reports_and_no_others(tmp_path):
    with RunningTable(tmp_path) as running:
        running.play()
        running.library.bundles.save("1", 3)
        running.play(3)
        running.table.report()
        running.games.delete("1")
        assert [bundle.game_id for bundle in running.library.bundles.listing()] == ["2"]
    assert len(list((tmp_path / "bundles").iterdir())) == 1


def test_a_bundle_with_too_many_frames_says_so(played, replays, monkeypatch, capsys):
    monkeypatch.setattr(bundle_source, "MOST_FRAMES", 3)
    assert main(["analyse", str(played.library.bundles.file(played.library.bundles.save("1", 3).id))]) == 2
    assert "frames, and 3 is the most" in capsys.readouterr().err


def test_a_table_left_alone_writes_nothing(tmp_path):
    with RunningTable(tmp_path) as running:
        running.play(3)
        running.show(3, 3, seconds=20)
        before = set(tmp_path.glob("footage/*/*"))
        running.show(*[3] * 20, hand=True, seconds=20)
        assert set(tmp_path.glob("footage/*/*")) == before != set()


def test_the_ring_is_bounded_and_keeps_the_memory_of_its_first_frame():
    buffer = FootageBuffer()
    buffer.add(FootageItem(ItemKind.MEMORY, 0.0, b"{}"))
    for frame in range(1000):
        buffer.add(FootageItem(ItemKind.HAND, frame / 5, bytes(100_000)))
    assert sum(len(item.content) for item in buffer.items()) <= footage.BUFFER_BYTES + 2
    assert footage.cut(buffer.items(), 150, 200).memory == b"{}"


def test_what_cannot_be_bundled_says_why(played, monkeypatch):
    typed = played.games.add(GAME, "", {})
    for game, event, code in [(typed, 0, "no_frames"), ("1", END, "not_found"), ("1", -1, "not_found")]:
        with pytest.raises(Refused, match=code):
            played.library.bundles.save(game, event)
    monkeypatch.setattr(bundles, "MOST_BUNDLES", 0)
    with pytest.raises(Refused, match="too_many_reports"):
        played.library.bundles.save("1", 5)


def claim_a_huge_picture(name, content):
    at = content.find(b"\xff\xc0") + 5
    return content[:at] + b"\x7f\xff\x7f\xff" + content[at + 4 :] if name.endswith(".jpg") else content


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda name, content: content, ""),
        (lambda name, content: None if name == "bundle.json" else content, "no bundle"),
        (lambda name, content: content.replace(b'"version": 1,\n', b'"version": 2,\n'), "later release"),
        (lambda name, content: b"[]" if name == "bundle.json" else content, "damaged"),
        (lambda name, content: b"" if name == "log.jsonl" else content, "damaged"),
        (lambda name, content: b"\xff\xd8\xff" if name.endswith(".jpg") else content, "damaged"),
        (lambda name, content: None if name.endswith(".jpg") else content, "damaged"),
        (lambda name, content: bytes(5_000_000) if name == "calibration.json" else content, "over 4 MB"),
        (claim_a_huge_picture, "over 2048 pixels"),
        (lambda name, content: content.replace(b'"size": 6', b'"size": 1e999'), "`$.size`"),
        (lambda name, content: content.replace(b'"size": 6', b'"size": 7'), "cannot be 7 cells wide"),
    ],
)
def test_a_bundle_packed_again_is_replayed_or_refused_in_a_sentence(played, replays, tmp_path, capsys, change, said):
    original = played.library.bundles.file(played.library.bundles.save("1", 3).id)
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(tmp_path / "b.zip", "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(f"unpacked/{name}", content)
    assert main(["analyse", str(tmp_path / "b.zip")]) == (2 if said else 0)
    assert said in capsys.readouterr().err


def test_a_report_is_offered_only_where_frames_are_kept(tmp_path):
    with RunningTable(tmp_path / "here") as running:
        assert not running.table.published.can_report
        assert running.play().can_report
        assert running.games.open("1").has_footage
        exported = running.games.export_json("1")
    with RunningTable(tmp_path / "elsewhere") as running:
        assert not running.games.open(running.games.import_json(exported)).has_footage


@pytest.mark.parametrize(("slow", "frames"), [(False, 20), (True, 2)])
def test_a_slow_computer_keeps_few_frames_of_hands(monkeypatch, slow, frames):
    recorder, pipeline, kept = MediaRecorder(), ScriptedPipeline(6, frozenset()), []
    monkeypatch.setattr(recorder.buffer, "add", kept.append)
    for number in range(40):
        pipeline.feed(frame := Frame(picture(1, hand=True), number / 10))
        recorder.take(frame, pipeline, None, slow)
    assert sum(item.kind is ItemKind.HAND for item in kept) == frames
