"""Follows each hand from the moment it comes over the board until it has left.

A hand moves several cells between two frames, but its arm keeps crossing the edge of the view at the same place. So
that place is what tells two hands apart, even when they overlap.
"""

import cmath
import math
from collections import defaultdict
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.reading import Reach
from vision.layout import BEARING, COVER_PER_CELL, GRIP, MARGIN
from vision.network import Floats, Sight, sigmoid

Mask = NDArray[np.bool_]

RESTS_AFTER = 3.0
"""Seconds without moving after which a hand is only something that lies there. A peek takes less."""
_SMALLEST = COVER_PER_CELL**2 // 2
_SHOULDER = 7.0
"""Cells from the hand to a point up the arm, whose place round the board hardly depends on the cell reached for."""
_WITHDRAWN_AFTER = 0.39
"""Seconds beside the board after which a reach is over, though the hand is still in view."""
_LAIN_FOR = 1.5
_YOUNG = 0.45
_SAME_SIDE = math.radians(50)
_OTHER_SIDE = math.radians(80)
_KNOWN_BEARING = 3.0
"""In cells covered times seconds."""
_STILL = 0.8
"""How much two masks of a hand that has not moved overlap."""


def grown(mask: Mask, points: int) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((2 * points + 1,) * 2, np.uint8))).view(bool)


