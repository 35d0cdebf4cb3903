"""The overview network's batches and losses. Each rendered table is framed and spoiled anew every time it is used."""

import math
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from calibration.grid import Grid, cell_centres, project
from referee.causes import Cause
from simulator.render.optics import Array
from tools.training.augment import Augmenter
from tools.training.covers import add_glare, lay_a_thing
from vision.model.hand_net import MARGIN
from vision.model.overview_net import CAUSES, SIDE_PX, overview_input, reduced

RUNS_IN_A_BATCH = 32
MAP_PX = SIDE_PX // 8
_DRAWN_PX = 2 * SIDE_PX
_MOST_ENLARGED = 3
_SQUARED_UP, _SMALLEST_GRID_PX = 0.22, 60
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_SHAPES = (1, 3 / 4, 3 / 4, 3 / 4, 9 / 16, 9 / 16, 0.4)
"""A picture's shorter side, as a share of its longer."""


def _framing(dice: Random, corners: Array, size_wh: tuple[int, int]) -> Array:
    """The homography from a rendered table to a picture of it."""
    middle = corners.mean(axis=0)
    span = 1.4 * np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1).mean()
    turn = np.exp(1j * (dice.randrange(4) * math.pi / 2 + dice.gauss(0, 0.15))) / span
    matrix = np.array([[turn.real, -turn.imag, 0], [turn.imag, turn.real, 0], [0, 0, 1]])
    matrix = np.diag([dice.choice((-1, 1)), 1, 1]) @ matrix @ [[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]]
    if dice.random() < 0.08:  # A flat picture of the table, seen at a slant
        slant = np.array([[1, 0, 0], [0, dice.uniform(0.3, 0.9), 0], [0, dice.uniform(-0.55, 0.1), 1]])
        matrix = (slant if dice.random() < 0.8 else slant[[1, 0, 2]]) @ matrix
    fills = dice.choices(((0.1, 0.3), (0.35, 0.75), (0.6, 1), (1, 1.9)), (1, 4, 4, 1.5))[0]
    # A board that was rendered small would look blurred if it were much enlarged.
    scale = min(min(size_wh) * dice.uniform(*fills), span * (_MOST_ENLARGED if span > _DRAWN_PX / 3 else 1))
    x, y = (side / 2 + dice.uniform(-0.5, 0.5) * max(side - scale, 0) * dice.random() for side in size_wh)
    if dice.random() < 0.18:  # Aimed aside
        aside = dice.choice((0, 1)), dice.uniform(-0.15, 0.5) * scale
        x, y = (abs(aside[0] * size_wh[0] - aside[1]), y) if dice.random() < 0.5 else (x, aside[1])
        y = size_wh[1] - y if dice.random() < 0.5 else y
    return np.asarray(np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]) @ matrix)


def _squaring_up(dice: Random, corners: Array, size: int) -> Array:
    """The homography from a rendered table to its view, as the referee squares it up by a grid that is a little off."""
    places = np.roll(_SQUARE, dice.randrange(4), 0)[:: dice.choice((-1, 1))] * (size - 1) + MARGIN + 0.5
    places = places + np.reshape([dice.gauss(0, 0.12) for _ in range(places.size)], places.shape)
    return cv2.getPerspectiveTransform(*np.array([corners, places * _DRAWN_PX / (size + 2 * MARGIN)], np.float32))


