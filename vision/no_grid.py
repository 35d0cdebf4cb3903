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
        whole = found if found in (Cause.TOO_SMALL, Cause.TOO_STEEP) else None  # The finder has seen all its cells.
        if problem in (None, Problem.LARGER_GRID) or measured in (Cause.DARK, Cause.TOO_SMALL):
            return whole or measured
        chances = self._overview.run(picture_bgr)
        no_board, plain = chances[Cause.NO_BOARD], whole or (measured if measured == Cause.BLUR else None)
        if no_board > _LIKELY or (plain and chances[plain] > _UNLIKELY):
            return whole or measured  # Print or a checked cloth can pass for part of a board.
        likeliest = max(CAUSES[1:], key=chances.__getitem__)
        likely = no_board < _UNLIKELY and chances[likeliest] > _LIKELY
        # Part of a board that the finder has seen is a second sign that one is there.
        sure = likely and (found or no_board * (1 - chances[likeliest]) < _MOST_DOUBT)
        return likeliest if sure else plain or found or measured
