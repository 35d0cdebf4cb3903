"""The overview network: whether a whole picture shows a board, and what is wrong with the view of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.causes import Cause
from vision.frames import Picture
from vision.model.runtime import FOLDER, Floats, load, logarithm, sigmoid

WEIGHTS = FOLDER / "overview.onnx"
SIDE_PX = 128
PLANES = 4
"""Of the input: three colours less their mean, and how white each pixel is. All are 0 beyond the picture."""
CAUSES = (Cause.NO_BOARD, Cause.COVERED, Cause.CUT_OFF, Cause.TOO_STEEP, Cause.TOO_SMALL, Cause.GLARE, Cause.BLUR)
"""The first output has a logit for each. The second is a coarse map of the board, and one of what hides it."""


def reduced(picture_bgr: Picture) -> Picture:
    scale = SIDE_PX / max(picture_bgr.shape[:2])
    height, width = (max(round(side * scale), 1) for side in picture_bgr.shape[:2])
    return np.asarray(cv2.resize(picture_bgr, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def overview_input(picture_bgr: Picture) -> Floats:
    """Of a `reduced` picture, which fills the top left of a square."""
    colours = np.ascontiguousarray(picture_bgr.transpose(2, 0, 1))
    _, height, width = colours.shape
    light = logarithm(colours.reshape(3, -1)).reshape(colours.shape)
    planes = np.zeros((PLANES, SIDE_PX, SIDE_PX), np.float32)
    planes[:3, :height, :width] = light - light.mean(axis=(1, 2), keepdims=True)
    planes[3, :height, :width] = 1 + colours.min(axis=0) / 128
    return planes


@dataclass(frozen=True, eq=False)
class Overview:
    chances: dict[Cause, float]
    """Of each of `CAUSES`. With no board, the others mean nothing."""
    board: Floats
    """For each pixel of the reduced picture, the chance that it lies among the board's cells."""
    hidden: Floats
    """The same, that it does and that something hides the board there."""


class OverviewNet:
    def __init__(self) -> None:
        self._net = load(WEIGHTS)

    def run(self, picture_bgr: Picture) -> Overview:
        """The mean over four turns of the picture."""
        small = reduced(picture_bgr)
        causes, maps = zip(*(self._logits(small, quarters) for quarters in range(4)), strict=True)
        chances = dict(zip(CAUSES, sigmoid(np.mean(causes, axis=0)).tolist(), strict=True))
        return Overview(chances, *sigmoid(np.mean(maps, axis=0)))

    def _logits(self, small_bgr: Picture, quarters: int) -> tuple[Floats, Floats]:
        """With the picture turned by so many quarters, and the maps turned back."""
        turned = np.rot90(small_bgr, quarters)
        self._net.setInput(overview_input(turned)[None])
        causes, maps = self._net.forward(["causes", "maps"])
        maps = np.array([cv2.resize(each, (SIDE_PX, SIDE_PX)) for each in maps[0]])
        return np.array(causes, np.float32).ravel(), np.rot90(
            maps[:, : turned.shape[0], : turned.shape[1]], -quarters, (1, 2)
        )
