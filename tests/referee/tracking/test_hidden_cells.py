"""Moves and calls of which a part was never in view, from typed readings."""

import pytest

from tests.referee.tracking.typed_table import MIDDLE, TypedTable

SOUTH_HOME = "....../nnnnn./.....N/....../....../ssssss"
ROW_1 = ["a1", "b1", "c1", "d1", "e1", "f1"]


def test_a_barrel_that_one_hand_puts_down_and_another_takes_on_unseen_has_made_two_moves():
    table = TypedTable(MIDDLE, turn="S")
    first = table.enter("S", "d4", "e4", "f5")
    table.wait(0.4).carry("d4", "e4")
    table.hands[first] |= {"fingers": 0.3, "contact": 0.2}
    table.cover(first, "e4", "d4", "f5")
    table.wait(0.3)
    second = table.enter("N", "e4", "f5", fingers=0.3, contact=0.2)
    table.leave(first).wait(0.2).carry("e4", "f5")
    table.hands[second] |= {"fingers": 0.8, "contact": 0.7}
    table.cover(second, "f5", "e4")
    table.wait(0.4).leave(second).wait(3)
    assert (table.record, table.warnings) == (["S d4-e4", "N e4-f5"], set())


def test_a_barrel_that_appears_has_sooner_come_from_under_a_resting_hand_than_from_the_box():
    table = TypedTable(MIDDLE, turn="S")
    table.lain_on = {"b2"}
    table.put("S", "b3", "S", then=8)
    assert (table.record, table.warnings) == (["S b2-b3"], set())


def test_a_move_is_found_though_many_hands_come_and_go_just_as_it_shows():
    table = TypedTable().move("S", "c1", "c2", then=0)
    for _ in range(2):
        passing = table.enter("N", "f4", fingers=0.1, contact=0.01)
        table.wait(0).leave(passing)
    hand = table.enter("N", "a6", "a5", fingers=0.3, contact=0.1)
    table.wait(0.4).carry("a6", "a5")
    table.cover(hand, "a5", "a6")
    table.wait(0.3).cover(hand, "a6")
    table.in_part["a5"] = 0.2
    other = table.wait(0).enter("S", "f2", fingers=0.1, contact=0.01)
    table.in_part.clear()
    table.wait(0).leave(hand).leave(other).wait(3)
    assert table.record == ["S c1-c2", "N a6-a5"]


def test_a_first_move_whose_old_cell_stays_hidden_does_not_undo_the_set_up():
    table = TypedTable()
    number = table.standing.number
    hand = table.enter("S", "c1", "c2")
    table.wait(0.4).carry("c1", "c2")
    table.cover(hand, "c2", "c1")
    table.wait(0.3).cover(hand, "c1")
    table.misread["c1"] = "S"  # Vision keeps a hidden cell's last reading.
    table.wait(1).misread.clear()
    table.leave(hand).wait(2)
    assert (table.record, table.standing.number) == (["S c1-c2"], number)


def test_a_game_is_picked_up_three_moves_in_if_its_homes_were_seen_full():
    table = TypedTable()
    table.lay_out("....../....../....../....../....../......")
    table.misread["a6"] = "S"
    table.wait(5).lay_out("NNNNNN/....../....../....../....../SSSSSS")
    assert table.wait(2).notice == "wrong_home"
    with table.unseen("covered"):
        table.wait(9).lay_out("NNNNN./.....N/....../....../S.S.../.S.SSS")
    assert table.wait(4).state.faces == "NNNNN......N............S.S....S.SSS"


def test_a_hand_that_stays_on_the_board_does_not_peek_for_one_player_and_move_for_the_next():
    table = TypedTable(MIDDLE, turn="S")
    hand = table.enter("S", "d4", fingers=0.4, contact=0.05)
    table.wait(4).cover(hand, "e3", "f3")
    table.wait(0.4).carry("e3", "f3")
    table.cover(hand, "f3", "e3")
    assert table.wait(0.4).leave(hand).wait(2).warnings == {"not_your_barrel"}


