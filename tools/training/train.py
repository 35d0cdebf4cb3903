"""Trains the network on the runs that `scenes` rendered, and writes it as ONNX."""

import argparse
import copy
import math
from pathlib import Path
from random import Random

import cv2
import torch
from torch import Tensor
from torch.nn import functional

from simulator.optics import Array
from tools.training import pairs
from tools.training.model import CellNet
from tools.training.scenes import PLAIN, SOME_PIECE, SYMBOL, WINDOW
from vision import layout
from vision.network import MODEL

BATCH = 16


def losses(net: CellNet, arrays: dict[str, Array]) -> dict[str, Tensor]:
    truth = {name: torch.from_numpy(each) for name, each in arrays.items()}
    cells, cover = net(truth["views"].contiguous(memory_format=torch.channels_last), truth["lean"])
    content, seen, both_seen = truth["content"], truth["seen"], truth["both_seen"]

    def mean(loss: Tensor, weight: Tensor) -> Tensor:
        return (loss * weight).sum() / (weight.sum() + 1)

    chances = functional.log_softmax(cells[:, layout.CONTENT], 1)
    # Of another game's piece, only that it is there counts.
    right = torch.where(
        content == SOME_PIECE,
        chances[:, 1:].logsumexp(1),
        chances.gather(1, content.clamp(max=SYMBOL)[:, None])[:, 0],
    )
    change = functional.cross_entropy(cells[:, layout.CHANGE], truth["change"], reduction="none")
    top = functional.smooth_l1_loss(cells[:, layout.TOP], truth["top"].permute(0, 3, 1, 2), reduction="none", beta=0.05)
    bearing = truth["bearing"].permute(0, 3, 1, 2)
    grip = functional.binary_cross_entropy_with_logits(cells[:, layout.GRIP], truth["grip"], reduction="none")
    guess = chances.argmax(1)
    wrong = torch.where(content == SOME_PIECE, guess == 0, guess != content)
    return {
        "content": 3 * mean(-right, seen + 0.02 * (content <= SOME_PIECE)),
        "change": 1.5 * mean(change, both_seen * (1 + (truth["change"] > 0))),
        "hidden": 1.5 * functional.binary_cross_entropy_with_logits(cells[:, layout.HIDDEN], truth["hidden"]),
        "cover": functional.binary_cross_entropy_with_logits(functional.pixel_shuffle(cover, 2)[:, 0], truth["cover"]),
        "grip": 2 * mean(grip, truth["grip_told"]),
        "top": 0.7 * mean(top.sum(1), seen * ((content == PLAIN) | (content == SYMBOL))),
        "bearing": 0.15
        * mean(((cells[:, layout.BEARING] - bearing) ** 2).sum(1), truth["hidden"] * bearing.norm(dim=1)),
        "misread": mean(wrong.float(), (seen == 1).float()).detach(),
    }


def export(net: CellNet, path: Path) -> None:
    """With fixed sizes: OpenCV 4.11 cannot read free ones here, and every version reshapes to its input anyway."""
    side = WINDOW * layout.CELL_PX
    torch.onnx.export(
        copy.deepcopy(net).eval().to(memory_format=torch.contiguous_format),
        (torch.zeros(1, 6, side, side), torch.zeros(1, 2, *(WINDOW * layout.COVER_PER_CELL,) * 2)),
        path,
        input_names=["views", "lean"],
        output_names=["cells", "cover"],
        opset_version=11,  # The newest that OpenCV 4.6 reads whole
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=24000)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--out", type=Path, default=MODEL)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.steps)
    *rest, last = sorted(args.folder.glob("*.npz"))
    held_out, runs, dice = pairs.load([last]), pairs.load(rest), Random(args.steps)
    checks = [pairs.batch(held_out, BATCH, Random(number)) for number in range(16)]
    net = CellNet().to(memory_format=torch.channels_last)
    if args.start:
        net.load_state_dict(torch.load(args.start), strict=False)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.03, fused=True)
    for step in range(1, args.steps + 1):
        rate = args.rate * min(step / 150, 1) * (0.505 + 0.495 * math.cos(math.pi * step / args.steps))
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        torch.stack(list(losses(net, pairs.batch(runs, BATCH, dice)).values())).sum().backward()
        optimiser.step()
        if step % 500 == 0 or step == args.steps:
            with torch.no_grad():
                results = [losses(net.eval(), check) for check in checks]
            net.train()
            print(
                step, *(f"{name} {sum(r[name] for r in results) / len(checks):.4f}" for name in results[0]), flush=True
            )
            torch.save(net.state_dict(), args.folder / "weights.pt")
            export(net, args.out)


if __name__ == "__main__":
    main()
