"""Following the board cheaply: optical flow of its corner features from a keyframe to each new frame.

Every frame is compared with the keyframe and not with the frame before it, so errors do not add up.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.edges import Picture, sample
from calibration.fitting import motion_matrix, motions
from calibration.grid import Grid, Points, cell_centres, project

# Lengths are in cells unless their name says otherwise. The values were set on rendered games: see tools/following.py.
MOST_FEATURES = 48
FEWEST_FEATURES = 8
"""That must agree on a motion. Half as many are enough to show that nothing moved."""
FLOW_CELL_PX = 16
"""The board is scaled to this size of cell for the flow."""
CROP_MARGIN = 1.4
"""Beyond the outer cells' centres."""
FEATURE_MARGIN = 0.6
"""The same for features: enough for the board's rim, and too little for the tablecloth."""
FLOW_WINDOW_PX = 11
LEAST_CORRELATION = 0.7
"""Between a feature's patch in the keyframe and in the frame."""
INLIER_DISTANCE = 0.05
UNCHANGED = 0.22
"""A patch whose difference is below this share of its contrast has not moved by more than about 0.015 cell."""
UNCHANGED_SHARE, WHOLLY_UNCHANGED_SHARE = 0.4, 0.9
"""Of the patches, for a board that may be partly under a hand, and for one on which nothing has happened."""
AT_REST = 0.015
"""The most that a board at rest seems to move between two frames."""
SUSPICIOUS_CHANGE = 0.1
"""When this share of the features is lost, or comes out from under a hand, the flow may have slipped by a cell."""
_PATCH = (cell_centres(5, 5) - 2) * 0.11
"""Where a feature's patch is sampled."""
_CENTRING = (np.eye(len(_PATCH)) - 1 / len(_PATCH)).astype(np.float32)
_STIFFNESS = np.diag((0.015 / np.array([0.006, 0.006, 1, 0.006, 0.006, 1, 0.002, 0.002])) ** 2)
"""A feature's error, over how far each entry of a homography is expected to differ from a similarity's."""
_FLOW_STOPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.05)


@dataclass(frozen=True)
class Match:
    """Where the board is in a frame, and the points (N, 2) on it that show this."""

    grid: Grid
    points: Points

    def distance_to(self, other: Grid) -> float:
        """In cells, at worst, to a grid with the same lens. Only the points count: under a hand a grid is a guess."""
        steps = project(other.inverse @ self.grid.matrix, self.points) - self.points
        return float(np.abs(steps.view(np.complex128)).max())


