"""Moves, habits and fouls, from typed readings."""

import pytest

from tests.referee.tracking.typed_table import TypedTable, middle


@pytest.mark.parametrize("seats", ["SN", "WE", "SWN", "WNE", "SWNE"])
@pytest.mark.parametrize("size", [6, 8])
def test_a_game_begins_by_itself_once_the_barrels_are_set_up(seats, size):
    table = TypedTable(seats=seats, size=size)
    assert (table.standing.status, table.state.seats) == ("playing", tuple(seats))


def test_three_seats_become_four_when_the_last_player_sets_up():
    table = TypedTable(seats="SWN")
    for cell in ("f3", "f5", "f2"):
        table.put("E", cell, "E")
    assert (table.notice, table.standing.notice.cells) == ("missing", ("f4",))
    table.put("E", "f4", "E")
    assert table.state.seats == tuple("SWNE")
    assert not table.warnings


@pytest.mark.parametrize(("misread", "notice"), [(".", "missing"), ("o", "extra")])
def test_no_game_begins_while_a_barrel_in_a_home_is_in_doubt_until_somebody_moves(misread, notice):
    table = TypedTable()
    table.tracker, table.misread, table.doubtful = type(table.tracker)(), {"c1": misread}, {"c1": "S"}
    table.wait(3)
    assert (table.standing.status, table.notice, table.standing.notice.cells) == ("waiting", notice, ("c1",))
    table.move("S", "b1", "b2").wait(4)
    assert (table.record, table.warnings) == (["S b1-b2"], set())


def test_watching_that_begins_in_mid_game_says_so_and_offers_what_it_sees():
    table = TypedTable()
    table.tracker = type(table.tracker)()
    table.lay_out("NN..o./...o../..oo../....../.S..../S...SS")
    table.wait(2)
    assert (table.standing.status, table.notice) == ("waiting", "mid_game")
    assert table.standing.seen == "NN..o./...o../..oo../....../.S..../S...SS"


@pytest.mark.parametrize("fps", [3, 8, 30])
def test_moves_are_recorded_at_any_frame_rate(fps):
    table = TypedTable(fps=fps).move("N", "c6", "c5").move("S", "d1", "e2")
    assert (table.record, table.state.turn) == (["N c6-c5", "S d1-e2"], "N")


def test_play_may_go_the_other_way_round():
    table = TypedTable(seats="SWNE").move("S", "c1", "c2").move("E", "f4", "e4").move("N", "c6", "c5")
    assert (len(table.record), table.state.turn, table.warnings) == (3, "W", set())


def test_a_barrel_held_on_a_cell_and_then_put_elsewhere_is_one_move():
    table = TypedTable()
    hand = table.enter("S", "d1", "d2")
    table.wait(0.5).carry("d1", "d2")
    table.cover(hand, "d2")
    table.wait(5).carry("d2", "e2")
    table.cover(hand, "e2", "d2")
    table.wait(0.5).leave(hand).wait(1)
    assert (table.record, table.warnings) == (["S d1-e2"], set())


def test_a_player_who_let_go_in_mid_chain_may_jump_on():
    table = middle().move("S", "c4", "e4").move("S", "e4", "e2")
    assert (table.record, table.state.turn, table.warnings) == (["S c4-e2"], "N", set())


def test_a_late_flip_is_no_foul():
    table = middle().move("S", "c4", "e6")
    assert table.notice == "flip_due"
    table.put("S", "e6", "o").move("N", "a6", "a5")
    assert (table.record, table.warnings) == (["S c4-e6*", "N a6-a5"], set())


def test_a_late_flip_that_the_next_hand_hides_is_not_missed():
    table = middle("NN..../....S./..Sn../....N./.S..../S.....").move("S", "e5", "e6")
    first, table.clarity = table.enter("S", "e6", "e3"), 2
    table.wait(0.8).faces |= {"e6": "o", "e3": "."}
    second = table.enter("N", "e6")
    table.hands[second] |= {"lies": True, "moved": 0}
    table.leave(first).wait(2).cover(second, "e2", "e6")
    table.wait(0.6).faces["e2"] = "N"
    assert (table.leave(second).wait(3).record, table.warnings) == (["S e5-e6*", "N e3-e2"], set())