def _blurred(dice: Random, picture: Array, deviation_px: float) -> Array:
    if dice.random() < 0.6:
        return cv2.GaussianBlur(picture, (0, 0), deviation_px)
    reach = min(max(round(1.73 * deviation_px), 1), 16)
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    cv2.ellipse(kernel, (reach, reach), (reach, 0), dice.uniform(0, 180), 0, 360, (1,), -1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def _label(value: float, absent: float, present: float) -> float:
    """Not a number between the two limits, where either answer will do."""
    share = (value - absent) / (present - absent)
    return 0.0 if share <= 0 else 1.0 if share >= 1 else math.nan


def _labels(grid: Grid, board: Array, hidden: Array, veil: Array, blur: float) -> dict[Cause, float]:
    """`board` marks the pixels of its cells, and `blur` is in cells."""
    centres, cell_px = grid.to_picture(cell_centres(grid.columns, grid.rows)), grid.cell_px()
    longest, shortest = np.linalg.svd(grid.steps_px(), compute_uv=False)
    pixels, covered, glaring = (np.count_nonzero(board & each) / (longest * shortest) for each in (True, hidden, veil))
    labels = {
        Cause.COVERED: _label(covered, 0.1, 1.5),
        Cause.CUT_OFF: _label(np.minimum(centres, grid.picture_wh - centres).min() / cell_px, 0.4, -0.1),
        Cause.TOO_STEEP: _label(shortest / longest, 0.72, 0.6),
        Cause.TOO_SMALL: _label(longest * (grid.columns + 1.5) / min(grid.picture_wh), 0.35, 0.27),
        Cause.GLARE: _label(glaring, 0, 1.5),
        Cause.BLUR: _label(blur, 0.06, 0.14),
    }
    no_board = _label((pixels - covered) / len(centres), 0.15, 0)
    return (labels if no_board == 0 else {}) | {Cause.NO_BOARD: no_board}


def _framed(run: dict[str, Array], dice: Random) -> tuple[Array, Array, Grid]:
    """A picture, what hands and things hide in it, and where its board is or might have been."""
    short, size = round(_DRAWN_PX * dice.choice(_SHAPES)), int(run["size"])
    size_wh = (_DRAWN_PX, short) if dice.random() < 0.75 else (short, _DRAWN_PX)
    source, corners = run["picture"], run["corners"].astype(float)
    if not run["has_a_board"]:
        if dice.random() < 0.4:  # Aimed at anything on the table
            corners += [len(source) * dice.uniform(-0.35, 0.35) for _ in range(2)]
        if dice.random() < 0.15:
            source = np.dstack([cv2.resize(run["texture"], source.shape[:2]), np.zeros(source.shape[:2], np.uint8)])
    framing = _framing(dice, corners, size_wh)
    if run["has_a_board"] and dice.random() < _SQUARED_UP and cv2.contourArea(run["corners"]) > _SMALLEST_GRID_PX**2:
        size_wh, framing = (_DRAWN_PX, _DRAWN_PX), _squaring_up(dice, corners, size)
    border = dice.choice((cv2.BORDER_REPLICATE,) * 3 + (cv2.BORDER_CONSTANT,))
    beyond = (*(source[0, 0, :3].tolist() if dice.random() < 0.6 else [dice.randrange(256)] * 3), 0)
    framed = cv2.warpPerspective(source, framing, size_wh, None, cv2.INTER_LINEAR, border, beyond)
    matrix = cv2.getPerspectiveTransform(*np.array([_SQUARE * (size - 1), project(framing, corners)], np.float32))
    grid = Grid.from_matrix(matrix, size, size, size_wh)
    return cv2.cvtColor(framed, cv2.COLOR_BGRA2BGR), cv2.extractChannel(framed, 3), grid


def _sample(run: dict[str, Array], dice: Random) -> dict[str, Array]:
    picture, hidden, grid = _framed(run, dice)
    has_a_board, size, size_wh = run["has_a_board"], grid.columns, grid.picture_wh
    cell_px = min(grid.cell_px(), _DRAWN_PX / 5)

    def place(nearest: float, furthest: float) -> complex:
        offset = dice.uniform(nearest, furthest) * np.exp(1j * dice.uniform(0, math.tau))
        return complex(*grid.to_picture(np.add([(offset.real, offset.imag)], (size - 1) / 2))[0].clip(-999, 999))

    for _ in range(dice.choice((0, 0, 1, 2))):  # Beside the board
        radius = dice.uniform(0.5, 3.5)
        hidden |= lay_a_thing(dice, picture, place(size * 0.7 + radius, size * 2), radius * cell_px, run["texture"])
    if not has_a_board and dice.random() < 0.25:  # A photo of something else has many shapes of all sizes.
        for _ in range(dice.randint(3, 12)):
            lay_a_thing(dice, picture, place(0, size), dice.uniform(0.3, 3) * cell_px, run["texture"])
    if dice.random() < (0.33 if has_a_board else 0.4):
        hidden |= lay_a_thing(dice, picture, place(0, 3.5), dice.uniform(0.8, 3) * cell_px, run["texture"])
    picture = Augmenter(dice, round(cell_px), 0)(picture)
    veil = np.zeros_like(hidden)
    if dice.random() < 0.2:
        veil = add_glare(dice, picture, place(0, dice.choice((3, 3, 8))), dice.uniform(0.8, 2.5) * cell_px)
    if blur := dice.uniform(0.03, 0.35) * (dice.random() < 0.13):
        picture = _blurred(dice, picture, blur * cell_px)
    if dice.random() < 0.08:  # Faded, or dim
        contrast, black = dice.uniform(0.1, 0.5), dice.choice((0, dice.uniform(0, 130)))
        picture = np.asarray(cv2.convertScaleAbs(picture, alpha=contrast, beta=black), np.uint8)
    board = np.zeros_like(hidden)
    labels = {Cause.NO_BOARD: 1.0}
    if has_a_board:
        outline = grid.to_picture(_SQUARE * (size - 0.3) - 0.35).clip(-9999, 9999)
        cv2.fillConvexPoly(board, outline.round().astype(np.int32), (255,))
        labels = _labels(grid, board > 0, hidden > 127, veil > 150, blur)
    maps = np.zeros((_DRAWN_PX, _DRAWN_PX, 2), np.uint8)
    maps[: size_wh[1], : size_wh[0]] = cv2.merge([board, board & hidden])
    return {
        "pictures": overview_input(reduced(picture)),
        "causes": np.array([labels.get(cause, math.nan) for cause in CAUSES]),
        "maps": cv2.resize(maps, (MAP_PX, MAP_PX), interpolation=cv2.INTER_AREA).transpose(2, 0, 1) / 255,
    }


def batch(runs: list[dict[str, Array]], dice: Random) -> dict[str, Array]:
    samples = [_sample(run, dice) for run in runs]
    return {name: np.stack([each[name] for each in samples]).astype(np.float32) for name in samples[0]}


def inputs(arrays: dict[str, Array]) -> dict[str, Array]:
    return {"pictures": arrays["pictures"]}


def losses(outputs: tuple[Tensor, Tensor], arrays: dict[str, Array]) -> dict[str, Tensor]:
    """Each is one number a sample."""
    causes, maps = torch.from_numpy(arrays["causes"]), torch.from_numpy(arrays["maps"])
    named = functional.binary_cross_entropy_with_logits(outputs[0].flatten(1), causes.nan_to_num(), reduction="none")
    mapped = functional.binary_cross_entropy_with_logits(outputs[1], maps, reduction="none")
    return {"causes": (named * causes.isfinite()).sum(1), "maps": 6 * mapped.sum(1).mean((1, 2))}
