"""The picture is judged before the board, and what cannot be trusted is not read."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee.causes import Cause
from simulator.render.setting import WOODS
from simulator.scene import Hand, Scene
from tests.vision.tables import Table, blurred
from vision import quality
from vision.quality import why_no_board
from vision.rectify import CELL_PX


def white_patch(picture):
    return cv2.rectangle(picture, (240, 160), (400, 320), (250, 250, 250), -1)


def test_pale_barrels_on_a_dark_board_are_no_blur():
    board = {"wood": WOODS["walnut"], "style": "rings", "depth": 0.0, "burn": 0.6}
    table = Table(250, grade="plain", board=board, pieces={"woods": (WOODS["maple"],) * 4})
    assert [table.see(scene, still=True).cause for scene in (Scene(), table.scene, table.scene)] == [None] * 3


def test_a_picture_that_is_blurred_from_the_start_is_not_read():
    table = Table(251, grade="plain")
    reading = table.see(spoil=blurred(table, 0.15))
    assert (reading.cause, any(reading.visible)) == (Cause.BLUR, False)


def test_blur_is_noticed_while_a_hand_is_in_view_and_so_is_its_end():
    table = Table(252, grade="plain").begin()
    scene = replace(table.scene, hands=(Hand(1, 2, 4, 1.57, 1.0),))
    assert table.see(scene, blurred(table, 0.14)).cause == Cause.BLUR
    assert [table.see(scene).cause for _ in range(3)][-1] is None


def test_a_blur_that_wavers_round_its_limit_stays_a_blur(monkeypatch):
    table = Table(252, grade="plain")
    causes = []
    for share in (0.9, 1.05, 0.97, 1.05, 0.97, 0.8):
        monkeypatch.setattr(quality, "blur_px", lambda *_, share=share: share * quality.MOST_BLUR * CELL_PX)
        causes.append(table.see(seconds=2, still=True).cause)
    assert causes == [None, *[Cause.BLUR] * 4, None]


def test_a_photo_that_is_smeared_in_one_direction_is_blurred():
    table = Table(251, grade="plain")
    length = round(0.9 * np.hypot(*(table.centres[1] - table.centres[0])))
    assert table.see(spoil=lambda picture: cv2.blur(picture, (length, 1))).cause == Cause.BLUR


def test_darkness_is_named():
    table = Table(253, grade="plain").begin()
    reading = table.see(spoil=lambda picture: picture // 20)
    assert (reading.cause, any(reading.visible)) == (Cause.DARK, False)


def test_glare_spoils_only_its_own_cells():
    table = Table(254, grade="plain").begin()
    down, across = np.indices(table.studio.setting.lens.picture_wh[::-1])
    distance = np.hypot(across - table.centres[7][0], down - table.centres[7][1]) / np.hypot(
        *(table.centres[1] - table.centres[0])
    )
    reading = table.see(
        spoil=lambda picture: (255 - (255 - picture) * (1 - 0.97 * np.exp(-(distance**2) / 4))[..., None]).astype(
            np.uint8
        )
    )
    assert (reading.cause, 7 in reading.cause_cells, reading.visible[7], reading.visible[35]) == (
        Cause.GLARE,
        True,
        0,
        1,
    )


def test_missing_frames_are_a_gap():
    table = Table(255, grade="plain").begin()
    assert [table.see(seconds=seconds).cause for seconds in (0.5, 9, 0.2)] == [None, Cause.GAP, None]


def test_barrels_that_jump_with_no_hand_near_are_a_gap():
    table = Table(256, grade="plain").begin()
    first, *others = table.scene.pieces
    table.see()
    assert table.see(replace(table.scene, pieces=(replace(first, y=2), *others))).cause == Cause.GAP


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda picture: picture // 20, Cause.DARK),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 12), Cause.BLUR),
        (lambda picture: cv2.blur(picture, (1, 45)), Cause.BLUR),
        (lambda picture: cv2.add(picture, cv2.blur(white_patch(np.zeros_like(picture)), (90, 90))), Cause.GLARE),
        (white_patch, None),
        (np.asarray, None),
    ],
)
def test_with_no_board_the_picture_itself_may_be_to_blame(spoil, cause):
    table = Table(257, grade="plain")
    assert why_no_board(spoil(table.studio.shoot(table.scene, 0)), 6) == cause


def test_a_pale_table_beside_a_board_that_is_cut_off_is_no_glare():
    picture = np.full((300, 640, 3), 215, np.uint8)
    cv2.rectangle(picture, (130, 0), (430, 250), (90, 120, 150), -1)
    picture = cv2.GaussianBlur(picture, (0, 0), 10)  # its shadow
    for x in range(150, 400, 40):
        cv2.circle(picture, (x, 100), 15, (30, 40, 50), 2)
    assert why_no_board(picture, 6) is None


@pytest.mark.parametrize(("depth", "cause"), [(0.15, None), (0.7, Cause.FLICKER)])
def test_deep_rolling_bands_are_named_also_with_a_hand_in_view(depth, cause):
    table = Table(256, grade="plain").begin()
    scene = replace(table.scene, bands=depth, hands=(Hand(1, 2, 4, 1.57, 1.0),))
    assert [table.see(scene, seconds=0.4).cause for _ in range(4)][-1] == cause


@pytest.mark.parametrize("seed", [254, 255, 256])
def test_a_small_spot_of_glare_hides_the_barrel_under_it(seed):
    table = Table(seed, grade="plain").begin()
    reading = table.see(replace(table.scene, glare=(2, 0, 0.9, 0.95)))
    assert (reading.cause, reading.visible[2], reading.visible[35]) == (Cause.GLARE, 0, 1)


def test_shaded_paper_that_is_hardly_brighter_than_the_wood_is_no_glare():
    picture = np.full((480, 640, 3), (90, 165, 215), np.uint8)
    picture[::48], picture[:, ::48] = 60, 60
    picture[160:320, 220:420] = np.linspace(180, 235, 200, dtype=np.uint8)[:, None]
    assert why_no_board(picture, 6) is None
