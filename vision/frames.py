"""What every source delivers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Height × width × 3, in OpenCV's blue, green, red order."""


@dataclass(frozen=True)
class Frame:
    picture_bgr: Picture
    time: float
    """Seconds since the source began. It only ever increases, and it is the game's only clock."""
