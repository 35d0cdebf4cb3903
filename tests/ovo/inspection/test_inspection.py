"""`ovo inspect`, the photo page and the camera page's perception, on rendered pictures."""

import json
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest
from PIL import Image

from calibration.detect.finder import Problem
from calibration.follow.keeper import GridStatus
from ovo.cli import main
from ovo.inspection.inspecting import inspect_frames
from ovo.inspection.photo_checks import StoredPhotoChecks
from ovo.live.preview import PreviewFrame
from ovo.pipeline.refereeing import Pipeline
from referee.board import SEATINGS
from referee.causes import Cause
from referee.state import State
from simulator.people.script import Script
from simulator.render.studio import Studio
from simulator.render.variety import any_setting
from tests.ovo.pipeline.filmed import setting
from tests.web.fake_table import FakeJoinCodes, FakeTable
from tools.stills.counting import spoiled
from vision.frames import Frame
from vision.model.overview_net import OverviewNet
from vision.no_grid import NoGridJudge
from web.app import create_app
from web.photo import photo_page
from web.protocols import Services

START = "NNNNNN/....../....../....../....../SSSSSS"
USUAL = setting(3, "plain")


def photo(script=None, **parts):
    script = script or Script()
    return Studio(setting(3, "plain", **parts)).shoot(script.scene_at(script.seconds + 2), 0)


@pytest.fixture(scope="module")
def table():
    return photo()


def causes(picture):
    return dict(inspect_frames(Frame(picture, 0), (), 6).perception.causes)


def test_a_photo_that_is_turned_by_exif_is_good_and_is_drawn(table, tmp_path, capsys):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(table[..., ::-1])).save(tmp_path / "set.jpg", exif=exif, quality=95)
    assert main(["inspect", str(tmp_path / "set.jpg"), "--json", "--draw", str(tmp_path / "out.png")]) == 0
    assert json.loads(capsys.readouterr().out) == {"good": True, "position": START, "causes": [], "board_problem": None}
    drawn = cv2.imread(str(tmp_path / "out.png"))
    assert drawn.shape[0] > table.shape[0] and (drawn == (90, 230, 90)).all(axis=2).any()


