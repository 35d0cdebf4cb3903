"""The hand network: what covers the board, and what the fingers are doing. It takes a board of any size."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Picture
from vision.model.runtime import FOLDER, Floats, load, logarithm, sigmoid, softmax

WEIGHTS = FOLDER / "hands.onnx"
CELL_PX = 8
MARGIN = 2
"""Cells of table round the board, where arms come in."""
PLANES = 6
"""Of the input: the view's three colours, and their difference from the background."""
POINTS = 2
"""Of the cover map, to a cell's side."""

COVERS = NOTHING, HAND, HEAD, THING = range(4)
FINGERS, CONTACT, LIFT, TILT = range(4)
"""Channels for each cell: fingers meet over it; they hold its barrel; they hold one aloft; they hold one tilted."""
BEARING = slice(4, 6)
"""Channels for each cell: the way to the shoulder of the arm that covers it."""
OUTPUTS = 6


def hand_input(view_bgr: Picture, background_bgr: Picture) -> Floats:
    """Less the scene's own colour and exposure, so that no skin, wood or lamp is special."""
    colours = np.vstack([*cv2.split(view_bgr), *cv2.split(background_bgr)])
    planes = logarithm(colours).reshape(PLANES, *view_bgr.shape[:2])
    view, background = planes[:, 2::4, 2::4].reshape(2, 3, -1).copy()
    exposure = np.sort(view - background)[:, view.shape[1] // 2, None, None]
    np.subtract(planes[:3], planes[3:], out=planes[3:])
    planes[3:] -= exposure
    planes[:3] -= background.sum(axis=1)[:, None, None] / background.shape[1] + exposure
    return planes


@dataclass(frozen=True, eq=False)
class HandMaps:
    """The network's answer, for the board and its margin."""

    cover: Floats
    """Rows × columns of points × `COVERS`: the chance of each."""
    fingers: Floats
    """Rows × columns × the chances `FINGERS`, `CONTACT`, `LIFT` and `TILT`."""
    bearing: Floats
    """Rows × columns × 2. Its length is 1 where the way is sure."""


class HandNet:
    def __init__(self) -> None:
        self._net = load(WEIGHTS)

    def run(self, view_bgr: Picture, background_bgr: Picture) -> HandMaps:
        self._net.setInput(hand_input(view_bgr, background_bgr)[None])
        cells, cover = (np.asarray(each[0], np.float32) for each in self._net.forward(["cells", "cover"]))
        cells = cells.transpose(1, 2, 0)
        return HandMaps(softmax(cover).transpose(1, 2, 0), sigmoid(cells[..., :4]), cells[..., BEARING])
