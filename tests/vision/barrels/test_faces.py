"""What is empty, plain or a symbol is decided against the set's own cells and tops."""

import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from referee.causes import Cause
from referee.reading import HandReading, cost_of, likeliest
from referee.state import State
from referee.tracking import set_up
from referee.tracking.evidence import CONTRADICTS
from referee.view import NoticeCode
from simulator.people.script import Script
from simulator.scene import Hand
from tests.vision.tables import Table, blurred
from vision.barrels.set_profile import SetProfile
from vision.cells import CellReader


def scattered(table, seed, flipped):
    """The barrels on other cells and turned anyhow, with the faces that they show."""
    dice, faces, pieces = Random(seed), ["."] * 36, []
    for number, (piece, cell) in enumerate(zip(table.scene.pieces, dice.sample(range(36), 16), strict=False)):
        seat = table.state.faces[round(piece.y) * 6 + round(piece.x)]
        faces[cell] = "o" if number % 2 and flipped else seat
        pieces.append(replace(piece, x=cell % 6, y=cell // 6, spin=dice.uniform(0, 6.28), flip=faces[cell] == "o"))
    return replace(table.scene, pieces=tuple(pieces)), "".join(faces)


def flip_one(table):
    """As after the first flip of a game, which shows what this set's plain ends look like."""
    first, *others = table.scene.pieces
    table.see(replace(table.scene, pieces=(replace(first, flip=1), *others)), still=True)
    table.faces.profile.add(None, table.faces.tops[round(first.y) * 6 + round(first.x)])


@pytest.mark.parametrize(
    ("seed", "family"), list(enumerate(("shapes", "letters", "lotto", "fine pictures", "dark"), 240))
)
def test_barrels_elsewhere_on_the_board_show_their_seat_or_a_plain_end(seed, family):
    table = Table(seed, always=[family]).begin()
    flip_one(table)
    scene, faces = scattered(table, seed, flipped=True)
    # Some sets have look-alike letters or tiny pictures, and the tracker bears one misread barrel.
    assert sum(seen != face for seen, face in zip(table.shows(scene), faces, strict=True)) <= 1


@pytest.mark.parametrize("decoration", ["marked homes", "logo", "lettering", "ornaments"])
def test_what_is_engraved_in_a_cell_is_no_barrel(decoration):
    table = Table(246, "WE", board={"decorations": (decoration,)})
    assert set_up.seated(table.state.board, table.see(still=True)) == ("W", "E")


def test_a_lathe_mark_or_a_knot_is_never_plainly_a_symbol():
    table = Table(247, pieces={"end_marks": ("centre", "knot")}).begin()
    scene, faces = scattered(table, 247, flipped=True)
    assert max(map(cost_of, table.see(scene, still=True).costs, faces)) < CONTRADICTS


def test_no_top_is_plainly_a_plain_end_in_a_picture_that_has_grown_soft():
    table = Table(240, grade="plain").begin()
    flip_one(table)
    scene, faces = scattered(table, 240, flipped=True)

    def surest(reading):
        return max(cost_of(reading.costs[cell], "S") for cell, face in enumerate(faces) if face == "o")

    sharp = surest(table.see(scene, still=True))
    soft = table.see(scene, blurred(table, 0.095), 2, still=True)
    assert surest(soft) < CONTRADICTS <= sharp


def test_a_barrel_in_the_wrong_home_shows_its_own_symbol_before_any_game():
    table = Table(248)
    first, *others, last = table.scene.pieces
    swapped = (replace(first, x=last.x, y=last.y), *others, replace(last, x=first.x, y=first.y))
    notice = set_up.awaited(table.state.board, table.see(replace(table.scene, pieces=swapped), still=True))
    assert (notice.code, set(notice.cells)) == (NoticeCode.WRONG_HOME, {"a6", "f1"})


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [
        ({}, None),
        ({"symbols": ("star",) * 4, "inks": ((0.02,) * 3,) * 4, "outlined": (False,) * 4}, Cause.ALIKE_SYMBOLS),
    ],
)
def test_symbols_that_cannot_be_told_apart_are_named(pieces, cause):
    assert Table(249, grade="plain", pieces=pieces).see(still=True).cause == cause


def test_a_symbol_that_was_never_seen_is_learned_from_a_call():
    table = Table(250, grade="plain")
    table.faces.use(("S", "N"), SetProfile({"S": [], "N": []}), table.vision)
    called = tuple(replace(piece, flip=piece.y < 3) for piece in table.scene.pieces)
    assert table.shows(replace(table.scene, pieces=called)) == State.start().faces.replace("N", "o")
    assert table.faces.profile.unknown == {"N"}


def test_a_home_full_of_plain_ends_in_mid_game_is_not_taken_for_a_symbol():
    table = Table(0, grade="plain")
    state = State.from_position("....../.nn.n./..n.n./...n../....../ssssss", ("S", "N"))
    assert table.shows(Script(state, 0).scene_at(0)) == state.faces


@pytest.mark.parametrize("seed", [250, 251, 252])
def test_symbols_that_a_soft_picture_hid_are_read_again_once_it_is_sharp(seed):
    table = Table(seed, always=["fine pictures"]).begin()
    flip_one(table)
    scene, faces = scattered(table, seed, flipped=False)
    sharp = Table(seed, always=["fine pictures"]).begin()
    flip_one(sharp)
    wanted = sum(map(cost_of, sharp.see(scene, still=True).costs, faces))
    table.see(replace(scene, defocus=0.065), still=True)
    *_, reading = (table.see(scene) for _ in range(15))
    assert sum(map(cost_of, reading.costs, faces)) <= wanted + 1


@pytest.mark.parametrize(("contact", "face"), [(0.5, "N"), (0.0, "o")])
def test_a_barrel_that_was_held_is_looked_at_again_though_the_network_sees_no_change(contact, face, monkeypatch):
    table = Table(240, grade="plain").begin()
    flip_one(table)
    monkeypatch.setattr(CellReader, "handled", np.full(36, -6.0))
    monkeypatch.setattr(table.vision.hands, "follow", lambda *_: (HandReading(1, 0, {0: 0.5}, {0: contact}),))
    assert table.shows()[0] == face


@pytest.mark.parametrize("number", [0, 2, 4])
def test_a_faint_symbol_is_gone_once_a_hand_has_flipped_its_barrel(number):
    table = Table(9202, "WE").begin()
    pieces = list(table.scene.pieces)
    piece = pieces[number]
    for hands in [()] * 6 + [(Hand(1, piece.x, piece.y, math.pi * (piece.x < 3), grip=1),)] * 3:
        table.see(replace(table.scene, hands=hands), seconds=0.25)
    pieces[number] = replace(piece, flip=1)
    *_, reading = (table.see(replace(table.scene, pieces=tuple(pieces)), seconds=0.3) for _ in range(4))
    assert likeliest(reading.costs[round(piece.y) * 6 + round(piece.x)]) == "o"


def test_a_symbol_that_lost_focus_has_wiped_out_speaks_against_no_player():
    table = Table(250, always=["fine pictures"]).begin()
    flip_one(table)
    scene, faces = scattered(table, 250, flipped=False)
    reading = table.see(scene, blurred(table, 0.11), 2, still=True)
    wiped = [(costs, face) for costs, face in zip(reading.costs, faces, strict=True) if likeliest(costs) == "o" != face]
    assert wiped
    assert all(cost_of(costs, face) - cost_of(costs, "o") <= 3.1 for costs, face in wiped if face != ".")


def test_cells_that_a_head_hid_are_read_again_though_they_look_the_same():
    table = Table(240, grade="plain").begin()
    script = Script(table.state, 240)
    script.lean_in("N", 2)
    hidden, read = set(), set()
    for frame in range(30):
        reading = table.see(script.scene_at(script.stage.now - 0.5 + 0.2 * frame))
        hidden |= {cell for cell in range(36) if table.vision.cover_at(cell % 6, cell // 6) > 0.9}
        read |= hidden & set(reading.handled)
    assert len(read) > 0.7 * len(hidden) > 2