def test_a_call_with_faint_symbols_is_settled_once_the_other_barrels_are_turned_up_too():
    table = TypedTable(SOUTH_HOME, turn="S")
    table.doubtful, table.doubt = {"e1": "o", "f1": "o"}, 1.6
    for cell in ROW_1:
        table.put("S", cell, "S", then=0.2)
    for cell in ("a5", "b5", "c5"):
        table.put("N", cell, "N", then=0.2)
    assert (table.state.winner, table.warnings) == ("S", set())


@pytest.mark.parametrize(("cost", "winner"), [(0.5, "S"), (8.0, None)])
def test_a_barrel_that_a_caller_turned_counts_as_shown_unless_it_is_plainly_plain(cost, winner):
    table = TypedTable(SOUTH_HOME, turn="S")
    table.doubtful, table.doubt = {"d1": "S"}, cost
    for cell in ROW_1:
        table.put("S", cell, "o" if cell == "d1" else "S", then=0.6)
    assert table.wait(8).state.winner == winner


@pytest.mark.parametrize(("fingers", "warnings"), [(0.8, {"out_of_turn"}), (0.02, set())])
def test_nobody_is_out_of_turn_just_after_turns_that_could_hardly_be_followed(fingers, warnings):
    table = TypedTable().move("S", "c1", "c2").move("N", "a6", "a5")
    for seat, start, end in (("S", "c2", "c3"), ("N", "a5", "a4")):
        hand = table.enter(seat, start, end, fingers=fingers, contact=fingers)
        table.wait(0.4).carry(start, end)
        table.cover(hand, end, start)
        table.wait(0.4).leave(hand)
    assert table.wait(1).move("N", "f6", "f5").warnings == warnings


def test_a_wholly_hidden_move_takes_its_own_place_in_the_record_when_it_shows_a_turn_later():
    table = TypedTable(MIDDLE, turn="S")
    table.lain_on = {"b2", "b3"}
    table.move("S", "b2", "b3").move("N", "a6", "a5")
    table.lain_on = set()
    table.wait(2).move("S", "a1", "a2", then=3)
    assert (table.record, table.warnings) == (["S b2-b3", "N a6-a5", "S a1-a2"], set())


@pytest.mark.parametrize(("seconds", "warnings"), [(0, {"unreachable"}), (8, set())])
def test_a_barrel_that_has_long_been_out_of_sight_may_not_have_come_from_where_it_was_last_seen(seconds, warnings):
    table = TypedTable(MIDDLE, turn="S")
    table.lain_on = {"b2"}
    hand = table.wait(seconds).enter("S", "b2", "e1")
    table.lain_on = set()
    table.wait(0.4).carry("b2", "e1")
    table.cover(hand, "e1", "b2")
    assert table.wait(0.4).leave(hand).wait(3).warnings == warnings


def test_a_face_up_move_in_plain_view_shows_again_whose_turn_it_is():
    table = TypedTable().move("S", "c1", "c2")
    for seat, start, end in (("N", "a6", "a5"), ("S", "c2", "c3")):
        hand = table.enter(seat, start, end, fingers=0.02, contact=0.02)
        table.wait(0.4).carry(start, end)
        table.cover(hand, end, start)
        table.wait(0.4).leave(hand)
    assert table.wait(1).move("N", "a5", "a4").move("N", "f6", "f5").warnings == {"out_of_turn"}


def test_a_barrel_that_is_carried_off_and_back_after_a_foul_is_the_next_players_peek():
    table = TypedTable(MIDDLE, turn="S").move("S", "b2", "e1", then=3)
    table.put("N", "d5", ".", then=3).put("N", "d5", "o").move("S", "e1", "e2", then=3)
    assert table.record == ["unreachable b2-e1 stands", "N peeks", "S e1-e2"]


