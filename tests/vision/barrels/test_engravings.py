"""The board's own marks do not keep a game from beginning, and barrels are not taken for marks."""

from dataclasses import replace

import numpy as np
import pytest

from referee.tracking import set_up
from tests.vision.tables import Table
from vision.cells import CellReader


def settled(table, scene=None):
    *_, reading = (table.see(scene, seconds=0.5) for _ in range(8))
    return reading


@pytest.mark.parametrize(
    ("seed", "seats"), [(148, "SWN"), (213, "SN"), (278, "SWNE"), (305, "WE"), (308, "WE"), (329, "SWNE")]
)
def test_a_logo_or_a_painted_home_is_learned_as_empty(seed, seats):
    table = Table(seed, seats)
    reading = settled(table)
    assert (set_up.seated(table.state.board, reading), min(reading.visible) > 0) == (tuple(seats), True)


@pytest.mark.parametrize("seed", [291, 323])
def test_a_side_of_barrels_that_are_hard_to_make_out_is_not_taken_for_marks(seed):
    table = Table(seed, "SWNE")
    settled(table)
    assert all(
        empty is None for empty, face in zip(table.vision.cells.empties, table.state.faces, strict=True) if face != "."
    )


@pytest.mark.parametrize("flip", [0, 1])
def test_a_spare_barrel_that_stood_on_the_board_from_the_first_is_still_one_too_many(flip):
    table = Table(148, "SN")
    spare = replace(table.scene.pieces[0], x=4, y=1, flip=flip)
    reading = settled(table, replace(table.scene, pieces=(*table.scene.pieces, spare)))
    assert (set_up.seated(table.state.board, reading), table.vision.cells.empties[10]) == (None, None)


def test_a_logo_is_learned_as_empty_though_the_first_move_has_been_made():
    table = Table(9219, "SN")
    first, *others = table.scene.pieces
    reading = settled(table, replace(table.scene, pieces=(replace(first, y=first.y + 1), *others)))
    assert set_up.just_begun(table.state.board, reading, frozenset()).seats == ("S", "N")


def test_a_logo_is_learned_as_empty_though_some_cell_is_always_being_read_anew(monkeypatch):
    at_rest = CellReader.at_rest
    monkeypatch.setattr(CellReader, "at_rest", lambda cells: at_rest(cells) & (np.arange(36) > 0))
    table = Table(213, "SN")
    assert set_up.seated(table.state.board, settled(table)) == ("S", "N")
