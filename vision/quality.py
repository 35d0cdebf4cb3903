"""Judges the picture before the board is read. What it does not trust is no evidence, for a move or for a foul."""

import math
import statistics
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from referee.causes import Cause
from vision.frames import Picture
from vision.model.cell_net import CELL_PX
from vision.model.overview_net import Overview
from vision.model.runtime import CONTRAST, Floats, Mask, logarithm
from vision.rectify import Rectifier, View, per_cell

# These limits lie just beyond the pictures that the cell network is trained on.
MOST_BLUR = 0.125
"""The standard deviation of the blur, in cells."""
_FEWEST_CELL_PX = 14
_MOST_LEAN = 1.3
"""Cells sideways for each cell of height: a view 52° from the vertical."""
_DARKEST = 16
"""The mean grey level of the cells."""
_WASHED_OUT, _ABOVE_THE_REST = 212, 30
"""Grey levels. Under glare even the darkest marks round a cell are this bright, and this much brighter than usual."""
_VEILED, _FAR_ABOVE_THE_REST = 185, 70
"""The same, for glare on a darker board. None of 150 simulated sets reaches both without it."""
_CLIPPED = 250
_SHARP_OUTLINE = 0.6
"""The share of its contrast that a pale thing loses within a quarter of a cell of its outline. Glare fades slowly."""
_CONFIRMED = 0.8
"""The overview network's chance of glare, from which weaker signs of it are enough."""
_DEEPEST_BANDS = 0.45
"""The share by which rolling bands darken the picture."""

_SUDDEN_BLUR, _GETS_USED_SECONDS = 0.08, 20.0
"""So many cells more blur than usual spoil fine symbols, unless the set is learned again at that blur."""
_FADING_BLUR = 0.1
"""From here on, blur is blamed for faint symbols. Sharp pictures of boards with soft hollows measure up to 0.085."""
_BACK_IN_FOCUS = 0.9
"""The share of its limit that blur must fall to again. A measure that wavers round the limit is no sharper picture."""
_SOFT_BLUR = 0.065
"""From here on the cells are still read, but with less confidence."""
_COVERED_SHARE, _COVERED_SECONDS = 0.6, 6.0
_LONGEST_STEP_SECONDS = 2.0
_CUTS, _CUTS_SECONDS = 3, 10.0
"""So many jumps of the board in so short a time are a time-lapse."""
_FINE_PX, _COARSE_PX = 1.0, 2.5
_GLARE_PX, _SPOT_PX = CELL_PX * 4 // 3, (CELL_PX * 3 // 4, CELL_PX // 2)
_FEWEST_CLEAR_CELLS = 6
_ANOTHER_DETAIL = 0.08
"""The logarithm of the factor by which the fine detail of most cells must change."""


@dataclass(frozen=True)
class Verdict:
    cause: Cause | None = None
    cells: tuple[int, ...] = ()
    """Those that cannot be trusted; none if it is the whole picture."""
    blind: bool = False
    """Not even hands can be followed."""


def blur_px(light: Floats, where: Mask | None = None) -> float:
    """The standard deviation of the blur at the strongest edges, whatever their contrast.

    Blurring a sharp edge further flattens it much more than it does a soft one, and the ratio gives its width.
    """
    slopes = []
    for sigma in (_FINE_PX, _COARSE_PX):
        soft = cv2.GaussianBlur(light, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)
        across, down = soft[1::2, 2::2] - soft[1::2, :-2:2], soft[2::2, 1::2] - soft[:-2:2, 1::2]
        height, width = min(len(across), len(down)), min(across.shape[1], down.shape[1])
        squares = across[:height, :width] ** 2 + down[:height, :width] ** 2
        slopes.append(_steepest(squares.ravel() if where is None else squares[where[1::2, 1::2][:height, :width]]))
    return _edge_width(*slopes)


def smear_px(light: Floats) -> float:
    """As `blur_px`, in the way in which the picture changes least. A moving camera leaves the other edges sharp."""
    fine, coarse = (
        np.stack(np.gradient(cv2.GaussianBlur(light, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE))).reshape(2, -1)
        for sigma in (_FINE_PX, _COARSE_PX)
    )
    way = np.linalg.eigh(fine @ fine.T)[1][:, 0]
    return _edge_width(_steepest((way @ fine) ** 2), _steepest((way @ coarse) ** 2))


