from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.detect.finder import NoGrid, Problem, find_grid
from calibration.grid import cell_centres
from referee.state import State
from simulator.people.script import Script
from simulator.render.setting import Setting
from simulator.render.studio import Studio
from simulator.render.variety import any_setting
from simulator.scene import Hand, Scene
from tests.calibration.tables import EMPTY, FOUR_PLAYERS, MID_GAME, TWO_PLAYERS, barrels, error, studio
from tools import grids
from tools.fitting import samples
from tools.stills.spoiling import SPOILING
from tools.stills.staging import Table


def find_error(table, scene, size=6):
    return error(find_grid(table.shoot(scene, 0), size, size), table.centres_px(scene))


@pytest.mark.parametrize(
    "style", ["recess", "laser", "rings", "lines", "chequers", "crossings", "dots", "holes", "pads"]
)
@pytest.mark.parametrize("scene", [EMPTY, TWO_PLAYERS, FOUR_PLAYERS], ids=["empty", "two", "four"])
def test_every_kind_of_cell_is_found_empty_or_set_up(style, scene):
    assert find_error(studio(style), scene) < 0.1


@pytest.mark.parametrize(
    "table",
    [
        {"tilt": 35, "roll": 35, "fill": 0.5},
        {"tilt": 35, "roll": -35, "fill": 0.5, "style": "lines"},
        {"table": "checks", "style": "lines"},
        {"table": "checks", "fill": 0.33},
        {"fill": 0.98, "tilt": 2, "roll": 0, "aim": (0, 0)},
        {"distortion": 0.3, "fill": 0.8},
        {"wood": "walnut", "brightness": 0.4, "noise": 4},
        {"picture_wh": (480, 640)},
        {"picture_wh": (1280, 720), "style": "rings"},
    ],
    ids=str,
)
def test_awkward_views(table):
    assert find_error(studio(**table), TWO_PLAYERS) < 0.12


def test_the_grid_lies_on_the_board_and_not_on_the_tops_of_pale_barrels():
    assert find_error(studio(wood="walnut", tilt=25), MID_GAME) < 0.08


def test_a_hand_at_the_edge_does_not_matter():
    assert find_error(studio(), replace(TWO_PLAYERS, hands=(Hand(0, 4, 4.5, bearing=1.0),))) < 0.1


@pytest.mark.parametrize("style", ["rings", "lines"])
@pytest.mark.parametrize(("x", "y", "bearing"), [(0, 0, 0), (0, 0, 1.6), (1, 2.5, 0), (5, 5.3, 3.1)])
def test_a_hand_over_whole_rows_never_shifts_the_grid(style, x, y, bearing):
    table, scene = studio(style, table="checks"), replace(TWO_PLAYERS, hands=(Hand(0, x, y, bearing),))
    found = find_grid(table.shoot(scene, 0), 6, 6)
    assert isinstance(found, NoGrid) or error(found, table.centres_px(scene)) < 0.2


def test_spare_barrels_in_line_with_the_cells_are_not_a_row():
    scene = Scene(barrels([(x, y) for x in (0, 5, 6.35) for y in range(6)]))
    assert find_error(studio("rings", tilt=3), scene) < 0.1


@pytest.mark.parametrize("style", ["recess", "lines"])
def test_a_larger_board_is_reported_and_never_used_in_part(style):
    table = studio(style, size=8)
    assert find_grid(table.shoot(EMPTY, 0), 6, 6) == NoGrid(Problem.LARGER_GRID, (8, 8))
    assert find_error(table, EMPTY, size=8) < 0.1


def test_squares_with_pieces_in_them_do_not_pass_for_crossings():
    assert find_grid(studio("lines", tilt=3).shoot(FOUR_PLAYERS, 0), 7, 7) == NoGrid(Problem.SMALLER_GRID, (6, 6))


@pytest.mark.parametrize("seed", [6, 9, 12])
def test_barrels_on_the_outer_crossings_do_not_pass_for_further_squares(seed):
    assert find_error(studio("crossings", seed, tilt=25), FOUR_PLAYERS) < 0.15


@pytest.mark.parametrize("seed", [150, 288, 5001])
def test_a_ring_of_barrels_that_hides_the_outer_lines_of_a_board_of_crossings(seed):
    table = Studio(any_setting(seed))
    assert table.setting.board.style == "crossings"
    assert find_error(table, FOUR_PLAYERS) < 0.15


OFF_BY_A_CELL = pytest.mark.xfail(cv2.__version__.startswith("4.6."), reason="a known limit: see docs/calibration.md")


@pytest.mark.parametrize(
    "seed",
    [2000030, pytest.param(2000067, marks=OFF_BY_A_CELL), 2000042],
    ids=["fine dots", "thin lines under a picture", "long shadows"],
)
def test_marks_that_are_far_weaker_than_the_barrels_round_them(seed):
    table = Studio(any_setting(seed, samples.grade_of(seed), without=samples.FAMILIES))
    assert find_error(table, samples.script_of(seed).scene_at(0)) < 0.15


