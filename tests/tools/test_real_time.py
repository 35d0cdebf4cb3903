import math
import os

import numpy as np

from tools.measuring.fake_camera import BUFFERS
from tools.measuring.real_time import lag
from tools.measuring.server import serving

MOVE = {"kind": "move", "time": 10.0, "from": "a1", "to": "a2", "flip": False}


def state(position, foul_at=None):
    return {"position": position, "warning": foul_at and {"to": foul_at}}


def test_a_move_is_timed_until_it_appears_even_along_with_its_reply():
    assert lag(MOVE, [(0, state(None)), (5, state(".N/S.")), (11.5, state("S./.N")), (12, state("S./.N"))]) == 1.5


def test_a_board_that_looked_so_already_is_no_ruling():
    assert lag(MOVE, [(5, state("S./..")), (11, state("S./.."))]) == math.inf


def test_a_foul_is_timed_until_its_own_warning():
    states = [(0, state("../..")), (10.5, state("../..", "b1")), (13, state("../..", "a2"))]
    assert lag(MOVE | {"kind": "foul"}, states) == 3


def test_the_fake_camera_reaches_the_referee(tmp_path):
    buffers = tmp_path / "buffers.npy"
    np.save(buffers, np.zeros((BUFFERS, 48, 64, 3), np.uint8))
    with serving("--source", "auto", program=("-m", "tools.measuring.fake_camera", str(buffers))) as server:
        os.write(server.process.stdin.fileno(), bytes([0]))
        problems = (state["camera_problem"] for state in server.states())
        assert next(problem for problem in problems if problem != "camera_starting") in (None, "camera_lost")
