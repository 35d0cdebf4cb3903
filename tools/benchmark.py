"""Measures speed and memory on a folder of recordings, each an .mp4 with its truth in a .json. Linux only.

python -m tools.benchmark FOLDER [PART ...]
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tools.measuring.real_time import play_live
from tools.measuring.recordings import analyse, score_at
from tools.measuring.server import peak_after_games, seconds_to_board
from tools.scoring import Score

LOW_FPS = 5
GAMES_IN_A_ROW = 10
PROMPT_SECONDS = 2.5
LIVE_AT_ONCE = 4
OTHER_BENCHMARKS = {"viewers": "tools.viewers", "list": "tools.list_speed"}

Part = Callable[[list[Path], argparse.Namespace], Iterator[str]]


def _line(name: str, figure: str, goal: str = "", met: bool = True) -> str:
    return f"{name:34} {figure}" + (f"  [{goal}: {'met' if met else 'MISSED'}]" if goal else "")


def _ordinary(videos: list[Path]) -> list[Path]:
    """All but the `hard` games, where the names tell."""
    return [video for video in videos if not video.name.startswith("hard")] or videos


def _accuracy(scores: Sequence[Score]) -> tuple[float, str]:
    wanted = sum(score.wanted["move"] for score in scores)
    missed, false = (sum(score.count(fault, "move") for score in scores) for fault in ("missed", "false"))
    share, flawless = 1 - missed / max(wanted, 1), sum(score.flawless for score in scores)
    return share, f"{wanted - missed}/{wanted} ({share:.1%}), {false} false; {flawless}/{len(scores)} games flawless"


def _cpu(videos: list[Path], _: argparse.Namespace) -> Iterator[str]:
    runs = [analyse(video) for video in videos]
    seconds, decoding = sum(run.cpu_seconds for run in runs), sum(run.decoding_seconds for run in runs)
    ratio, peak = seconds / decoding, max(run.megabytes for run in runs)
    yield _line("CPU of analyse over decoding", f"{ratio:.2f} ({seconds:.0f} s, {decoding:.0f} s)", "3", ratio <= 3)
    yield _line("Peak memory of analyse", f"{peak:.0f} MB", "200 MB", peak <= 200)
    yield _line("Moves found", _accuracy([run.score for run in runs])[1])


def _start(videos: list[Path], _: argparse.Namespace) -> Iterator[str]:
    seconds = [seconds_to_board(video) for video in videos]
    figure = f"median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s"
    yield _line("CPU from start to a found board", figure, "2 s", max(seconds) <= 2)


def _memory(videos: list[Path], _: argparse.Namespace) -> Iterator[str]:
    video = min(_ordinary(videos), key=lambda video: video.stat().st_size)
    (one, _games), (many, stored) = (peak_after_games(video, count) for count in (1, GAMES_IN_A_ROW))
    figure = f"{one:.0f} MB after one game, {many:.0f} MB after {stored} ({video.stem})"
    met = many <= min(1.1 * one, 200) and stored >= GAMES_IN_A_ROW
    yield _line("Peak memory of serve", figure, f"a tenth more after {GAMES_IN_A_ROW}", met)


def _low_rate(videos: list[Path], _: argparse.Namespace) -> Iterator[str]:
    share, figure = _accuracy([score_at(LOW_FPS, video) for video in _ordinary(videos)])
    yield _line(f"Moves found at {LOW_FPS} frames a second", figure, "99%", share >= 0.99)


def _live(videos: list[Path], options: argparse.Namespace) -> Iterator[str]:
    """It takes as long as a game does, so a few are played side by side."""
    videos = _ordinary(videos)
    videos = videos[:: math.ceil(len(videos) / LIVE_AT_ONCE)]
    with ProcessPoolExecutor(len(videos), get_context("spawn")) as pool:
        games = list(
            pool.map(partial(play_live, share=options.share, seconds=options.seconds, cold=options.cold), videos)
        )
    lags = sorted(lag for game in games for lag in game.lags) or [math.inf]
    prompt = sum(lag <= PROMPT_SECONDS for lag in lags)
    figure = (
        f"{prompt}/{len(lags)} ({prompt / len(lags):.1%}) within {PROMPT_SECONDS} s, "
        f"median {statistics.median(lags):.2f} s, {lags.count(math.inf)} never shown"
    )
    yield _line(f"Live rulings on {options.share:g} of a core", figure, "95%", prompt >= 0.95 * len(lags))
    used = (f"{video.stem} {game.core_share:.3f}" for video, game in zip(videos, games, strict=True))
    yield _line("Share of a core used", ", ".join(used))


def _other(module: str, _videos: list[Path], _: argparse.Namespace) -> Iterator[str]:
    yield subprocess.run([sys.executable, "-m", module], stdout=subprocess.PIPE, text=True).stdout.rstrip()


PARTS: dict[str, Part] = {"cpu": _cpu, "start": _start, "memory": _memory, "5fps": _low_rate, "live": _live}
PARTS |= {name: partial(_other, module) for name, module in OTHER_BENCHMARKS.items()}
UNTIMED = ("memory", "5fps")


def _print_part(name: str, videos: list[Path], options: argparse.Namespace) -> None:
    for line in PARTS[name](videos, options):
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--only", default="", metavar="PREFIX", help="only recordings whose names begin so")
    parser.add_argument("--share", type=float, default=0.1, help="the live game's share of one core")
    parser.add_argument("--seconds", type=float, default=math.inf, help="end the live game early")
    parser.add_argument("--cold", action="store_true", help="start the live game without waiting for the board")
    options = parser.parse_intermixed_args()
    videos = sorted(path for path in options.folder.glob(f"{options.only}*.mp4") if path.with_suffix(".json").exists())
    if not videos:
        parser.error(f"{options.folder} holds no such .mp4 with a .json beside it")
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    names = [name for name in PARTS if name in (options.parts or PARTS)]
    # The live game leaves the cores mostly idle. Parts that time nothing use them, at the lowest priority.
    beside = [name for name in names if name in UNTIMED and "live" in names]
    with ProcessPoolExecutor(1, get_context("spawn"), os.nice, (19,)) as background:
        for name in (name for name in names if name not in beside):
            jobs = [background.submit(_print_part, other, videos, options) for other in beside if name == "live"]
            _print_part(name, videos, options)
            for job in jobs:
                job.result()


if __name__ == "__main__":
    main()
