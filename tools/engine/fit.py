"""Fits the engine's networks by self-play, from nothing but the rules, and writes them to engine/weights/.

python -m tools.engine.fit                      all five; it needs the `train` extra
python -m tools.engine.fit --only two-small --share 0.1 --out /some/folder
"""

import argparse
import time
from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch

from engine.evaluate import LOGIT_PER_STEP, MARGIN_SCALE, WEIGHTS, Evaluator, ValueNetwork
from engine.features import INPUTS, SIDES, Floats, mirror
from engine.position import Position
from engine.rollouts.rounds import NETWORK
from tools.engine.mixed_play import mixed_examples
from tools.engine.self_play import COLUMNS, examples, varied_start

HIDDEN = 128, 32
BATCH, PASSES = 512, 5
ROUNDS_KEPT = 12
LEARNING_RATE = 3e-3


@dataclass(frozen=True)
class Plan:
    players: tuple[int, ...]
    sizes: tuple[int, ...]
    rounds: int
    parent: str | None = None
    """The network to start from."""
    play: Callable[[Position, Evaluator, np.random.Generator], Floats] = examples
    starts: int = 100
    """How many positions a round's games are played from."""


PLANS = {
    "two-small": Plan((2,), (6,), 320),
    "more-small": Plan((3, 4, 4), (6,), 240),
    "two-large": Plan((2,), (8, 8, 8, 10, 12), 10, "two-small"),
    "more-large": Plan((3, 4, 4), (8, 8, 8, 10, 12), 8, "more-small"),
    NETWORK: Plan((3, 4, 4, 4), (6,), 100, "more-small", mixed_examples, starts=3),
}


def fit(plan: Plan, seed: int, parent: Path | None) -> ValueNetwork:
    random, generator = Random(seed), np.random.default_rng(seed)
    parameters = _first_parameters(generator, parent)
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.01, fused=True)
    kept: deque[Floats] = deque(maxlen=ROUNDS_KEPT)
    for number in range(plan.rounds):
        judge = cache(partial(Evaluator, network=_network(parameters)))
        starts = [varied_start(random, plan.players, plan.sizes) for _ in range(plan.starts)]
        kept.append(np.concatenate([plan.play(start, judge(start.layout), generator) for start in starts]))
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1.02 - number / plan.rounds, 0.3 if parent else 0.7)
        losses = []
        for _ in range(PASSES * len(kept[-1]) // BATCH):
            batch = np.concatenate([rows[generator.integers(len(rows), size=BATCH // len(kept))] for rows in kept])
            if plan.players == (2,):
                mirror(batch[::2])
            loss = _loss(parameters, batch)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
        if number % 10 == 0:
            rows, seconds = len(kept[-1]), time.process_time()
            print(f"round {number}: {rows} positions, loss {np.mean(losses):.3f}, {seconds:.0f} s", flush=True)
    return _network(parameters)


def _first_parameters(generator: np.random.Generator, parent: Path | None) -> list[Any]:
    if parent:
        with np.load(parent) as stored:
            arrays = [stored[name] for name in stored.files]
    else:
        first, second = HIDDEN
        arrays = [generator.normal(0, 0.1, (INPUTS, first)), np.zeros(first)]
        arrays += [generator.normal(0, first**-0.5, (first, second)), np.zeros(second)]
        arrays += [np.zeros((second, 2 * SIDES)), np.zeros(2 * SIDES)]
    return [torch.tensor(array, dtype=torch.float32, requires_grad=True) for array in arrays]


def _network(parameters: list[Any]) -> ValueNetwork:
    return ValueNetwork(*[parameter.detach().numpy().copy() for parameter in parameters])


def _loss(parameters: list[Any], batch: Floats) -> Any:
    first, first_bias, second, second_bias, last, last_bias = parameters
    given, lead, playing, chance, margin = map(torch.from_numpy, np.split(batch, COLUMNS, axis=1))
    outputs = ((given @ first + first_bias).relu() @ second + second_bias).relu() @ last + last_bias
    logits = outputs[:, :SIDES] + LOGIT_PER_STEP * lead - 1e4 * (1 - playing)
    errors = (outputs[:, SIDES:] + (lead - margin) / MARGIN_SCALE) * playing
    return torch.nn.functional.cross_entropy(logits, chance) + errors.square().sum() / playing.sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=PLANS, default=list(PLANS), help="the networks to fit")
    parser.add_argument("--share", type=float, default=1.0, help="play this share of the usual number of games")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="the folder to write to")
    parser.add_argument("--resume", action="store_true", help="go on from the networks that are in that folder")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.only:
        print(name)
        plan = PLANS[name]
        rounds = max(round(plan.rounds * arguments.share), 1)
        start = name if arguments.resume else plan.parent
        parent = arguments.out / f"{start}.npz" if start else None
        network = fit(replace(plan, rounds=rounds), arguments.seed, parent)
        halves: dict[str, Any] = {field: array.astype(np.float16) for field, array in asdict(network).items()}
        np.savez_compressed(arguments.out / f"{name}.npz", **halves)


if __name__ == "__main__":
    main()
