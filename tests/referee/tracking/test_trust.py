"""Misreadings, doubt, calls, corrections and the end of a game, from typed readings."""

from dataclasses import replace

import pytest

from referee.causes import Cause
from referee.events import Foul, Outcome
from referee.game import Game
from referee.state import State
from referee.tracking.policy import Policy
from referee.tracking.record import Record
from referee.tracking.rivals import Rival
from referee.tracking.tracker import Tracker
from referee.view import public_view
from tests.referee.tracking.typed_table import MIDDLE, TypedTable

SOUTH_HOME = "....../nnnnn./.....N/....../....../ssssss"
SOUTH_WRONG = "....../nnnns./.....N/....../....../ssssns"
FOUR = "..NN../W.nw.E/W..s.E/W.n..E/....../.sess."
ROW_1 = ["a1", "b1", "c1", "d1", "e1", "f1"]


def test_one_odd_frame_changes_nothing():
    table = TypedTable().move("S", "d1", "d2", then=0.5)
    for _ in range(2):
        before, table.misread = table.standing, {"d2": ".", "e2": "S"}
        table.wait(0)
        table.misread = {}
        assert table.wait(3).standing is before


def test_a_lasting_misreading_makes_it_unsure_and_spoils_no_later_move():
    table = TypedTable().move("S", "d1", "d2")
    table.misread = {"c4": "o"}
    table.wait(5)
    assert (table.standing.status, table.standing.notice.cells) == ("unsure", ("c4",))
    hand = table.enter("N", "c6", "c5", "c4")
    table.wait(0.6).carry("c6", "c5")
    table.leave(hand).wait(6).move("S", "d2", "d3")
    table.misread = {}
    table.wait(4)
    assert (table.record, table.warnings, table.standing.status) == (
        ["S d1-d2", "N c6-c5", "S d2-d3"],
        set(),
        "playing",
    )


def test_once_play_has_gone_on_with_a_symbol_up_only_what_is_a_foul_for_any_barrel_is_warned_of():
    table = TypedTable(MIDDLE, turn="S").put("S", "d5", "S", then=3).move("S", "b2", "b3").move("N", "a6", "a5")
    assert table.warnings == {"turned_up"}
    table.move("S", "a1", "a2").move("N", "d5", "e5", then=3).move("N", "e5", "d5")
    assert table.warnings == {"turned_up"}
    assert table.move("N", "b6", "f5", then=3).warnings == {"turned_up", "unreachable"}


def test_a_foul_must_hold_for_longer_while_some_cells_are_hidden():
    table = TypedTable()
    table.lain_on = {"c4"}
    assert table.move("S", "a1", "a4", then=0.8).warnings == set()
    assert table.wait(1).warnings == {"unreachable"}


@pytest.mark.parametrize("outcome", [Outcome.OPEN, Outcome.PUT_BACK])
def test_a_foul_that_was_passed_over_is_not_announced_when_another_history_has_it_otherwise(outcome):
    table = TypedTable().move("S", "a1", "a4", then=0)
    while not (history := table.tracker._play.history).foul:
        table.wait(0)
    evidence, record, stands = table.tracker._play.evidence, Record(Game(State.start())), history.foul_stands()
    record.tell(stands.events, stands.events[-1:], table.time)
    other = replace(history, events=(replace(history.foul, outcome=outcome),))
    Policy([Rival(other)], evidence, replace(table.readings[-1], cause=Cause.BLUR), record).decide()
    assert not any(isinstance(event, Foul) for event in record.game.events)


def test_a_misread_destination_is_put_right_by_later_evidence():
    table = TypedTable()
    table.misread = {"d2": ".", "e2": "S"}
    hand = table.enter("S", "d1", "d2", "e2")
    table.wait(0.6).carry("d1", "d2")
    table.leave(hand).wait(0.4)
    table.misread = {}
    assert table.wait(3).move("N", "a6", "a5").record == ["S d1-d2", "N a6-a5"]


def test_a_board_that_no_turn_explains_is_taken_as_it_is_without_accusing_anyone():
    table = TypedTable().move("S", "d1", "d2")
    table.lay_out(".NNNN./....../....../N....N/...S../SSS.SS")
    table.wait(6)
    assert table.standing.status == "unsure"
    table.move("S", "d2", "d3")
    assert (table.standing.status, table.warnings) == ("playing", set())
    assert table.state.position() == ".NNNN./....../....../N..S.N/....../SSS.SS"


