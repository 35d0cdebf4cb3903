"""Which block of an endless lattice is the board. In doubt, none is."""

from dataclasses import dataclass

import numpy as np

from calibration.edges import Picture
from calibration.evidence import Evidence, Profile
from calibration.overhead import Block

PRESENT = 0.3  # the least evidence for a line of cells at the board's end
CERTAIN = 0.5  # marks as clear as this beyond the end mean a larger grid
CLEAR_LEAD = 0.25  # by which a line inside must beat the line that would replace it if the grid slipped by one
PIECE_WORTH = 0.8


@dataclass(frozen=True)
class Span:
    """Some neighbouring lines of cells along one axis."""

    first: int
    count: int
    sure: bool = False
    unseen_ends: int = 0  # ends at which the picture stops too, so that the pattern may go on


def place_board(evidence: Evidence, start: Block, size: tuple[int, int]) -> tuple[Span, Span]:
    """The likeliest columns and rows for a board of this size. `start` holds the clear cells, counted in the view."""
    rows = Span(start.top, start.rows)
    for _ in range(2):
        columns = _place(evidence.profile(0, rows.first, rows.count), size[0], start.left, start.columns)
        rows = _place(evidence.profile(1, columns.first, columns.count), size[1], start.top, start.rows)
    return columns, rows


def measure_board(evidence: Evidence, start: Block) -> tuple[Span, Span]:
    """The columns and rows that show, whatever their number."""
    rows = Span(start.top, start.rows)
    for _ in range(2):
        columns = _measure(evidence.profile(0, rows.first, rows.count), start.left, start.columns)
        rows = _measure(evidence.profile(1, columns.first, columns.count), start.top, start.rows)
    return columns, rows


def _support(profile: Profile, middle: float) -> tuple[Picture, Picture, Picture]:
    """For each line: the evidence that it is on the board, the same less any doubt, and that of its marks alone."""
    unseen = np.isnan(profile.halves)
    halves = np.nan_to_num(np.where(unseen, profile.halves[:, ::-1], profile.halves))
    inner_rim = np.where(np.arange(len(halves)) < middle, profile.rims[:, 1], profile.rims[:, 0])
    on_board = 1 - 0.7 * inner_rim
    pieces = PIECE_WORTH * profile.pieces * on_board
    marks = halves.min(axis=1) * on_board
    return np.maximum(halves.mean(axis=1), pieces), np.maximum(marks, pieces), marks


def _place(profile: Profile, count: int, clear_first: int, clear_count: int) -> Span:
    inside, outside, marks = _support(profile, clear_first + (clear_count - 1) / 2)
    first = 1 + int(np.argmax(np.convolve(inside + outside, np.ones(count), "valid")[1:-1]))
    last = first + count - 1
    lead = min(inside[first] - outside[last + 1], inside[last] - outside[first - 1])
    sure = (
        lead > CLEAR_LEAD
        and min(inside[first], inside[last]) > PRESENT
        and inside[first : last + 1].min() > PRESENT / 2
        and inside[first : last + 1].mean() > CERTAIN
        and max(marks[first - 1], marks[last + 1]) < CERTAIN
    )
    return Span(first, count, bool(sure), _unseen_ends(profile, first, last))


def _measure(profile: Profile, clear_first: int, clear_count: int) -> Span:
    _, support, _ = _support(profile, clear_first + (clear_count - 1) / 2)
    first = last = clear_first + int(np.argmax(support[clear_first : clear_first + clear_count]))
    while first > 1 and support[first - 1] > PRESENT:
        first -= 1
    while last < len(support) - 2 and support[last + 1] > PRESENT:
        last += 1
    sure = last - first >= 2 and support[first : last + 1].mean() > CERTAIN
    return Span(first, max(last - first + 1, 2), bool(sure), _unseen_ends(profile, first, last))


def _unseen_ends(profile: Profile, first: int, last: int) -> int:
    return int(np.isnan(profile.halves[[first - 1, last + 1]]).all(axis=1).sum())
