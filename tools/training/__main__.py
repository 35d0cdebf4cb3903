"""Trains the networks from nothing, and ships each if it is no worse than the one that is there.

python -m tools.training FOLDER     renders into FOLDER, trains, measures; run it again to go on after a stop
"""

import argparse
import hashlib
import json
import multiprocessing
import shutil
from pathlib import Path

import cv2
import torch

from tools.left_out import FAMILIES
from tools.training.shards import RUNS_IN_A_SHARD, render_shard
from tools.training.textures import DEBIAN_ARCHIVE
from tools.training.trainer import NETWORKS, evaluate, train
from vision.model.runtime import FOLDER

MANIFEST = FOLDER / "manifest.json"
SHARDS = {"cells": 70, "hands": 40, "overview": 100}
"""To train on. One more of each is kept for measuring."""
STEPS = {"cells": 15000, "hands": 13000, "overview": 30000}
_FIRST_SEEDS = {"cells": 1_000_000, "hands": 1_500_000, "overview": 1_750_000}
"""Far from the seeds of tests and benchmarks."""


def make(name: str, folder: Path, seed: int, archive: Path) -> dict[str, object] | None:
    """The network's entry for the manifest, or None if the shipped one is better."""
    check, *shards = (folder / f"{name}-{seed}-{number:03}.npz" for number in range(SHARDS[name] + 1))
    for number, path in enumerate((check, *shards)):
        if not path.exists():
            first = _FIRST_SEEDS[name] + 1_000_000 * seed + number * RUNS_IN_A_SHARD
            render_shard(path, NETWORKS[name].render, first, archive)
    trained, shipped = folder / f"{name}-{seed}.onnx", NETWORKS[name].shipped
    train(name, shards, STEPS[name], seed, trained)
    losses = evaluate(name, trained, check)
    before = evaluate(name, shipped, check) if shipped.exists() else None
    print(f"{name}: losses on sets not trained on are {losses}; the shipped network's are {before}", flush=True)
    if before and sum(before.values()) < sum(losses.values()):
        return None
    shutil.copyfile(trained, shipped)
    return {
        "sha256": hashlib.sha256(shipped.read_bytes()).hexdigest(),
        "seed": seed,
        "sets": len(shards) * RUNS_IN_A_SHARD,
        "steps": STEPS[name],
        "left_out": FAMILIES,
        "textures": f"{archive.name}, sha256 {hashlib.sha256(archive.read_bytes()).hexdigest()}",
        "versions": {"torch": torch.__version__, "opencv": cv2.__version__},
        "losses": losses,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=NETWORKS, help="one of the networks")
    parser.add_argument("--textures", type=Path, default=DEBIAN_ARCHIVE, help="Sweet Home 3D's CC0 furniture")
    asked = parser.parse_args()
    if not asked.textures.is_file():
        parser.error(f"there is no {asked.textures}; install Debian's sweethome3d-furniture, or give --textures")
    asked.folder.mkdir(parents=True, exist_ok=True)
    names = [asked.only] if asked.only else list(NETWORKS)
    with multiprocessing.get_context("fork").Pool(len(names)) as pool:
        entries = pool.starmap(make, [(name, asked.folder, asked.seed, asked.textures) for name in names])
    manifest = json.loads(MANIFEST.read_text(encoding="utf-8")) if MANIFEST.exists() else {}
    manifest |= {name: entry for name, entry in zip(names, entries, strict=True) if entry}
    MANIFEST.write_text(json.dumps(manifest, indent=1, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
