"""Follows each hand from the moment it comes over the board until it has left or come to rest.

A hand moves several cells between two frames, and two hands may be one blot. But every part of an arm points to its
own shoulder, which stays where it is. So that is what tells hands apart.
"""

import cmath
import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from referee.reading import Reach
from vision.layout import BEARING, GRIP, INNER, MARGIN
from vision.masks import Mask, grown, overlap, per_cell, per_point, without_specks
from vision.network import Floats, Sight, sigmoid

RESTS_AFTER = 3.0
"""Seconds without moving after which a hand is only something that lies there. A peek takes less."""
_SHOULDER = 2.0
"""How far from the board's middle arms are compared, in widths of half the view."""
_WITHDRAWN_AFTER = 0.39
"""Seconds beside the board after which a reach is over, though the hand is still in view."""
_LAIN_FOR, _LIFTED_FOR, _AT_WORK = 1.0, 0.3, 2.2
_OTHER_ARM, _SAME_ARM = math.radians(30), math.radians(18)
_AN_ARM, _A_TRACE = 1.5, 0.15
"""The cells that a second arm must cover, and the share of all cover below which it has gone."""
_STILL = 0.8
"""How much two masks of a hand that has not moved overlap."""
_LIES_AFTER, _CLEARER = 0.35, math.radians(25)
_UNMOVED = 0.4
"""A hand that lies still beside another may seem to grow until it is only this share of its mask."""
_SHOVED = 0.2

Votes = NDArray[np.complex128]
"""For each cell, the side that its cover comes from, as long as that is sure."""


@dataclass(eq=False)
class _Hand:
    number: int
    start: float
    moved: float
    heading: complex
    """The side that it has lately come from."""
    mask: Mask
    pose: Mask
    """Its mask when it last moved."""
    came: float
    """When it came, or an earlier hand that was still at work then."""
    side: complex = 0j
    cells: frozenset[int] = frozenset()
    fingers: dict[int, float] = field(default_factory=dict)
    at_a_barrel: bool = False
    """Whether its fingers are at a cell that shows a barrel."""
    over_board: float | None = None
    """When it was last over a cell, and not only beside the board."""
    shoved: float = 0.0
    """The cells by which the board has moved meanwhile."""

    def lies(self, cover: Mask, time: float) -> bool:
        """Whether it has been still for a while, and its place is as covered as it was."""
        held = np.count_nonzero(cover & self.pose) >= _STILL * np.count_nonzero(self.pose)
        return time - self.moved >= _LIES_AFTER and bool(held)

    def reach(self, over: bool, resting: bool = False) -> Reach:
        assert self.over_board is not None
        side = cmath.phase(self.side) if self.side else None
        cells, fingers = (frozenset[int](), {}) if over else (self.cells, self.fingers)
        end = self.moved if resting else self.over_board
        return Reach(self.number, self.start, end, side, cells, fingers, over, resting, self.shoved > _SHOVED)


