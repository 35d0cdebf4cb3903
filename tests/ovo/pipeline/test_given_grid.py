"""Corners that are given by hand."""

import numpy as np
import pytest

from calibration.detect.finder import NoGrid, Problem, find_grid
from ovo.pipeline.refereeing import Pipeline
from referee.causes import Cause
from referee.events import Unseen
from simulator.people.script import Script
from simulator.render.studio import Studio
from tests.ovo.pipeline.filmed import setting
from vision import given_grid
from vision.frames import Frame

TABLE = Studio(setting(3, "plain")).shoot(Script().scene_at(0), 0)
RIGHT = find_grid(TABLE, 6, 6).corners_px() + 2
OUTER, CLOTH = RIGHT + 0.3 * (RIGHT - RIGHT.mean(axis=0)), RIGHT * 0.2
ONE_RIGHT, ONE_UP = (find_grid(TABLE, 6, 6).shifted(*step).corners_px() for step in ((1, 0), (0, -1)))


def show(pipeline, picture, start):
    return [pipeline.feed(Frame(picture, start + step / 2)) for step in range(6)][-1]


@pytest.mark.parametrize("findable", [True, False])
def test_corners_beside_the_cells_are_named_and_make_no_move(findable, monkeypatch):
    pipeline = Pipeline()
    show(pipeline, TABLE, 0)
    if not findable:
        monkeypatch.setattr(given_grid, "find_grid", lambda *_: NoGrid(Problem.NO_BOARD))
    for number, corners in enumerate((OUTER, CLOTH, ONE_RIGHT, ONE_UP, RIGHT), 1):
        pipeline.set_corners(corners)
        assert show(pipeline, TABLE, 3 * number).cause == (None if corners is RIGHT else Cause.GRID_OFF)
    assert all(isinstance(event, Unseen) for event in pipeline.standing.game.events)


def test_stored_corners_outlast_a_dark_start():
    before, after = Pipeline(), Pipeline()
    before.feed(Frame(TABLE, 0))
    before.set_corners(RIGHT)
    after.restore(before.memory(), None)
    assert show(after, np.random.default_rng(0).integers(0, 20, TABLE.shape, np.uint8), 0).cause == Cause.DARK
    standing = show(after, TABLE, 3)
    assert (standing.cause, standing.game is not None) == (None, True)
    assert np.allclose(after.grid.corners_px(), RIGHT, atol=0.01)