def test_a_hand_that_lingers_before_it_moves_for_the_other_player_has_not_peeked():
    table = TypedTable(MIDDLE, turn="S").linger("S", "d4", 1, fingers=0.5, contact=0.3, lift=0.1, tilt=0.04)
    hand = table.enter("N", "d5", lift=0.2, tilt=0.1)
    table.wait(4).cover(hand, "b2", "b3")
    table.wait(0.4).carry("b2", "b3")
    table.cover(hand, "b3", "b2")
    table.wait(0.4).leave(hand).wait(3)
    assert (table.record[-1], table.warnings) == ("S b2-b3", set())


@pytest.mark.parametrize(("hidden", "asked"), [("d5", True), ("b2", False)], ids=["flipped", "face up"])
def test_a_peek_may_have_been_made_under_a_head_that_hid_a_flipped_barrel(hidden, asked):
    table = TypedTable(MIDDLE, turn="S")
    table.lain_on = {hidden}
    table.wait(8).lain_on.clear()
    table.wait(2).move("N", "a6", "a5", then=4)
    assert table.record == (["S peeks", "N a6-a5"] if asked else ["out_of_turn a6-a5 open"])


@pytest.mark.parametrize("faces", ["S", "SoS"])
def test_a_shadow_beside_a_move_is_not_an_added_barrel(faces):
    table = TypedTable(MIDDLE, turn="S")
    table.clarity = 0.9
    hand = table.enter("S", "b2", "b3", "c1")
    table.wait(0.4).carry("b2", "b3")
    table.cover(hand, "b3", "b2", "c1")
    for face in faces:
        table.misread["c1"] = face
        table.wait(0.4).leave(hand).wait(4)
        hand = table.enter("N", "f6", "c1", fingers=0.2, contact=0.01)
    table.misread.clear()
    table.wait(0.4).leave(hand).move("N", "a6", "a5", then=3)
    assert (table.record, table.warnings) == (["S b2-b3", "N a6-a5"], set())


def test_a_move_that_is_taken_back_may_have_followed_a_peek_that_was_not_seen():
    table = TypedTable(MIDDLE, turn="S").move("S", "b2", "b3").move("S", "b3", "b2").move("N", "a6", "a5", then=4)
    assert (table.record, table.warnings) == (["S peeks", "N a6-a5"], set())


def test_a_barrel_is_not_missing_if_it_may_stand_on_a_cell_that_only_just_reads_as_empty():
    table = TypedTable(MIDDLE, turn="S")
    table.doubtful, table.doubt = {"f3": "o"}, 5
    table.put("S", "d4", ".", then=40)
    assert table.warnings == set()
    table.doubtful.clear()
    assert table.hover("S", "f3", 1).wait(4).warnings == {"barrel_missing"}


def test_a_foul_that_is_undone_after_play_went_on_is_not_a_second_foul():
    table = TypedTable().move("S", "a1", "a4", then=3).move("N", "f6", "f5", then=3).move("S", "a4", "a1", then=4)
    assert [each for each in table.record if "a4-a1" in each] == []
    assert table.record[:2] == ["unreachable a1-a4 stands", "N f6-f5"]


def test_a_foul_waits_while_the_barrel_may_be_on_a_cell_that_is_only_half_seen():
    table = TypedTable(MIDDLE, turn="S")
    table.misread["f1"], table.in_part["b3"] = "S", 0.1
    hand = table.enter("S", "b2", "b3", "f1", fingers=0.3, contact=0.1)
    table.wait(0.4).carry("b2", "b3")
    table.cover(hand, "f1", "b3", "b2")
    table.wait(0.4).leave(hand).wait(0.8)
    table.misread.clear()
    table.in_part.clear()
    table.wait(3)
    assert (table.record, table.warnings) == (["S b2-b3"], set())


