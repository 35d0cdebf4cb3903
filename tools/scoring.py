"""Compares a referee's game object with a game's truth."""

from collections import Counter
from dataclasses import dataclass, field

from referee.formats.game_json import Json

KINDS = ("move", "foul", "peek", "call")
_SECONDS_EARLY_AND_LATE = {"move": (1.5, 30), "foul": (1.5, 6), "peek": (4, 20), "call": (2, 30)}
_IDENTITY = {"move": ("from", "to", "flip"), "foul": ("to",), "peek": ("seat",), "call": ("seat", "right")}
_FALSE_PEEKS_FORGIVEN = 2


@dataclass(frozen=True, order=True)
class Miss:
    time: float
    kind: str
    """One of `KINDS`, or `position` or `winner`."""
    fault: str
    """`missed`, `false` or `wrong`."""
    text: str

    def __str__(self) -> str:
        return f"{self.time:6.1f} s  {self.fault} {self.kind} {self.text}"


@dataclass
class Score:
    wanted: Counter[str] = field(default_factory=Counter)
    misses: list[Miss] = field(default_factory=list)
    lags: list[float] = field(default_factory=list)
    """Seconds from letting go to the ruling, for moves and fouls."""

    def count(self, fault: str, kind: str) -> int:
        return sum((miss.fault, miss.kind) == (fault, kind) for miss in self.misses)

    @property
    def flawless(self) -> bool:
        """Every move, foul, call, owner and the winner are right, and only a peek or two is invented."""
        return all(miss.kind == "peek" for miss in self.misses) and self.count("false", "peek") <= _FALSE_PEEKS_FORGIVEN


def score_game(truth: Json, answer: Json) -> Score:
    """`answer` is empty if the referee saw no game."""
    score = Score()
    for kind in KINDS:
        wanted, given = ([e for e in game.get("events", ()) if e["kind"] == kind] for game in (truth, answer))
        pairs = _aligned(wanted, given)
        score.wanted[kind] = len(wanted)
        for fault, events, paired in (("missed", wanted, set(pairs)), ("false", given, set(pairs.values()))):
            score.misses += [Miss(e["time"], kind, fault, _told(e)) for at, e in enumerate(events) if at not in paired]
        for true, told in ((wanted[i], given[j]) for i, j in pairs.items()):
            if detail := _wrong_detail(true, told, len(truth["seats"])):
                score.misses.append(Miss(true["time"], kind, "wrong", f"{_told(true)}, given as {told.get(detail)}"))
            if kind in ("move", "foul") and "late flip" not in true.get("habits", ()):
                score.lags.append(max(told["time"] - true["time"], 0))
    for key in ("position", "winner"):
        if answer.get(key) != truth[key]:
            fault = "missed" if answer.get(key) is None else "wrong"
            score.misses.append(Miss(truth["seconds"], key, fault, f"{truth[key]}, given as {answer.get(key)}"))
    score.misses.sort()
    return score


def _is_same(true: Json, told: Json) -> bool:
    early, late = _SECONDS_EARLY_AND_LATE[true["kind"]]
    return (
        all(true[key] == told.get(key) for key in _IDENTITY[true["kind"]])
        and told.get("cell") in (None, true.get("cell"))
        # A call is known only once its last barrel is shown, which is `until`.
        and true["time"] - early <= told["time"] <= (true.get("until") or true["time"]) + late
    )


def _aligned(wanted: list[Json], given: list[Json]) -> dict[int, int]:
    """A longest common subsequence, as indexes of `given` by indexes of `wanted`."""
    longest = [[0] * (len(given) + 1) for _ in range(len(wanted) + 1)]
    for i in reversed(range(len(wanted))):
        for j in reversed(range(len(given))):
            same = _is_same(wanted[i], given[j])
            longest[i][j] = longest[i + 1][j + 1] + 1 if same else max(longest[i + 1][j], longest[i][j + 1])
    pairs: dict[int, int] = {}
    i = j = 0
    while longest[i][j]:
        if _is_same(wanted[i], given[j]):
            pairs[i] = j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
    return pairs


def _wrong_detail(true: Json, told: Json, players: int) -> str | None:
    key = {"move": "seat", "foul": "code"}.get(true["kind"])
    if key is None or true[key] == told.get(key):
        return None
    # Only the arm tells these two apart, and between neighbours it may come from the corner.
    return None if players > 2 and {true[key], told.get(key)} == {"out_of_turn", "not_your_barrel"} else key


def _told(event: Json) -> str:
    cells = f"{event['from']}-{event['to']}{'*' * event.get('flip', False)}" if "to" in event else event.get("cell")
    verdict = f"right={event['right']}" if "right" in event else event.get("outcome")
    habits = f"({', '.join(event['habits'])})" if event.get("habits") else None
    return " ".join(filter(None, (event.get("seat"), event.get("code"), cells, verdict, habits)))
