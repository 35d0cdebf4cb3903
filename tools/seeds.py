"""Referees whole simulated games from their pixels, each on another set, and lists every miss.

python -m tools.seeds --first 0 --count 5     seeds to tune on
python -m tools.seeds                         the held-out seeds, for the published figure only
python -m tools.seeds --left-out              on the sets and habits that training and fitting never see
python -m tools.seeds --sheet 3 84.5          the frames around a moment
python -m tools.seeds --video 3 game.mp4      a film of the game, with its truth beside it
"""

import argparse
import json
import multiprocessing
import os
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# numpy reads these when it is first imported. Games run side by side, a thread each.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import cv2
import numpy as np

from referee.formats.game_json import game_object
from referee.game import Game
from referee.refusals import Refused
from referee.state import house_rules
from simulator.film import frames, write_film
from simulator.people.grades import GRADES
from simulator.people.script import Script
from simulator.people.whole_games import play_game
from simulator.render.setting import Setting
from simulator.render.variety import any_setting
from tools.left_out import FAMILIES, HABITS
from tools.scoring import KINDS, Score, score_game
from vision.frames import Frame, Picture

HELD_OUT = range(9800, 9900)
FPS = 7.5
_SHEET_COLUMNS, _SHEET_ROWS, _TILE_WH = 5, 4, (400, 300)


@dataclass(frozen=True)
class SeededGame:
    """All that decides a game and its pictures."""

    seed: int
    grade: str = "life"
    size: int = 6
    players: int | None = None
    rules: frozenset[str] = frozenset()
    short: bool = False
    fps: float = FPS
    left_out: bool = False
    """The set and the players have the traits of `tools.left_out`."""

    def script(self) -> Script:
        habits = HABITS if self.left_out else ()
        return play_game(self.seed, self.grade, self.players, self.size, self.rules, self.short, always=habits)

    def setting(self) -> Setting:
        return any_setting(self.seed, self.grade, self.size, always=FAMILIES if self.left_out else ())

    def frames(self, script: Script, start: float = 0, end: float | None = None) -> Iterator[tuple[float, Picture]]:
        return frames(script, self.setting(), self.fps, start, end)


def referee(seeded: SeededGame) -> Score:
    """Score the first game that the pipeline records."""
    # Sheets and films need no referee, and start faster without it.
    from ovo.pipeline.refereeing import Pipeline

    cv2.setNumThreads(1)
    script, pipeline = seeded.script(), Pipeline(seeded.size, seeded.rules)
    games: dict[int, Game] = {}
    for time, picture in seeded.frames(script):
        standing = pipeline.feed(Frame(picture, time))
        if standing.game:
            games[standing.number] = standing.game
    standing = pipeline.finish()
    if standing.game:
        games[standing.number] = standing.game
    return score_game(script.truth(), next((game_object(game) for game in games.values() if game.begun), {}))


def totals(scores: list[Score]) -> str:
    def count(fault: str, kind: str) -> int:
        return sum(score.count(fault, kind) for score in scores)

    games = len(scores)
    parts = [f"flawless {sum(score.flawless for score in scores)}/{games}"]
    for kind in KINDS:
        wanted = sum(score.wanted[kind] for score in scores)
        wrong = {"move": f", {count('wrong', kind)} wrong seat", "foul": f", {count('wrong', kind)} misnamed"}
        found = f"{wanted - count('missed', kind)}/{wanted}"
        parts.append(f"{kind}s {found} +{count('false', kind)} false{wrong.get(kind, '')}")
    owners, winners = (games - count("missed", key) - count("wrong", key) for key in ("position", "winner"))
    parts += [f"owners {owners}/{games}", f"winner {winners}/{games}, {count('wrong', 'winner')} wrong"]
    if lags := sorted(lag for score in scores for lag in score.lags):
        parts.append(f"lag {statistics.median(lags):.2f} s, 95% {lags[int(0.95 * len(lags))]:.2f} s")
    return "  ".join(parts)


