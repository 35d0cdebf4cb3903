"""The overview network: whether a whole picture shows a board, and what is wrong with the view of it."""

from functools import cached_property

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
"""The first output has a logit for each. The second, a map of the board and what hides it, only helps training."""


def _reduced(picture_bgr: Picture) -> Picture:
    scale = SIDE_PX / max(picture_bgr.shape[:2])
    height, width = (max(round(side * scale), 1) for side in picture_bgr.shape[:2])
    return np.asarray(cv2.resize(picture_bgr, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def overview_input(picture_bgr: Picture) -> Floats:
    """The picture keeps its shape, and fills the top left of a square."""
    colours = np.ascontiguousarray(_reduced(picture_bgr).transpose(2, 0, 1))
    _, height, width = colours.shape
    light = logarithm(colours.reshape(3, -1)).reshape(colours.shape)
    planes = np.zeros((PLANES, SIDE_PX, SIDE_PX), np.float32)
    planes[:3, :height, :width] = light - light.mean(axis=(1, 2), keepdims=True)
    planes[3, :height, :width] = 1 + colours.min(axis=0) / 128
    return planes


class OverviewNet:
    @cached_property
    def _net(self) -> cv2.dnn.Net:
        """Most games never need it."""
        return load(WEIGHTS)

    def run(self, picture_bgr: Picture) -> dict[Cause, float]:
        """The chance of each of `CAUSES`, over four turns of the picture. With no board, the others mean nothing."""
        small = _reduced(picture_bgr)
        logits = [self._logits(each) for each in (small, small[::-1, ::-1], np.rot90(small), np.rot90(small, 3))]
        return dict(zip(CAUSES, sigmoid(np.mean(logits, axis=0)).tolist(), strict=True))

    def _logits(self, picture_bgr: Picture) -> Floats:
        self._net.setInput(overview_input(picture_bgr)[None])
        return np.array(self._net.forward("causes"), np.float32).ravel()
