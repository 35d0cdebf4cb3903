"""What has been learned of this set's barrels: each seat's symbol, and the plain ends."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import mul
from statistics import median

import numpy as np

from referee.board import Seat
from referee.causes import Cause
from referee.parameters import SEAT_SHARPNESS, SYMBOL_WEIGHTS
from vision.barrels.symbols import Top
from vision.frames import Picture

_KEPT, _KEPT_FROM_THE_START, _FEWEST_ALIKE = 8, 6, 3
_PLAIN_ENDS_KEPT = 16
_FAINTEST_INK = 0.07
"""Below this contrast, symbols and plain ends were confused about three times as often on simulated sets."""
_LEAST_LEAD = 0.03
"""By how much a seat's tops must be more like each other than like another seat's."""
_ANOTHER_SYMBOL = 0.75
"""A top that is less like every known symbol than this more likely shows one that is not known."""
_MOST_NETWORK_ODDS = 8.0
_NEVER_ALIKE = 1.1
"""Unlikeness is counted from here, so that it is never 0."""


@dataclass(frozen=True)
class TopMatch:
    symbol: float
    """The log odds that the top shows a symbol and is not plain."""
    seats: dict[Seat, float]
    """The cost of each seat's symbol, against the one that it is most like. Empty if none is known."""


@dataclass(frozen=True)
class _Symbol:
    tops: list[Top]
    ink: float
    likeness: float
    """How alike two of its tops usually are."""

    @classmethod
    def of(cls, tops: list[Top]) -> "_Symbol":
        alike = [sorted(top.likeness(tops).tolist())[-2] for top in tops[:4]] if len(tops) > 1 else [0.9]
        return cls(tops, max(median(top.ink for top in tops), 1e-3), max(median(alike), 0.3))


class SetProfile:
    def __init__(self, tops: Mapping[Seat, Sequence[Top]], plain_ends: Sequence[Top] = ()) -> None:
        """A seat with no tops plays, but its symbol has not been seen."""
        self._symbols = {seat: _Symbol.of(list(own)) for seat, own in tops.items() if own}
        self._seats = set(tops)
        self.plain_ends = list(plain_ends)

    @property
    def tops(self) -> dict[Seat, list[Top]]:
        return {seat: symbol.tops for seat, symbol in self._symbols.items()}

    @property
    def unknown(self) -> set[Seat]:
        """The seats whose symbol has not been seen."""
        return self._seats - self._symbols.keys()

    @property
    def complete(self) -> bool:
        return bool(self._seats) and not self.unknown

    def adopt(self, seat: Seat, tops: Sequence[Top]) -> bool:
        """Take the symbol that most of these tops show as a seat's, if it is no other seat's."""
        known = [top for own in self.tops.values() for top in own]
        new = [top for top in tops if not known or top.likeness(known).max() < _ANOTHER_SYMBOL]
        groups = (
            [other for other, alike in zip(new, top.likeness(new), strict=True) if alike > _ANOTHER_SYMBOL]
            for top in new
        )
        group = max(groups, key=len, default=[])
        if len(group) >= _FEWEST_ALIKE:
            self._symbols[seat] = _Symbol.of(group)
        return len(group) >= _FEWEST_ALIKE

    def add(self, seat: Seat | None, top: Top) -> None:
        """A top that the game has vouched for. With no seat it is a plain end."""
        if seat is None:
            ends = self.plain_ends
            # Every barrel's end is kept, if there is room: the new one takes the place of the one most like it.
            twin = int(top.likeness(ends).argmax()) if len(ends) >= _PLAIN_ENDS_KEPT else len(ends)
            self.plain_ends = [*ends[:twin], *ends[twin + 1 :], top]
            return
        own = [*self.tops.get(seat, ()), top]
        # The game may be wrong, and one plain end among the symbols would spoil every later match.
        if len(own) > 1 and top.likeness(own[:-1][:_KEPT_FROM_THE_START]).max() < _ANOTHER_SYMBOL:
            return
        if len(own) > _KEPT:
            del own[_KEPT_FROM_THE_START]
        self._symbols[seat] = _Symbol.of(own)

    def features(self, top: Top, network_odds: float) -> tuple[list[float], dict[Seat, float]]:
        """What `SYMBOL_WEIGHTS` weigh, and the top's likeness to the other tops of each seat."""
        groups = [self.plain_ends, *([other for other in tops if other is not top] for tops in self.tops.values())]
        alike = iter(top.likeness([other for group in groups for other in group]).tolist())
        plain, *likenesses = (list(islice(alike, len(group))) for group in groups)
        scores = {seat: max(each) for seat, each in zip(self._symbols, likenesses, strict=True) if each}
        if not scores:
            return [], scores
        # How much of each symbol is there: its shape, and its contrast.
        seat = max(scores, key=lambda seat: scores[seat] * min(top.ink / self._symbols[seat].ink, 1) ** 0.5)
        symbol, score = self._symbols[seat], scores[seat]
        ink = max(math.log(top.ink / symbol.ink), -2)
        against_plain = (0.0, 0.0)
        if plain:
            plain_ink = math.log(top.ink / max(each.ink for each in groups[0]))
            against_plain = score - max(*plain, 0.5), min(max(plain_ink, 0), 1)
        odds = min(max(network_odds, -_MOST_NETWORK_ODDS), _MOST_NETWORK_ODDS)
        unlike = math.log(max((_NEVER_ALIKE - score) / (_NEVER_ALIKE - symbol.likeness), 1))
        return [1, odds, score, unlike, min(ink, 0), *against_plain], scores

    def match(self, top: Top, network_odds: float) -> TopMatch:
        """`network_odds` is the cell network's general opinion that the top shows a symbol."""
        features, scores = self.features(top, network_odds)
        if not features:
            return TopMatch(network_odds, {})
        scores |= dict.fromkeys(self.unknown, _ANOTHER_SYMBOL)
        odds, best = sum(map(mul, features, SYMBOL_WEIGHTS)), max(scores.values())
        # A top that resembles no symbol says little of any.
        sharpness = SEAT_SHARPNESS * min(max((best - 0.45) / 0.3, 0), 1)
        # Nor does it say much to be unlike a seat's tops if those are unlike each other, as numbered barrels are.
        uniform = {seat: min(max((each.likeness - 0.7) / 0.2, 0), 1) for seat, each in self._symbols.items()}
        seats = {seat: sharpness * uniform.get(seat, 1) * (best - score) for seat, score in scores.items()}
        return TopMatch(odds if self.complete else max(odds, network_odds), seats)

    def bold_seats(self) -> str:
        """The letters of those whose symbol is not faint."""
        return "".join(seat for seat, symbol in self._symbols.items() if symbol.ink >= _FAINTEST_INK)

    def trouble(self) -> Cause | None:
        """What is wrong with the symbols themselves."""
        symbols = list(self._symbols.values())
        if len(self.bold_seats()) < len(symbols):
            return Cause.FAINT_SYMBOLS
        for at, symbol in enumerate(symbols):
            for other in symbols[:at]:
                across = float(np.median([top.likeness(other.tops).max() for top in symbol.tops[:3]]))
                if across > max(symbol.likeness, other.likeness, 0.8) - _LEAST_LEAD:
                    return Cause.ALIKE_SYMBOLS
        return None

    def portraits(self) -> dict[Seat, Picture]:
        """The most typical top of each seat."""
        return {
            seat: max(own, key=lambda top: float(top.likeness(own).sum())).picture_bgr
            for seat, own in self.tops.items()
        }