def benchmark(seeded_games: list[SeededGame], jobs: int) -> None:
    scores = []
    with multiprocessing.get_context("spawn").Pool(jobs) as pool:
        for seeded, score in zip(seeded_games, pool.imap(referee, seeded_games), strict=True):
            scores.append(score)
            misses = (f"  seed {seeded.seed} {miss}" for miss in score.misses)
            print(f"{seeded.seed:<5} {totals([score])}", *misses, sep="\n", flush=True)
    print(f"{'all':<5} {totals(scores)}")


def write_sheet(seeded: SeededGame, moment: float, every: int, path: Path) -> None:
    """Every `every`th frame around `moment`. The true events among them are printed."""
    script, span = seeded.script(), _SHEET_COLUMNS * _SHEET_ROWS * every / seeded.fps
    start = max(moment - span / 2, 0)
    tiles = []
    for number, (time, picture) in enumerate(seeded.frames(script, start, start + span + 1)):
        if number % every == 0:
            tiles.append(cv2.resize(picture, _TILE_WH, interpolation=cv2.INTER_AREA))
            cv2.putText(tiles[-1], f"{time:.2f}", (4, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 255, 255), 2)
    rows = [np.hstack(tiles[row * _SHEET_COLUMNS : (row + 1) * _SHEET_COLUMNS]) for row in range(_SHEET_ROWS)]
    path.write_bytes(cv2.imencode(".png", np.vstack(rows))[1].tobytes())
    for event in script.truth()["events"]:
        if event["time"] <= start + span and event.get("until", event["time"]) >= start:
            print(json.dumps(event))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=HELD_OUT.start, help="the first seed")
    parser.add_argument("--count", type=int, default=len(HELD_OUT), help="how many seeds")
    parser.add_argument("--jobs", type=int, default=1, help="how many games at once")
    parser.add_argument("--grade", choices=(*GRADES, "life"), default="life")
    parser.add_argument("--left-out", action="store_true", help="with the traits that were left out of training")
    parser.add_argument("--size", type=int, choices=(6, 8), default=6)
    parser.add_argument("--players", type=int, choices=(2, 3, 4), help="by default the seed decides")
    parser.add_argument("--rules", default="", help="house rules, such as jump-own,no-reversal")
    parser.add_argument("--short", action="store_true", help="games of about twenty turns")
    parser.add_argument("--fps", type=float, default=FPS)
    pictures = parser.add_mutually_exclusive_group()
    pictures.add_argument("--sheet", nargs=2, metavar=("SEED", "TIME"), help="write a contact sheet")
    pictures.add_argument("--video", nargs=2, metavar=("SEED", "OUT.mp4"), help="write a film and its truth")
    parser.add_argument("--every", type=int, default=2, help="a sheet shows every Nth frame")
    parser.add_argument("--out", type=Path, help="where a sheet goes; by default seed-SEED-TIME.png")
    return parser


def main(arguments: list[str] | None = None) -> None:
    parser = _parser()
    asked = parser.parse_args(arguments)
    if min(asked.count, asked.jobs, asked.every, asked.fps) <= 0:
        parser.error("--count, --jobs, --every and --fps must be above 0")
    if asked.left_out and asked.grade != "life":
        parser.error("--left-out needs the grade life")
    try:
        rules = house_rules(asked.rules)
        seed = int((asked.sheet or asked.video or [asked.first])[0])
        moment = float(asked.sheet[1]) if asked.sheet else 0.0
    except Refused as error:
        parser.error(f"there is no house rule called {error.detail}")
    except ValueError:
        parser.error("SEED must be a whole number, and TIME a number of seconds")
    seeded_games = [
        SeededGame(seed + at, asked.grade, asked.size, asked.players, rules, asked.short, asked.fps, asked.left_out)
        for at in range(asked.count)
    ]
    if not asked.sheet and not asked.video:
        benchmark(seeded_games, asked.jobs)
        return
    path = Path(asked.video[1]) if asked.video else asked.out or Path(f"seed-{seed}-{moment:g}.png")
    try:
        if asked.video:
            write_film(seeded_games[0].script(), seeded_games[0].setting(), path, seeded_games[0].fps)
        else:
            write_sheet(seeded_games[0], moment, asked.every, path)
    except OSError as error:
        parser.error(str(error))
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
