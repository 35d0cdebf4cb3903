"""Why a picture has no grid: by its light and sharpness, by the finder's word, and by the overview network."""

from calibration.detect.finder import Problem
from calibration.follow.keeper import GridStatus
from referee.causes import Cause
from vision.frames import Picture
from vision.model.overview_net import CAUSES, OverviewNet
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
        chances = self._overview.run(picture_bgr)
        if chances[Cause.NO_BOARD] > _LIKELY:
            return direct  # Print or a checked cloth can pass for part of a board.
        sure = _sure_cause(chances, part_found=found is not None)
        if direct in (None, Cause.GLARE):
            return sure or found or direct
        # Hair can pass for blur, and a weave for a small board.
        return sure if sure and direct and chances[direct] < _UNLIKELY else direct


def _sure_cause(chances: dict[Cause, float], part_found: bool) -> Cause | None:
    """The network's likeliest cause, if there is surely a board."""
    no_board, likeliest = chances[Cause.NO_BOARD], max(CAUSES[1:], key=chances.__getitem__)
    if no_board > _UNLIKELY or chances[likeliest] < _LIKELY:
        return None
    return likeliest if part_found or no_board * (1 - chances[likeliest]) < _MOST_DOUBT else None
