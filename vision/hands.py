"""Follows each hand from the moment it comes over the board until it has left.

A hand moves several cells between two frames, and two hands may be one blot. But every arm enters the view somewhere
on its border, and that place hardly moves. So arms are found on the border, and told apart by it.
"""

import cmath
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.reading import HandReading
from vision.model.hand_net import CONTACT, FINGERS, HAND, HEAD, LIFT, MARGIN, POINTS, THING, TILT, HandMaps
from vision.model.runtime import Mask
from vision.visits import VisitCounter

RESTS_AFTER_SECONDS = 2.5
_WITHDRAWN_SECONDS = 0.3
"""Beside the board for so long, a hand has ended its visit, though it is still in view."""
_SHOULDER = 1.6
"""How far from the board's middle a shoulder is taken to be, in widths of half the view."""
_SAME_ARM = math.radians(40)
"""The most by which an arm's side changes from one frame to the next."""
_OFF_COURSE = math.radians(55)
"""The most by which the network's bearing may differ from the place where the arm enters."""
_STILL = 0.8
"""The intersection over union of two masks of a hand that has not moved."""
_SMALLEST_POINTS = 2 * POINTS**2
_FAINTEST_FINGERS = 0.02
_AROUND = np.ones((3, 3), np.uint8)
_AS_COMPLEX = np.array([1, 1j])

Complex = NDArray[np.complex128]


@dataclass(eq=False)
class _Arm:
    side: complex
    """The way from the board's middle to its shoulder. Its length is the weight of the evidence."""
    mask: Mask


@dataclass(eq=False)
class _Track:
    arm: _Arm
    pose: Mask
    """Its mask when it last moved."""
    moved: float
    hand: HandReading | None = None
    """None unless it is visiting the board."""
    over_board: float = -math.inf
    """When it was last over a cell, or had its fingers at one."""


def _angle(one: complex, other: complex) -> float:
    return abs(cmath.phase(one * other.conjugate()))


def _arm(vote: complex, entry: complex, mask: Mask) -> _Arm:
    return _Arm(vote if vote and _angle(vote, entry) < _OFF_COURSE else entry, mask)


def _grown(mask: Mask) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), _AROUND)).view(bool)


