"""Following hands, from drawn answers of the network."""

import cmath
import math

import numpy as np
import pytest

from referee.board import Board
from referee.reading import HandReading
from vision.hands import HandTracker
from vision.model.hand_net import FINGERS, HAND, HEAD, MARGIN, NOTHING, POINTS, HandMaps
from vision.rectify import per_cell
from vision.visits import VisitCounter

BOARD, SIDE, FRAME = Board(6), 6 + 2 * MARGIN, 0.125
SOUTH, NORTH, EAST = 2.5 + 10.5j, 2.5 - 5.5j, 10.5 + 2.5j
_steps = (np.arange(SIDE * POINTS) + 0.5) / POINTS - 0.5 - MARGIN
PLACES = _steps + 1j * _steps[:, None]


def maps_of(arms, width=0.8, kind=HAND):
    """Each arm runs from the fingers' cell to a shoulder. Later ones lie on top."""
    cover = np.zeros((*PLACES.shape, 4), np.float32)
    fingers, bearing = np.zeros((SIDE, SIDE, 4), np.float32), np.zeros((SIDE, SIDE, 2), np.float32)
    for cell, shoulder in arms:
        x, y = BOARD.xy(cell)
        way = cmath.rect(1, cmath.phase(shoulder - complex(x, y)))
        along = (PLACES - complex(x, y)) / way
        arm = np.hypot(np.minimum(along.real, 0), along.imag) < width
        cover[arm, kind] = 1
        bearing[per_cell(arm.astype(np.float32), POINTS) > 0] = way.real, way.imag
        fingers[y + MARGIN, x + MARGIN, FINGERS] = 0.9
    cover[..., NOTHING] = 1 - cover[..., kind]
    return HandMaps(cover, fingers, bearing)


class Film:
    def __init__(self):
        self.tracker, self.time, self.seen = HandTracker(6, 6), 0.0, []

    def show(self, *arms, seconds=FRAME, **how):
        return self.look(maps_of(arms, **how), seconds)

    def look(self, maps, seconds):
        for _ in range(round(seconds / FRAME)):
            self.time += FRAME
            self.hands = self.tracker.follow(maps, self.time)
            self.seen += self.hands
        return self

    @property
    def fingers(self):
        """For each visit in turn, the cells that its fingers went to."""
        cells = {}
        for hand in self.seen:
            cells.setdefault(hand.visit, {}).update({BOARD.cells[cell]: None for cell in hand.fingers})
        return [list(each) for each in cells.values()]


def test_a_hand_that_leaps_between_two_frames_is_still_one_visit():
    film = Film().show(("a1", SOUTH)).show(("f5", SOUTH)).show(("b3", SOUTH)).show()
    assert (film.fingers, film.hands) == ([["a1", "f5", "b3"]], ())
    assert film.seen[-1].side == pytest.approx(math.pi / 2, abs=0.1)


def test_a_hand_as_wide_as_the_board_is_one_arm_from_one_side():
    film = Film().show(("c5", SOUTH), width=3, seconds=0.5).show(("d6", SOUTH), width=3, seconds=0.5)
    assert {hand.visit for hand in film.seen} == {1}
    assert film.seen[-1].side == pytest.approx(math.pi / 2, abs=0.2)


@pytest.mark.parametrize("other", [NORTH, EAST])
def test_two_hands_that_touch_are_two_visits(other):
    film = Film().show(("c3", SOUTH), seconds=0.5).show(("c3", SOUTH), ("d4", other), seconds=0.5)
    assert [hand.visit for hand in sorted(film.hands, key=lambda hand: hand.visit)] == [1, 2]
    (second,) = film.show(("c4", other), seconds=0.5).hands
    assert second.visit == 2
    assert abs(second.side - cmath.phase(other - (2.5 + 2.5j))) < 0.2


def test_a_hand_that_takes_the_place_of_another_in_one_frame_is_another_visit():
    assert Film().show(("c3", SOUTH), seconds=0.5).show(("c4", NORTH), seconds=0.5).fingers == [["c3"], ["c4"]]


def test_a_resting_hand_is_no_part_of_later_visits():
    resting = ("f1", EAST)
    film = Film().show(resting, seconds=6).show(resting, ("b4", NORTH), seconds=0.5)
    assert sorted((hand.visit, hand.resting) for hand in film.hands) == [(1, True), (2, False)]
    assert film.show(resting, seconds=2).fingers == [["f1"], ["b4"]]


@pytest.mark.parametrize(("fingers", "visits"), [(0.9, 1), (0.0, 2)])
def test_a_hand_that_holds_a_barrel_from_outside_the_board_has_not_left(fingers, visits):
    film, outside = Film().show(("f3", EAST), seconds=0.5), maps_of([("f3", EAST)])
    outside.cover[:, : -MARGIN * POINTS] = np.eye(4)[NOTHING]
    outside.fingers[:] = np.minimum(outside.fingers, fingers)
    assert len(film.look(outside, seconds=1.5).show(("e3", EAST), seconds=0.5).fingers) == visits


def test_a_head_is_no_hand():
    assert Film().show(("c2", SOUTH), width=2, kind=HEAD, seconds=1).seen == []


def sides_seen(*frames, fps=8):
    """For each frame of arms, given by their numbers and sides, the visits that come of them."""
    counter = VisitCounter()
    readings = ([HandReading(number, side, {number: 0.5}) for number, side in frame] for frame in frames)
    visits = (counter.renumbered(hands, at / fps) for at, hands in enumerate(readings))
    return [{hand.visit: set(hand.fingers) for hand in hands} for hands in visits]


def test_an_arm_that_is_taken_for_two_for_a_moment_makes_one_visit():
    assert sides_seen([(1, 3.0)], [(1, 2.9), (2, -3.0)], [(2, 3.1)]) == [{1: {1}}, {1: {1, 2}}, {1: {2}}]


def test_an_arm_that_comes_just_as_its_neighbour_leaves_makes_another_visit():
    frames = sides_seen(*([(1, side)] for side in (-1.5, -1.4, -1.5, -1.1, -0.6, -0.5)))
    assert [list(each) for each in frames] == [[1]] * 4 + [[2]] * 2


@pytest.mark.parametrize("fps", [3, 8, 30])
def test_an_arm_that_swings_slowly_as_its_hand_crosses_the_board_makes_one_visit(fps):
    frames = ([(1, 0.48 * frame / fps)] for frame in range(3 * fps))
    assert all(list(each) == [1] for each in sides_seen(*frames, fps=fps))
