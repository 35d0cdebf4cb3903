"""Whether a board that was not found is seen too much from the side, as in a photo that was taken from a chair."""

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.detect.autocorrelation import find_seeds
from calibration.detect.boards import Found
from calibration.detect.partial import foreshortening
from calibration.detect.search import MOST_CELLS, search, search_for_fine_marks
from calibration.detect.table import off_the_table
from calibration.edges import Picture
from calibration.overhead import Pyramid

STEEP = 0.7
"""A cell that is foreshortened to less than this is seen from over 45°."""
_SMALLEST_CELL_PX = 20
_SLANTS = ((0.5, 1, 0), (0.42, 1, 2.4), (1, 0.5, 0))
"""The factors across and down, and how fast the view narrows upwards. The second is a phone's main lens at 65°."""


def shows_from_the_side(pyramid: Pyramid, size: tuple[int, int], smallest_px: float) -> bool:
    """Only a whole board counts: every other line of any board looks square once it is squeezed."""
    picture, factor = pyramid.level(smallest_px / _SMALLEST_CELL_PX)
    for view, to_picture in _straightened(picture):
        if board := _board_in(Pyramid(view), size, smallest_px / factor):
            first, right, opposite, below = cv2.perspectiveTransform(board.grid.corners_px()[None], to_picture)[0]
            steps = np.array([right - first + opposite - below, below - first + opposite - right])
            return foreshortening(steps / np.subtract(size, 1)[:, None]) < STEEP
    return False


def _board_in(view: Pyramid, size: tuple[int, int], smallest_px: float) -> Found | None:
    seeds = find_seeds(view, smallest_px, min(view.picture_wh) / min(size))
    found = search(view, seeds, size, MOST_CELLS // 4)
    if not isinstance(found, Found):
        found = search(view, off_the_table(view, seeds), size, MOST_CELLS // 4)
    return found if isinstance(found, Found) else search_for_fine_marks(view, seeds, size)


def _straightened(picture: Picture) -> Iterator[tuple[Picture, Picture]]:
    """The picture with each of a few slants undone, and the homography that leads back."""
    for across, down, convergence in _SLANTS:
        view = cv2.resize(picture, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
        height, width = view.shape[:2]
        # What lies further up or down would be beyond the horizon.
        kept = min(height, round(0.6 * picture.shape[1])) if convergence else height
        slant = (
            np.array([[1, 0, width / 2], [0, 1, height / 2], [0, 0, 1]])
            @ np.array([[1, 0, 0], [0, 1, 0], [0, -convergence / picture.shape[1], 1]])
            @ np.array([[1, 0, -width / 2], [0, 1, -kept / 2], [0, 0, 1]])
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpPerspective(view, slant, (width, kept), None, flags, cv2.BORDER_REPLICATE)
        yield view, np.diag([1 / across, 1 / down, 1]) @ slant
