"""What happens while the picture cannot be trusted, and games that begin or end in unusual ways."""

import pytest

from referee.events import Move, Unseen
from referee.tracking import game_tracker
from referee.tracking.tracker import Tracker
from tests.referee.tracking.typed_table import MIDDLE, TypedTable

START = "NNNNNN/....../....../....../....../SSSSSS"


def spells(table):
    return [(event.cause, event.until is not None) for event in table.standing.game.events if isinstance(event, Unseen)]


@pytest.mark.parametrize(("cause", "blind"), [("blur", False), ("dark", True), ("shaking", True)])
def test_the_cause_is_named_while_it_lasts_and_the_turns_are_guessed_afterwards(cause, blind):
    table = TypedTable(MIDDLE, turn="S")
    with table.unseen(cause, blind):
        table.move("S", "b2", "b3", then=3).move("N", "a6", "a5", then=3)
        assert (table.standing.cause, table.record) == (cause, [])
    assert (table.wait(3).record, spells(table)) == (["S b2-b3", "N a6-a5"], [(cause, True)])
    assert all(event.guessed for event in table.standing.game.events if isinstance(event, Move))
    assert (table.standing.cause, table.notice) == (None, "guessed")


def test_what_happened_in_a_gap_is_searched_for_once(monkeypatch):
    table, searches, search = TypedTable(MIDDLE, turn="S"), [], game_tracker.search
    with table.unseen("gap"):
        monkeypatch.setattr(game_tracker, "search", lambda *given: searches.append(table.time) or search(*given))
        table.move("S", "b2", "b3").move("N", "a6", "a5")
    assert (table.wait(3).record, len(searches)) == (["S b2-b3", "N a6-a5"], 1)


def test_a_spoilt_moment_is_not_worth_a_word():
    table = TypedTable(MIDDLE, turn="S")
    with table.unseen("blur"):
        table.wait(0.4)
    assert (spells(table.wait(2)), {each.cause for each in table.shown}) == ([], {None})


@pytest.mark.parametrize(("seat", "start", "end"), [("S", "b2", "b5"), ("N", "a6", "a5"), ("S", "a1", "f6")])
def test_nobody_is_accused_of_what_was_not_seen(seat, start, end):
    table = TypedTable(MIDDLE, turn="S")
    with table.unseen("dark"):
        table.move(seat, start, end, then=4)
    assert not table.wait(10).warnings


def test_a_peek_made_during_a_restart_makes_nobody_out_of_turn():
    table = TypedTable(MIDDLE, turn="S")
    game, table.tracker = table.standing.game, Tracker()
    table.tracker.resume(game)
    assert (table.wait(3).move("N", "a6", "a5").record[-1], table.warnings) == ("N a6-a5", set())


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_board_that_was_turned_while_unseen_is_recognised_by_its_position(quarters):
    table = TypedTable(MIDDLE, turn="S")
    upright, rows = dict(table.faces), table.state.position(owners=False).split("/")
    for _ in range(quarters):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    with table.unseen("gap"):
        table.lay_out("/".join(rows))
    assert table.wait(0).tracker.turned == quarters
    table.faces = upright
    assert (table.wait(2).move("S", "b2", "b3").record, table.warnings) == (["S b2-b3"], set())


def test_the_start_position_after_two_turns_begins_a_new_game():
    table = TypedTable().move("S", "c1", "c2").move("N", "d6", "d5").move("S", "c2", "c3").move("N", "a6", "a5")
    number = table.standing.number
    table.move("S", "c3", "c1").move("S", "d5", "d6").move("S", "a5", "a6", then=3)
    old = [each.game for each in table.shown if each.number == number and each.game][-1]
    assert (old.abandoned, old.warning, table.standing.number, table.record) == (True, None, number + 1, [])


def test_a_barrel_in_the_wrong_home_is_pointed_out():
    table = TypedTable()
    table.tracker = Tracker()
    table.lay_out("NNSNNN/....../....../....../....../SSSSNS")
    assert (table.wait(2).notice, set(table.standing.notice.cells)) == ("wrong_home", {"c6", "e1"})


@pytest.mark.parametrize(
    ("position", "record"),
    [
        ("NNNNNN/....../....../....../S...../.SSSSS", ["S a1-a2"]),
        ("NNNNN./.....N/....../....../S...../.SSSSS", ["N f6-f5", "S a1-a2"]),
    ],
)
def test_a_game_is_picked_up_from_one_or_two_moves_in(position, record):
    table = TypedTable()
    table.tracker = Tracker()
    table.lay_out(position)
    assert sorted(table.wait(4).record) == record


def test_legal_moves_back_to_the_start_go_on_as_one_game_in_which_either_may_move():
    table = TypedTable().move("S", "c1", "c2").move("N", "d6", "d5").move("S", "c2", "c1").move("N", "d5", "d6")
    table.wait(3).move("N", "a6", "a5")
    assert (len(table.record), table.warnings) == (5, set())


def test_a_plain_end_that_always_reads_as_a_symbol_is_not_turned_up_by_moving_it():
    table = TypedTable("NN..../....../...n../.S..../....../S.....", turn="S")
    table.clarity, table.misread = 0.25, {"d4": "N"}
    for seat, start, end in (("S", "d4", "e4"), ("N", "e4", "e3"), ("S", "e3", "f3"), ("N", "f3", "f2")):
        table.misread = {end: "N"}
        table.move(seat, start, end, then=3)
    assert (len(table.record), table.warnings) == (4, set())


def test_a_hand_that_is_there_and_gone_too_quickly_for_its_foul_is_a_cut_in_the_film():
    table = TypedTable().move("S", "c1", "c2")
    hand = table.enter("S", "d1", "d2")
    table.carry("d1", "d2")
    table.wait(0.3).leave(hand).wait(2).move("N", "a6", "a5").move("S", "a1", "a2")
    assert (table.warnings, table.state.faces) == (set(), "".join(table.faces.values()))


def test_a_foul_that_is_too_quick_is_not_told_later_either():
    table = TypedTable().move("S", "c1", "c2")
    hand = table.enter("N", "a6", "a3")
    table.carry("a6", "a3")
    table.wait(0.3).leave(hand).wait(0.2).move("S", "a1", "a2").move("N", "f6", "f5").wait(3)
    assert (table.record, table.state.faces) == (["S c1-c2", "S a1-a2", "N f6-f5"], "".join(table.faces.values()))
