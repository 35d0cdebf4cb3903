"""Why a picture has no grid: by its light and sharpness, by the finder's word, and by the overview network."""

from calibration.detect.finder import Problem
from calibration.follow.keeper import GridStatus
from referee.causes import Cause
from vision.frames import Picture
from vision.model.overview_net import OverviewNet
from vision.quality import why_no_board

_HEEDED = (Cause.COVERED, Cause.CUT_OFF, Cause.TOO_STEEP, Cause.GLARE, Cause.BLUR)
"""Of the network's causes. It takes a few spare barrels for a board that is too small."""
_LIKELY = 0.5
_MOST_DOUBT = 0.001
"""The chance of no board, times that of not this cause. In photos of other things the network leans to `covered`."""


class NoGridJudge:
    def __init__(self, columns: int, overview: OverviewNet) -> None:
        self._columns, self._overview = columns, overview

    def cause(self, picture_bgr: Picture, status: GridStatus) -> Cause | None:
        """None if nothing shows but that there is no board, or that it is on the move."""
        problem = status.problem
        found = Cause(problem.value) if problem and problem.value in set(Cause) - {Problem.NO_BOARD} else None
        if found in (Cause.TOO_SMALL, Cause.TOO_STEEP):
            return found  # The finder has seen the whole board.
        measured = why_no_board(picture_bgr, self._columns)
        if measured not in (None, Cause.GLARE) or problem in (None, Problem.LARGER_GRID):
            return measured
        chances = self._overview.run(picture_bgr)
        if chances[Cause.NO_BOARD] > _LIKELY:
            return measured  # Print or a checked cloth can pass for part of a board.
        likeliest = max(_HEEDED, key=chances.__getitem__)
        sure = chances[likeliest] > _LIKELY and chances[Cause.NO_BOARD] * (1 - chances[likeliest]) < _MOST_DOUBT
        return likeliest if sure else found or measured
