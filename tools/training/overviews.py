"""Renders the overview network's training pictures: a wide view of one table, with or without its board."""

import cmath
import math
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

from referee.board import SEATINGS, Board
from simulator.render.optics import Array
from simulator.render.setting import Setting
from simulator.render.studio import Studio
from simulator.scene import Hand, Head, Piece, Pose, Scene, Thing
from tools.training.sets import training_setting
from tools.training.textures import textures

_SIDE_PX, _TEXTURE_PX = 288, 96
_WITHOUT_A_BOARD, _FROM_THE_SIDE, _FROM_AFAR = 0.2, 0.16, 0.1
_FAR_AWAY = 60


def render_overview(seed: int, archive: Path) -> dict[str, Array]:
    """`corners` are the centres of the corner cells, or where they were before the board was taken away."""
    dice, (grains, cloths) = Random(f"overview {seed}"), textures(archive)
    setting = _seen_widely(dice, training_setting(dice, seed, 8))
    grain = np.rot90(dice.choice(grains), dice.randrange(4)).copy() if dice.random() < 0.4 else None
    studio = Studio(setting, None, grain, dice.choice(cloths) if dice.random() < 0.25 else None)
    size, scene = setting.board.size, _scene(dice, setting.board.size)
    corners = studio.centres_px(scene)[[0, size - 1, -1, -size]]
    has_a_board = dice.random() >= _WITHOUT_A_BOARD
    if not has_a_board:
        scene = _without_its_board(replace(scene, pieces=_loose_barrels(dice, size, 0) if dice.random() < 0.5 else ()))
    elif dice.random() < 0.2:
        scene = replace(scene, pieces=scene.pieces + _loose_barrels(dice, size, size + 1.5))
    picture = studio.shoot(scene, 0)
    texture = cv2.resize(dice.choice(cloths), (_TEXTURE_PX,) * 2, interpolation=cv2.INTER_AREA)
    return {
        "picture": np.dstack([picture, studio.covered | studio.under_heads | studio.under_things]),
        "corners": corners.astype(np.float32),
        "has_a_board": np.array(has_a_board),
        "size": np.array(size),
        "texture": cv2.convertScaleAbs(np.sqrt(texture), alpha=255),
    }


def _without_its_board(scene: Scene) -> Scene:
    """The board is pushed far away. Places are counted from it, so all else is moved back."""
    return Scene(
        tuple(replace(piece, x=piece.x + _FAR_AWAY) for piece in scene.pieces),
        tuple(replace(hand, x=hand.x + _FAR_AWAY) for hand in scene.hands),
        heads=tuple(replace(head, x=head.x + _FAR_AWAY) for head in scene.heads),
        board_shift=(-_FAR_AWAY, 0, 0),
    )


def _loose_barrels(dice: Random, size: int, nearest: float) -> tuple[Piece, ...]:
    """A few untidy rows on the table, whose middle is at least so many cells from the board's."""
    middle = (size - 1) / 2 * (1 + 1j) + cmath.rect(dice.uniform(nearest, nearest + 5), dice.uniform(0, math.tau))
    rows, columns, untidy = dice.randint(1, 3), dice.randint(2, 5), dice.choice((0.05, 0.1, 0.25))
    step = cmath.rect(dice.uniform(0.85, 1.1) + 2 * untidy, dice.uniform(0, math.tau))
    places = (
        middle + step * complex(dice.gauss(column - columns / 2, untidy), dice.gauss(row - rows / 2, untidy))
        for row in range(rows)
        for column in range(columns)
    )
    return tuple(
        Piece(dice.randrange(4), at.real, at.imag, 0, dice.choice((0, 0, 0.5, 1)), dice.uniform(0, math.tau), serial)
        for serial, at in enumerate(places, 200)
    )


def _seen_widely(dice: Random, setting: Setting) -> Setting:
    steep = dice.random() < _FROM_THE_SIDE
    lens = replace(
        setting.lens,
        picture_wh=(_SIDE_PX, _SIDE_PX),
        fill=dice.uniform(0.1, 0.25) if dice.random() < _FROM_AFAR else dice.uniform(0.33, 0.55),
        field_of_view=math.radians(dice.uniform(35, 55) if steep else dice.uniform(50, 85)),
        tilt=math.radians(dice.uniform(50, 68) if steep else dice.uniform(0, dice.choice((15, 42)))),
        roll=dice.gauss(0, 0.3),
        blur=dice.uniform(0.3, 0.5),
        noise=setting.lens.noise / 2,
    )
    return replace(setting, lens=lens, clutter=dice.random() < 0.6, hand_size=min(setting.hand_size, 4))


def _scene(dice: Random, size: int) -> Scene:
    """Mostly a start position. Hands, heads and things may be over the board or beside it."""
    if dice.random() < 0.7:
        owners = Board(size).homes(dice.choice(SEATINGS))
        symbols = {at: "SWNE".index(seat) for at, seat in enumerate(owners) if seat}
        flipped = 0.0
    else:
        symbols = {at: dice.randrange(4) for at in dice.sample(range(size**2), dice.randint(0, size**2 // 2))}
        flipped = dice.random()
    pieces = tuple(
        Piece(symbol, at % size, at // size, 0, float(dice.random() < flipped), dice.uniform(0, math.tau), at)
        for at, symbol in symbols.items()
    )

    def place(nearest: float, furthest: float) -> tuple[float, float, float]:
        bearing, out = dice.uniform(0, math.tau), dice.uniform(nearest, furthest)
        return (size - 1) / 2 + out * math.cos(bearing), (size - 1) / 2 + out * math.sin(bearing), bearing

    def some(*counts: int) -> range:
        return range(dice.choices(range(len(counts)), counts)[0])

    hands = (
        Hand(dice.randrange(10**6), *place(-2, 7), dice.random(), 0, dice.choice(tuple(Pose))) for _ in some(16, 3, 1)
    )
    heads = (Head(dice.randrange(10**6), x, y, 3, way) for x, y, way in (place(2, 8) for _ in some(10, 1)))
    things = (Thing(dice.choice(("cup", "phone")), *place(0, 9)) for _ in some(6, 1))
    return Scene(pieces, tuple(hands), tuple(things), heads=tuple(heads))
