"""Trains one network from nothing, with checkpoints, and measures an exported one."""

import copy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from types import ModuleType

import cv2
import numpy as np
import torch
from torch import nn

from simulator.render.optics import Array
from tools.training import cell_task, hand_task, overview_task
from tools.training.muon import Muon
from tools.training.networks import CellLayers, HandLayers, OverviewLayers
from tools.training.overviews import render_overview
from tools.training.scenes import render_views
from tools.training.shards import Renderer, load_runs
from vision.model import cell_net, hand_net, overview_net
from vision.model.runtime import load

_MUON_RATE, _ADAM_RATE = 0.012, 0.003
_WARM_UP_STEPS, _CHECKPOINT_STEPS = 100, 1000
_CHECK_BATCHES = 60


@dataclass(frozen=True)
class Network:
    layers: type[nn.Module]
    render: Renderer
    task: ModuleType
    """With `RUNS_IN_A_BATCH`, `batch`, `inputs` and `losses`."""
    outputs: tuple[str, ...]
    exported_batch: int
    shipped: Path


NETWORKS = {
    "cells": Network(CellLayers, partial(render_views, "cells"), cell_task, ("cells",), 3, cell_net.WEIGHTS),
    "hands": Network(HandLayers, partial(render_views, "hands"), hand_task, ("cells", "cover"), 1, hand_net.WEIGHTS),
    "overview": Network(OverviewLayers, render_overview, overview_task, ("causes", "maps"), 1, overview_net.WEIGHTS),
}


def _export(network: Network, layers: nn.Module, sample: dict[str, Array], path: Path) -> None:
    """With fixed sizes: OpenCV 4.11 cannot read free ones here, and every version reshapes to its input anyway."""
    torch.onnx.export(
        copy.deepcopy(layers).eval().to(memory_format=torch.contiguous_format),
        tuple(torch.from_numpy(each[: network.exported_batch]) for each in sample.values()),
        path,
        input_names=list(sample),
        output_names=list(network.outputs),
        opset_version=11,  # The newest that OpenCV 4.6 reads whole
        dynamo=False,
    )


def evaluate(name: str, weights: Path, shard: Path) -> dict[str, float]:
    """The mean losses of an ONNX file, run by OpenCV as the product runs it."""
    network, runs, dice = NETWORKS[name], load_runs([shard]), Random("check")
    net, sums = load(weights), dict[str, float]()
    for _ in range(_CHECK_BATCHES):
        arrays = network.task.batch(dice.choices(runs, k=network.task.RUNS_IN_A_BATCH), dice)
        for key, each in network.task.inputs(arrays).items():
            net.setInput(each, key)
        outputs = tuple(torch.from_numpy(np.array(each)) for each in net.forward(list(network.outputs)))
        for key, loss in network.task.losses(outputs if len(outputs) > 1 else outputs[0], arrays).items():
            sums[key] = sums.get(key, 0) + float(loss.mean()) / _CHECK_BATCHES
    return {key: round(each, 4) for key, each in sums.items()}


def train(name: str, shards: list[Path], steps: int, seed: int, out: Path) -> None:
    """Goes on from the checkpoint beside `out`, if there is one. Sets that it finds hard are drawn more often."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    network, runs, checkpoint = NETWORKS[name], load_runs(shards), out.with_suffix(".checkpoint")
    task, layers = network.task, network.layers().to(memory_format=torch.channels_last)
    # Muon suits the inner filters. Those with a bias are the outputs.
    filters = [each.weight for each in layers.modules() if isinstance(each, nn.Conv2d) and each.bias is None]
    muon = Muon(filters)
    adam = torch.optim.Adam([each for each in layers.parameters() if all(each is not other for other in filters)])
    done, difficulty = 0, torch.ones(len(runs))
    if checkpoint.exists():
        done, weights, moments, muon.momenta, difficulty = torch.load(checkpoint)
        layers.load_state_dict(weights)
        adam.load_state_dict(moments)
    for step in range(done + 1, steps + 1):
        dice = Random(f"{seed} {step}")
        drawn = dice.choices(range(len(runs)), difficulty.sqrt().tolist(), k=task.RUNS_IN_A_BATCH)
        arrays = task.batch([runs[at] for at in drawn], dice)
        given = (
            torch.from_numpy(each).contiguous(memory_format=torch.channels_last)
            for each in task.inputs(arrays).values()
        )
        loss = torch.stack(list(task.losses(layers(*given), arrays).values())).sum(0)
        layers.zero_grad()
        loss.mean().backward()
        share = min(step / _WARM_UP_STEPS, 1, 1.25 * (1 - step / steps) + 0.005)
        adam.param_groups[0]["lr"] = _ADAM_RATE * share
        adam.step()
        muon.step(_MUON_RATE * share)
        difficulty[drawn] += 0.15 * (loss.detach().reshape(len(drawn), -1).mean(1) - difficulty[drawn])
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            _export(network, layers, task.inputs(arrays), out)
            torch.save(
                (step, layers.state_dict(), adam.state_dict(), muon.momenta, difficulty), out.with_suffix(".part")
            )
            out.with_suffix(".part").replace(checkpoint)
            print(f"{name}: step {step} of {steps}, loss {float(difficulty.mean()):.3f}", flush=True)