def per_cell(mask: Mask) -> Floats:
    """The share of each cell, margin included, that a mask holds."""
    height, width = mask.shape
    size = (width // COVER_PER_CELL, height // COVER_PER_CELL)
    return np.asarray(cv2.resize(mask.astype(np.float32), size, interpolation=cv2.INTER_AREA), np.float32)


def _overlap(one: Mask, other: Mask) -> float:
    return int(np.count_nonzero(one & other)) / max(int(np.count_nonzero(one | other)), 1)


@dataclass(eq=False)
class _Hand:
    number: int
    start: float
    seen: float
    mask: Mask
    entry: Mask
    """Where the arm crosses the edge of the view."""
    pose: Mask
    """Its mask when it last moved."""
    moved: float
    largest: int = 0
    bearing: complex = 0j
    side: complex = 0j
    cells: frozenset[int] = frozenset()
    dwell: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    arrived: bool = False
    """It has been over a cell, and not only beside the board."""
    over_board: float = 0.0
    """When it last was."""

    @property
    def resting(self) -> bool:
        return self.seen - self.moved >= RESTS_AFTER

    def is_part_of(self, older: "_Hand", time: float) -> bool:
        """Fingers cross the edge of the view one by one, and only then turn out to be one hand."""
        alike = not (self.side and older.side) or abs(cmath.phase(self.side / older.side)) < _SAME_SIDE
        return alike and (self.start - older.start < _YOUNG or time - self.start < _YOUNG)

    def absorb(self, part: "_Hand") -> None:
        self.over_board = max(self.over_board, part.over_board)
        self.entry, self.side, self.arrived = (
            self.entry | part.entry,
            self.side + part.side,
            self.arrived or part.arrived,
        )

    def reach(self, over: bool) -> Reach:
        side = cmath.phase(self.side) if self.side else None
        cells = frozenset() if over else self.cells
        return Reach(self.number, self.start, self.over_board, side, cells, dict(self.dwell), over, self.resting)


class Hands:
    def __init__(self, columns: int, rows: int) -> None:
        self._hands: list[_Hand] = []
        self._count = 0
        self._rim = np.ones(((rows + 2 * MARGIN) * COVER_PER_CELL, (columns + 2 * MARGIN) * COVER_PER_CELL), bool)
        self._rim[1:-1, 1:-1] = False
        self._covered_since = np.full(self._rim.shape, np.inf)
        across, down = np.meshgrid(np.arange(columns + 2 * MARGIN), np.arange(rows + 2 * MARGIN))
        self._places = across - across.mean() + 1j * (down - down.mean())

    def busy(self, time: float, patience: float) -> bool:
        """Whether any hand has moved within the last `patience` seconds and is still there."""
        return any(time - hand.moved < patience for hand in self._hands)

    def hold(self, time: float, seconds: float) -> tuple[Reach, ...]:
        """Nothing has moved since the last look."""
        for hand in self._hands:
            hand.seen = time
            if hand.dwell and hand.cells and not hand.resting:
                hand.dwell[self._held(hand)] += seconds
        return self._reaches([], time)

    def _reaches(self, gone: list[_Hand], time: float) -> tuple[Reach, ...]:
        reaches = [hand.reach(over=True) for hand in gone if hand.arrived]
        for hand in self._hands:
            if hand.cells:
                hand.start, hand.arrived, hand.over_board = hand.start if hand.arrived else time, True, time
            if hand.arrived:
                withdrawn = time - hand.over_board >= _WITHDRAWN_AFTER
                reaches.append(hand.reach(over=withdrawn))
                if withdrawn:
                    self._count += 1
                    hand.number, hand.arrived, hand.side, hand.largest = self._count, False, 0j, 0
                    hand.bearing = 0j
                    hand.dwell.clear()
        return tuple(reaches)

    @staticmethod
    def _held(hand: _Hand) -> int:
        return max(hand.dwell, key=lambda cell: (cell in hand.cells, hand.dwell[cell]))

    def follow(self, sight: Sight, hidden: Mask, time: float, seconds: float) -> tuple[Reach, ...]:
        """`hidden` is rows × columns, and `seconds` have passed since the last call."""
        cover = sight.cover > 0.5
        self._covered_since = np.where(cover, np.minimum(self._covered_since, time), np.inf)
        masks = self._share_out(cover, time)
        for hand, mask in list(masks.items()):
            if self._only_leaves_behind(hand, mask, time):
                self._count += 1
                del masks[hand]
                masks[_Hand(self._count, time, time, mask, mask & self._rim, mask, time - RESTS_AFTER)] = mask
        for hand, mask in list(masks.items()):
            if (other := self._another_arm(hand, mask, sight)) is not None:
                self._count += 1
                masks[_Hand(self._count, time, time, other, other & self._rim, other, time)] = other
                masks[hand], hand.entry = mask & ~other, hand.entry & ~other
                if np.count_nonzero(masks[hand]) < _SMALLEST:
                    del masks[hand]
        gone = [hand for hand in self._hands if hand not in masks]
        self._hands = sorted(masks, key=lambda hand: hand.number)
        for hand, mask in masks.items():
            self._move(hand, mask, sight, hidden, time, seconds)
        return self._reaches(gone, time)

    def _another_arm(self, hand: _Hand, mask: Mask, sight: Sight) -> Mask | None:
        """The part of a hand's mask that is a second hand, which came in touching it and points another way."""
        if (
            hand.resting
            or abs(hand.bearing) < _KNOWN_BEARING
            or len(self._hands) > 1 + sum(h.resting for h in self._hands)
        ):
            return None
        bearings = sight.cells[..., BEARING] @ np.array([1, 1j]) * (abs(hand.bearing) / hand.bearing)
        foreign = (np.abs(bearings) > 0.6) & (np.abs(np.angle(bearings)) > _OTHER_SIDE) & (per_cell(mask) > 0.5)
        if np.count_nonzero(foreign) < 4:
            return None
        other = mask & grown(foreign.repeat(COVER_PER_CELL, 0).repeat(COVER_PER_CELL, 1), 2)
        return other if np.count_nonzero(other & self._rim) >= COVER_PER_CELL else None

    def _only_leaves_behind(self, hand: _Hand, mask: Mask, time: float) -> bool:
        """Whether the hand has gone, and this is something that lay under or beside it."""
        area, old = np.count_nonzero(mask), grown(self._covered_since <= time - _LAIN_FOR, 1)
        shrunk = not hand.resting and area < 0.4 * hand.largest
        hand.largest = max(hand.largest, int(area))
        return bool(shrunk and np.count_nonzero(mask & old) > 0.9 * area and _overlap(hand.mask, mask) > _STILL)

    def _share_out(self, cover: Mask, time: float) -> dict[_Hand, Mask]:
        masks: dict[_Hand, Mask] = {}
        if not cover.any():
            return masks
        # What lies at rest keeps its own place, so that a hand beside it is another hand.
        for hand in self._hands:
            if hand.resting and np.count_nonzero(cover & hand.pose) > 0.4 * np.count_nonzero(hand.pose):
                masks[hand] = cover & grown(hand.pose, 1)
                cover = cover & ~masks[hand]
        moving = [hand for hand in self._hands if hand not in masks]
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cover.view(np.uint8))
        blobs = [labels == label for label in range(1, count) if stats[label, cv2.CC_STAT_AREA] >= _SMALLEST]
        for blob in sorted(blobs, key=lambda blob: not (blob & self._rim).any()):
            owners = [hand for hand in moving if (grown(hand.entry, 2) & blob).any()]
            owners = owners or [hand for hand in moving if self._strayed(hand, blob, hand in masks)][:1]
            for twin in [hand for hand in owners[1:] if hand.is_part_of(owners[0], time)]:
                owners[0].absorb(twin)
                for each in (owners, moving, self._hands):
                    each.remove(twin)
                if twin in masks:
                    masks[owners[0]] = masks.pop(twin) | masks.get(owners[0], False)
            if not owners:
                self._count += 1
                owners = [_Hand(self._count, time, time, blob, blob & self._rim, blob, time)]
            for hand, part in zip(owners, _split(blob, owners), strict=True):
                if part.any():
                    masks[hand] = masks[hand] | part if hand in masks else part
        return masks

    def _strayed(self, hand: _Hand, blob: Mask, found: bool) -> bool:
        """Whether a blob that is not at this hand's entry is still part of it."""
        if not (blob & self._rim).any():
            return bool((grown(hand.mask, 3) & blob).any())
        return not found and _overlap(hand.mask, blob) > 0.25

    def _move(self, hand: _Hand, mask: Mask, sight: Sight, hidden: Mask, time: float, seconds: float) -> None:
        if not hand.resting and _overlap(hand.pose, mask) < _STILL:
            hand.pose, hand.moved = mask, time
        hand.mask, hand.seen = mask, time
        # Fingers that cross the far edge are no second entry.
        _, runs = cv2.connectedComponents((mask & self._rim).view(np.uint8))
        kept = np.isin(runs, runs[grown(hand.entry, 2)]) & (runs > 0)
        hand.entry = kept if kept.any() else runs > 0

        share = per_cell(mask)
        inner = (slice(MARGIN, -MARGIN),) * 2
        near = per_cell(grown(mask, 2))[inner] > 0
        hand.cells = frozenset(np.flatnonzero((share[inner] > 0.2) | (hidden & near)).tolist())
        if hand.resting:
            return
        bearings = sight.cells[..., BEARING]
        bearing = complex((share * (bearings[..., 0] + 1j * bearings[..., 1])).sum())
        hand.bearing += bearing * seconds
        if bearing:
            shoulder = complex((share * self._places).sum()) / float(share.sum()) + _SHOULDER * bearing / abs(bearing)
            hand.side += shoulder / abs(shoulder) * abs(bearing) * seconds
        grip = sigmoid(sight.cells[(*inner, GRIP)]) * near
        if grip.max() > 0.05:
            for cell in np.flatnonzero(grip > 0.3 * grip.max()).tolist():
                hand.dwell[cell] += seconds * float(grip.flat[cell] / grip.max())


def _split(blob: Mask, hands: list[_Hand]) -> list[Mask]:
    """Each point goes to the hand that was nearest."""
    if len(hands) == 1:
        return [blob]
    distances = [
        np.add(*(cv2.distanceTransform((~each).view(np.uint8), cv2.DIST_L2, 3) for each in (hand.mask, hand.entry)))
        for hand in hands
    ]
    nearest = np.argmin(distances, axis=0)
    return [blob & (nearest == index) for index in range(len(hands))]
