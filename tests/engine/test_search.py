from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from engine.advice import Adviser
from engine.evaluate import LOGIT_PER_STEP, evaluator, lead_matrix
from engine.features import inputs, sides
from engine.position import Position
from engine.search import Limit, search
from engine.sporting import BUDGET
from referee.board import seating
from referee.events import Call, Move
from referee.game import apply
from referee.rules import legal_moves
from referee.state import HOUSE_RULES, State
from tests.ovo.cli.test_moves import MIDDLE_FOUR, MIDDLE_TWO
from tests.referee.playing import board

NEARLY_LOST = "nnnnn./.....n/....../s...../....../.sssss"


def best(state, nodes=60, spoils=None):
    position = Position.of(state, state.turn, spoils)
    result = search(position, Limit(nodes))
    return position.event(result.move), result.chances


@pytest.mark.parametrize(("seats", "drawing"), [("SN", MIDDLE_TWO), ("SWNE", MIDDLE_FOUR)])
def test_the_folded_tables_give_what_the_network_gives(seats, drawing):
    position = Position.of(board(drawing, seats), "S")
    judge, (fair, spoils) = evaluator(position.layout), position.moves()
    network, values = judge.network, judge.after(position, fair, spoils)[0]
    for move, chances in zip(fair + spoils, values[: len(seats)].T, strict=True):
        after = position.play(move)
        hidden = np.maximum(inputs(after) @ network.first + network.first_bias, 0)
        outputs = np.maximum(hidden @ network.second + network.second_bias, 0) @ network.last + network.last_bias
        odds = np.exp(
            outputs[sides(after.layout, after.turn)] + LOGIT_PER_STEP * (after.steps() @ lead_matrix(after.layout))
        )
        assert chances == pytest.approx(odds / odds.sum(), abs=1e-4)


def test_a_turned_board_has_the_same_chances():
    rows = MIDDLE_FOUR.split("/")
    turned = "/".join(map("".join, zip(*reversed(rows), strict=True))).translate(str.maketrans("SWNEswne", "WNESwnes"))
    chances, after = best(board(MIDDLE_FOUR, "SWNE"), 1)[1], best(board(turned, "SWNE", "W"), 1)[1]
    assert after == pytest.approx((chances[-1], *chances[:-1]), abs=1e-4)


def test_takes_a_win_that_needs_a_chain():
    assert best(board("nnn.../...s../...n../....../..n.n./sss.ss"), 1)[1][0] < 1
    assert best(board("nnn.../...s../...n../....../...nn./sss.ss"), 1) == (Move("S", "d5", "d1"), (1, 0))


def test_stops_a_win_only_while_it_may_spoil():
    state = board(NEARLY_LOST)
    assert state[best(state, spoils=(BUDGET, 0))[0].start].owner == "N"
    move, chances = best(state, spoils=(0, 0))
    assert state[move.start].owner == "S" and chances[0] < 0.05


@pytest.mark.parametrize("size", [6, 8, 10, 12])
@pytest.mark.parametrize("seats", ["WE", "SNE", "SWNE"])
def test_plays_every_size_and_seating_to_the_end(size, seats):
    state = replace(State.start(seating(seats), size, HOUSE_RULES), turn="E", direction=-1)
    position = Position.of(state, "E")
    for _ in range(50 * size):
        position = position.play(search(position, Limit(1)).move)
        if 0 in position.steps():
            return
    pytest.fail("The game stalled.")


def test_a_player_who_is_out_has_no_chance():
    state = replace(board(".NNNN./.....E/.....E/.....E/.....E/.SSSS.", "SWNE"), out=frozenset("W"))
    chances = best(state)[1]
    assert chances[1] == 0 and sum(chances) == pytest.approx(1)


def test_among_four_only_a_winning_move_is_certain():
    drawing = ".NNNN./W....E/W....E/W....E/Ws...E/..sss."
    assert best(board(drawing, "SWNE"))[1] == (1, 0, 0, 0)
    chances = search(Position.of(board(drawing, "SWNE"), "E", (0, 0, 0, 0)), Limit(60)).chances
    assert 0.85 < chances[0] < 0.95 and sum(chances) == pytest.approx(1)


def test_stops_at_either_limit():
    position = Position.of(board(MIDDLE_TWO), "S")
    assert search(position, Limit(nodes=25)).nodes == 25
    assert search(position, Limit(nodes=25, seconds=7, clock=count().__next__)).nodes == 7


def test_advice_on_bare_positions_does_not_spoil_for_ever():
    advisers, state = {seat: Adviser() for seat in "SN"}, board(NEARLY_LOST)
    for _ in range(60):
        event = advisers[state.turn].advise(state, state.turn, Limit(20)).event
        if isinstance(event, Call):
            return
        state = board(apply(state, event).position(), turn="N" if state.turn == "S" else "S")
    pytest.fail("The game stalled.")


def test_advice_on_bare_positions_works_out_the_move_that_may_not_be_reversed():
    adviser, state = Adviser(), board("nnnn../....../....../s...nn/....../.sssss", rules=["no-reversal"])
    state = apply(state, adviser.advise(state, "S", Limit(1)).event)
    state = apply(state, Move("N", "b1", "c2"))
    undo = Move("S", "c2", "b1")
    bare = board(state.position(), rules=["no-reversal"])
    assert undo in legal_moves(bare, "S")
    assert adviser.advise(bare, "S", Limit(20)).event in legal_moves(state, "S")
