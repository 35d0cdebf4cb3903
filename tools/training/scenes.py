"""Renders the training pictures: short runs of rectified views of one set, with their truth."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

from simulator.render.optics import Array
from simulator.render.setting import Setting
from simulator.render.studio import Studio
from simulator.scene import Hand, Head, Piece, Pose, Scene, Thing
from tools.training.sets import is_ovo, rectified_camera, training_setting
from tools.training.textures import textures
from vision.model import cell_net, hand_net

CLEAR_VIEWS = 2
"""The first views of a run have no hand in them."""
EMPTY, PLAIN, SYMBOL, SOME_PIECE, OFF_THE_BOARD = range(5)
_LIES_ON = 0.7
"""Cells from a fallen barrel within which an empty cell counts as hidden."""

Place = tuple[int, int]
Pieces = dict[Place, Piece]


@dataclass(frozen=True)
class Format:
    window: int
    """The picture's side in cells."""
    drawn_px: int
    cell_px: int
    points: int
    """Of the cover map, to a cell's side."""
    views: int
    played_before: tuple[int, ...]
    """The views before which barrels are moved."""
    hands: tuple[int, ...]
    """How many hands a later view has is drawn from these."""


FORMATS = {
    "cells": Format(8, 36, cell_net.CELL_PX, 4, 5, (1, 2, 3), (0, 0, 1, 1, 1)),
    "hands": Format(6 + 2 * hand_net.MARGIN, 16, hand_net.CELL_PX, hand_net.POINTS, 9, (1, 5), (0, *[1] * 6, 2, 2, 2)),
}


