from dataclasses import replace
from random import Random

import numpy as np
import pytest

from engine.position import PASS, Position
from engine.rollouts.batch import Batch, Moves
from engine.rollouts.casual import casual_moves
from engine.rollouts.rounds import judged, mixed_evaluator, replied
from engine.rollouts.sampled_search import sampled_move
from engine.search import Limit, sporting_moves
from engine.sporting import BUDGET, Budgets
from referee.board import seating
from referee.events import Move
from referee.state import HOUSE_RULES, State
from tests.ovo.cli.test_moves import MIDDLE_FOUR
from tests.referee.playing import board
from tools.engine.matches import advised, match, one_move


@pytest.mark.parametrize("rules", [(), HOUSE_RULES])
@pytest.mark.parametrize("seats", ["SNE", "SWNE"])
def test_a_batch_moves_as_its_positions_do(seats, rules):
    start = Position.of(replace(State.start(seating(seats), 6, rules), direction=-1), "S")
    random, positions, batch = Random(0), [start] * 4, Batch.of(start, 4)
    budgets = [Budgets.full(len(seats))] * 4
    for _ in range(150):
        every, sporting, chosen = batch.moves(sporting=False), batch.moves(sporting=True), []
        for game, position in enumerate(positions):
            fair, spoils = position.moves()
            assert sorted(every.codes[every.games == game]) == sorted(fair + spoils)
            allowed = fair + spoils * (budgets[game].left[position.turn] > 0)
            assert sorted(sporting.codes[sporting.games == game]) == sorted(allowed)
            chosen.append(random.choice(fair + spoils))
            budgets[game] = budgets[game].after(position.layout, position.turn, chosen[-1])
            positions[game] = position.play(chosen[-1])
        batch = batch.play(np.array(chosen))
        assert batch.steps().tolist() == [position.steps() for position in positions]
        assert batch.spoils.tolist() == [list(budget.left) for budget in budgets]
    assert any(budget.unsporting for budget in budgets)


def test_a_player_with_no_move_passes():
    blocked = Position.of(board("....../....../....../W.N.../WN..../SEE...", "SWNE"), "S")
    assert sporting_moves(blocked) == ([PASS], [])
    batch = Batch.of(blocked, 2)
    after = batch.play(batch.moves(sporting=True).codes)
    assert (after.barrels == batch.barrels).all() and (after.spoils == batch.spoils).all() and after.turn == 1


def test_each_game_gets_its_own_best_move():
    moves = Moves(np.array([0, 0, 1, 2, 2, 2]), np.arange(6))
    assert moves.best(np.array([1, 5, -3, 2, 2, 0], np.float32)).tolist() == [1, 2, 3]


def test_a_batch_is_judged_as_its_positions_are():
    position = Position.of(board(MIDDLE_FOUR, "SWNE"), "S", (2, 0, 0, 0))
    judge, (fair, spoils) = mixed_evaluator(position.layout), position.moves()
    moves, values = judged(Batch.of(position._replace(spoils=(2, 3, 1, 3)), 1), judge)
    expected = judge.after(position, fair, spoils)[0][:, np.argsort(fair + spoils)]
    assert values[:, moves.codes.argsort()] == pytest.approx(expected, abs=1e-4)


def test_casual_players_get_home_and_an_ended_game_stays_ended():
    batch, random = Batch.of(Position.of(State.start(seating("SWNE")), "S"), 20), np.random.default_rng(0)
    ended = np.zeros(20, bool)
    for number in range(250):
        batch = replied(batch, (number + 1) % 4, lambda games: casual_moves(games, random))
        assert not batch.steps().all(axis=1)[ended].any()
        ended = ~batch.steps().all(axis=1)
    assert ended.all()


def test_takes_a_win_whatever_its_whim():
    position = Position.of(board(".NNNN./W....E/W....E/W....E/Ws...E/..sss.", "SWNE"), "S")
    move = sampled_move(position, Limit(200), lambda move: 9.0 * (move % 36 != 31))
    assert position.event(move) == Move("S", "b2", "b1")


def test_stops_the_next_player_from_winning_only_while_it_may_spoil():
    state = board("..nn../.w.n.e/w..n.e/w..s.e/w..es./..ss..", "SWNE")
    for left in (BUDGET, 0):
        position = Position.of(state, "S", (left, 3, 3, 3))
        move = sampled_move(position, Limit(200), lambda move: 0.0)
        after = position.play(move)
        assert all(after.play(reply).steps()[1] for reply in after.moves()[0]) or not left
        assert move in position.moves()[bool(left)]


def test_begins_no_batch_that_would_end_after_its_time(monkeypatch):
    batches = []

    def worths(batch, *_):
        batches.append(batch)
        return np.zeros(len(batch.barrels))

    monkeypatch.setattr("engine.rollouts.sampled_search._worths", worths)
    position = Position.of(board(MIDDLE_FOUR, "SWNE"), "S")
    sampled_move(position, Limit(seconds=3.5, clock=lambda: len(batches)), lambda move: 0.0)
    assert len(batches) == 3


def test_beats_three_one_move_players_more_often_than_an_equal_would():
    played = match(State.start(seating("SWNE")), advised(Limit(1)), one_move(), 12, seed=0)
    assert sum(one.game.state.winner == one.seat for one in played) >= 5