def test_a_flip_is_missed_once_play_goes_on():
    table = middle().move("S", "c4", "e6").move("N", "a6", "a5", then=2.5)
    assert table.standing.game.warning.code == "missed_flip"
    table.put("S", "e6", "o")
    assert (table.record, table.state.turn) == (["S c4-e6*", "N a6-a5", "missed_flip e6-e6 put_back"], "S")


@pytest.mark.parametrize(("start", "end"), [("b2", "b3"), ("d5", "c5")])
def test_a_move_taken_back_is_withdrawn_and_its_player_is_on_turn(start, end):
    table = middle().move("S", start, end).move("S", end, start)
    assert (table.record, table.state.turn, table.notice) == ([], "S", "taken_back")


def test_the_opponent_may_move_a_flipped_barrel_straight_back():
    assert middle().move("S", "d5", "c5").move("N", "c5", "d5").record == ["S d5-c5", "N c5-d5"]


def test_but_not_under_no_reversal():
    table = middle(rules=["no-reversal"]).move("S", "d5", "c5").move("N", "c5", "d5")
    assert table.record == ["S d5-c5", "reversal c5-d5 open"]


FOULS = {
    "unreachable": ("S", "b2", "b5", None),
    "jumped_own": ("S", "a1", "c3", None),
    "not_your_barrel": ("S", "e3", "f3", None),
    "out_of_turn": ("N", "e3", "f3", None),
    "early_flip": ("S", "b2", "b3", "o"),
    "turned_up": ("S", "d4", "e4", "N"),
}


@pytest.mark.parametrize("code", FOULS)
def test_a_foul_is_named_and_clears_when_it_is_put_back(code):
    seat, start, end, face = FOULS[code]
    table = middle()
    before = table.faces[start]
    table.move(seat, start, end, face)
    assert table.record == [f"{code} {start}-{end} open"]
    table.move(seat, end, start, before)
    assert (table.record, table.state.turn) == ([f"{code} {start}-{end} put_back"], "S")


def test_a_chain_may_not_go_on_from_an_opponents_home():
    table = middle("N...../..n.n./.S..../....../....../S.....").move("S", "b4", "f4")
    assert table.record == ["past_home b4-f4 open"]


def test_players_may_play_on_after_a_foul():
    table = middle().move("S", "b2", "b5").move("N", "e3", "f3").move("S", "b5", "a5")
    assert table.record == ["unreachable b2-b5 stands", "N e3-f3", "S b5-a5"]


def test_a_foul_may_be_put_right_by_moving_the_barrel_to_a_legal_cell():
    table = middle().move("S", "b2", "b5").move("S", "b5", "b3")
    assert table.record == ["unreachable b2-b5 put_back", "S b2-b3"]


def test_a_barrel_left_symbol_up_is_a_foul_at_once():
    assert middle().put("S", "d4", "N").record == ["turned_up d4-d4 open"]


def test_a_barrel_in_the_hand_is_missing_only_after_half_a_minute():
    table = TypedTable().move("S", "d1", "d2").put("N", "a6", ".", then=28)
    assert (table.warnings, table.standing.status) == (set(), "playing")
    assert table.wait(8).record[-1] == "barrel_missing a6-a6 open"
    assert table.put("N", "a6", "N").record[-1] == "barrel_missing a6-a6 put_back"


def test_a_barrel_is_missing_once_a_further_turn_is_taken_without_it():
    table = TypedTable().move("S", "d1", "d2").put("S", "a1", ".").move("N", "a6", "a5", then=6)
    assert table.record[1:] == ["N a6-a5", "barrel_missing a1-a1 open"]


def test_a_barrel_that_is_held_while_its_player_thinks_is_one_move():
    table = TypedTable().put("S", "c1", ".", then=20).put("S", "c2", "S")
    assert (table.record, table.warnings) == (["S c1-c2"], set())


