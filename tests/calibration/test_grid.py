import json
from dataclasses import replace

import numpy as np
import pytest

from calibration.grid import Grid, cell_centres

SQUARE = [[100, 100], [400, 100], [400, 400], [100, 400]]
SKEWED = [[130, 90], [470, 120], [520, 410], [90, 380]]


def pinhole(points, height, tilt, focal):
    """A camera twelve cells from the middle of a 6×6 board."""
    x, y = (np.asarray(points) - 2.5).T
    cos, sin = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    depth = 12 - y * sin - height * cos
    return np.column_stack([x, y * cos - height * sin]) / depth[:, None] * focal + (319.5, 239.5)


def test_centres_go_row_by_row_from_the_top_left():
    centres = Grid.from_corners(SQUARE, 4, 3, (640, 480)).centres_px()
    assert centres[[0, 1, 4, 11]] == pytest.approx(np.array([[100, 100], [200, 100], [100, 250], [400, 400]]))


@pytest.mark.parametrize("distortion", [0, -0.2, 0.1])
def test_cells_and_pixels_convert_both_ways(distortion):
    grid = replace(Grid.from_corners(SKEWED, 6, 6, (640, 480)), distortion=distortion)
    assert grid.to_cells(grid.centres_px()) == pytest.approx(cell_centres(6, 6), abs=1e-6)


@pytest.mark.parametrize(("tilt", "focal"), [(0, 554), (15, 554), (35, 554), (30, 450), (30, 700)])
def test_the_top_of_a_barrel_is_where_a_camera_would_see_it(tilt, focal):
    grid = Grid.from_corners(pinhole([[0, 0], [5, 0], [5, 5], [0, 5]], 0, tilt, focal), 6, 6, (640, 480))
    tops = grid.to_picture(cell_centres(6, 6), height=0.75)
    assert np.abs(tops - pinhole(cell_centres(6, 6), 0.75, tilt, focal)).max() < 0.04 * grid.cell_px()


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([SQUARE[index] for index in (0, 2, 1, 3)], "crossed"),
        (SQUARE[::-1], "anticlockwise"),
        ([[100, 100], [250, 100], [400, 100], [100, 400]], "one line"),
        ([[100, 100], [101, 100], [400, 400], [100, 400]], "too close"),
        (SQUARE[:3], "four pairs"),
        ([[float("nan"), 0], *SQUARE[1:]], "four pairs"),
        ([["left", "top"], *SQUARE[1:]], "four pairs"),
    ],
)
def test_impossible_corners_are_refused_with_the_cause(corners, cause):
    with pytest.raises(ValueError, match=cause):
        Grid.from_corners(corners, 6, 6, (640, 480))


def test_a_grid_survives_storage():
    grid = replace(Grid.from_corners(SKEWED, 7, 6, (640, 480)), distortion=-0.07)
    assert Grid.from_json(json.loads(json.dumps(grid.to_json()))) == grid


STORED_V1 = {
    "version": 1,
    "columns": 6,
    "rows": 6,
    "picture_wh": [640, 480],
    "homography": [60, 0, 100, 0, 60, 100, 0, 0, 1],
    "distortion": 0.0,
}


def test_format_one_opens():
    assert Grid.from_json(STORED_V1).corners_px() == pytest.approx(np.array(SQUARE))


@pytest.mark.parametrize(
    "damage",
    [{"version": 2}, {"homography": [1, 2]}, {"homography": [0] * 9}, {"rows": None}, {"distortion": float("nan")}],
)
def test_a_damaged_grid_is_refused(damage):
    with pytest.raises(ValueError, match="stored grid"):
        Grid.from_json(STORED_V1 | damage)


def test_a_turned_grid_has_the_same_corners_under_other_names():
    grid = Grid.from_corners(SKEWED, 6, 6, (640, 480))
    assert grid.turned(1).corners_px() == pytest.approx(np.roll(SKEWED, -1, axis=0), abs=1e-3)
    assert grid.turned(3).upright().distance_to(grid) < 1e-6


def test_a_resized_grid_shows_the_same_cells():
    grid = replace(Grid.from_corners(SKEWED, 6, 6, (640, 480)), distortion=-0.1)
    assert grid.resized((1280, 960)).centres_px() == pytest.approx(grid.centres_px() * 2 + 0.5)