def test_owners_that_two_histories_disagree_on_are_in_doubt():
    table = TypedTable("NN..../....../..sn../....../....../S.....", turn="S")
    with table.unseen("gap"):
        table.lay_out("NN..../..oo../....../....../....../S.....")
    assert table.wait(3).notice == "guessed"
    assert table.state["c5"].owners == table.state["d5"].owners == {"S", "N"}


def test_turns_made_while_the_camera_was_off_are_inferred():
    table = TypedTable().move("S", "d1", "d2")
    game, table.tracker = table.standing.game, Tracker()
    table.tracker.resume(game)
    table.carry("a6", "a5")
    table.carry("d2", "d3")
    assert table.wait(3).record == ["S d1-d2", "N a6-a5", "S d2-d3"]


def show(table, cells, faces, seat="S"):
    for cell, face in zip(cells, faces, strict=False):
        table.put(seat, cell, face)
    return table


def test_a_call_counts_only_when_the_whole_home_is_symbol_up():
    table = show(TypedTable(SOUTH_HOME, turn="N"), ROW_1, "SSSSS")
    assert (table.notice, table.state.winner) == ("calling", None)
    assert public_view(table.standing)["position"].endswith("/oooooo")
    table.put("S", "f1", "S")
    assert (table.standing.status, table.state.winner, table.state.position()) == ("over", "S", SOUTH_HOME)
    assert not table.warnings


def test_a_symbol_that_was_hard_to_make_out_at_first_still_counts_for_the_call():
    table = show(TypedTable(SOUTH_HOME, turn="S"), ROW_1[:4], "SSSS")
    table.misread = {"e1": "oS"}
    table.put("S", "e1", "S").misread = {}
    hand = table.enter("S", "f1", "e1")
    table.faces["f1"] = "S"
    assert table.wait(0.7).leave(hand).wait(3).state.winner == "S"


def test_the_last_symbol_of_a_call_counts_when_it_grows_clear_with_no_hand_near():
    table = show(TypedTable(SOUTH_HOME, turn="S"), ROW_1[:5], "SSSSS")
    table.misread, table.doubtful, table.doubt = {"f1": "o"}, {"f1": "S"}, 3.0
    assert table.put("S", "f1", "S", then=1).state.winner is None
    table.misread, table.doubtful = {}, {}
    assert table.wait(3).state.winner == "S"


def test_a_barrel_that_vanishes_with_no_hand_near_is_never_reported_missing():
    table = TypedTable(MIDDLE, turn="S")
    table.misread = {"d4": "."}
    assert (table.wait(45).standing.status, table.standing.notice.cells, table.warnings) == ("unsure", ("d4",), set())


def test_a_barrel_turned_up_in_a_home_with_a_true_gap_is_a_foul_once_play_goes_on():
    table = TypedTable(SOUTH_HOME[:-1] + ".", turn="N").put("S", "a1", "S").move("N", "f4", "f3").wait(2)
    assert (table.record, table.state["f1"]) == (["turned_up a1-a1 stands", "N f4-f3"], None)


def test_a_wrong_call_between_two_gives_the_opponent_the_game():
    assert show(TypedTable(SOUTH_WRONG, turn="S"), ROW_1, "SSSSNS").state.winner == "N"


@pytest.mark.parametrize(("tracked", "faces", "winner"), [(SOUTH_WRONG, "SSSSSS", "S"), (SOUTH_HOME, "SNSSSS", "N")])
def test_shown_symbols_overrule_the_tracked_owners(tracked, faces, winner):
    table = TypedTable(tracked, turn="S")
    table.clarity = 2
    assert show(table, ROW_1, faces).state.winner == winner


def test_a_symbol_that_is_much_like_another_overrules_no_owner_and_the_button_goes_by_the_record():
    table = show(TypedTable(SOUTH_WRONG, turn="S"), ROW_1, "SSSSSS").wait(6)
    assert (table.state.winner, table.standing.status, table.warnings) == (None, "unsure", set())
    assert table.press("call", seat="S").wait(3).state.winner == "N"


