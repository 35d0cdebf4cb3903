"""Following hands, from drawn answers of the network."""

import cmath
import math

import numpy as np
import pytest

from referee.board import Board
from vision.hands import Hands
from vision.layout import BEARING, CONTENT, COVER_PER_CELL, GRIP, MARGIN, OUTPUTS
from vision.masks import per_cell
from vision.network import Sight

BOARD, SIDE, FRAME = Board(6), 6 + 2 * MARGIN, 0.125
SOUTH, NORTH, EAST = 2.5 + 10.5j, 2.5 - 5.5j, 10.5 + 2.5j
_steps = (np.arange(SIDE * COVER_PER_CELL) + 0.5) / COVER_PER_CELL - 0.5 - MARGIN
POINTS = _steps + 1j * _steps[:, None]


def sight_of(arms):
    """Each arm runs from the fingers' cell to a shoulder. Later ones lie on top."""
    cells, cover = np.zeros((SIDE, SIDE, OUTPUTS), np.float32), np.zeros(POINTS.shape, bool)
    cells[..., GRIP] = -9
    for cell, shoulder in arms:
        x, y = BOARD.xy(cell)
        way = cmath.rect(1, cmath.phase(shoulder - complex(x, y)))
        along = (POINTS - complex(x, y)) / way
        arm = np.hypot(np.minimum(along.real, 0), along.imag) < 0.8
        cover |= arm
        cells[per_cell(arm) > 0, BEARING] = way.real, way.imag
        cells[y + MARGIN, x + MARGIN, GRIP] = 3
    return Sight(cells, cover.astype(np.float32))


class Film:
    def __init__(self):
        self.hands, self.time, self.reaches = Hands(6, 6), 0.0, []

    def show(self, *arms, seconds=FRAME):
        return self.look(sight_of(arms), seconds)

    def look(self, sight, seconds):
        hidden = per_cell(sight.cover > 0.5)[MARGIN:-MARGIN, MARGIN:-MARGIN] > 0.4
        for _ in range(round(seconds / FRAME)):
            self.time += FRAME
            self.reaches += self.hands.follow(sight, hidden, self.time, FRAME)
        return self

    @property
    def fingers(self):
        """For each reach in turn, the cells that its fingers went to."""
        cells = {}
        for reach in self.reaches:
            cells.setdefault(reach.number, {}).update({BOARD.cells[cell]: None for cell in reach.fingers})
        return [list(each) for each in cells.values()]

    @property
    def ended(self):
        return [reach for reach in self.reaches if reach.over]


def test_a_hand_that_leaps_between_two_frames_is_still_one_reach():
    film = Film().show(("a1", SOUTH)).show(("f5", SOUTH)).show(("b3", SOUTH)).show()
    assert film.fingers == [["a1", "f5", "b3"]]
    assert film.ended[0].side == pytest.approx(math.pi / 2, abs=0.1)


@pytest.mark.parametrize("other", [NORTH, EAST])
def test_two_hands_that_touch_are_two_reaches(other):
    film = Film().show(("c3", SOUTH), seconds=0.5).show(("c3", SOUTH), ("d4", other), seconds=0.5)
    film.show(("c4", other), seconds=0.5).show()
    first, second = film.ended
    assert (first.start, first.end, second.start, second.end) == (FRAME, 1, 0.5 + FRAME, 1.5)
    assert abs(second.side - cmath.phase(other - (2.5 + 2.5j))) < 0.2


def test_a_hand_that_takes_the_place_of_another_in_one_frame_is_another_reach():
    film = Film().show(("c3", SOUTH), seconds=0.5).show(("c4", NORTH), seconds=0.5).show()
    assert film.fingers == [["c3"], ["c4"]]


def test_a_hand_that_appears_where_another_has_long_been_is_not_taken_for_a_thing():
    film = Film().show(*((cell, -4 - 6j) for cell in ("d4", "e5", "f5", "f6")), seconds=2)
    film.show(("d6", 3 - 9j), seconds=0.5).show()
    assert film.fingers[1:] == [["d6"]]


def test_a_resting_hand_ends_once_and_is_no_part_of_later_reaches():
    resting = ("f1", EAST)
    film = Film().show(resting, seconds=6).show(resting, ("b4", NORTH), seconds=0.5).show(resting, seconds=2)
    assert [reach.resting for reach in film.ended] == [True, False]
    assert film.fingers == [["f1"], ["b4"]]


def test_a_hand_that_has_just_been_laid_down_comes_to_rest_though_an_arm_passes_over_it():
    resting, film = ("f6", 9 - 3j), Film()
    film.show(resting, seconds=1).show(resting, ("c4", EAST), seconds=0.5).show(resting, ("f6", SOUTH), seconds=0.5)
    film.show(resting, ("e6", SOUTH), seconds=0.5).show(resting, seconds=0.75)
    assert [(reach.start, reach.end) for reach in film.ended if reach.resting] == [(FRAME, FRAME)]
    assert len(film.ended) == 3


@pytest.mark.parametrize(("grip", "content", "reaches"), [(-1, (0, 0, 9), 1), (-9, (0, 0, 9), 2), (-1, (9, 0, 0), 2)])
def test_a_hand_that_holds_a_barrel_from_outside_the_board_has_not_left(grip, content, reaches):
    film, outside = Film().show(("f3", EAST), seconds=0.5), sight_of([("f3", EAST)])
    outside.cover[:, : -MARGIN * COVER_PER_CELL] = 0
    outside.cells[..., GRIP] = np.minimum(outside.cells[..., GRIP], grip)
    outside.cells[..., CONTENT] = content
    film.look(outside, seconds=1.5).show(("e3", EAST), seconds=0.5).show()
    assert len(film.ended) == reaches


def test_a_hand_that_is_there_while_the_board_moves_is_known_for_it():
    film = Film().show(("a1", SOUTH))
    film.hands.shove(0.5)
    film.show(("a1", SOUTH)).show().show(("a1", SOUTH)).show()
    assert [reach.shoved for reach in film.ended] == [True, False]
