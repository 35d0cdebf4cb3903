"""Which block of an endless lattice is the board. In doubt, none is."""

from dataclasses import dataclass

import numpy as np

from calibration.detect.profiles import LineProfiles, Profile
from calibration.overhead import Block

# Evidence runs from 0 to 1, which is a typical cell's. The values were set on rendered tables: see tools/grids.py.
BLANK, PRESENT, CERTAIN = 0.12, 0.3, 0.5
"""The evidence below which a line of cells is absent, from which it may be the board's last, and from which it is."""
SMALLEST_HALF = 3
"""The fewest lines of cells on either side of a line without marks."""
CLEAR_LEAD = 0.25
"""By which an end line must beat the line that would replace it if the grid slipped by one."""


@dataclass(frozen=True)
class Span:
    """Some neighbouring lines of cells along one axis."""

    first: int
    count: int
    sure: bool = False
    unseen_ends: int = 0  # ends at which the picture or the view stops too, so that the pattern may go on
    marked_ends: bool = False  # both end lines show marks of their own, and not just pieces
    rimmed: bool = False  # the board's edge shows at both ends


def place_board(evidence: LineProfiles, start: Block, size: tuple[int, int], on_crossings: bool) -> tuple[Span, Span]:
    """The likeliest columns and rows for a board of this size. `start` holds the clear cells, counted in the view."""
    rows = Span(start.top, start.rows)
    for _ in range(2):
        columns = _place(
            evidence.profile(0, rows.first, rows.count, on_crossings), size[0], start.left, start.columns, on_crossings
        )
        rows = _place(
            evidence.profile(1, columns.first, columns.count, on_crossings),
            size[1],
            start.top,
            start.rows,
            on_crossings,
        )
    return columns, rows


def nothing_hidden(evidence: LineProfiles, columns: Span, rows: Span) -> bool:
    """Whether the board surely has no further row and column under a hand or pieces.

    It matters for crossings: squares that lack a row and a column have as many crossings as the board has squares.
    """
    blank = True
    for axis, (span, other) in enumerate(((columns, rows), (rows, columns))):
        lines = _Lines(evidence.profile(axis, other.first, other.count), span.first, span.count)
        beyond = [span.first - 1, span.first + span.count]
        if lines.rim[beyond].all():
            return True
        # Pieces on the outer crossings may seem to stand beyond them, but no lines show between them there.
        no_pieces = lines.wholly_filled[beyond].max() < PRESENT or lines.marked[beyond].max() < BLANK
        blank &= bool(lines.wholly_marked[beyond].max() < BLANK and no_pieces)
    return blank


def measure_board(evidence: LineProfiles, start: Block) -> tuple[Span, Span]:
    """The columns and rows that show, whatever their number."""
    rows = Span(start.top, start.rows)
    for _ in range(2):
        columns = _measure(evidence.profile(0, rows.first, rows.count), start.left, start.columns)
        rows = _measure(evidence.profile(1, columns.first, columns.count), start.top, start.rows)
    return columns, rows


class _Lines:
    """A profile, read outwards from the cells that are clear."""

    def __init__(self, profile: Profile, clear_first: int, clear_count: int) -> None:
        marks, filled = (
            np.nan_to_num(np.where(np.isnan(part), part[:, ::-1], part)) for part in (profile.marks, profile.filled)
        )
        before = np.arange(len(marks)) < clear_first + (clear_count - 1) / 2
        # Whatever lies beyond a rim, spare pieces above all, is most likely off the board.
        self.on_board = 1 - 0.7 * np.where(before, profile.rims[:, 1], profile.rims[:, 0])
        self.unseen = np.isnan(profile.marks[:, 0]) & np.isnan(profile.marks[:, 1])
        self.rim = profile.rims.max(axis=1) > 0.5
        self.outer_half = np.where(before, filled[:, 0], filled[:, 1])
        self.pieces_on_crossings = profile.pieces_on_crossings
        self.marked, self.filled = marks.mean(axis=1), filled.mean(axis=1)
        self.wholly_marked, self.wholly_filled = marks.min(axis=1) * self.on_board, filled.min(axis=1) * self.on_board

    def ends_at(self, end: int, beyond: int, beyond_other_end: int, on_crossings: bool) -> bool:
        """Whether a line is on the board, and clearly more so than the one that a slip would put in its place."""
        if self.outer_half[end] < BLANK:
            return False  # Dots and pieces on the last crossings reach into the inner half of the line beyond.
        marked, rival = self.marked[end], self.wholly_filled[beyond_other_end]
        # Pieces on the outer crossings overhang the lines beyond them, so there the marks alone decide if they can.
        by_marks = on_crossings and marked > (1 if self.pieces_on_crossings else 2) * BLANK
        by_marks = by_marks and self.marked[beyond_other_end] < BLANK
        if by_marks or marked * self.on_board[end] > CERTAIN:
            rival = self.wholly_marked[beyond_other_end]
        if self.unseen[beyond_other_end]:
            rival = PRESENT  # Out of the picture is not the same as blank.
        # A row of pieces can look like a rim. With a rim or pieces at the other end too, the board must lie so.
        other_end = beyond_other_end + beyond - end
        bounded = self.rim[beyond_other_end] or self.filled[other_end] - self.marked[other_end] > CERTAIN
        filled = self.filled[end] * (1 if bounded else self.on_board[end])
        # Pieces on the outer crossings fill only the outer half of the line, and may hide the marks of the other.
        enough = PRESENT if self.pieces_on_crossings or (self.rim[beyond] and self.rim[beyond_other_end]) else CERTAIN
        return bool((marked > PRESENT or filled > enough) and max(marked, filled) - rival > CLEAR_LEAD)


