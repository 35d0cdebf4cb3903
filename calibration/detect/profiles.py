"""How strongly each row or column of a lattice seems to belong to the board."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from calibration.detect.marks import Mark, Shape, ring_field
from calibration.edges import Field, Picture, without_grain
from calibration.grid import Points
from calibration.overhead import CELL, Block, Overhead, tiles

PIECE_RADII = (0.27, 0.34, 0.41, 0.48)  # cells
PIECE_HEIGHTS = np.linspace(0, 0.9, 7)  # cells above the board, at which a top is looked for
PIECE_WORTH = 0.8  # the evidence that a piece gives for a cell, where a mark gives 1
FAINT_CIRCLE, CLEAR_CIRCLE = 0.17, 0.32  # the roundness below which there is no piece, and from which there is one
FEWEST_PIECES = 8  # that can show whether pieces stand on the crossings
HALF = CELL // 2


@dataclass(frozen=True)
class Profile:
    """Evidence for each line of cells along one axis of a view, from about 0 (none) to 1 (a typical cell's).

    Each array is (lines, 2), for a line's first and second half.
    """

    marks: Picture  # NaN outside the picture
    filled: Picture  # marks, or else round pieces that would hide them
    rims: Picture  # a long straight edge, as at the end of a board
    pieces_on_crossings: bool = False  # the pieces plainly stand on the crossings, and not in the squares


class LineProfiles:
    """Marks, pieces and rims in a view whose cells are centred on the marks."""

    def __init__(self, view: Overhead, mark: Mark, sure_cells: Points) -> None:
        self._view, self._mark = view, mark
        self._sure = tuple((sure_cells - (view.block.left, view.block.top)).astype(int).T)
        # Mirrored about the diagonal for axis 1, so that rows can be read as columns.
        mirrored = cv2.multiply(cv2.transpose(view.field), np.array([-1.0, 1.0, 0, 0]))
        self._upright = (view.field, view.visible), (mirrored, view.visible.T)
        halves = [self._half_marks(axis) for axis in (0, 1)]
        typical = [self._typical(scores, axis) for axis, (scores, _) in enumerate(halves)]
        least = max(0.1, 0.3 * max(typical))
        self._marks = [
            (np.clip(scores / max(usual, least), -0.3 * seen, seen), seen)
            for (scores, seen), usual in zip(halves, typical, strict=True)
        ]
        self._circles: dict[float, Picture] = {}

    def profile(self, axis: int, first: int, count: int, on_crossings: bool = False) -> Profile:
        """The profile of the columns (axis 0) or rows (axis 1), taken over `count` cells of the other axis."""
        between = self._mark.shape is Shape.SQUARE
        scores, seen = (part[first : first + count - between] for part in self._marks[axis])
        weight = seen.sum(axis=0)
        marks = np.where(weight > 0.25 * len(seen), scores.sum(axis=0) / np.maximum(weight, 1e-6), np.nan)
        pieces = self.pieces_at(0.5 * on_crossings)
        pieces = PIECE_WORTH * (pieces.T if axis else pieces)[first : first + count]
        if on_crossings:
            hidden = np.dstack([np.roll(pieces[:-1], 1, axis=1), pieces[:-1]])
        else:
            hidden = ((pieces[:-1] + pieces[1:]) / 2 if between else pieces)[..., None]
        filled = np.where(hidden > 0, np.maximum(scores, hidden * seen), scores).sum(axis=0) / np.maximum(weight, 1e-6)
        filled = np.where(np.isnan(marks), np.nan, filled)
        return Profile(marks, filled, self._rims(axis, first, count), on_crossings and self.pieces_on_crossings)

    def lines_shown(self, block: Block) -> float:
        """The share of the lines between a block's squares that show for two cells' length, in the worse direction."""
        spans = (block.left, block.columns), (block.top, block.rows)
        shares = []
        for axis, (scores, _) in enumerate(self._marks):
            (first, count), (other_first, other_count) = spans[axis], spans[1 - axis]
            inner = scores[other_first : other_first + other_count - 1, first : first + count]
            shares.append(float(np.mean((inner > 0.5).sum(axis=(1, 2)) >= min(4, count))))
        return min(shares)

    def pieces_in_squares(self, block: Block) -> bool:
        """Whether the pieces on a block stand in its squares, rather than on the crossings between them."""
        bottom, right = block.top + block.rows, block.left + block.columns
        in_squares = self.pieces_at(0.0)[block.top : bottom, block.left : right]
        on_crossings = self.pieces_at(0.5)[block.top - 1 : bottom, block.left - 1 : right]
        return bool((in_squares > 0.9).sum() > 2 * (on_crossings > 0.9).sum() + 2)

    @cached_property
    def pieces_on_crossings(self) -> bool:
        """Whether the pieces in the view plainly stand on crossings.

        Rendered pieces in squares were at most two thirds as round on the crossings, even in steep views.
        """
        on_crossings, in_squares = (np.sort(self._circles_at(at), axis=None)[-FEWEST_PIECES:] for at in (0.5, 0.0))
        return bool(on_crossings[0] > CLEAR_CIRCLE and on_crossings.mean() > in_squares.mean())

    def pieces_at(self, offset: float = 0.0) -> Picture:
        """For each cell, from 0 to 1, whether a piece stands `offset` off its centre."""
        return np.asarray(np.clip((self._circles_at(offset) - FAINT_CIRCLE) / (CLEAR_CIRCLE - FAINT_CIRCLE), 0, 1))

    def _circles_at(self, offset: float) -> Picture:
        """For each cell, how clear a circle shows where the top of such a piece would."""
        if offset not in self._circles:
            view, roundness = self._view, self._roundness
            cells = view.block.cells() + offset
            tops = np.array([view.grid.to_cells(view.grid.to_picture(cells, height)) for height in PIECE_HEIGHTS])
            spots = np.clip(np.nan_to_num(view.to_view(tops)), 0, np.array(roundness.shape[::-1]) - 1)
            x, y = spots.round().astype(int).T
            self._circles[offset] = roundness[y, x].max(axis=1).reshape(view.seen.shape)
        return self._circles[offset]

    def _half_marks(self, axis: int) -> tuple[Picture, Picture]:
        """For each half of each cell, how much of the mark shows and how much of it could."""
        field, visible = self._upright[axis]
        # A frame or rim that runs down the column does not repeat along it, and so must count for nothing.
        kernel = self._mark.field - self._mark.field.mean(axis=0)
        if self._mark.shape is Shape.SQUARE:
            # Lines between cells are scored, not cells: the outermost lines often run on into the frame.
            field, visible, kernel = field[HALF:-HALF], visible[HALF:-HALF], np.roll(kernel, HALF, axis=0)
        energy = (kernel**2).sum(axis=2)
        scores = np.einsum("rcyxk,yxk->rcx", tiles(field), kernel)
        seen = np.einsum("rcyx,yx->rcx", tiles(visible), energy / energy.sum() * 2)
        scores, seen = (part.reshape(*part.shape[:2], 2, HALF).sum(axis=3) for part in (scores, seen))
        return scores, seen

    def _typical(self, scores: Picture, axis: int) -> float:
        return float(np.median(scores[np.minimum(self._sure[1 - axis], len(scores) - 1), self._sure[axis]]))

    @cached_property
    def _roundness(self) -> Picture:
        """For each pixel, how clear a circle is centred on or near it."""
        across, diagonal = cv2.split(without_grain(self._view.field, CELL + 1))
        roundness = np.zeros_like(across)
        for kernel in map(_circle, PIECE_RADII):
            # Straight edges touch a circle too, but only a round thing has both the upright and the slanting parts.
            upright, slanting = cv2.filter2D(across, -1, kernel[..., 0]), cv2.filter2D(diagonal, -1, kernel[..., 1])
            roundness = np.maximum(roundness, np.minimum(upright, slanting))
        return cv2.dilate(roundness, np.ones((7, 7), np.uint8))

    def _rims(self, axis: int, first: int, count: int) -> Picture:
        field, _ = self._upright[axis]
        upright = np.ascontiguousarray(field[first * CELL : (first + count) * CELL, :, 0])
        stretches = cv2.resize(upright, (upright.shape[1], count * 6), interpolation=cv2.INTER_AREA)
        unbroken = np.quantile(cv2.dilate(stretches, np.ones((1, 3), np.uint8)), 0.2, axis=0).reshape(-1, CELL)
        unbroken -= np.maximum(np.median(unbroken[np.unique(self._sure[axis])], axis=0), 0)
        if self._mark.ruled:
            unbroken[:, :3] = unbroken[:, -3:] = 0
        return np.asarray(np.clip((unbroken.reshape(-1, 2, HALF).max(axis=2) - 0.15) / 0.2, 0, 1))


@cache
def _circle(radius: float) -> Field:
    """A kernel whose two channels each give the mean strength of the edges round a circle."""
    y, x = np.mgrid[-HALF - 2 : HALF + 3, -HALF - 2 : HALF + 3] / CELL
    ring = ring_field(x, y, radius)
    return np.asarray(ring / (ring**2).sum(axis=(0, 1)) * 0.7, np.float32)
