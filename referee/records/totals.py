"""Each player's games, wins and fouls: over all games, and for this evening."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from referee.board import Seat
from referee.records.agreement import computers
from referee.records.names import person
from referee.records.summary import GameSummary, PlayerTotals

EVENING = timedelta(hours=8)
"""How far back this evening's score reaches: past midnight, but not to the evening before."""

_Player = tuple[str, Seat | None]


def totals(newest_first: Iterable[GameSummary]) -> list[PlayerTotals]:
    """Most games first. A name is spelt as it was last."""
    spelt: dict[_Player, str] = {}
    games, wins, fouls = Counter[_Player](), Counter[_Player](), Counter[_Player]()
    for game in newest_first:
        counted: set[_Player] = set()
        for seat in game.seats:
            name = game.names.get(seat, "")
            player = (person(name), None if name or seat in computers(game.agreement) else seat)
            spelt.setdefault(player, name)
            games[player] += player not in counted
            counted.add(player)
            wins[player] += game.winner == seat
            fouls[player] += game.fouls_by.get(seat, 0)
    return [PlayerTotals(spelt[who], who[1], count, wins[who], fouls[who]) for who, count in games.most_common()]


def evening_score(newest_first: Iterable[GameSummary], now: datetime) -> list[PlayerTotals]:
    """Of the games that were won at this table lately, most wins first."""
    recent = (game for game in newest_first if game.started and abs(now - game.started) < EVENING)
    return sorted(totals(game for game in recent if game.live and game.winner), key=lambda player: -player.wins)