def _place(profile: Profile, count: int, clear_first: int, clear_count: int, on_crossings: bool) -> Span:
    lines = _Lines(profile, clear_first, clear_count)
    worth = lines.marked + lines.filled * lines.on_board + lines.wholly_filled
    # Spare pieces beside the board can make the place next to the right one seem a little better.
    firsts = 1 + np.argsort(-np.convolve(worth, np.ones(count), "valid")[1:-1], kind="stable")[:2]
    spans = [_span(lines, first, count, on_crossings) for first in firsts.tolist()]
    return max(spans, key=lambda span: span.sure)


def _span(lines: _Lines, first: int, count: int, on_crossings: bool) -> Span:
    last = first + count - 1
    counted = np.setdiff1d(np.arange(first, last + 1), _unmarked_line(lines, first, last))
    inside = lines.filled[counted]
    # Between the board's own rims or marks, a rim is only a streak of grain or the sides of a row of pieces.
    rimmed = lines.on_board[[first - 1, last + 1]].max() < CERTAIN or lines.marked[counted].min() > CERTAIN
    sure = (
        lines.ends_at(first, first - 1, last + 1, on_crossings)
        and lines.ends_at(last, last + 1, first - 1, on_crossings)
        and inside.min() > PRESENT / 2
        and inside.mean() > CERTAIN
        and (on_crossings or lines.marked[counted[1:-1]].min() > BLANK)
        and (rimmed or lines.on_board[[first + 1, last - 1]].min() > CERTAIN)
        and lines.wholly_marked[[first - 1, last + 1]].max() < PRESENT
    )
    marked_ends = bool(lines.marked[[first, last]].min() > BLANK)
    return Span(first, count, bool(sure), int(lines.unseen[[first - 1, last + 1]].sum()), marked_ends)


def _unmarked_line(lines: _Lines, first: int, last: int) -> list[int]:
    """A line without marks between two halves that are plainly marked, as the river of Chinese chess is, if any."""
    halves = range(first + SMALLEST_HALF, last + 1 - SMALLEST_HALF)
    return [at for at in halves if lines.marked[[at - 1, at + 1]].min() > PRESENT >= lines.marked[at]][:1]


def _measure(profile: Profile, clear_first: int, clear_count: int) -> Span:
    lines = _Lines(profile, clear_first, clear_count)
    support = lines.wholly_filled
    first = last = clear_first + int(np.argmax(support[clear_first : clear_first + clear_count]))
    while first > 1 and support[first - 1] > PRESENT:
        first -= 1
    while last < len(support) - 2 and support[last + 1] > PRESENT:
        last += 1
    sure = last - first >= 2 and support[first : last + 1].mean() > 0.7
    unseen = int((lines.unseen | (support > PRESENT))[[first - 1, last + 1]].sum())
    rimmed = lines.rim[max(first - 2, 0) : first].any() and lines.rim[last + 1 : last + 3].any()
    return Span(first, max(last - first + 1, 2), bool(sure), unseen, rimmed=bool(rimmed))