def test_with_an_owner_in_doubt_a_call_on_the_page_waits_for_the_symbols():
    table = TypedTable("....../nnnno./.....N/....../....../ssssos", turn="S").press("call", seat="S")
    assert (table.state.winner, table.notice) == (None, "show_symbols")
    assert show(table, ROW_1, "SSSSSS").state.winner == "S"


def test_looking_under_several_barrels_only_makes_the_page_ask():
    table = TypedTable(SOUTH_HOME, turn="N")
    for cell in ROW_1[:3]:
        table.linger("S", cell, 1.45)
    assert (table.notice, table.record, table.state.winner) == ("calling", [], None)


def test_a_barrel_left_up_in_a_full_home_is_a_foul_once_play_goes_on():
    table = TypedTable(SOUTH_HOME, turn="N").put("S", "a1", "S").move("N", "f4", "f3")
    assert table.record == ["N f4-f3", "turned_up a1-a1 open"]


def test_a_wrong_caller_of_four_takes_their_barrels_off_and_the_others_play_on():
    table = show(TypedTable(FOUR, "SWNE", "S"), ["b1", "d4", "d1", "e1"], "....").move("W", "a5", "b5")
    assert (table.record, table.state.out, table.warnings) == (["S calls False", "W a5-b5"], {"S"}, set())


def test_a_player_put_out_on_the_page_is_shown_what_to_take_off():
    table = TypedTable(FOUR, "SWNE", "S").press("call", seat="S")
    assert (table.notice, set(table.standing.notice.cells)) == ("take_off", {"b1", "d4", "d1", "e1"})
    show(table, ["b1", "d4", "d1", "e1"], "....")
    assert (table.notice, table.warnings) == (None, set())


def test_taking_a_barrel_off_tells_nothing_of_its_owner():
    views = []
    for position in (SOUTH_HOME, SOUTH_WRONG):
        table = TypedTable(position, turn="S").put("S", "e1", ".", then=8).put("S", "a1", ".", then=8)
        views.append([public_view(standing) for standing in table.shown])
    assert views[0] == views[1]


def test_tidying_up_is_not_recorded_and_the_next_set_up_starts_a_new_game():
    table = show(TypedTable(SOUTH_HOME, turn="S"), ROW_1, "SSSSSS")
    ended = table.standing
    show(table, [cell for cell, face in table.faces.items() if face != "."], "." * 12)
    assert table.standing is ended
    show(table, [f"a{row}" for row in range(1, 7)], "W" * 6, "W")
    show(table, [f"f{row}" for row in range(1, 7)], "E" * 6, "E")
    assert (table.standing.number, table.state.seats, table.record) == (ended.number + 1, ("W", "E"), [])


def test_a_board_swept_in_mid_game_abandons_it():
    table = TypedTable().move("S", "d1", "d2")
    hand = table.enter("S", *table.board.cells)
    table.lay_out("/".join(["......"] * 6))
    table.wait(1).leave(hand).wait(5)
    assert (table.standing.status, table.standing.game.abandoned, table.warnings) == ("over", True, set())


def test_undo_waits_for_the_barrel_to_be_put_back():
    table = TypedTable().move("S", "d1", "d2").move("N", "a6", "a5").press("undo").wait(3)
    assert (table.record, table.notice, table.standing.notice.cells) == (["S d1-d2"], "restore", ("a6", "a5"))
    table.move("N", "a5", "a6").move("N", "b6", "b5")
    assert (table.record, table.warnings) == (["S d1-d2", "N b6-b5"], set())


def test_the_editor_overrules_a_camera_that_goes_on_misreading():
    table = TypedTable(MIDDLE, turn="S")
    table.misread = {"d4": "."}
    assert table.wait(5).standing.status == "unsure"
    table.press("edit", position=table.state.position(owners=False)).wait(5).move("S", "b2", "b3", then=4)
    assert (table.standing.status, table.record, table.state["d4"].owners) == ("playing", ["S b2-b3"], {"N"})


