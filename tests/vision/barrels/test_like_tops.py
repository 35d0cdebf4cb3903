"""The first look at a set, when no cell has been seen empty."""

from dataclasses import replace

import pytest

from referee.state import State
from referee.tracking import set_up
from simulator.scene import Scene
from tests.vision.tables import Table

# On each of these sets, the network alone takes the barrel on this cell for a mark of the board.
MISREAD = [(9632, "WE", 0), (9695, "WE", 5), (20216, "SN", 3)]


def without_barrel(scene, cell):
    return replace(scene, pieces=tuple(each for each in scene.pieces if round(each.y) * 6 + round(each.x) != cell))


@pytest.mark.parametrize(("seed", "seats", "cell"), MISREAD)
def test_a_barrel_that_the_network_overlooks_is_known_by_the_like_tops_beside_it(seed, seats, cell):
    table = Table(seed, seats)
    assert set_up.seated(table.state.board, table.see(still=True)) == tuple(seats)
    assert table.vision.cells.corrections[cell] > 2


@pytest.mark.parametrize(("seed", "seats", "cell"), MISREAD)
def test_such_a_barrel_stays_one_in_the_game_until_it_leaves(seed, seats, cell):
    table = Table(seed, seats).begin()
    for _ in range(3):
        assert table.shows()[cell] != "."
    assert table.shows(without_barrel(table.scene, cell))[cell] == "."


@pytest.mark.parametrize(("seed", "seats", "cell"), MISREAD)
def test_the_barrels_beside_an_empty_home_do_not_fill_it(seed, seats, cell):
    table = Table(seed, seats)
    seen = table.shows(without_barrel(table.scene, cell))
    homes = [at for at, face in enumerate(State.start(tuple(seats)).faces) if face != "."]
    assert [at for at in homes if seen[at] == "."] == [cell]


def test_painted_discs_on_every_cell_are_no_board_full_of_plain_ends():
    seen = Table(9669).shows(Scene())
    assert {seen[6 * row + column] for row in range(1, 5) for column in range(1, 5)} == {"."}
