"""Runs the small network that tells, for each cell, what stands on it and whether a hand is over it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from vision import layout
from vision.frames import Picture

Floats = NDArray[np.float32]

MODEL = Path(__file__).with_name("cells.onnx")
_FEWEST_EMPTY = 4
_RULED_OUT = -3.0
_LOGARITHMS = (np.log(np.arange(256) + layout.LOG_FLOOR) * layout.CONTRAST).astype(np.float32)


def logarithm(view_bgr: Picture) -> Floats:
    """3 × height × width. In logarithms, a change of exposure or of the light's colour only adds a number."""
    planes = np.empty((3, *view_bgr.shape[:2]), np.float32)
    for plane, channel in zip(planes, cv2.split(view_bgr), strict=True):
        cv2.LUT(channel, _LOGARITHMS, plane)
    return planes


def exposure_gap(view: Floats, reference: Floats) -> Floats:
    """How much brighter most of the view is than the reference, for each colour."""
    step = layout.MATCH_STEP
    gaps = (view[:, step // 2 :: step, step // 2 :: step] - reference[:, step // 2 :: step, step // 2 :: step]).reshape(
        3, -1
    )
    middle = gaps.shape[1] // 2
    return np.partition(gaps, middle, axis=1)[:, middle, None, None]


def cut_into_cells(plane: Floats) -> Floats:
    """Rows × columns × `CELL_PX` × `CELL_PX`."""
    side = layout.CELL_PX
    return plane.reshape(plane.shape[0] // side, side, plane.shape[1] // side, side).swapaxes(1, 2)


def usual_cell(view: Floats, empty: NDArray[np.bool_]) -> Floats:
    """The pattern that the `empty` cells of a view share. It is flat if there are too few of them."""
    cells = cut_into_cells(view[1])[empty]
    if len(cells) < _FEWEST_EMPTY:
        return np.zeros(cells.shape[1:], np.float32)
    usual = cells.mean(axis=0)
    return np.asarray(usual - usual.mean(), np.float32)


def as_input(view: Floats, reference: Floats, empty_cell: Floats) -> Floats:
    """The view less the scene's own colour, so that none is special, and its difference from the reference."""
    step, gap = layout.MATCH_STEP, exposure_gap(view, reference)
    level = reference[:, step // 2 :: step, step // 2 :: step].mean(axis=(1, 2), keepdims=True)
    planes = np.empty((1, layout.PLANES, *view.shape[1:]), np.float32)
    np.subtract(view, level + gap, out=planes[0, :3])
    np.subtract(view, reference, out=planes[0, 3:6])
    planes[0, 3:6] -= gap
    planes[0, 6] = np.tile(empty_cell, (view.shape[1] // layout.CELL_PX, view.shape[2] // layout.CELL_PX))
    return planes


def as_lean(lean_cells: NDArray[np.floating]) -> Floats:
    """From rows × columns × 2: how far a point over each cell moves in the view for each cell of height."""
    points = layout.COVER_PER_CELL
    fine = cv2.resize(np.ascontiguousarray(lean_cells, np.float32), None, fx=points, fy=points)
    return np.ascontiguousarray(fine.transpose(2, 0, 1)[None] * layout.LEAN_GAIN, np.float32)


@dataclass(frozen=True, eq=False)
class Sight:
    """The network's answer for the board and its margin."""

    cells: Floats
    """Rows × columns × the channels of `layout`."""
    cover: Floats
    """How likely each point is to be under a hand or a thing, at `COVER_PER_CELL` points to a cell's side."""

    @cached_property
    def odds_of_change(self) -> Floats:
        """That each cell holds something else than in the reference, as a logarithm."""
        change = self.cells[..., layout.CHANGE]
        return np.asarray(change[..., 2] - np.logaddexp(change[..., 0], change[..., 1]), np.float32)

    @cached_property
    def barrels(self) -> NDArray[np.bool_]:
        """The cells that seem to hold one, either end up."""
        return np.asarray(self.cells[..., layout.CONTENT].argmax(axis=-1) > 0)

    @property
    def suspect(self) -> NDArray[np.bool_]:
        """The cells in which a change is anything but ruled out."""
        return self.odds_of_change > _RULED_OUT


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)), np.float32)


class Network:
    def __init__(self) -> None:
        # From memory, because OpenCV cannot open a path with non-ASCII letters on Windows.
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(MODEL.read_bytes(), np.uint8))

    def look(self, view: Floats, reference: Floats, empty_cell: Floats, lean: Floats) -> Sight:
        self._net.setInput(as_input(view, reference, empty_cell), "views")
        self._net.setInput(lean, "lean")
        cells, cover = (np.asarray(output[0], np.float32) for output in self._net.forward(["cells", "cover"]))
        _, height, width = cover.shape
        cover = cover.reshape(2, 2, height, width).transpose(2, 0, 3, 1).reshape(2 * height, 2 * width)
        return Sight(cells.transpose(1, 2, 0).copy(), sigmoid(cover))
