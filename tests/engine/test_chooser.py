from dataclasses import replace
from itertools import count
from random import Random

import pytest

from engine.chooser import Chooser
from engine.position import Position
from engine.search import Limit, search
from engine.sporting import Budgets
from tests.ovo.cli.test_moves import MIDDLE_FOUR, MIDDLE_TWO
from tests.referee.playing import board
from tools.engine.matches import advised, one_move, play


def test_lets_an_opponent_in_who_keeps_clearing_its_home_to_flip():
    start = replace(board("nnn.nn/.sSS.n/....../...s../....s./....s."), direction=1)
    game = play(start, {"S": one_move(0)("S", 0), "N": advised(Limit(8))("N", 0)}, most_turns=80)
    assert game.state.winner == "N"


def test_does_not_spoil_a_game_that_it_wins_anyway():
    position = Position.of(board("n.NNN./....N./...N../.s..s./....../s.s.ss"), "S")
    assert position.moves()[1]
    chooser, random = Chooser(Budgets.full(2)), Random(0)
    assert all(chooser.choose(position, Limit(1), random.random).move in position.moves()[0] for _ in range(20))


def test_a_whim_varies_the_move_and_still_makes_progress():
    position, random = Position.of(board(MIDDLE_TWO), "S"), Random(0)
    chooser = Chooser(Budgets.full(2))
    moves = {chooser.choose(position, Limit(1), lambda: random.uniform(1, 9)).move for _ in range(30)}
    assert len(moves) > 3
    assert all(position.play(move).steps()[0] < position.steps()[0] for move in moves)


def test_the_chances_of_four_players_allow_for_every_budget():
    position = Position.of(board(MIDDLE_FOUR, "SWNE"), "S")
    chosen = Chooser(Budgets.full(4)).choose(position, Limit(5))
    assert chosen.chances == search(position.play(chosen.move), Limit(5)).chances
    assert chosen.chances != search(position._replace(spoils=(3, 0, 0, 0)).play(chosen.move), Limit(5)).chances


@pytest.mark.parametrize(("seats", "drawing"), [("SN", MIDDLE_TWO), ("SWNE", MIDDLE_FOUR)])
def test_all_its_searches_share_one_limit_of_time(seats, drawing):
    clock = count()
    Chooser(Budgets.full(len(seats))).choose(Position.of(board(drawing, seats), "S"), Limit(9999, 12, clock.__next__))
    assert 12 <= next(clock) <= 16


@pytest.mark.parametrize(
    ("drawing", "seat"),
    [(".nn.../wN..ne/w....e/.w..../ws.ees/.s.s..", "N"), ("..n.n./w...ee/w.n.n./wwS..e/.....e/..sss.", "S")],
)
def test_a_player_who_has_lost_anyway_does_not_complete_anothers_home(drawing, seat):
    position = Position.of(board(drawing, "SWNE", seat), seat, (0, 0, 0, 0))
    moves = Chooser(Budgets(position.spoils)).choose(position, Limit(10)).move, search(position, Limit(10)).move
    assert all(0 not in position.play(move).steps() for move in moves)
