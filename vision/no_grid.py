"""Why a picture has no grid that will do, by its light and sharpness, the finder's word and the overview network."""

import numpy as np

from calibration.detect.finder import Problem
from calibration.follow.keeper import GridStatus
from referee.causes import Cause
from vision.frames import Picture
from vision.model.overview_net import CAUSES, OverviewNet
from vision.model.runtime import Floats
from vision.quality import why_no_board

_LIKELY, _UNLIKELY = 0.5, 0.1
_MOST_DOUBT = 0.001
"""The chance of no board, times that of not this cause. In photos of other things the network leans to `covered`."""


class NoGridJudge:
    def __init__(self, columns: int, overview: OverviewNet) -> None:
        self._columns, self._overview = columns, overview

    def cause(self, picture_bgr: Picture, status: GridStatus) -> Cause | None:
        """None if nothing shows but that there is no board, or that it is on the move."""
        problem, measured = status.problem, why_no_board(picture_bgr, self._columns)
        found = Cause(problem.value) if problem and problem.value in set(Cause) - {Problem.NO_BOARD} else None
        # To say either of these, the finder must have seen every cell.
        direct = found if found in (Cause.TOO_SMALL, Cause.TOO_STEEP) else measured
        if problem is None or measured in (Cause.DARK, Cause.TOO_SMALL):
            return direct
        chances = self._chances(picture_bgr)
        if chances[Cause.NO_BOARD] > (1 - _UNLIKELY if found else _LIKELY):
            return direct  # Print or a checked cloth can pass for part of a board.
        if found == Cause.COVERED and chances[found] < _UNLIKELY:
            found = None  # The finder misses marks that are faint, or under a logo.
        sure = _sure_cause(chances, part_found=found is not None)
        if direct in (None, Cause.GLARE):
            return sure or found or direct
        # Hair can pass for blur, and a weave for a small board.
        return sure if sure and direct and chances[direct] < _UNLIKELY else direct

    def cause_of_slant(self, picture_bgr: Picture) -> Cause:
        """A grid that seems to be seen from the side may lie on a cloth's weave, or on part of the board."""
        chances = self._chances(picture_bgr)
        sure = _sure_cause(chances, part_found=True)
        return sure if sure and chances[Cause.TOO_STEEP] < _LIKELY else Cause.TOO_STEEP

    def _chances(self, picture_bgr: Picture) -> dict[Cause, float]:
        """A small board and a heap of spare barrels are only a few pixels to the network, so it looks closer."""
        overview = self._overview.run(picture_bgr)
        if _likely_cause(overview.chances) != Cause.TOO_SMALL or overview.chances[Cause.NO_BOARD] > 1 - _UNLIKELY:
            return overview.chances
        closer = self._overview.run(_close_up(picture_bgr, overview.board))
        return overview.chances | {Cause.NO_BOARD: closer.chances[Cause.NO_BOARD]}


def _close_up(picture_bgr: Picture, board: Floats) -> Picture:
    """A square of half the picture's shorter side, round the highest point of this map."""
    shape, reach = np.array(picture_bgr.shape[:2]), min(picture_bgr.shape[:2]) // 4
    peak = (np.add(np.unravel_index(board.argmax(), board.shape), 0.5) * shape / board.shape).astype(int)
    y, x = np.clip(peak, reach, shape - reach)
    return picture_bgr[y - reach : y + reach, x - reach : x + reach]


def _likely_cause(chances: dict[Cause, float]) -> Cause | None:
    likeliest = max(CAUSES[1:], key=chances.__getitem__)
    return likeliest if chances[likeliest] >= _LIKELY else None


def _sure_cause(chances: dict[Cause, float], part_found: bool) -> Cause | None:
    """The network's likeliest cause, if there is surely a board."""
    no_board, likeliest = chances[Cause.NO_BOARD], _likely_cause(chances)
    if no_board > _UNLIKELY or not likeliest:
        return None
    return likeliest if part_found or no_board * (1 - chances[likeliest]) < _MOST_DOUBT else None