@pytest.mark.parametrize(("button", "record"), [("legal", ["withdrawn", "b2-b5"]), ("play_on", ["stands"])])
def test_play_goes_on_from_a_warning_that_was_answered_on_the_page(button, record):
    table = TypedTable(MIDDLE, turn="S").move("S", "b2", "b5").press(button).move("N", "a6", "a5")
    assert [text.split()[-1] for text in table.record] == [*record, "a6-a5"]


def test_a_stored_game_resumes_with_its_warning():
    table = TypedTable(MIDDLE, turn="S").move("S", "b2", "b5")
    game, table.tracker = table.standing.game, Tracker()
    table.tracker.resume(game)
    assert table.wait(3).record == ["unreachable b2-b5 open"]
    assert table.move("S", "b5", "b2").record == ["unreachable b2-b5 put_back"]


def test_a_caller_may_carry_each_barrel_off_to_turn_it_over():
    table = TypedTable(SOUTH_HOME, turn="N")
    for cell in ROW_1:
        table.put("S", cell, ".", then=0.6).put("S", cell, "S")
    assert (table.state.winner, table.warnings) == ("S", set())


def test_a_barrel_that_is_put_back_is_not_missing_though_it_is_hard_to_make_out():
    table = TypedTable(MIDDLE, turn="S").put("S", "d4", ".")
    table.misread = {"d4": ".o"}
    table.put("S", "d4", "o", then=40)
    assert not table.warnings


def test_a_miscount_that_was_never_warned_of_is_not_put_on_record():
    table = TypedTable(MIDDLE, turn="S").put("S", "d4", ".", then=1).move("S", "b2", "b3").move("N", "a6", "a5")
    assert (table.move("S", "b3", "b4").record, table.warnings) == (["S b2-b3", "N a6-a5", "S b3-b4"], set())


def test_a_barrel_is_not_missing_while_something_lies_on_its_cell():
    table = TypedTable(MIDDLE, turn="S").put("S", "b2", ".", then=1)
    table.lain_on = {"b2"}
    assert not table.wait(40).warnings
    table.lain_on = set()
    assert table.wait(1).record == ["barrel_missing b2-b2 open"]


@pytest.mark.parametrize("together", [0.4, 1.0])
def test_a_foul_is_announced_though_its_arm_was_taken_for_two(together):
    table, arm = TypedTable().move("S", "f1", "e2").move("N", "a6", "a5"), ("e2", "e1", "f1", "f2")
    first = table.enter("S", "b1", "c2")
    table.wait(0.4).carry("b1", "d3")
    table.cover(first, "c2")
    second = table.enter("S", "c2", "d3", *arm)
    table.wait(together).cover(second, "d3", "c2", *arm)
    table.wait(0.1).cover(second, *arm, "c2")
    table.leave(first).wait(0.25).leave(second)
    assert table.wait(2).record[2:] == ["unreachable b1-d3 open"]


def test_a_peek_is_not_forgotten_when_the_reply_hides_every_cell_that_the_barrel_might_have_gone_to():
    table = TypedTable(".....N/....../...n../....../.S..../S.....", turn="S")
    around = ("c3", "d3", "e3", "c4", "e4", "c5", "d5", "e5")
    first = table.enter("S", "d4", *around)
    table.wait(0.5).faces["d4"] = "."
    for cell in around:
        table.wait(0).cover(first, cell, *around)
    table.wait(0).faces["d4"] = "o"
    table.cover(first, "d3", "d4", *around)
    second = table.enter("N", "f6", "f5", "d4", *around)
    table.wait(0.25).leave(first).wait(0.4).carry("f6", "f5")
    table.cover(second, "f5", "f6", "d4", *around)
    table.wait(0.4).leave(second).wait(3)
    assert (table.record, table.warnings) == (["S peeks", "N f6-f5"], set())


def test_a_barrel_that_stood_unseen_and_then_shows_on_the_next_cell_has_been_moved():
    table = TypedTable(MIDDLE, turn="S").put("S", "d4", ".", then=1).move("S", "b2", "b3")
    assert table.move("N", "d4", "e4", "o", then=3).record == ["S b2-b3", "N d4-e4"]


def test_a_fallen_barrel_that_is_stood_up_again_is_no_early_flip():
    table = TypedTable(MIDDLE, turn="S")
    table.lain_on = {"b2"}
    table.put("S", "b2", "o", then=2.5).lain_on = set()
    table.put("S", "b2", "S")
    assert (table.record, table.warnings) == ([], set())