class Keyframe:
    """A picture in which the grid is known, and the features on its board."""

    def __init__(self, picture_bgr: Picture, grid: Grid, usable: Picture) -> None:
        """`usable` is a mask over the board and one cell round it, at any resolution. It should leave out hands."""
        self.grid = grid
        self.share = 1.0
        """Of the features, how many were found in the last frame."""
        self._shrink = grid.cell_px() / FLOW_CELL_PX
        self._halvings = max(math.floor(math.log2(self._shrink * 1.15)), 0)
        last = np.array([grid.columns - 1, grid.rows - 1])
        self._middle = last / 2
        outline = grid.to_picture(cell_centres(2, 2) * (last + 2 * CROP_MARGIN) - CROP_MARGIN)
        left, top = corner = np.clip(outline.min(axis=0), 0, np.subtract(grid.picture_wh, 8)).astype(int)
        right, bottom = np.maximum(outline.max(axis=0).astype(int), corner + 8)
        self._crop = slice(top, bottom), slice(left, right)
        self._origin_px = corner + (self._shrink - 2**self._halvings) / 2
        """Where the centre of the small picture's first pixel lies in the frame."""
        self._small = self._prepared(picture_bgr)
        self._points = self._features(usable)
        self._match, self._checked_share = Match(grid, self._points), 1.0
        self._rest: _RestingPatches | None = None
        if len(self._points):
            self._patch_points = (self._points[:, None] + _PATCH).reshape(-1, 2)
            self._slopes = motions(self._points - self._middle)
            self._start_px = self._to_small(grid, self._points)
            patch_px = self._to_small(grid, self._patch_points).reshape(len(self._points), -1, 2)
            self._patch_offsets_px = patch_px - self._start_px[:, None]
            self._patches = _unit(sample(self._small, patch_px))
            self._rest = _RestingPatches(picture_bgr, grid.to_picture(self._patch_points))

    def unmoved(self, picture_bgr: Picture, wholly: bool) -> Match | None:
        """The very same object as last time, if the board was at rest then and has not moved since."""
        share = WHOLLY_UNCHANGED_SHARE if wholly else UNCHANGED_SHARE
        return self._match if self._rest and self._rest.holds(picture_bgr, share) else None

    def track(self, picture_bgr: Picture) -> Match | None:
        """Where the flow puts the board, or None if it cannot be found for sure."""
        if not len(self._points):
            return None
        small, guess_px = self._prepared(picture_bgr), self._to_small(self._match.grid, self._points)
        ends_px, found = self._flow(small, guess_px)
        steps = np.hypot(*(ends_px - guess_px).T) / FLOW_CELL_PX
        at_rest = np.count_nonzero(steps[found] < AT_REST) > np.count_nonzero(found) / 2
        match = None if at_rest else self._fitted(found, ends_px)
        if match is None and (unmoved := found & (steps < INLIER_DISTANCE)).sum() >= FEWEST_FEATURES // 2:
            match = Match(self._match.grid, self._points[unmoved])
        self.share = len(match.points) / len(self._points) if match else 0.0
        if match is None:
            return None
        if abs(self.share - self._checked_share) > SUSPICIOUS_CHANGE:
            if self.share < 1 - SUSPICIOUS_CHANGE and self._slipped(small, match.grid):
                return None
            self._checked_share = self.share
        self._match = match
        self._rest = _RestingPatches(picture_bgr, match.grid.to_picture(self._patch_points)) if at_rest else None
        return match

    def _prepared(self, picture_bgr: Picture) -> Picture:
        """The board's part of a picture: grey, small, and divided by its local mean so that light matters little."""
        grey = cv2.cvtColor(picture_bgr[self._crop], cv2.COLOR_BGR2GRAY)
        for _ in range(self._halvings):
            grey = cv2.pyrDown(grey)
        scale = 2**self._halvings / self._shrink
        grey = cv2.resize(grey, None, fx=scale, fy=scale)
        return cv2.divide(grey, cv2.blur(grey, (FLOW_WINDOW_PX, FLOW_WINDOW_PX)), scale=128)

    def _to_small(self, grid: Grid, points: Points) -> Picture:
        return np.asarray((grid.to_picture(points) - self._origin_px) / self._shrink, np.float32)

    def _from_small(self, pixels: Picture) -> Points:
        return self.grid.to_cells(pixels.reshape(-1, 2) * self._shrink + self._origin_px)

    def _features(self, usable: Picture) -> Points:
        """The strongest corners, spread over the board, in cell coordinates."""
        size = np.array([self.grid.columns, self.grid.rows])
        apart_px = FLOW_CELL_PX * math.sqrt(size.prod() / MOST_FEATURES) * 0.6
        corners = cv2.goodFeaturesToTrack(self._small, 0, 0.002, apart_px, blockSize=5)
        points = self._from_small(np.empty(0) if corners is None else corners)
        points = points[(np.abs(points - self._middle) < self._middle + FEATURE_MARGIN).all(axis=1)]
        x, y = ((points + 1.5) / (size + 2) * usable.shape[::-1]).astype(int).T
        return np.asarray(points[usable[y, x]][:MOST_FEATURES])

    def _flow(self, small: Picture, guess_px: Picture) -> tuple[Picture, Picture]:
        """Where each feature has gone, and whether it looks there as it did."""
        ends_px, status, _ = cv2.calcOpticalFlowPyrLK(
            self._small,
            small,
            self._start_px,
            guess_px.copy(),
            winSize=(FLOW_WINDOW_PX, FLOW_WINDOW_PX),
            maxLevel=1,
            criteria=_FLOW_STOPS,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        return ends_px, (status.ravel() > 0) & self._alike(sample(small, ends_px[:, None] + self._patch_offsets_px))

    def _alike(self, samples: Picture) -> Picture:
        return np.asarray(np.einsum("nk,nk->n", _unit(samples), self._patches) > LEAST_CORRELATION)

    def _fitted(self, which: Picture, ends_px: Picture) -> Match | None:
        """Fit the features of a mask: a similarity by RANSAC, and then as much perspective as the inliers bear out."""
        points, found = self._points[which], self._from_small(ends_px[which])
        if len(points) < FEWEST_FEATURES:
            return None
        similarity, inliers = cv2.estimateAffinePartial2D(
            points, found, ransacReprojThreshold=INLIER_DISTANCE, maxIters=100, refineIters=0
        )
        if similarity is None or inliers.sum() < FEWEST_FEATURES:
            return None
        rough = np.vstack([similarity, (0, 0, 1)])
        left = misses = project(cv2.invert(rough)[1], found) - points
        slopes = self._slopes[which].reshape(-1, 8)
        for _ in range(2):
            weighted = slopes.T * np.repeat(1 / (1 + (left**2).sum(axis=1) / INLIER_DISTANCE**2) ** 2, 2)
            change = cv2.solve(weighted @ slopes + _STIFFNESS, weighted @ misses.reshape(-1, 1))[1].ravel()
            left = misses - (slopes @ change).reshape(-1, 2)
        kept = points[np.hypot(*left.T) < INLIER_DISTANCE]
        grid = self.grid.renamed(rough @ motion_matrix(change, self._middle))
        return Match(grid, kept) if len(kept) >= FEWEST_FEATURES else None

    def _slipped(self, small: Picture, grid: Grid) -> bool:
        """Whether more features are found with the grid slid by one cell, or turned: all cells look much alike."""
        samples = sample(small, self._to_small(grid, self._slipped_points).reshape(-1, len(_PATCH), 2))
        patches = _unit(samples).reshape(-1, *self._patches.shape)
        own, *rivals = np.count_nonzero(np.einsum("rnk,nk->rn", patches, self._patches) > LEAST_CORRELATION, axis=1)
        return bool(max(rivals) > own + 2)

    @cached_property
    def _slipped_points(self) -> Points:
        """The patches' points as they are, and then after each turn and each slide."""
        turned = (project(self.grid.inverse @ each.matrix, self._patch_points) for each in self.grid.turns())
        return np.vstack([*turned, *(self._patch_points + step for step in cell_centres(3, 3) - 1 if step.any())])


class _RestingPatches:
    """The features' patches in a frame in which the board was at rest. Comparing them is far cheaper than the flow."""

    def __init__(self, picture_bgr: Picture, patch_px: Points) -> None:
        x, y = cv2.split(patch_px.astype(np.float32).reshape(-1, len(_PATCH), 2))
        self._maps = cv2.convertMaps(x, y, cv2.CV_16SC2)
        self._patches = self._read(picture_bgr)
        self._tolerances = UNCHANGED**2 * _energy(self._patches)

    def holds(self, picture_bgr: Picture, share: float) -> bool:
        unchanged = _energy(self._read(picture_bgr) - self._patches) < self._tolerances
        return bool(np.count_nonzero(unchanged) >= max(share * len(unchanged), FEWEST_FEATURES))

    def _read(self, picture_bgr: Picture) -> Picture:
        colours = cv2.remap(picture_bgr, *self._maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return _centred(cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY))


def _centred(samples: Picture) -> Picture:
    patches = samples.reshape(-1, len(_PATCH)).astype(np.float32)
    return np.asarray(patches @ _CENTRING)


def _energy(patches: Picture) -> Picture:
    return np.asarray(np.einsum("nk,nk->n", patches, patches))


def _unit(samples: Picture) -> Picture:
    patches = _centred(samples)
    return np.asarray(patches / np.sqrt(_energy(patches) + 1)[:, None])
