"""Peeks, and hands that only seem to peek, from typed readings."""

import pytest

from tests.referee.tracking.typed_table import middle


def test_a_long_look_under_a_barrel_is_a_peek():
    table = middle().linger("S", "d4", 2)
    assert (table.record, table.state.turn) == (["S peeks"], "N")


def test_a_barrel_carried_away_and_brought_back_is_a_peek_at_that_cell():
    table = middle().put("S", "d4", ".").put("S", "d4", "o")
    assert (table.record, table.standing.game.events[-1].cell, table.warnings) == (["S peeks"], "d4", set())


@pytest.mark.parametrize(("seat", "seconds"), [("S", 0.5), ("N", 2)])
def test_an_idle_reach_costs_nobody_a_turn(seat, seconds):
    table = middle().linger(seat, "d4", seconds)
    assert (table.record, table.state.turn) == ([], "S")


def test_a_face_up_move_withdraws_a_peek_that_was_only_a_long_thought():
    table = middle().linger("S", "d4", 2).move("S", "b2", "b3")
    assert (table.record, table.warnings) == (["S b2-b3"], set())


def test_a_peek_too_quick_to_notice_is_found_from_the_next_move():
    table = middle().linger("S", "d4", 1)
    assert table.record == []
    table.move("N", "a6", "a5")
    assert (table.record, table.warnings) == (["S peeks", "N a6-a5"], set())


def test_where_a_touch_may_have_been_a_peek_the_page_asks_and_accuses_nobody():
    table = middle().linger("S", "d4", 0.5).move("N", "a6", "a5")
    assert (table.notice, table.standing.notice.seat, table.warnings) == ("peeked", "S", set())


def test_a_peeker_who_moves_as_well_is_out_of_turn():
    table = middle().put("S", "d4", ".").put("S", "d4", "o").move("S", "b2", "b3")
    assert table.record == ["S peeks", "out_of_turn b2-b3 open"]


@pytest.mark.parametrize("pause", [0, 0.4])
def test_a_hover_does_not_pass_the_turn_when_the_same_arm_goes_on_to_anothers_barrel(pause):
    table = middle()
    for _ in range(4):  # Each has been moving their own barrels.
        table.move("S", "b2", "b3").move("N", "a6", "a5").move("S", "b3", "b2").move("N", "a5", "a6")
    first = table.enter("S", "d4", fingers=0.3, contact=0.02)
    table.wait(2.4).leave(first).wait(pause)
    assert not {"S peeks", "N a6-a5"} & set(table.move("S", "a6", "a5").record[16:])


def test_helping_once_does_not_make_an_arm_the_other_players():
    table = middle().move("N", "b2", "b3").move("N", "a6", "a5").linger("N", "d4", 2)
    assert (table.record, table.state.turn) == (["S b2-b3", "N a6-a5"], "S")


def test_a_long_hover_excuses_no_move_of_anothers_barrel():
    table = middle()
    hand = table.enter("S", "d4", "a6", "a5")
    table.wait(2.8).cover(hand, "a6", "a5")
    table.wait(0.5).cover(hand, "a5", "a6")
    table.carry("a6", "a5")
    table.wait(0.5).cover(hand, "b3")
    assert table.wait(1).leave(hand).wait(2).record == ["not_your_barrel a6-a5 open"]


def test_a_barrel_that_somebody_else_lifts_is_not_the_peek_of_the_player_on_turn():
    table = middle().put("N", "d4", ".").put("N", "d4", "o").move("S", "a6", "a5")
    assert table.record == ["not_your_barrel a6-a5 open"]


def test_a_peek_beside_ones_own_resting_hand_is_seen():
    table = middle()
    table.hands[table.enter("S", "f1")]["side"] -= 0.6
    table.wait(0.3).put("S", "d4", ".", then=0.4).put("S", "d4", "o", then=0.3)
    assert table.wait(3).record == ["S peeks"]


def test_a_quick_hand_beside_a_resting_one_is_not_taken_for_its_edge():
    table = middle()
    table.enter("S", "f1")
    hand = table.wait(0.3).enter("S", "d4", "d3", "d2", "d1")
    table.wait(0).faces["d4"] = "."
    assert table.leave(hand).wait(1).put("S", "d4", "o").wait(3).record == ["S peeks"]


def test_a_bend_in_an_arm_takes_no_turn():
    table, cells = middle(), ("d4", "d3", "c3", "d2", "c2", "b2", "b3")
    hand = table.enter("S", *cells)
    bend = table.wait(0.2).enter("S", *cells[1:], "d4")
    table.hands[bend]["side"] -= 0.4
    table.wait(2).leave(bend)
    assert table.wait(0.5).record == []
    table.carry("b2", "b3")
    assert table.leave(hand).wait(2).record == ["S b2-b3"]


def test_a_hand_that_only_brushes_a_flipped_barrel_as_it_leaves_has_not_peeked():
    table = middle()
    hand = table.enter("S", "d3")
    table.wait(2.4).cover(hand, "d4", "d3")
    assert table.wait(0.1).leave(hand).wait(2).record == []


def test_a_barrel_that_was_lifted_and_is_back_when_the_next_hand_comes_is_a_peek():
    table = middle("NN..../....../....../....../...s.n/S.....")
    first = table.enter("S", "d2", "e2", "f2")
    table.wait(0.5).faces["d2"] = "."
    table.cover(first, "e2", "f2")
    table.wait(1.5).cover(first, "d2", "e2", "f2")
    table.wait(0.6).faces["d2"] = "o"
    second = table.enter("N", "f2", "e2", "d2")
    table.wait(0.1).leave(first).wait(0.3).cover(second, "e2", "f2", "d2")
    table.carry("f2", "e2")
    assert table.wait(0.4).leave(second).wait(2).record == ["S peeks", "N f2-e2"]


def test_a_hover_far_from_every_flipped_barrel_excuses_no_move_out_of_turn():
    assert middle().hover("S", "b2", 3).move("N", "a6", "a5").record == ["out_of_turn a6-a5 open"]


def test_a_hand_that_is_seen_for_one_frame_can_still_take_a_barrel_to_peek():
    table = middle()
    hand = table.enter("S", "d4")
    table.wait(0).faces["d4"] = "."
    assert table.leave(hand).wait(1.5).put("S", "d4", "o").record == ["S peeks"]


def test_a_peeker_who_moves_as_well_is_named_though_the_arm_leans_to_the_next_player():
    table = middle().put("S", "d4", ".").put("S", "d4", "o")
    hand = table.enter("S", "b2", "b3", side=-0.1)
    table.wait(0.4).carry("b2", "b3")
    table.cover(hand, "b3", "b2")
    assert table.wait(0.4).leave(hand).wait(2).record == ["S peeks", "out_of_turn b2-b3 open"]


def test_a_barrel_that_was_seen_gone_was_peeked_at_though_no_fingers_were_seen_to_take_it():
    table = middle()
    hand = table.enter("S", "b3", "d4")
    table.faces["d4"] = "."
    table.wait(0.5).leave(hand).wait(2).put("S", "d4", "o").move("S", "b2", "b3")
    assert table.record == ["S peeks", "out_of_turn b2-b3 open"]