def test_the_spaces_between_large_dots_are_not_pieces():
    table, scene, _ = grids.table(6034)
    assert find_error(table, scene) < 0.1


@pytest.mark.parametrize("seed", [5000, 6056])
def test_a_hand_on_a_board_of_crossings_gives_the_right_grid_or_none(seed):
    table, scene, hand = grids.table(seed)
    table.shoot(scene, 0)  # sets the exposure
    assert (grids.worst_centre(table, replace(scene, hands=(hand,))) or 0) < grids.RIGHT


def test_a_smaller_board_is_reported():
    assert find_grid(studio().shoot(EMPTY, 0), 8, 8) == NoGrid(Problem.SMALLER_GRID, (6, 6))


def test_a_board_that_runs_out_of_the_picture_is_reported():
    table = studio(roll=0, tilt=0)
    cut = round(table.centres_px(EMPTY)[3:5, 0].mean())
    assert find_grid(table.shoot(EMPTY, 0)[:, :cut], 6, 6) == NoGrid(Problem.CUT_OFF, (4, 6))


@pytest.mark.parametrize(
    "seed",
    [
        *(34518, 34540, 34734),  # The table could stand in for the line that is out of the picture.
        *(34515, 34920, 34987),  # The diagonals make a larger grid.
    ],
)
def test_a_board_that_is_cut_off_is_not_taken_for_a_whole_one(seed):
    photo = Table.from_seed(seed).photo()
    assert find_grid(SPOILING["cropped"][1](photo), 6, 6).problem is Problem.CUT_OFF


@pytest.mark.parametrize("seed", [9201, 34106, 34402])
def test_squares_whose_last_lines_are_among_barrels_are_not_taken_for_crossings(seed):
    photo = Table.from_seed(seed).photo()
    assert error(find_grid(photo.picture_bgr, 6, 6), photo.grid.centres_px()) < 0.2


@pytest.mark.parametrize("style", ["recess", "lines"])
def test_a_board_that_is_too_small_in_the_picture_is_reported(style):
    assert find_grid(studio(style, fill=0.15).shoot(TWO_PLAYERS, 0), 6, 6) == NoGrid(Problem.TOO_SMALL, (6, 6))


@pytest.mark.parametrize(
    "look",
    [
        {"style": "crossings", "radius": 0.13},
        {"style": "dots", "decorations": ("marked homes", "logo")},
        {"style": "rings", "decorations": ("coloured homes", "logo")},
    ],
    ids=str,
)
def test_dotted_crossings_and_decorated_homes(look):
    assert find_error(studio(look["style"], look=look), FOUR_PLAYERS) < 0.1


def test_a_line_of_squares_without_marks_is_part_of_the_board():
    picture, centres = np.full((480, 640, 3), 200, np.uint8), cell_centres(10, 9) * 44 + (120, 60)
    lines = [(x, 0, x, 8) for x in range(10)]
    lines += [(first, y, last, y) for y in range(9) for first, last in ([(0, 9)] if y in (0, 8) else [(0, 4), (5, 9)])]
    for ends in lines:
        cv2.line(picture, *(np.reshape(ends, (2, 2)) * 44 + (120, 60)).tolist(), (30, 30, 30), 2)
    assert error(find_grid(picture, 10, 9), centres) < 0.05


def test_columns_and_rows_may_differ():
    picture, centres = np.full((480, 640, 3), 200, np.uint8), cell_centres(7, 6) * 50 + (160, 110)
    cv2.rectangle(picture, (125, 75), (495, 395), (160, 40, 20), -1)
    for index, centre in enumerate(centres.astype(int).tolist()):
        cv2.circle(picture, centre, 19, [(200, 200, 200), (30, 30, 200), (40, 210, 220)][index % 5 % 3], -1)
    assert error(find_grid(picture, 7, 6), centres) < 0.05


def checks():
    y, x = np.mgrid[:480, :640] // 45 % 2
    return cv2.merge([(80 + 60 * (x + y)).astype(np.uint8)] * 3)


@pytest.mark.parametrize(
    "picture",
    [
        np.zeros((480, 640, 3), np.uint8),
        np.zeros((1, 1, 3), np.uint8),
        np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8),
        checks(),
    ],
    ids=["black", "one pixel", "noise", "cloth"],
)
def test_no_board(picture):
    assert find_grid(picture, 6, 6) == NoGrid(Problem.NO_BOARD)


@pytest.mark.parametrize(("seed", "seats"), [(4019, "SWNE"), (4057, "WE")])
def test_a_streak_of_grain_or_a_row_of_barrels_is_not_the_boards_rim(seed, seats):
    scene = Script(State.start(tuple(seats)), seed).scene_at(0)
    assert find_error(Studio(Setting.from_seed(seed, "home")), scene) < 0.1


def test_a_board_that_only_a_weak_seed_gives_is_right_or_refused():
    studio, scene, hand = grids.table(8009)
    assert (grids.worst_centre(studio, replace(scene, hands=(hand,))) or 0) <= grids.RIGHT
