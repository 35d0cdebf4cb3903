"""What the networks share: pictures as logarithms of the light, and running ONNX files with OpenCV."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

FOLDER = Path(__file__).parent
CONTRAST = 4.0
"""Brings the logarithms to about the range -1 to 1."""
MEAN_OF_COLOURS = np.full((1, 3), 1 / 3, np.float32)
"""For `cv2.transform`."""
_NOISE_FLOOR = 10.0
"""Grey levels added to a pixel before its logarithm is taken, so that noise in the dark stays small."""
_LOGARITHMS = (np.log(np.arange(256) + _NOISE_FLOOR) * CONTRAST).astype(np.float32)


def logarithm(picture: NDArray[np.uint8]) -> Floats:
    """In logarithms, a change of exposure or of the light's colour only adds a number."""
    return np.asarray(cv2.LUT(picture, _LOGARITHMS), np.float32)


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def softmax(logits: Floats) -> Floats:
    """Over the first axis."""
    weights = np.exp(logits - logits.max(axis=0))
    return np.asarray(weights / weights.sum(axis=0), np.float32)


def load(path: Path) -> cv2.dnn.Net:
    # From memory, because OpenCV cannot open a path with non-ASCII letters on Windows.
    return cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