class Hands:
    def __init__(self, columns: int, rows: int) -> None:
        self._hands: list[_Hand] = []
        self._count = 0
        across, down = np.meshgrid(np.arange(columns + 2 * MARGIN), np.arange(rows + 2 * MARGIN))
        self._places = (across - across.mean() + 1j * (down - down.mean())) / (max(across.shape) / 2)
        self._lain = per_point(np.zeros(across.shape, bool))
        """Under something that rests."""
        self._lain_since = -math.inf
        self._covered_since, self._covered_until = np.full(self._lain.shape, np.inf), np.zeros(self._lain.shape)

    def busy(self, time: float, patience: float) -> bool:
        """Whether any hand has moved within the last `patience` seconds and is still there."""
        lately_laid = time - self._lain_since < patience and bool(self._lain.any())
        return lately_laid or any(time - hand.moved < patience for hand in self._hands)

    def shove(self, cells: float) -> None:
        """The board has moved by so much."""
        for hand in self._hands:
            hand.shoved += cells

    def hold(self, time: float) -> tuple[Reach, ...]:
        """Nothing has moved since the last look."""
        self._covered_until[self._covered_since < np.inf] = time
        return self._reaches([], time)

    def follow(self, sight: Sight, hidden: Mask, time: float, seconds: float) -> tuple[Reach, ...]:
        """`hidden` is rows × columns, and `seconds` have passed since the last frame."""
        cover = sight.cover > 0.5
        self._covered_since = np.where(cover, np.minimum(self._covered_since, time), np.inf)
        self._covered_until[cover] = time
        self._lain &= self._covered_until > time - _LIFTED_FOR
        moving = without_specks(cover & ~grown(self._lain, 1))
        before, self._hands = self._hands, []
        if moving.any():
            votes = self._votes(sight, moving)
            lying = [hand for hand in before if hand.lies(moving, time)]
            arms = self._arms(before, lying, votes, moving, time)
            nearest = _nearest(arms, lying, votes)
            for index, hand in enumerate(arms):
                mask = moving & per_point(nearest == index)
                vote = complex(votes[nearest == index].sum())
                if hand in lying and len(arms) > 1 and overlap(mask | hand.pose, hand.pose) >= _UNMOVED:
                    # What it seems to gain or lose is the other arm, passing by or over it.
                    mask, vote = hand.pose, 0j
                self._move(hand, mask, vote, time, seconds)
                if self._is_left_behind(hand):
                    self._lain |= mask
                else:
                    self._hands.append(hand)
                    self._feel(hand, sight, hidden)
        return self._reaches([hand for hand in before if hand not in self._hands], time)

    def _votes(self, sight: Sight, moving: Mask) -> Votes:
        bearings = sight.cells[..., BEARING] @ np.array([1, 1j])
        sureness, ways = np.abs(bearings), np.exp(1j * np.angle(bearings))
        along = (self._places / ways).real
        shoulders = self._places + ways * (np.sqrt(along**2 + _SHOULDER**2 - np.abs(self._places) ** 2) - along)
        return np.asarray(shoulders / _SHOULDER * per_cell(moving) * np.minimum(sureness, 1) ** 2)

    def _arms(self, before: list[_Hand], lying: list[_Hand], votes: Votes, moving: Mask, time: float) -> list[_Hand]:
        """The hands that are still there, and any that is new."""
        hands, foreign = list(before), votes
        for hand in hands:
            foreign = foreign * (_apart(votes, hand.heading) > _OTHER_ARM)
        heading = _commonest(foreign)
        apart = all(abs(cmath.phase(heading / hand.heading)) > _OTHER_ARM for hand in hands if hand.heading)
        if not hands or (apart and abs(heading) >= min(_AN_ARM, 0.6 * np.abs(votes).sum())):
            self._count += 1
            came = min((hand.start for hand in before if time - hand.moved < _AT_WORK), default=time)
            hands.append(_Hand(self._count, time, time, heading, moving, moving, came))
        if len(hands) > 1:
            nearest = _nearest(hands, lying, votes)
            sums = [complex(votes[nearest == index].sum()) for index in range(len(hands))]
            most = max(map(abs, sums))
            there = [index for index, each in enumerate(sums) if abs(each) >= min(_A_TRACE * most, _AN_ARM)]
            # Two that have come to point the same way are one, and it is the one that has turned less.
            there.sort(key=lambda index: -abs(sums[index]))
            twins = {
                weaker
                for at, weaker in enumerate(there)
                if any(abs(cmath.phase(sums[weaker] * sums[other].conjugate())) < _SAME_ARM for other in there[:at])
            }
            kept = set(there) - twins
            hands = [hand for index, hand in enumerate(hands) if index in kept or hand in lying]
        return hands

    @staticmethod
    def _move(hand: _Hand, mask: Mask, vote: complex, time: float, seconds: float) -> None:
        if overlap(hand.pose, mask) < _STILL:
            hand.pose, hand.moved = mask, time
        hand.mask = mask
        hand.heading = hand.heading / 2 + vote
        hand.side += vote * seconds

    def _is_left_behind(self, hand: _Hand) -> bool:
        """Whether this is only something that lay there before the hand came."""
        old = grown(self._covered_since <= hand.came - _LAIN_FOR, 1)
        return bool(np.count_nonzero(hand.mask & old) >= 0.9 * np.count_nonzero(hand.mask))

    @staticmethod
    def _feel(hand: _Hand, sight: Sight, hidden: Mask) -> None:
        near = per_cell(grown(hand.mask, 2))[INNER] > 0
        hand.cells = frozenset(np.flatnonzero((per_cell(hand.mask)[INNER] > 0.2) | (hidden & near)).tolist())
        grip: Floats = sigmoid(sight.cells[(*INNER, GRIP)]) * near
        most = float(grip.max())
        held = np.flatnonzero(grip > 0.2 * most).tolist() if most > 0.05 else []
        hand.fingers = {cell: float(grip.flat[cell]) / most for cell in held}
        hand.at_a_barrel = bool(held and sight.barrels[INNER].flat[grip.argmax()])

    def _reaches(self, gone: list[_Hand], time: float) -> tuple[Reach, ...]:
        reaches = [hand.reach(over=True) for hand in gone if hand.over_board is not None]
        for hand in list(self._hands):
            if hand.cells:
                hand.start, hand.over_board = time if hand.over_board is None else hand.start, time
            if resting := time - hand.moved >= RESTS_AFTER:
                self._hands.remove(hand)
                self._lain |= hand.mask
                self._lain_since = hand.moved
            if hand.over_board is not None:
                beside = time - hand.over_board >= _WITHDRAWN_AFTER
                # A barrel on the edge can be held from outside, with no cell hidden. Nobody replies meanwhile.
                withdrawn = beside and not (hand.at_a_barrel and len(self._hands) == 1)
                reaches.append(hand.reach(withdrawn or resting, resting and not beside))
                if withdrawn:
                    self._count += 1
                    hand.number, hand.over_board, hand.side, hand.shoved = self._count, None, 0j, 0.0
        return tuple(reaches)


def _apart(votes: Votes, heading: complex) -> NDArray[np.floating]:
    return np.abs(np.angle(votes * heading.conjugate()))


def _nearest(hands: list[_Hand], lying: list[_Hand], votes: Votes) -> NDArray[np.intp]:
    """Whose each cell is. A hand that lies still needs a clearer vote to gain one."""
    doubts = [_CLEARER * (per_cell(hand.pose) == 0) if hand in lying else 0 for hand in hands]
    gaps = [_apart(votes, hand.heading) + doubt for hand, doubt in zip(hands, doubts, strict=True)]
    return np.asarray(np.argmin(gaps, axis=0))


def _commonest(votes: Votes) -> complex:
    """The sum of the largest bunch of votes that agree."""
    cast = votes[votes != 0]
    sums = (np.abs(np.angle(cast[:, None] * cast.conj())) < _SAME_ARM) @ cast
    return complex(sums[np.abs(sums).argmax()]) if len(cast) else 0j