def test_a_barrel_is_less_likely_to_have_come_to_a_cell_that_showed_one_before_it_left_its_own():
    def cost(seen_at_both):
        table = TypedTable(MIDDLE, turn="S")
        hand = table.enter("S", "b3", "b2")
        table.wait(0.4).faces["b3"] = "S"
        table.cover(hand, *(["c3"] if seen_at_both else ["c3", "b2"]))
        table.wait(0.25).cover(hand, "b2")
        table.wait(0.25).faces["b2"] = "."
        assert table.leave(hand).wait(0.5).record == ["S b2-b3"]
        return table.tracker.rivals[0].cost

    assert cost(seen_at_both=True) > cost(seen_at_both=False) + 2


def test_a_move_under_a_head_is_found_though_the_next_hand_comes_just_as_it_shows():
    table = TypedTable().move("S", "b1", "b2").move("N", "b6", "b5")
    table.lain_on = {"e1", "e2", "d1", "d2"}
    table.wait(8).carry("e1", "e2")
    table.lain_on, table.in_part = {"e1"}, {"e2": 0.3}
    table.wait(0).lain_on, table.in_part = set(), {}
    assert table.move("N", "c6", "c5", then=3).record[2:] == ["S e1-e2", "N c6-c5"]


def test_a_top_that_was_plainly_read_is_not_forgotten_when_it_pales_in_plain_view():
    table = TypedTable().move("S", "b1", "b2", then=1)
    table.clarity, table.misread = 0.6, {"b2": "o"}
    assert (table.wait(4).record, table.warnings) == (["S b1-b2"], set())


@pytest.mark.parametrize(("under_a_head", "warnings"), [(1.5, {"unreachable"}), (0.3, set()), (0, set())])
def test_a_hand_that_is_only_glimpsed_had_time_for_a_foul_if_a_head_hid_its_cells(under_a_head, warnings):
    table = TypedTable(MIDDLE, turn="S", fps=12)
    table.lain_on = {"b2", "e1"}
    table.wait(under_a_head).carry("b2", "e1")
    hand = table.enter("S", "e1", "b2")
    table.lain_on = set()
    assert table.wait(0.25).leave(hand).wait(3).warnings == warnings


def test_a_hand_that_hid_the_whole_board_for_a_moment_has_moved_and_not_peeked_for_the_next_player():
    table = TypedTable(MIDDLE, turn="S")
    hand = table.enter("S", "d5", "d4", "e4", lift=0.6, tilt=0.5)
    table.wait(2)
    with table.unseen("covered"):
        table.wait(4).carry("d4", "e4")
        table.leave(hand)
    assert table.wait(4).record == ["S d4-e4"]


def test_a_move_after_an_unseen_peek_is_kept_though_a_foul_that_stands_would_cost_a_little_less():
    table = TypedTable(MIDDLE, turn="S").linger("S", "d5", 0.3, fingers=0.2, contact=0.03)
    table.move("N", "a6", "a5", then=3).move("S", "b2", "b3", then=3).move("N", "a5", "a4", then=3)
    assert (table.record, table.warnings) == (["S peeks", "N a6-a5", "S b2-b3", "N a5-a4"], set())


@pytest.mark.parametrize("times", [7, 12])
def test_a_hidden_move_keeps_its_place_however_often_the_edge_of_a_head_is_taken_for_a_hand(times):
    table = TypedTable(MIDDLE, turn="S")
    table.lain_on = {"b2", "b3"}
    table.move("S", "b2", "b3", then=0)
    for _ in range(times):
        edge = table.enter("S", "a2", fingers=0.1, contact=0.01)
        table.wait(0.2).leave(edge).wait(0.3)
    table.move("N", "a6", "a5").lain_on = set()
    table.wait(2).move("S", "a1", "a2", then=3)
    assert (table.record, table.warnings) == (["S b2-b3", "N a6-a5", "S a1-a2"], set())