def test_a_flipped_barrel_that_a_bystander_knocks_onto_the_next_cell_and_stands_up_has_not_moved():
    table = TypedTable(MIDDLE, turn="S").move("N", "d4", "e4").move("N", "e4", "d4").move("S", "b2", "b3")
    assert (table.record, table.warnings) == (["S b2-b3"], set())


def test_a_barrel_whose_old_cell_is_seen_empty_only_later_has_moved_and_is_not_one_too_many():
    table = TypedTable().move("N", "a6", "a5").put("S", "b2", "S", then=0.5)
    table.faces["b1"] = "."
    assert (table.wait(6).record, table.warnings) == (["N a6-a5", "S b1-b2"], set())


def test_a_call_that_begins_far_from_home_excuses_no_foul():
    table = TypedTable("NN.n.N/N...../....../....../..n.../ssssss", turn="S")
    hand = table.enter("S", "c2", "d6", "e5")
    table.wait(0.4).cover(hand, "d6", "c2", "e5")
    table.wait(0.1).cover(hand, "e5", "c2", "d6")
    table.carry("c2", "e5")
    table.doubtful["d6"] = "."
    assert table.wait(0.4).leave(hand).wait(3).record in ([], ["unreachable c2-e5 open"])
    table.doubtful = {}
    assert table.wait(2).record == ["unreachable c2-e5 open"]


def test_a_barrel_taken_from_a_full_home_and_put_down_elsewhere_is_a_move():
    table = TypedTable(SOUTH_HOME, turn="N").put("N", "a1", ".").put("N", "a2", "o")
    assert (table.record, table.warnings) == (["N a1-a2"], set())


@pytest.mark.parametrize(("visible", "warnings"), [(0.7, set()), (1.0, {"early_flip"})])
def test_a_barrel_that_is_never_in_plain_view_may_have_fallen_and_is_no_early_flip(visible, warnings):
    table = TypedTable().move("S", "c1", "c2").move("N", "a6", "a5")
    table.in_part["c2"] = visible
    assert table.put("S", "c2", "o", then=5).warnings == warnings


def test_a_foul_is_announced_though_the_fingers_of_its_hand_were_hardly_seen():
    table = TypedTable().move("S", "c1", "c2").move("N", "a6", "a5")
    hand = table.enter("S", "e3", "a5", "a4", fingers=0.1, contact=0.01)
    table.wait(1).carry("a5", "a4")
    assert table.leave(hand).wait(2).warnings == {"not_your_barrel"}


def test_players_who_begin_are_not_waited_for_because_a_barrel_seems_to_be_in_the_wrong_home():
    table = TypedTable()
    table.lay_out("....../....../....../....../....../......")
    table.misread["a6"] = "S"
    table.wait(5).lay_out("NNNNNN/....../....../....../....../SSSSSS")
    assert table.wait(2).notice == "wrong_home"
    assert table.move("S", "c1", "c2", then=4).move("N", "f6", "f5").record == ["S c1-c2", "N f6-f5"]


def test_a_glimpse_of_an_empty_cell_does_not_make_a_move_onto_it_cheap():
    table = TypedTable(MIDDLE, turn="S")
    hand = table.enter("S", "d4", "e4")
    table.wait(0.4).faces["d4"], table.in_part["e4"] = ".", 0.1
    table.cover(hand, "d4")
    table.wait(0.1).cover(hand, "e4", "d4")
    table.in_part.clear()
    table.wait(0.3).leave(hand).wait(4).put("S", "d4", "o")
    assert table.record == ["S peeks"]


def test_a_barrel_is_missing_as_soon_as_the_rules_say():
    table = TypedTable(MIDDLE, turn="S").put("S", "b2", ".", then=29)
    assert table.warnings == set()
    assert table.wait(2.5).warnings == {"barrel_missing"}


def test_a_faint_last_symbol_completes_a_call():
    table = show(TypedTable(SOUTH_HOME, turn="S"), ROW_1[:5], "SSSSS")
    table.doubtful, table.doubt = {"f1": "o"}, 2.0
    assert table.put("S", "f1", "S", then=3).state.winner == "S"
