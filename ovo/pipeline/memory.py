"""What the camera has learned, as JSON values, so that a restart does not lose it."""

import base64
import binascii
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from calibration.grid import Grid
from referee.board import CLOCKWISE, Seat
from referee.parameters import PEEK_WEIGHTS
from referee.tracking.peek_style import Features, PeekStyle
from vision.barrels.symbols import RADII, SIDE_PX, USUAL_RADIUS, Top
from vision.frames import Picture
from vision.model.cell_net import PATCH_PX

FORMAT_VERSION = 1
_TOPS_EACH = 4


@dataclass(frozen=True)
class Memory:
    grid: Grid | None = None
    by_hand: bool = False
    tops: dict[Seat, list[Top]] = field(default_factory=dict)
    plain_ends: list[Top] = field(default_factory=list)
    radius: float = USUAL_RADIUS
    """Of the tops, in cells."""
    empties: list[Picture | None] = field(default_factory=list)
    """Each cell as it looked when it was empty."""
    peek_style: PeekStyle = field(default_factory=PeekStyle)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "grid": self.grid and self.grid.to_json(),
            "by_hand": self.by_hand,
            "symbols": {
                seat: [_text(top.picture_bgr) for top in tops[:_TOPS_EACH]] for seat, tops in self.tops.items()
            },
            "plain_ends": [_text(top.picture_bgr) for top in self.plain_ends],
            "radius": self.radius,
            "empty_cells": [None if patch is None else _text(patch) for patch in self.empties],
            "peeks": [list(example) for example in self.peek_style.examples],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Memory":
        """Raises ValueError, whatever is wrong with it. Release 0.1 stored nothing after `symbols`."""
        try:
            if stored["version"] != FORMAT_VERSION:
                raise ValueError(f"its format is {stored['version']!r}")
            radius = stored.get("radius", USUAL_RADIUS)
            if not RADII[0] <= radius <= RADII[1]:
                raise ValueError(f"no barrel has a radius of {radius} cells")

            def tops(texts: list[str]) -> list[Top]:
                return [Top(_picture(text, SIDE_PX), radius) for text in texts]

            return cls(
                Grid.from_json(stored["grid"]) if stored["grid"] else None,
                stored["by_hand"] is True,
                {seat: tops(texts) for seat, texts in stored["symbols"].items() if seat in CLOCKWISE},
                tops(stored.get("plain_ends", [])),
                radius,
                [None if text is None else _picture(text, PATCH_PX) for text in stored.get("empty_cells", [])],
                PeekStyle(tuple(map(_peek, stored.get("peeks", [])))),
            )
        except (KeyError, TypeError, AttributeError, binascii.Error) as error:
            raise ValueError(f"the camera's memory is damaged: {error!r}") from error


def _peek(stored: list[float]) -> Features:
    if len(stored) != len(PEEK_WEIGHTS) or not all(map(math.isfinite, stored)):
        raise ValueError(f"a peek is {len(PEEK_WEIGHTS)} numbers, not {stored}")
    return tuple(stored)


def _text(picture_bgr: Picture) -> str:
    """Square, row by row, in blue, green and red bytes."""
    return base64.b64encode(picture_bgr.tobytes()).decode()


def _picture(text: str, side_px: int) -> Picture:
    return np.frombuffer(base64.b64decode(text, validate=True), np.uint8).reshape(side_px, side_px, 3)
