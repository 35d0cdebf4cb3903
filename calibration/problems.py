"""Why no grid was found."""

from dataclasses import dataclass
from enum import StrEnum


class Problem(StrEnum):
    NO_BOARD = "no_board"
    LARGER_GRID = "larger_grid"
    SMALLER_GRID = "smaller_grid"
    CUT_OFF = "cut_off"
    TOO_SMALL = "too_small"
    TOO_STEEP = "too_steep"
    COVERED = "covered"


@dataclass(frozen=True)
class NoGrid:
    """Why there is no grid, and the columns and rows that were seen instead, if any."""

    problem: Problem
    seen: tuple[int, int] | None = None