@pytest.mark.parametrize(("start", "end"), [("c1", "d2"), ("e1", "e2")])
def test_a_move_may_be_taken_back_and_another_made_in_one_reach(start, end):
    table = TypedTable().move("S", "c1", "c2")
    hand = table.enter("S", "c2", "c1")
    table.wait(0.6).carry("c2", "c1")
    table.cover(hand, "c1", "c2")
    table.wait(0.6).cover(hand, start, end)
    table.wait(0.6).carry(start, end)
    table.cover(hand, end, start)
    table.wait(0.6).leave(hand).wait(2)
    assert (table.record, table.warnings) == ([f"S {start}-{end}"], set())


def test_a_barrel_that_goes_back_still_flipped_was_not_taken_back_if_play_goes_on():
    table = TypedTable("NN..../....S./....../....../.S..../S.....", turn="S")
    table.move("N", "e5", "e6", "o").move("N", "e6", "e5").move("S", "b2", "b3").move("N", "a6", "a5")
    assert (table.record, table.notice) == (["S e5-e6*", "N e6-e5", "S b2-b3", "N a6-a5"], None)


def test_a_barrel_that_goes_back_still_flipped_is_taken_back_only_once_it_is_turned_up():
    table = TypedTable("NN..../....S./....../....../.S..../S.....", turn="S")
    assert table.move("S", "e5", "e6", "o").move("S", "e6", "e5").record == ["S e5-e6*", "N e6-e5"]
    assert (table.put("S", "e5", "S", then=3).record, table.warnings) == ([], set())


def test_a_barrel_moved_straight_on_past_its_first_cell_was_not_taken_back():
    table = TypedTable().move("S", "c1", "c2")
    hand = table.enter("S", "c2", "d2", "c1")
    table.wait(0.5).carry("c2", "d2")
    table.cover(hand, "d2", "c2", "c1")
    assert table.wait(0.5).leave(hand).wait(2).record == ["S c1-c2", "out_of_turn c2-d2 open"]


def test_one_barrel_too_many():
    assert TypedTable().move("S", "d1", "d2").put("N", "c4", "N", then=4).record[-1] == "barrel_added c4-c4 open"


def test_one_person_may_move_for_both_sides():
    table = middle().move("S", "b2", "b3").move("S", "a6", "a5").move("S", "d5", "c5").move("S", "d4", "e4")
    assert table.record == ["S b2-b3", "N a6-a5", "S d5-c5", "N d4-e4"]


def test_a_hand_that_is_taken_for_two_does_not_turn_a_foul_into_two_moves():
    table, cells = middle("NN..../..N.../....../.S..../.....s/S....."), ("f2", "e2", "e3", "d3", "c4")
    first = table.enter("S", *cells)
    table.wait(0.4).leave(first)
    second = table.enter("S", "d3", *cells)
    table.carry("f2", "d3")
    assert table.wait(0.4).leave(second).wait(2).record == ["unreachable f2-d3 open"]


@pytest.mark.parametrize(("ends", "owners"), [(("c3", "d4"), "SN"), (("d4", "c3"), "NS")])
def test_the_fingers_tell_which_of_two_flipped_barrels_went_where(ends, owners):
    table, cells = middle("NN..../....../..s.../...n../....../S....."), ("c4", "d3", "c3", "d4")
    first = table.enter("S", *cells)
    table.wait(0.4).cover(first, ends[0], *cells)
    table.wait(0.2).carry("c4", ends[0])
    second = table.enter("N", "d3", *cells)
    table.wait(0.2).leave(first).wait(0.1).cover(second, ends[1], *cells)
    table.wait(0.5).carry("d3", ends[1])
    assert table.leave(second).wait(2).record == [f"S c4-{ends[0]}", f"N d3-{ends[1]}"]
    assert [table.state[cell].owners for cell in ("c3", "d4")] == [{owner} for owner in owners]