def test_a_bad_photo_gets_status_1_and_a_cure_and_a_bad_file_status_2(table, tmp_path, capsys):
    cv2.imwrite(str(tmp_path / "dark.png"), table // 14)
    assert main(["inspect", str(tmp_path / "dark.png")]) == 1
    assert capsys.readouterr().out.endswith("switch on a lamp high above the table. [dark]\n")
    assert main(["inspect", str(tmp_path / "missing.png")]) == 2


def test_each_spoiled_photo_gets_its_cause_first(table):
    pictures = {
        Cause.BLUR: cv2.GaussianBlur(table, (0, 0), 7),
        Cause.NO_BOARD: np.full_like(table, 120),
        Cause.ALIKE_SYMBOLS: photo(
            pieces={"symbols": ("star",) * 4, "outlined": (False,) * 4, "inks": USUAL.pieces.inks[:1] * 4}
        ),
    }
    assert [next(iter(causes(picture))) for picture in pictures.values()] == list(pictures)


@pytest.mark.parametrize(
    ("way", "seed"),
    [
        ("flat hand", 6),
        ("near", 8),
        ("slanted", 9),
        ("flat hand", 8219),  # The cloth has more checks than a search tries.
        ("reaching hand", 8214),  # The cells are marked by dots.
        ("head", 8303),  # The barrels make the lattice sloppy.
        ("from the side", 8203),  # The barrels hide a line of cells.
        ("dim and noisy", 8223),  # The board is darker than the table.
        ("few pixels", 8223),
        ("box lid", 8702),  # Too few cells are left for a lattice.
        ("cropped", 8705),
        ("from the side", 8703),
        ("far", 31000),
        ("from the side", 9007),  # The finder takes it for a larger board.
        ("head", 31024),  # Hair is no blur.
        ("cloth", 31055),  # The finder takes its weave for a small board.
        ("box lid", 31046),  # The finder takes the rest for a view from the side.
        ("far", 9003),  # The board is a dozen pixels to the overview network.
        ("cloth", 33045),  # A grid is found on its weave.
        ("near", 33031),  # The overview network doubts a board without its rim,
        ("near", 33060),  # but the finder has seen its cells.
        ("aimed aside", 31002),  # A skewed grid is found on what is left of the board.
    ],
)
def test_the_cause_is_named_also_where_it_keeps_the_board_from_being_found(way, seed):
    cause, picture = spoiled(way, seed)
    found = inspect_frames(Frame(picture, 0), (), 6)
    assert list(found.perception.causes)[:1] == [cause]


@pytest.mark.parametrize(
    ("way", "seed"),
    [
        ("cloth", 8002),  # Its fine checks pass for empty cells.
        ("head", 8004),  # It hides part of one line only.
        ("flat hand", 8000),  # The spare barrels seem to lengthen the board.
        ("aimed aside", 8006),  # The grid is found, and the last barrels are not whole.
        ("aimed aside", 8218),  # Half of each top still shows a symbol.
        ("from the side", 8004),  # It is seen from the left.
        ("barrel missing", 8202),  # Its home is engraved with a symbol.
        ("barrel flipped", 8215),  # Its plain end is streaked.
        ("pale ink", 8804),  # Its soft hollows are no blur.
        ("faded", 8005),  # The barrels are hardly told from the board.
        ("bare table", 8105),  # Lines of print are no part of a board.
        ("cloth", 8102),  # Its weave is no small board.
        ("cloth", 8200),  # A fold resembles the mark of one cell.
        ("cloth", 32044),  # A fold resembles a barrel.
        ("written paper", 32030),  # The cells under it are not learned as empty.
        ("written paper", 31034),  # It is no logo.
        ("cropped", 8206),  # The checks of the cloth are no covered board.
        ("blank paper", 8216),  # A skewed lattice is no view from the side.
        ("slanted", 8202),  # Every other line of it is no board that is cut off.
        ("camera moved", 8214),  # Smeared cells look hidden.
        ("lamp reflected", 31053),  # It does not whiten this dark board.
        ("lamp reflected", 31058),  # It fades the symbols.
        ("bare table", 8204),  # Print at the picture's edge is no board that is cut off.
        ("bare table", 9102),  # Nor are spare barrels,
        ("bare table", 9103),  # and they are no small board.
        ("cloth", 9107),  # It has the board's colour, and hides all barrels of one player.
        ("cloth", 31004),  # Its checks pass for the board's.
        ("lamp reflected", 33044),  # It leaves this board darker than the barrels.
        ("game under way", 33005),  # Shadows are no cover.
        ("no barrels", 33061),  # One hollow looks hidden.
    ],
)
def test_a_fault_is_not_taken_for_another_that_looks_like_it(way, seed):
    cause, picture = spoiled(way, seed)
    assert list(causes(picture))[:1] == [cause]


@pytest.mark.parametrize(
    "seed",
    [
        9219,  # A logo lies across the middle cells.
        9231,  # Both rows of barrels look like the board's rim.
        9425,  # The board is chequered.
        10433,  # Spare barrels lie in a row beside the board.
        10677,  # A streak of grain looks like a rim.
    ],
)
def test_an_unusual_set_is_found_and_read(seed):
    start = State.start(Random(seed).choice(SEATINGS))
    picture = Studio(any_setting(seed, "life")).shoot(Script(start, seed).scene_at(0), 0)
    found = inspect_frames(Frame(picture, 0), (), 6)
    assert found.position == start.position()
    assert set(found.perception.causes) <= {Cause.FAINT_SYMBOLS, Cause.ALIKE_SYMBOLS}


@pytest.mark.parametrize("way", ["barrel missing", "barrel flipped"])
@pytest.mark.parametrize(("seed", "cause"), [(33030, Cause.FAINT_SYMBOLS), (9312, Cause.ALIKE_SYMBOLS)])
def test_a_barrel_that_is_plainly_wrong_is_named_before_poor_symbols(way, seed, cause):
    found = causes(spoiled(way, seed)[1])
    assert list(found) == [Cause.NOT_SET_UP, cause] and len(found[Cause.NOT_SET_UP]) == 1


def test_a_flipped_barrel_among_faint_symbols_is_not_good_although_a_game_would_begin():
    assert list(causes(spoiled("barrel flipped", 9420)[1])) == [Cause.NOT_SET_UP, Cause.FAINT_SYMBOLS]


def test_a_clear_board_that_is_found_only_in_part_is_not_called_covered():
    assert Cause.COVERED not in causes(spoiled("unspoiled", 9219)[1])


def test_symbols_that_a_little_blur_has_made_faint_are_blamed_on_the_blur(table):
    assert next(iter(causes(cv2.GaussianBlur(table, (0, 0), 3.3)))) == Cause.BLUR


def test_a_checked_cloth_with_spare_barrels_is_no_covered_board():
    assert list(causes(spoiled("bare table", 7)[1])) == [Cause.NO_BOARD]


@pytest.mark.parametrize("seed", range(4))
def test_a_picture_of_many_things_but_no_board_is_not_called_a_covered_board(seed):
    dice, picture = Random(seed), np.zeros((240, 320, 3), np.uint8)
    for radius in sorted((round(4 / dice.uniform(0.02, 1)) for _ in range(400)), reverse=True):
        colour = np.multiply([dice.uniform(0.6, 1) for _ in range(3)], dice.uniform(40, 200)).tolist()
        cv2.circle(picture, (dice.randrange(320), dice.randrange(240)), radius, colour, -1, cv2.LINE_AA)
    assert NoGridJudge(6, OverviewNet()).cause(picture, GridStatus(None, problem=Problem.NO_BOARD)) is None


def test_a_barrel_out_of_place_is_named():
    script = Script()
    script.move("d1", "d2")
    assert causes(photo(script)) == {Cause.NOT_SET_UP: ("d2",)}


def test_a_video_is_judged_by_what_lasts(table):
    def verdict(dark_frames):
        frames = [Frame(table // 14 if at in dark_frames else table, at / 4) for at in range(16)]
        found = inspect_frames(frames[0], frames[1:], 6)
        return list(found.perception.causes), found.position

    assert verdict(range(8, 10)) == ([], START)
    assert verdict(range(6, 16)) == ([Cause.DARK], START)


def test_the_camera_page_gets_no_owner_and_no_reading_while_a_hand_is_in_view(table):
    pipeline = Pipeline()
    standing = pipeline.feed(Frame(table, 0))
    frame = PreviewFrame(table, pipeline.grid, False, False, standing, pipeline.reading)
    assert [cell.shows for cell in frame.preview.perception.cells] == ["symbol"] * 6 + ["empty"] * 24 + ["symbol"] * 6
    swapped = replace(frame.reading, costs=[(*costs[:2], *costs[:1:-1]) for costs in frame.reading.costs])
    assert replace(frame, reading=swapped).preview.perception.cells == frame.preview.perception.cells
    assert replace(frame, withheld=True).preview.perception.cells == ()


def test_the_page_checks_a_photo_that_comes_in_pieces_and_keeps_nothing(table, tmp_path):
    app, photos = create_app(Services(FakeTable(), FakeJoinCodes())), StoredPhotoChecks(tmp_path, lambda: 6)
    app.register_blueprint(photo_page.blueprint(photos))
    client, content = app.test_client(), cv2.imencode(".png", table)[1].tobytes()

    def send(name, offset, piece):
        return client.post(f"/api/photos/{name}/{offset}", data=piece).status_code

    assert [send("a", 0, content[:99]), send("b", 99, b"?"), send("a", 99, content[99:])] == [200, 409, 200]
    answer = client.post("/api/photos/a/check").json
    assert (answer["good"], answer["position"], answer["drawing"][:15]) == (True, START, "data:image/jpeg")
    send("c", 0, b"no picture")
    assert client.post("/api/photos/c/check").json["error"] == "unreadable"
    photos.most_bytes = 100
    assert [send("d", 0, bytes(60)), send("d", 60, bytes(60))] == [200, 413]
    assert list(tmp_path.iterdir()) == []
