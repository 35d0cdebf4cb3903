from dataclasses import replace
from datetime import UTC, datetime, timedelta

from referee.records.agreement import Level, SeatTerms
from referee.records.summary import GameSummary
from referee.records.totals import evening_score

NOW = datetime(2026, 3, 9, 0, 30, tzinfo=UTC)
WON = GameSummary(
    "1", ("S", "N"), "S", 60, 0, started=NOW - timedelta(hours=3), names={"S": "Anna", "N": "Boris"}, live=True
)


def test_the_evenings_score_follows_people_across_sides_and_counts_only_games_won_here_tonight():
    swapped = replace(WON, names={"S": "Boris", "N": "Anna"})
    others = [replace(WON, live=False), replace(WON, winner=None), replace(WON, started=NOW - timedelta(hours=20))]
    score = evening_score([WON, swapped, swapped, *others, replace(WON, started=None)], NOW)
    assert [(player.name, player.wins) for player in score] == [("Boris", 2), ("Anna", 1)]


def test_the_computer_has_one_score_wherever_it_sits_and_no_unnamed_person_gets_its_wins():
    computer = SeatTerms(Level.CASUAL)
    games = [
        replace(WON, names={}, winner="N"),
        replace(WON, names={}, winner="N", agreement={"N": computer}),
        replace(WON, names={}, seats=("S", "W", "N"), winner="W", agreement={"S": computer, "W": computer}),
    ]
    score = [(player.seat, player.games, player.wins) for player in evening_score(games, NOW)]
    assert score == [(None, 2, 2), ("N", 2, 1), ("S", 2, 0)]
