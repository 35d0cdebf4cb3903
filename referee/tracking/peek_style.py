"""How these players peek: the general model of a peek, corrected by the peeks that they have vouched for."""

import math
from dataclasses import dataclass

from referee import parameters
from referee.tracking.hand_state import weighted

Features = tuple[float, ...]
"""As `Visit.peek_features` gives them."""

_KEPT = 8


@dataclass(frozen=True)
class PeekStyle:
    examples: tuple[Features, ...] = ()

    def with_example(self, features: Features) -> "PeekStyle":
        return PeekStyle((*self.examples[1 - _KEPT :], tuple(round(each, 2) for each in features)))

    def log_odds(self, features: Features) -> float:
        """Of a visit being a peek. What the general model lacks for an example is added for a visit like it."""
        lacks = (
            (parameters.VOUCHED_PEEK_ODDS - weighted(example, parameters.PEEK_WEIGHTS)) * _likeness(features, example)
            for example in self.examples
        )
        return min(weighted(features, parameters.PEEK_WEIGHTS) + max((0.0, *lacks)), parameters.MOST_PEEK_ODDS)


def _likeness(one: Features, other: Features) -> float:
    """From 0 to 1. Each feature counts as much as it does in the general model."""
    gaps = ((a - b) * weight for a, b, weight in zip(one, other, parameters.PEEK_WEIGHTS, strict=True))
    return math.exp(-0.5 * (math.hypot(*gaps) / parameters.PEEK_SPREAD) ** 2)
