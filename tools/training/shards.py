"""Files of rendered training pictures. A run is all that is rendered of one set."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from simulator.render.optics import Array

RUNS_IN_A_SHARD = 100
Run = dict[str, Array]
Renderer = Callable[[int, Path], Run]
"""From a seed, and the archive that holds the photographs of wood and cloth."""


def render_shard(path: Path, render: Renderer, first_seed: int, archive: Path) -> None:
    cv2.setNumThreads(1)
    runs = [render(first_seed + run, archive) for run in range(RUNS_IN_A_SHARD)]
    partial = path.with_suffix(".part")
    with partial.open("wb") as file:
        np.savez(file, **{key: np.array([run[key] for run in runs]) for key in runs[0]})  # type: ignore[arg-type]
    partial.replace(path)


def load_runs(paths: list[Path]) -> list[Run]:
    shards = [dict(np.load(path)) for path in paths]
    return [{key: each[run] for key, each in shard.items()} for shard in shards for run in range(RUNS_IN_A_SHARD)]
