"""Tells the seats' symbols apart, whatever their shapes, by matching them against the start position."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.board import Seat
from vision.frames import Picture
from vision.network import Floats

SPAN = 0.9
"""The cells that a close-up shows from side to side."""
SIDE_PX = 36
_RADII, _ANGLES = 10, 48
_REACH = 0.27 / SPAN * SIDE_PX
"""Pixels from the centre that a symbol is compared over."""
_SHIFTS = [(x, y) for y in (-2.4, -1.2, 0, 1.2, 2.4) for x in (-2.4, -1.2, 0, 1.2, 2.4)]
_MIDDLE = len(_SHIFTS) // 2
_PAINT = 0.035
_SHOWS, _HALF_SHOWN = 12.0, 0.6
"""What a whole symbol counts against none at all, and how much of one leaves it open."""
_BARE = 0.25
"""A top with less than this share of every symbol's ink is not worth matching."""
_SHARPNESS = 25.0
"""Turns a difference in likeness, which runs up to 1, into a difference in surprise."""

_radii = np.linspace(0.08, 1, _RADII)[:, None] * _REACH
_turns = np.exp(2j * np.pi * np.arange(_ANGLES) / _ANGLES)
_points = np.array([complex(*shift) + _radii * _turns for shift in _SHIFTS]).reshape(-1, _ANGLES)
_MAP = (np.stack([_points.real, _points.imag], axis=-1) + (SIDE_PX - 1) / 2).astype(np.float32)
_INKED = np.hypot(*(np.mgrid[:SIDE_PX, :SIDE_PX] - (SIDE_PX - 1) / 2)) < 0.8 * _REACH
_WEIGHTS = (np.sqrt(_radii / _REACH) * np.minimum(1, 2.4 - 2 * _radii / _REACH)).astype(np.float32)[..., None]


@dataclass(frozen=True, eq=False)
class Top:
    """A close-up of a barrel's top."""

    picture_bgr: Picture

    @cached_property
    def _middle(self) -> Floats:
        return np.asarray(cv2.GaussianBlur(np.log(self.picture_bgr + np.float32(10)), (0, 0), 0.8)[_INKED])

    @cached_property
    def spectra(self) -> np.ndarray:
        """Shifts × radii × frequencies × colours. Round the rings, turning a barrel only changes the phase."""
        light = cv2.GaussianBlur(np.log(self.picture_bgr + np.float32(10)), (0, 0), 0.6)
        rings = cv2.remap(light, _MAP[..., 0], _MAP[..., 1], cv2.INTER_LINEAR).reshape(len(_SHIFTS), _RADII, _ANGLES, 3)
        rings = (
            rings - np.average(rings.mean(axis=2), axis=1, weights=_WEIGHTS.ravel() ** 2)[:, None, None]
        ) * _WEIGHTS
        rings /= np.sqrt((rings**2).sum(axis=(1, 2, 3), keepdims=True)) + 1e-6
        return np.fft.rfft(rings, axis=2).astype(np.complex64)

    @cached_property
    def ink(self) -> float:
        """How much pattern the middle of the top has."""
        return float(self._middle.std(axis=0).max())

    @cached_property
    def painted(self) -> bool:
        """Whether the hue varies, which grain and shade hardly make it do."""
        return bool((self._middle - self._middle.mean(axis=1, keepdims=True)).std(axis=0).max() > _PAINT)

    def likeness(self, others: list["Top"]) -> Floats:
        """To each of the others, at the best turn and shift: 1 for the very same picture."""
        theirs = np.stack([other.spectra[_MIDDLE] for other in others]).conj()
        mine = self.spectra.transpose(2, 0, 1, 3).reshape(-1, len(_SHIFTS), _RADII * 3)
        products = mine @ theirs.transpose(2, 1, 3, 0).reshape(-1, _RADII * 3, len(others))
        return np.asarray(np.fft.irfft(products, _ANGLES, axis=0).max(axis=(0, 1)), np.float32)


@dataclass(frozen=True)
class Match:
    shows: float
    """The odds that the top shows a symbol and is not plain, as a logarithm."""
    surprise: dict[Seat, float]
    """How much less each seat's symbol looks like it than the best does. Empty if there is nothing to compare."""


class Symbols:
    """A few tops of each seat: those of the start position, and the newest that the game has vouched for."""

    KEPT = 6

    def __init__(self, tops: dict[Seat, list[Top]]) -> None:
        self.tops = {seat: own[: self.KEPT] for seat, own in tops.items() if own}
        self._seats = set(tops)
        self._usual = {seat: _usual(own) for seat, own in self.tops.items()}

    @property
    def complete(self) -> bool:
        """A game that is joined in the middle may have a seat whose symbol has not been seen."""
        return self._seats <= self.tops.keys()

    def add(self, seat: Seat, top: Top) -> None:
        own = self.tops.setdefault(seat, [])
        own.append(top)
        if len(own) > self.KEPT:
            del own[self.KEPT // 2]
        self._usual[seat] = _usual(own)

    def match(self, top: Top) -> Match:
        if not self.tops:
            return Match(_SHOWS * _HALF_SHOWN * top.painted, {})
        if all(top.ink < _BARE * ink for ink, _ in self._usual.values()):
            return Match(-_SHOWS * _HALF_SHOWN, {})
        scores = {seat: max(float(np.sort(top.likeness(own))[-2:].mean()), 0) for seat, own in self.tops.items()}
        shown = max(
            (scores[seat] / alike) ** 2 * min(1.3 * top.ink / ink, 1) for seat, (ink, alike) in self._usual.items()
        )
        # Tops that are unlike their own kind are no measure, and one that resembles no symbol says little of any.
        steady, best = _ramp(min(alike for _, alike in self._usual.values())), max(scores.values())
        surprise = {seat: _SHARPNESS * _ramp(best) * (best - score) for seat, score in scores.items()}
        shows = _SHOWS * steady * (min(shown, 1) - _HALF_SHOWN)
        return Match(shows if self.complete else max(shows, 0), surprise)

    def portraits(self) -> dict[Seat, Picture]:
        """The most typical top of each seat."""
        return {
            seat: max(own, key=lambda top: float(top.likeness(own).sum())).picture_bgr
            for seat, own in self.tops.items()
        }


def _usual(tops: list[Top]) -> tuple[float, float]:
    """The ink of one seat's tops, and how alike they are."""
    alike = [np.sort(top.likeness(tops))[-2] for top in tops] if len(tops) > 1 else [0.95]
    return max(float(np.median([top.ink for top in tops])), 1e-3), max(float(np.median(alike)), 0.1)


def _ramp(likeness: float) -> float:
    return min(max((likeness - 0.45) / 0.3, 0), 1)
