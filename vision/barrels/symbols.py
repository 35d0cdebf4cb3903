"""Compares the tops of barrels, whatever is drawn on them and however they are turned."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from vision.frames import Picture
from vision.model.runtime import CONTRAST, Floats, logarithm

SPAN = 0.9
"""The cells that a close-up shows from side to side."""
SIDE_PX = 36
USUAL_RADIUS, RADII = 0.33, (0.17, 0.42)
"""Of a barrel's top, in cells: the usual one, and the smallest and largest."""
_COMPARED = 0.84
"""The share of that radius that is compared. The rim looks alike on every barrel."""
_RADII, _ANGLES = 10, 48
_SHIFTS = np.array(
    [0, *(complex(x + y / 2, y * 0.866) for y in range(-3, 4) for x in range(-3, 4) if 0 < x * x + x * y + y * y < 8)]
)
"""In pixels of the close-up, on a hexagonal lattice: the centre of a top is never known exactly."""
_SHARES = np.linspace(0.08, 1, _RADII)
_WEIGHTS = (np.sqrt(_SHARES) * np.minimum(1, 2.4 - 2 * _SHARES)).astype(np.float32)
_WEIGHTS /= np.linalg.norm(_WEIGHTS)
_COLOURS = np.array([[0.25, 0.45, 0.3], [-0.2, -0.4, 0.6]], np.float32) / CONTRAST
"""Brightness, and red against the rest: paint may be as dark as its wood."""
_FREQUENCIES = 16


@lru_cache(maxsize=4)
def _ring_map(radius: float) -> Floats:
    rings = _COMPARED * radius / SPAN * SIDE_PX * _SHARES[:, None] * np.exp(2j * np.pi * np.arange(_ANGLES) / _ANGLES)
    points = (_SHIFTS[:, None, None] + rings).reshape(-1, _ANGLES)
    return np.asarray(np.stack([points.real, points.imag], axis=-1) + (SIDE_PX - 1) / 2, np.float32)


_turns = np.exp(2j * np.pi * np.outer(np.arange(_FREQUENCIES), np.arange(_ANGLES)) / _ANGLES)
_FORWARD = np.hstack([_turns.real.T, -_turns.imag.T]).astype(np.float32)
_BACK = (np.vstack([_turns.real, -_turns.imag]) * np.tile([1] + [2] * (_FREQUENCIES - 1), 2)[:, None] / _ANGLES).astype(
    np.float32
)


@dataclass(frozen=True, eq=False)
class Top:
    """A close-up of a barrel's top."""

    picture_bgr: Picture
    radius: float = USUAL_RADIUS

    @cached_property
    def _likenesses(self) -> WeakKeyDictionary["Top", float]:
        return WeakKeyDictionary()

    @cached_property
    def _rings(self) -> tuple[np.ndarray, float]:
        light = cv2.GaussianBlur(cv2.transform(logarithm(self.picture_bgr), _COLOURS), (0, 0), 0.6)
        rings = cv2.remap(light, _ring_map(self.radius), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        rings = rings.reshape(len(_SHIFTS), _RADII, _ANGLES, 2).transpose(0, 3, 1, 2)
        parts = np.ascontiguousarray(rings).reshape(-1, _ANGLES) @ _FORWARD
        spectra = (parts[:, :_FREQUENCIES] + 1j * parts[:, _FREQUENCIES:]).reshape(len(_SHIFTS), 2, _RADII, -1)
        spectra[..., 0] -= (spectra[..., 0] @ _WEIGHTS**2)[..., None]
        spectra = (spectra * _WEIGHTS[:, None]).reshape(len(_SHIFTS), -1, _FREQUENCIES)
        energies = np.sqrt((np.abs(spectra) ** 2).sum(axis=1) @ _BACK[:_FREQUENCIES, 0]) + 1e-6
        unit = (spectra / energies[:, None, None]).transpose(2, 0, 1)
        return np.ascontiguousarray(unit, np.complex64), float(energies[0]) / _ANGLES**0.5

    @property
    def ink(self) -> float:
        """The contrast of its pattern: the standard deviation of the light's logarithm."""
        return self._rings[1]

    @cached_property
    def colour(self) -> Floats:
        """The mean logarithm of its blue, green and red."""
        near = round(_COMPARED * self.radius / SPAN * SIDE_PX * 0.8)
        middle = (slice(SIDE_PX // 2 - near, SIDE_PX // 2 + near),) * 2
        return np.asarray(logarithm(self.picture_bgr[middle]).mean(axis=(0, 1)) / CONTRAST)

    def likeness(self, others: Sequence["Top"]) -> Floats:
        """The correlation with each of the others, at the best turn and shift: 1 for the very same picture.

        Round each ring, turning a barrel only changes the phases of the spectrum, so all turns are tried at once.
        """
        known = self._likenesses
        if new := [other for other in others if other not in known]:
            theirs = np.array([other._rings[0][:, 0] for other in new]).transpose(1, 2, 0).conj()
            products = (self._rings[0] @ np.ascontiguousarray(theirs)).reshape(_FREQUENCIES, -1)
            turned = _BACK.T @ np.vstack([products.real, products.imag])
            known.update(zip(new, turned.reshape(-1, len(new)).max(axis=0).tolist(), strict=True))
        return np.array([known[other] for other in others], np.float32)
