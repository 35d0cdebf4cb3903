"""Which fouls an earlier misreading keeps from being announced."""

import pytest

from referee.events import Action, Correction, Foul, FoulCode, Move, Outcome
from referee.game import Game
from referee.state import Barrel, State
from referee.tracking.record_doubts import may_be_misjudged

NEW = Game(State.start(("S", "N")))
CAUGHT_UP = Correction(Action.CAUGHT_UP)
LEFT_UP = Foul(FoulCode.MISSED_FLIP, "S", "a6", "a6", Barrel.of("S"), Outcome.STANDS)
ELSEWHERE = (Move("S", "c1", "c2"), Move("N", "f6", "f5"))


def foul(code, start="e1"):
    return Foul(FoulCode(code), "S", start, "e2", None)


@pytest.mark.parametrize(("code", "doubted"), [("unreachable", False), ("early_flip", False), ("out_of_turn", True)])
def test_one_foul_that_was_passed_over_leaves_only_the_turn_in_doubt(code, doubted):
    assert may_be_misjudged(foul(code), (), NEW.then(CAUGHT_UP)) == doubted


def test_a_board_that_was_taken_as_it_stood_is_doubted_for_longer_each_time_until_it_is_edited():
    def doubted(*events):
        return may_be_misjudged(foul("unreachable"), events, NEW)

    assert doubted(CAUGHT_UP, ELSEWHERE[0]) and not doubted(CAUGHT_UP, *ELSEWHERE)
    assert doubted(CAUGHT_UP, CAUGHT_UP, *ELSEWHERE * 2) and not doubted(CAUGHT_UP, CAUGHT_UP, *ELSEWHERE * 3)
    assert not doubted(CAUGHT_UP, Correction(Action.EDIT))


def test_a_symbol_that_was_left_up_is_followed_and_other_barrels_are_still_judged():
    events = (LEFT_UP, Move("S", "a6", "b5"), *ELSEWHERE)
    assert may_be_misjudged(foul("not_your_barrel", "b5"), events, NEW)
    assert not may_be_misjudged(foul("not_your_barrel", "a6"), events, NEW)
    assert may_be_misjudged(foul("not_your_barrel", "a6"), events[:-1], NEW)
    assert may_be_misjudged(foul("turned_up"), events, NEW)
