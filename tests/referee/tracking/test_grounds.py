"""What must have been seen before anybody is accused, from typed readings."""

from dataclasses import replace

import pytest

from referee.events import Foul, FoulCode, Move, Outcome
from referee.game import Game
from referee.state import Barrel, State
from referee.tracking.grounds import Grounds
from referee.tracking.policy import Policy
from referee.tracking.record import Record
from referee.tracking.rivals import Rival
from tests.referee.tracking.typed_table import TypedTable, middle

NEAR_HOME = "N...../..S.../....../....N./.S..../S....."


@pytest.mark.parametrize(("second", "warnings"), [("N", set()), ("S", {"early_flip"})])
def test_a_barrel_that_two_players_handled_in_turn_may_have_been_flipped_in_a_home_and_brought_back(second, warnings):
    table = TypedTable(NEAR_HOME, turn="S")
    for seat in ("S", second):
        hand = table.enter(seat, "c5", "c6", "b6", "d6")
        table.wait(0.8).hands.pop(hand)
    table.faces["c5"] = "o"
    # The wait for the warning ends only after the next hand has come.
    table.wait(0.6).hover("S", "f1", 0.5).wait(3)
    assert table.warnings == warnings


def test_a_foul_is_warned_of_though_the_players_other_hand_is_near_all_the_while():
    table = TypedTable()
    table.hands[other := table.enter("S", "a1", "b1")]["side"] += 0.9
    table.move("S", "a1", "a4", then=0).leave(other).wait(2)
    assert table.warnings == {"unreachable"}


def test_a_barrel_that_was_held_away_can_be_put_down_wrongly_in_a_moment():
    table = TypedTable().move("S", "b1", "b2").move("N", "b6", "b5").put("S", "a1", ".", then=6)
    hand = table.enter("S", "a4", "a1")
    table.faces["a4"] = "S"
    assert table.wait(0.3).leave(hand).wait(2).warnings == {"unreachable"}


@pytest.mark.parametrize(("handled", "warnings"), [(("c6",), set()), ((), {"missed_flip"})])
def test_a_barrel_that_was_handled_when_its_flip_was_due_has_a_marked_plain_end(handled, warnings):
    table = TypedTable(NEAR_HOME, turn="S").move("S", "c5", "c6")
    hand = table.enter("S", "c6", fingers=0.3)
    table.wait(0.8).handled = handled
    table.leave(hand).wait(1.5).move("N", "e3", "e2", then=3)
    assert table.warnings == warnings


def test_a_foul_does_not_turn_into_one_about_a_flip_without_the_same_grounds():
    table = middle().move("S", "b2", "b5")
    table.in_part = {"b2": 0.7}
    table.move("S", "b5", "b2", "o", then=4)
    assert table.warnings == {"unreachable"}


def test_barrels_that_all_change_their_looks_in_plain_view_are_not_taken_as_they_seem():
    table = TypedTable().move("S", "d1", "d2").wait(2)
    table.clarity, table.misread = 0.5, dict.fromkeys(("b6", "c6", "d6", "e6", "f6"), "o")
    assert table.wait(5).move("N", "a6", "a5").move("S", "d2", "d3").state.faces.count("N") == 6


@pytest.mark.parametrize(("told_as_legal", "warned"), [(True, False), (False, True)])
def test_a_move_that_was_told_as_legal_is_not_made_a_foul_once_play_has_gone_on(told_as_legal, warned):
    table = TypedTable().move("S", "a1", "a4", then=0)
    while not (history := table.tracker._play.history).foul:
        table.wait(0)
    evidence, record = table.wait(1).tracker._play.evidence, Record(Game(State.start()))
    if told_as_legal:
        record.tell([Move("S", "a1", "a4", time=history.foul.time)], (), table.time)
    Policy([Rival(history.foul_stands())], evidence, table.readings[-1], record).decide()
    assert any(isinstance(event, Foul) for event in record.game.events) == warned


@pytest.mark.parametrize(("hands", "warnings"), [(0, {"unreachable"}), (1, set())])
def test_a_warning_that_was_held_up_is_dropped_once_the_next_hand_has_come(hands, warnings):
    table = TypedTable()
    table.lain_on = {"a1"}
    table.wait(0.3).move("S", "a1", "a4", then=6)
    for _ in range(hands):
        table.hover("N", "f5", 0.6)
    table.lain_on = set()
    assert table.wait(3).warnings == warnings


@pytest.mark.parametrize(("seconds", "warnings"), [(0.2, {"unreachable"}), (1.0, set())])
def test_nobody_is_accused_if_the_picture_was_lost_while_the_cells_were_hidden(seconds, warnings):
    table = TypedTable()
    hand = table.enter("S", "a1", "a4")
    with table.wait(0.3).unseen("blur"):
        table.wait(seconds)
    table.wait(0.4).carry("a1", "a4")
    table.cover(hand, "a4", "a1")
    assert table.wait(0.4).leave(hand).wait(3).warnings == warnings


def test_a_foul_that_is_only_just_sure_must_hold_for_longer():
    table = TypedTable().move("S", "a1", "a4", then=0.5)
    play = table.tracker._play
    grounds = Grounds(play.history.foul, Rival(play.history), play.evidence)
    assert grounds.seconds_to_hold(0.999) < 0.5 < 1 < grounds.seconds_to_hold(0.97)


def test_a_foul_that_is_put_back_stays_on_record_as_it_was_announced():
    record = Record(Game(State.start()))
    record.tell([Foul(FoulCode.UNREACHABLE, "S", "a1", "a4", Barrel.of("S"), time=1)], (), 1.5)
    record.tell([Foul(FoulCode.BARREL_MISSING, None, "a1", "a1", None, Outcome.PUT_BACK, 1)], (), 4)
    (foul,) = record.game.events
    assert (foul.code, foul.end, foul.outcome) == ("unreachable", "a4", "put_back")


@pytest.mark.parametrize(("start", "end", "warnings"), [("a1", "c3", {"jumped_own"}), ("d4", "b4", set())])
def test_doubt_about_the_turn_excuses_only_a_flipped_barrel_for_jumping_an_own_one(start, end, warnings):
    table = middle().wait(1)
    table.tracker._play.evidence.poorly_explained_at.append(table.time)
    assert table.move("S", start, end, then=3).warnings == warnings


@pytest.mark.parametrize(("cost", "doubtful"), [(15, False), (30, True)])
def test_the_turn_is_in_doubt_while_the_visits_round_a_foul_are_very_poorly_explained(cost, doubtful):
    table = TypedTable().move("S", "c1", "c2").move("S", "d1", "d2")
    rival = replace(table.tracker.rivals[0], cost=cost)
    grounds = Grounds(rival.history.foul, rival, table.tracker._play.evidence)
    assert grounds.record_is_doubtful(table.standing.game) == doubtful