def _steepest(squared_slopes: Floats) -> float:
    count = max(len(squared_slopes) // 30, 1)
    return float(np.partition(squared_slopes, -count)[-count:].mean())


def _edge_width(fine: float, coarse: float) -> float:
    # Between a step, whose slope goes with 1 / width, and a thin line, whose slope goes with 1 / width².
    ratio = max((fine / (coarse + 1e-9)) ** (2 / 3), 1.01)
    return math.sqrt(max((_COARSE_PX**2 - ratio * _FINE_PX**2) / (ratio - 1), 0))


def _darkest_marks(grey: Picture, side_px: int) -> Picture:
    return np.asarray(cv2.erode(cv2.blur(grey, (2, 2)), np.ones((side_px, side_px), np.uint8)), np.uint8)


def _grey(picture_bgr: Picture) -> Picture:
    return np.asarray(cv2.cvtColor(picture_bgr, cv2.COLOR_BGR2GRAY), np.uint8)


def _median(grey: Picture) -> int:
    return int(np.partition(grey, grey.size // 2, axis=None)[grey.size // 2])


def _washed_out(darkest: Picture) -> Mask:
    usual = _median(darkest)
    limits = max(_WASHED_OUT, usual + _ABOVE_THE_REST), max(_VEILED, usual + _FAR_ABOVE_THE_REST), _CLIPPED
    return np.asarray(darkest > min(limits))


def _pale_patch(picture_bgr: Picture) -> Cause | None:
    """Glare, or a cover if it ends as sharply as a sheet of paper does."""
    washed_out = _washed_out(_darkest_marks(_grey(picture_bgr), _GLARE_PX))
    if not washed_out.any():
        return None
    grey = picture_bgr.min(axis=2)  # Wood may be as bright as paper, but not in every colour.
    pale, usual = float(np.median(grey[washed_out])), float(np.median(grey))
    soft = cv2.blur(grey, (3, 3))
    bright = soft > (pale + usual) / 2
    _, patches = cv2.connectedComponents(bright.view(np.uint8))
    patch = np.isin(patches, patches[washed_out & bright]).view(np.uint8)
    outline = cv2.morphologyEx(patch, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > 0
    steps = cv2.morphologyEx(soft, cv2.MORPH_GRADIENT, np.ones((CELL_PX // 4 - 1,) * 2, np.uint8))
    sharp = outline.any() and np.quantile(steps[outline], 0.25) > _SHARP_OUTLINE * (pale - usual)
    return Cause.COVERED if sharp else Cause.GLARE


def why_no_board(picture_bgr: Picture, columns: int) -> Cause | None:
    """What in the picture itself may keep a board from being found. Its cells are taken to be of the usual size."""
    scale = CELL_PX * columns / (0.6 * min(picture_bgr.shape[:2]))
    if scale > CELL_PX / _FEWEST_CELL_PX:
        return Cause.TOO_SMALL
    small = np.asarray(cv2.resize(picture_bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
    grey = _grey(small)
    height, width = grey.shape
    middle = small[height // 6 : -height // 6, width // 4 : -width // 4]
    # A dark board may lie among paler things, but dark hair over it leaves the table lit.
    if np.percentile(grey, 90) < (4 if _grey(middle).mean() < _DARKEST else 1.5) * _DARKEST:
        return Cause.DARK
    light = logarithm(grey)
    if grey.std() > 4 and max(blur_px(light), smear_px(light)) > MOST_BLUR * CELL_PX:
        return Cause.BLUR
    table = np.quantile(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]), 0.75)
    paler = _darkest_marks(_grey(middle), CELL_PX // 2).max() > min(table + _ABOVE_THE_REST / 2, _CLIPPED)
    return Cause.GLARE if paler and _pale_patch(middle) == Cause.GLARE else None


def _judge_framing(rectifier: Rectifier) -> Verdict | None:
    columns = rectifier.grid.columns
    if rectifier.grid.cell_px() < _FEWEST_CELL_PX:
        return Verdict(Cause.TOO_SMALL, blind=True)
    lean = max(math.hypot(*rectifier.leans[corner]) for corner in (0, columns - 1, -columns, -1))
    return Verdict(Cause.TOO_STEEP) if lean > _MOST_LEAN else None


class PictureJudge:
    """Judges the rectified views of one camera, in order."""

    def __init__(self, overview: Callable[[View], Overview]) -> None:
        self.blur = 0.0
        """In cells, as last measured."""
        self._overview = overview
        self._glare_confirmed, self._asked = False, -math.inf
        self._blurred = False
        self._usual_blur: float | None = None
        self._smeared = True
        """Only a photo stays smeared, so this is measured only until it has once been absent."""
        self._time: float | None = None
        self._measured = -math.inf
        self._detail: Floats | None = None
        self._clear_at = 0.0
        self._thumbnail: Floats | None = None
        self._framing: tuple[Rectifier | None, Verdict | None] = None, None
        self._banded_frames = 0
        self._cuts: deque[float] = deque(maxlen=_CUTS)

    @property
    def soft(self) -> bool:
        return self.blur > _SOFT_BLUR

    @property
    def fades_symbols(self) -> bool:
        return self.blur > _FADING_BLUR

    def frames_are_missing(self, time: float) -> bool:
        """To be asked once for every frame."""
        before, self._time = self._time, time
        return before is not None and time - before > _LONGEST_STEP_SECONDS

    def judge_cut(self, time: float) -> Verdict:
        """The barrels have changed between two frames with no hand near, so some of the film is missing."""
        self._cuts.append(time)
        return Verdict(
            Cause.TOO_FAST if len(self._cuts) == _CUTS and time - self._cuts[0] < _CUTS_SECONDS else Cause.GAP,
            blind=True,
        )

    def judge(self, view: View, thumbnail: Floats, rectifier: Rectifier, covered: Mask, time: float) -> Verdict:
        """`covered` is rows × columns: the cells that something is over or close to. `thumbnail` is not rectified."""
        if rectifier is not self._framing[0]:
            self._framing = rectifier, _judge_framing(rectifier)
        if self._framing[1]:
            return self._framing[1]
        if self._flickers(thumbnail):
            return Verdict(Cause.FLICKER, blind=True)
        if covered.mean() < _COVERED_SHARE:
            self._clear_at = time
        levels = per_cell(view.grey)  # type: ignore[arg-type]
        if np.count_nonzero(~covered) >= _FEWEST_CLEAR_CELLS:
            if levels[~covered].mean() < _DARKEST:
                return Verdict(Cause.DARK, blind=True)
            self._measure_blur(view, covered, time)
        usual = self._usual_blur
        most = math.inf if usual is None else min(MOST_BLUR, math.hypot(usual, _SUDDEN_BLUR))
        self._blurred = self.blur > most * (_BACK_IN_FOCUS if self._blurred else 1)
        if self._blurred or (self._smeared and usual is not None):
            return Verdict(Cause.BLUR)
        if time - self._clear_at > _COVERED_SECONDS:
            return Verdict(Cause.COVERED, tuple(np.flatnonzero(covered).tolist()))
        if levels.max() >= _VEILED and (glaring := self._glare(view, covered, time)):
            return Verdict(Cause.GLARE, glaring)
        if outside := tuple(np.flatnonzero(rectifier.to_the_edge < 0).tolist()):
            return Verdict(Cause.CUT_OFF, outside)
        return Verdict()

    def _measure_blur(self, view: View, covered: Mask, time: float) -> None:
        # Measuring is slow, so it waits until the cells' fine detail has grown or faded.
        detail, before = per_cell(np.abs(view.pattern)) + 1e-3, self._detail
        change = math.inf if before is None else abs(math.log(statistics.median((detail / before)[~covered].tolist())))
        if change < _ANOTHER_DETAIL and time - self._measured < _LONGEST_STEP_SECONDS:
            return
        self._detail = detail if before is None else np.where(covered, before, detail)
        clear = (~covered).repeat(CELL_PX, 0).repeat(CELL_PX, 1) if covered.any() else None
        self.blur = blur_px(view.light, clear) / CELL_PX
        # Heavy blur leaves only noise on the cells, so the board's edge is taken in.
        self._smeared = self._smeared and smear_px(logarithm(_grey(view.picture_bgr))) > MOST_BLUR * CELL_PX
        seconds, self._measured = min(time - self._measured, _LONGEST_STEP_SECONDS), time
        usual = self.blur if self._usual_blur is None else self._usual_blur
        self._usual_blur = usual + (min(self.blur, MOST_BLUR) - usual) * seconds / _GETS_USED_SECONDS

    def _flickers(self, thumbnail: Floats) -> bool:
        """Bands darken whole rows of the camera's picture, other rows in every frame. A hand leaves some of each."""
        before, self._thumbnail = self._thumbnail, thumbnail
        banded = False
        if before is not None:
            steps = np.sort(thumbnail[..., 1] - before[..., 1], axis=1) / CONTRAST
            edge = steps.shape[1] // 8
            banded = bool(np.ptp(np.clip(0, steps[:, edge], steps[:, -1 - edge])) > 2 * _DEEPEST_BANDS)
        self._banded_frames = self._banded_frames + 1 if banded else 0
        return self._banded_frames >= 2

    def _glare(self, view: View, covered: Mask, time: float) -> tuple[int, ...]:
        middles = (slice(CELL_PX // 2, None, CELL_PX),) * 2
        darkest, nearer, middle = (_darkest_marks(view.grey, side)[middles] for side in (_GLARE_PX, *_SPOT_PX))
        # A small spot leaves the cell's corners darker. Unlike a white barrel or square, it still brightens them.
        spots = (middle > _WASHED_OUT) & (nearer > max(_VEILED, _median(nearer) + _FAR_ABOVE_THE_REST))
        brighter = (darkest > _median(darkest) + _ABOVE_THE_REST) & (middle > _VEILED) & ~covered
        glaring = (_washed_out(darkest) & ~covered) | (spots & brighter)
        brighter |= (darkest > _median(darkest) + _FAR_ABOVE_THE_REST) & ~covered  # On a dark board
        if brighter.any() and not glaring.any():
            if time - self._asked >= _LONGEST_STEP_SECONDS:
                self._glare_confirmed, self._asked = self._overview(view).chances[Cause.GLARE] > _CONFIRMED, time
            glaring = brighter & self._glare_confirmed
        return tuple(np.flatnonzero(glaring).tolist())