def test_a_barrel_that_a_second_hand_took_while_the_first_was_leaving_is_not_the_first_hands():
    table = middle("NN..../....../..s.../....../..n.../S.....")
    first = table.enter("S", "c4", "c3", "c2", "b3")
    table.wait(0.6).carry("c4", "b3")
    second = table.enter("N", "c3", "d1")
    table.wait(0.2).carry("c2", "d1")
    table.cover(first, "b3")
    table.cover(second, "c4", "c3", "d1")
    table.wait(0.3).leave(first).wait(0.5).leave(second).wait(2)
    assert (table.record, table.warnings) == (["S c4-b3", "N c2-d1"], set())


def test_a_reply_before_the_last_hand_has_left():
    table = middle()
    first = table.enter("S", "b2", "b3")
    table.wait(0.6).carry("b2", "b3")
    second = table.enter("N", "d4", "c3", "b3")
    table.wait(0.3).leave(first).carry("d4", "c3")
    assert table.wait(0.5).leave(second).wait(1).record == ["S b2-b3", "N d4-c3"]


def test_three_turns_with_no_clear_frame_between_are_all_recorded_in_order():
    table = TypedTable(seats="SWN").move("S", "c1", "c2").move("W", "a4", "b4")
    cells = ("c6", "c5", "d1", "d2", "a3", "b3")
    for seat, start, end in (("N", "c6", "c5"), ("S", "d1", "d2"), ("W", "a3", "b3")):
        table.hands.clear()
        hand = table.enter(seat, start, *cells)
        table.wait(0.4).cover(hand, end, *cells)
        table.wait(0.4).carry(start, end)
    assert table.leave(hand).wait(2).record[2:] == ["N c6-c5", "S d1-d2", "W a3-b3"]


def test_other_cells_are_read_while_a_hand_rests_on_the_edge():
    table = TypedTable()
    table.enter("S", "f1", "e1")
    table.wait(60).move("S", "a1", "a2").move("N", "a6", "a5")
    assert (table.record, table.standing.status) == (["S a1-a2", "N a6-a5"], "playing")


def test_a_glance_between_two_hands_tells_which_flipped_barrel_went_where():
    table = middle("NN..../....s./...n../...n../....../S.....")
    first = table.enter("S", "e5", "d5", "d3", "e3")
    table.wait(0.4).carry("e5", "e4")
    table.cover(first, "e4", "d3", "e3")
    table.wait(0.5).cover(first, "e4", "d3", "e3", "e5", "d5")
    second = table.enter("N", "d3", "e4", "e3", "e5", "d5")
    table.wait(0).leave(first).carry("d3", "d5")
    table.wait(0.8).leave(second).wait(2)
    assert (table.record, table.state["e4"].owners) == (["S e5-e4", "N d3-d5"], {"S"})


def test_a_symbol_that_appears_under_a_hand_is_an_added_barrel_though_fingers_were_hardly_seen_there():
    table = TypedTable().move("S", "d1", "d2")
    hand = table.enter("N", "c4", fingers=0.3, contact=0.05)
    table.faces["c4"] = "N"
    assert table.wait(0.7).leave(hand).wait(4).record[-1] == "barrel_added c4-c4 open"


@pytest.mark.parametrize(("doubtful_before", "record"), [(False, ["turned_up d4-d4 open"]), (True, [])])
def test_a_weak_symbol_counts_for_more_on_a_top_that_was_plainly_plain(doubtful_before, record):
    table = middle()
    table.doubtful = {"d4": "N"} if doubtful_before else {}
    hand = table.wait(3).enter("N", "d4")
    table.faces["d4"], table.doubtful, table.doubt = "N", {"d4": "o"}, 7
    assert [each for each in table.wait(0.5).leave(hand).wait(4).record if "peeks" not in each] == record


def test_engraved_homes_that_passed_for_four_players_are_given_up_when_barrels_come_to_the_corners():
    table = TypedTable(seats="SWNE")
    table.doubtful, table.doubt = {f"{file}{rank}": "." for file in "af" for rank in "2345"}, 2.5
    table.faces |= {"a1": "S", "f1": "S"}
    assert table.wait(2).standing.game is None
