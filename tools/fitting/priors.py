"""How often simulated players do each thing, as costs against a legal move."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from referee.events import FoulCode, Move
from referee.rules import legal_moves
from simulator.people.habits import Habit
from simulator.people.script import Script
from simulator.people.visits import Handling, Purpose

_NEVER_SIMULATED = (FoulCode.MISSED_FLIP, FoulCode.REVERSAL, FoulCode.BARREL_ADDED, FoulCode.BARREL_MISSING)


def count(scripts: Iterable[Script]) -> dict[str, object]:
    tally, choices, holds, turn_seconds = Counter[str](), list[float](), list[float](), list[float]()
    for script in scripts:
        events, visits = script.truth()["events"], script.stage.visits
        for event in events:
            tally.update((event["kind"], event.get("code"), event.get("outcome"), *event.get("habits", ())))
            tally["flip"] += bool(event.get("flip"))
        tally["take back"] += sum(visit.purpose == Purpose.TAKE_BACK for visit in visits)
        turn_seconds += [b - a for a, b in pairwise(event["time"] for event in events if event["kind"] == "move")]
        moves = (
            (state, move)
            for state, move in zip(script.game.states, script.game.events, strict=False)
            if isinstance(move, Move)
        )
        choices += [math.log(len(legal_moves(state, move.seat))) for state, move in moves]
        for visit, later in pairwise(visits):
            if (
                visit.contacts
                and visit.contacts[-1].handling == Handling.PICK_UP
                and later.purpose == visit.purpose != Purpose.CALL
            ):
                holds.append(math.log(max(later.start - visit.end, 0) + 0.5))

    def cost(times: float, of: float) -> float:
        return -math.log((times + 1) / (of + 2))

    turns, which_move = tally["move"], statistics.mean(choices)
    cheats = tally[Habit.PEEK_AND_MOVE] + tally[Habit.PEEK_AND_MOVE_FLIPPED]
    return {
        "PEEK": cost(tally["peek"], turns),
        "MOVE_FOULS": {code.value: cost(tally[code], turns) for code in FoulCode if code not in _NEVER_SIMULATED},
        "PEEK_AND_MOVE": cost(cheats, tally["peek"]),
        "FOUL_STANDS": cost(tally["stands"], tally["foul"]),
        "LATE_FLIP": cost(tally["late flip"], tally["flip"]),
        # These two name their move, while a legal move is one of many.
        "TAKE_BACK": max(cost(tally["take back"], turns) - which_move, 0),
        "JUMP_ON": max(cost(tally["let go in chain"], turns) - which_move, 0),
        "CARRIED_OFF": cost(len(holds), turns),
        "HOLD_LOG_SECONDS": (statistics.mean(holds), statistics.stdev(holds)),
        "FOR_ANOTHER": cost(tally["for another"], turns),
        "WHICH_MOVE": which_move,
        "TURN_SECONDS": statistics.quantiles(turn_seconds)[0],
    }