class _Run:
    def __init__(self, form: Format, seed: int, archive: Path) -> None:
        self.form, self.dice = form, Random(f"run {seed}")
        dice, (grains, cloths) = self.dice, textures(archive)
        self.setting = setting = training_setting(dice, seed, form.window)
        self.size = setting.board.size
        self.first = (form.window - self.size) // 2
        self.camera = rectified_camera(dice, setting, form.window, form.drawn_px)
        self.grain = np.rot90(dice.choice(grains), dice.randrange(4)).copy() if dice.random() < 0.4 else None
        self.cloth = dice.choice(cloths) if dice.random() < 0.35 else None
        self.studio = Studio(setting, self.camera, self.grain, self.cloth)
        self.sloppy = dice.uniform(0.005, 0.04) if setting.board.depth else dice.uniform(0.02, 0.11)
        self.flipped = dice.choice((0.0, 0.4, 0.6, 0.7, 0.9))
        self.cells = [(x, y) for y in range(self.size) for x in range(self.size)]
        self.misfit = np.array([dice.gauss(0, 0.012) for _ in range(6)]).reshape(2, 3) * (0.6, 0.6, 3.5)

    def place(self, cell: Place, like: Piece | None = None) -> Piece:
        dice = self.dice
        x, y = (at + min(max(dice.gauss(0, self.sloppy), -0.24), 0.24) for at in cell)
        if dice.random() < 0.03:  # Elbowed off its centre
            far, way = dice.uniform(0.15, 0.38), dice.uniform(0, math.tau)
            x, y = cell[0] + far * math.cos(way), cell[1] + far * math.sin(way)
        spin = dice.gauss(0, 0.06) if self.setting.pieces.shape == "tile" else dice.uniform(0, math.tau)
        if like:
            return replace(like, x=x, y=y, spin=spin)
        flip = float(is_ovo(self.setting) and dice.random() < self.flipped)
        return Piece(dice.randrange(4), x, y, 0.0, flip, spin, dice.randrange(1, 30000))

    def opening(self) -> Pieces:
        dice, last = self.dice, self.size - 1
        share = dice.choice((0.0, 0.15, 0.3, 0.3, 0.35, 0.45, 0.55))
        full = dice.sample([(0, 0), (0, last), (1, 0), (1, last)], dice.choice((0, 0, 1, 2)))
        rows = [cell for cell in self.cells if any(cell[axis] == at for axis, at in full)]
        taken = [cell for cell in self.cells if dice.random() < (0.9 if cell in rows else share / (1 + len(full)))]
        return {cell: self.place(cell) for cell in taken}

    def played_on(self, before: Pieces) -> Pieces:
        dice, pieces = self.dice, dict(before)
        for _ in range(dice.choice((2, 4, 6, 9))):
            if pieces and dice.random() < 0.9:
                del pieces[dice.choice(list(pieces))]
            cell = dice.choice(self.cells)
            pieces[cell] = self.place(cell)
        for cell in dice.sample(list(pieces), min(len(pieces), dice.randint(0, 4))):
            pieces[cell] = self.place(cell, pieces[cell] if dice.random() < 0.55 else None)
        if is_ovo(self.setting) and pieces and dice.random() < 0.25:
            cell = dice.choice(list(pieces))
            pieces[cell] = self.knocked_over(pieces.pop(cell), cell, pieces)
        return pieces

    def knocked_over(self, piece: Piece, cell: Place, others: Pieces) -> Piece:
        """It lies where there is room, up to half way to the next cell. It may have rolled."""
        dice = self.dice
        far = dice.uniform(dice.choice((0, 0.35)), 0.55)
        ways = [dice.uniform(0, math.tau) for _ in range(dice.choice((2, 8)))]
        places = {way: (cell[0] + far * math.cos(way), cell[1] + far * math.sin(way)) for way in ways}
        way = max(ways, key=lambda way: min((math.dist(places[way], other) for other in others), default=0))
        spin = way + dice.choice((0, math.pi)) + dice.gauss(0, dice.choice((0.1, 1)))
        return replace(piece, x=places[way][0], y=places[way][1], flip=0.5, spin=spin)

    def hand(self, pieces: Pieces) -> tuple[Hand, Piece | None]:
        """With the barrel that it holds aloft."""
        dice, middle = self.dice, (self.size - 1) / 2
        bearing, back = dice.uniform(0, math.tau), dice.choice((0, 0, 1.5, 3, 4.5))
        x, y = (middle + dice.uniform(-2.8, 2.8) + back * way(bearing) for way in (math.cos, math.sin))
        speed = dice.choice((0, 5, 15))
        moving = (dice.gauss(0, speed), dice.gauss(0, speed))
        hand = Hand(dice.randrange(10**6), x, y, bearing, dice.uniform(0.5, 2.2), dice.random(), Pose.PINCH, moving)
        gripping = dice.choice((Pose.PINCH,) * 4 + (Pose.CUPPED,))
        doing = dice.choices(("hover", "touch", "carry", "tilt", "point", "rest"), (4, 7, 3, 2, 1.5, 1.5))[0]
        if doing == "touch" and pieces:
            piece = dice.choice(list(pieces.values()))
            return replace(
                hand, x=piece.x, y=piece.y, lift=0, grip=dice.uniform(0.6, 1), pose=gripping, speed=(0, 0)
            ), None
        if doing in ("carry", "tilt"):
            flip = dice.uniform(0.3, 0.8) if doing == "tilt" else dice.randrange(2)
            hand = replace(hand, lift=dice.uniform(0.25, 1.6), grip=1, pose=gripping)
            return hand, replace(self.place((0, 0)), x=x, y=y, lift=hand.lift, flip=flip)
        if doing in ("point", "rest"):
            return replace(hand, lift=dice.uniform(0, 1), pose=Pose.POINT if doing == "point" else Pose.FLAT), None
        return hand, None

    def head(self) -> Head:
        dice, middle = self.dice, (self.size - 1) / 2
        bearing, out = dice.uniform(0, math.tau), dice.uniform(1.5, 4.5) + self.setting.hand_size / 2
        x, y = middle + out * math.cos(bearing), middle + out * math.sin(bearing)
        return Head(dice.randrange(10**6), x, y, dice.uniform(3, 8), bearing)

    def views(self) -> list[dict[str, Array]]:
        dice, pieces = self.dice, self.opening()
        outside = self.size - 0.5 + self.setting.board.margin + 0.4
        beside = tuple(replace(self.place((0, y)), x=outside) for y in range(dice.choice((0, 0, 0, 0, 3))))
        lamp, views = dice.random() < 0.9, []
        for number in range(self.form.views):
            if number in self.form.played_before:
                pieces = self.played_on(pieces)
            if number and dice.random() < 0.12:
                lamp = not lamp
            if number == 3 and dice.random() < 0.15:
                light = Setting.from_seed(dice.getrandbits(30), "hard").light
                self.studio = Studio(replace(self.setting, light=light), self.camera, self.grain, self.cloth)
            busy = number >= CLEAR_VIEWS
            hands = [self.hand(pieces) for _ in range(dice.choice(self.form.hands) * busy)]
            thing = Thing(
                dice.choice(("cup", "phone")), dice.uniform(-2, 7), dice.choice((-1.5, 0, 6.3)), dice.random()
            )
            scene = Scene(
                (*pieces.values(), *beside, *(held for _, held in hands if held)),
                tuple(hand for hand, _ in hands),
                (thing,) if number == self.form.views - 1 and dice.random() < 0.35 else (),
                lamp=lamp,
                bands=dice.uniform(0, 0.4) if dice.random() < 0.04 else 0.0,
                heads=(self.head(),) if busy and dice.random() < 0.1 else (),
                glare=(dice.uniform(0, 5), dice.uniform(0, 5), dice.uniform(1, 3), 0.6 * max(dice.uniform(-15, 1), 0)),
            )
            views.append(self.view(scene, pieces, hands, 10.0 * number))
        return views

    def view(
        self, scene: Scene, pieces: Pieces, hands: list[tuple[Hand, Piece | None]], time: float
    ) -> dict[str, Array]:
        dice, form, studio = self.dice, self.form, self.studio
        picture: Array | None = studio.shoot(scene, time)
        if dice.random() < 0.6 and picture is not None:
            packed = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, dice.randint(50, 95)))[1]
            picture = cv2.imdecode(packed, cv2.IMREAD_COLOR)
        assert picture is not None
        # The grid is never quite right, and shifts a little between views.
        shake, drawn = dice.choice((0.003, 0.01, 0.03)), form.window * form.drawn_px
        misfit = self.misfit + np.array([[0, 0, dice.gauss(0, shake)], [0, 0, dice.gauss(0, shake)]])
        linear, centre = np.eye(2) + misfit[:, :2], np.full(2, (drawn - 1) / 2)
        warp = np.column_stack([linear, centre + misfit[:, 2] * form.drawn_px - linear @ centre])

        def rectified(image: Array, cell_px: int) -> Array:
            moved = cv2.warpAffine(image, warp, (drawn, drawn), None, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE)
            return cv2.resize(moved, (form.window * cell_px,) * 2, interpolation=cv2.INTER_AREA)

        def in_cells(x: float, y: float, height: float) -> Array:
            return np.asarray((warp @ (*self.camera.project([(x, y, height)])[0], 1) + 0.5) / form.drawn_px - 0.5)

        shape, look = (form.window, form.window), self.setting.pieces
        content = np.full(shape, OFF_THE_BOARD, np.uint8)
        content[self.first : self.first + self.size, self.first : self.first + self.size] = EMPTY
        # What counts as the same content, and as the very same placing of it
        kind, placing = np.zeros(shape, np.int16), np.zeros(shape, np.int16)
        top, lying = np.zeros((*shape, 3), np.float16), np.zeros(shape, np.uint8)
        for (x, y), piece in pieces.items():
            at = (y + self.first, x + self.first)
            content[at] = SOME_PIECE if not is_ovo(self.setting) else PLAIN if piece.flip else SYMBOL
            kind[at] = 1 if piece.flip else 2 + (piece.symbol % 2 if look.symbols[0] == " " else piece.symbol)
            placing[at] = 1 + hash(piece) % 30000
            for under in self.cells if piece.flip == 0.5 else ():
                if under == (x, y) or (under not in pieces and math.dist(under, (piece.x, piece.y)) < _LIES_ON):
                    lying[under[1] + self.first, under[0] + self.first] = 1
            height, radius = look.height - self.setting.board.sunk, look.radius * (1 - look.bulge)
            centre_of_top = in_cells(piece.x, piece.y, height)
            top[at] = *(centre_of_top - at[::-1]), in_cells(piece.x + radius, piece.y, height)[0] - centre_of_top[0]
        # For each hand: x, y, bearing, and the truth of the hand network's four finger channels
        fingers = np.full((2, 7), np.nan, np.float16)
        for row, (hand, held) in zip(fingers, hands, strict=False):
            grips = hand.pose in (Pose.PINCH, Pose.CUPPED)
            state = hand.pose != Pose.FLAT, grips * max(1 - 2 * hand.lift, 0), bool(held), bool(held and held.flip % 1)
            row[:] = (*in_cells(hand.x, hand.y, cell_net.VIEW_HEIGHT + hand.lift / 2), hand.bearing, *state)
        places = np.stack(np.meshgrid(*map(np.arange, shape)), axis=-1) - self.first
        return {
            "picture": rectified(picture, form.cell_px),
            "cover": rectified(cv2.merge([studio.covered, studio.under_heads, studio.under_things]), form.points),
            "lean": ((places - self.camera.position[:2]) / (self.camera.position[2] - 0.5)).astype(np.float16),
            **{"content": content, "kind": kind, "placing": placing, "top": top, "lying": lying, "fingers": fingers},
        }


def render_views(name: str, seed: int, archive: Path) -> dict[str, Array]:
    """`name` is one of `FORMATS`."""
    views = _Run(FORMATS[name], seed, archive).views()
    return {key: np.array([view[key] for view in views]) for key in views[0]}