class HandTracker:
    def __init__(self, columns: int, rows: int) -> None:
        self._tracks: list[_Track] = []
        self._arms_seen = 0
        self._counter = VisitCounter()
        self._time = 0.0
        """Of the last frame in which something moved."""
        width, height = (columns + 2 * MARGIN) * POINTS, (rows + 2 * MARGIN) * POINTS
        across, down = np.meshgrid(np.arange(width), np.arange(height))
        self._places: Complex = (across - across.mean() + 1j * (down - down.mean())) / (max(width, height) / 2)
        border = (across % (width - 1) == 0) | (down % (height - 1) == 0)
        self._border = np.flatnonzero(border)[np.angle(self._places[border]).argsort()]
        """The points of the view's edge, in order round it."""

    def last_moved(self) -> float:
        """When any hand in view, over the board or beside it, last moved."""
        return max((track.moved for track in self._tracks), default=-math.inf)

    def hold(self, time: float) -> tuple[HandReading, ...]:
        """The hands in a frame in which nothing has moved."""
        for track in self._tracks:
            if track.hand and track.over_board < self._time and time - track.over_board >= _WITHDRAWN_SECONDS:
                track.hand = None
            elif track.hand and track.hand.resting != (time - track.moved >= RESTS_AFTER_SECONDS):
                track.hand = replace(track.hand, resting=not track.hand.resting)
        return self._counter.renumbered([track.hand for track in self._tracks if track.hand], time)

    def follow(self, maps: HandMaps, time: float) -> tuple[HandReading, ...]:
        # A hand of an unusual look may be taken for a thing. A true thing only ever rests.
        mask = maps.cover[..., HAND] + maps.cover[..., THING] > np.maximum(maps.cover[..., HEAD], 0.5)
        resting = [track for track in self._tracks if self._still_rests(track, mask, time)]
        for track in resting:
            mask = mask & ~_grown(track.pose)
        arms, loose = self._arms(maps, mask)
        for track in list(resting):
            if (_grown(_grown(track.pose)) & loose).any():  # The hand has moved on, and its forearm not yet.
                resting.remove(track)
                arms.append(_Arm(track.arm.side, track.pose | loose))
        waiting, self._tracks, self._time = [each for each in self._tracks if each not in resting], resting, time
        for track in resting:
            track.over_board = time if track.hand else track.over_board
        pairs = sorted(
            ((_angle(arm.side, each.arm.side), arm, each) for arm in arms for each in waiting), key=lambda pair: pair[0]
        )
        followed: dict[_Arm, _Track] = {}
        for angle, arm, track in pairs:
            if angle < _SAME_ARM and arm not in followed and track not in followed.values():
                followed[arm] = track
        for arm in arms:
            self._tracks.append(track := followed.get(arm) or _Track(arm, arm.mask, time))
            self._move(track, arm, maps, time)
        return self.hold(time)

    @staticmethod
    def _still_rests(track: _Track, mask: Mask, time: float) -> bool:
        covered = np.count_nonzero(mask & track.pose) >= _STILL * np.count_nonzero(track.pose)
        return time - track.moved >= RESTS_AFTER_SECONDS and bool(covered)

    def _arms(self, maps: HandMaps, mask: Mask) -> tuple[list[_Arm], Mask]:
        """With the blots that belong to no arm."""
        arms: list[_Arm] = []
        loose = np.zeros_like(mask)
        if np.count_nonzero(mask) < _SMALLEST_POINTS:
            return arms, loose
        bearings = (maps.bearing @ _AS_COMPLEX).repeat(POINTS, 0).repeat(POINTS, 1)
        count, labels = cv2.connectedComponents(mask.view(np.uint8))
        for blot in (labels == label for label in range(1, count)):
            if np.count_nonzero(blot) < _SMALLEST_POINTS:
                continue
            entries = self._entries(blot, bearings)
            if not entries:
                loose |= blot
                continue
            places, ways = self._places[blot], bearings[blot]
            votes = _shoulders(places, ways)
            if len(entries) == 1:
                arms.append(_arm(complex(votes.sum()), entries[0], blot))
                continue
            # Each point belongs to the entry that its bearing points at.
            owners = np.argmax(
                [(ways.conj() * np.exp(1j * np.angle(entry - places))).real for entry in 1.2 * np.array(entries)],
                axis=0,
            )
            for number, entry in enumerate(entries):
                own = np.zeros_like(blot)
                own[blot] = owners == number
                if own.any():
                    arms.append(_arm(complex(votes[owners == number].sum()), entry, own))
        return arms, loose

    def _entries(self, blot: Mask, bearings: Complex) -> list[complex]:
        """Where arms of this blot cross the border. Fingers that stick out on the far side are no arm."""
        ring = blot.ravel()[self._border].tolist()
        first, runs, last = ring.index(min(ring)), list[list[int]](), -math.inf
        for at in (at for at in range(first, first + len(ring)) if ring[at - len(ring)]):
            if at - last > POINTS:
                runs.append([])
            runs[-1].append(self._border[at - len(ring)])
            last = at
        entries = [complex(self._places.ravel()[run].sum()) / len(run) for run in runs]
        outwards = [
            float((bearings.ravel()[run] / entry).real.sum()) * abs(entry)
            for run, entry in zip(runs, entries, strict=True)
        ]
        return [
            entry for entry, weight in zip(entries, outwards, strict=True) if weight >= min(POINTS / 2, max(outwards))
        ]

    def _move(self, track: _Track, arm: _Arm, maps: HandMaps, time: float) -> None:
        if np.count_nonzero(track.pose & arm.mask) < _STILL * np.count_nonzero(track.pose | arm.mask):
            track.pose, track.moved = arm.mask, time
        track.arm = _Arm(arm.side + track.arm.side / 3, arm.mask)
        board = (slice(MARGIN * POINTS, -MARGIN * POINTS),) * 2
        near = _grown(_grown(arm.mask))[board][::POINTS, ::POINTS]
        chances = (maps.fingers[MARGIN:-MARGIN, MARGIN:-MARGIN] * near[..., None]).reshape(-1, 4)
        most = chances.max(axis=0).tolist()
        if arm.mask[board].any() or most[FINGERS] > 0.2:
            track.over_board = time
            self._arms_seen += track.hand is None
        elif track.hand is None:
            return
        cells = np.flatnonzero(chances[:, FINGERS] > _FAINTEST_FINGERS).tolist()
        fingers, contact = ({cell: round(float(chances[cell, at]), 2) for cell in cells} for at in (FINGERS, CONTACT))
        visit, side = track.hand.visit if track.hand else self._arms_seen, round(cmath.phase(track.arm.side), 2)
        track.hand = HandReading(visit, side, fingers, contact, round(most[LIFT], 2), round(most[TILT], 2))


def _shoulders(places: Complex, bearings: Complex) -> Complex:
    """For each point of an arm, the side that its shoulder is on, as long as the network is sure of it."""
    ways = np.exp(1j * np.angle(bearings))
    along = (places / ways).real
    shoulders = places + ways * (np.sqrt(along**2 + _SHOULDER**2 - np.abs(places) ** 2) - along)
    return np.asarray(shoulders / _SHOULDER * np.minimum(np.abs(bearings), 1) ** 2)
