"""Paints things and reflections over a finished picture. These are not the ones that `tools.stills` measures with."""

import math
import string
from random import Random

import cv2
import numpy as np

from simulator.render.optics import Array


def lay_a_thing(dice: Random, picture: Array, middle: complex, radius: float, texture: Array) -> Array:
    """Paper, a cloth, a book or a plate, with its shadow. Changes the picture, and returns what it hides."""
    hidden = _outline(dice, picture.shape[:2], middle, radius)
    if dice.random() < 0.6:
        shift = np.array([[1, 0, dice.gauss(0, radius / 15)], [0, 1, dice.gauss(0, radius / 15)]])
        shadow = cv2.blur(cv2.warpAffine(hidden, shift, hidden.shape[::-1]), (5, 5))
        shares = cv2.bitwise_not(cv2.convertScaleAbs(shadow, alpha=dice.uniform(0.1, 0.5)))
        cv2.multiply(picture, cv2.cvtColor(shares, cv2.COLOR_GRAY2BGR), picture, scale=1 / 255)
    under = [round(each) for each in cv2.mean(picture, hidden)[:3]]
    look = _look(dice, texture, _near(dice, under) if dice.random() < 0.25 else _colour(dice))
    warp: Array = cv2.getRotationMatrix2D(
        (len(look) / 2,) * 2, dice.uniform(0, 360), dice.uniform(1.5, 3.5) * radius / len(look)
    )
    warp[:, 2] += (middle.real - len(look) / 2, middle.imag - len(look) / 2)
    cv2.copyTo(cv2.warpAffine(look, warp, hidden.shape[::-1], borderMode=cv2.BORDER_REPLICATE), hidden, picture)
    return hidden


def add_glare(dice: Random, picture: Array, middle: complex, radius: float) -> Array:
    """Changes the picture, and returns how white the veil is."""
    width = round(radius * dice.uniform(0.25, 1.1)) + 3
    veil = cv2.blur(cv2.blur(_outline(dice, picture.shape[:2], middle, radius), (width, width)), (width, width))
    veil = cv2.convertScaleAbs(veil, alpha=dice.choice((dice.uniform(0.1, 0.4), 1, dice.uniform(0.8, 1.4))))
    cv2.add(picture, cv2.multiply(~picture, cv2.cvtColor(veil, cv2.COLOR_GRAY2BGR), scale=1 / 255), picture)
    return veil


def _outline(dice: Random, shape: tuple[int, ...], middle: complex, radius: float) -> Array:
    """An oval or a rectangle, which may be crumpled."""
    points = np.exp(1j * np.linspace(0, math.tau, 32, endpoint=False))
    if dice.random() < 0.75:
        points /= np.maximum(np.abs(points.real), np.abs(points.imag))
    if dice.random() < 0.4:
        points *= 1 + sum(dice.gauss(0, 0.07) * np.cos(k * np.angle(points) + dice.uniform(0, 7)) for k in range(2, 7))
    stretch, turn = math.exp(dice.gauss(0, 0.25)), dice.uniform(0, math.tau) * (dice.random() < 0.8)
    points = middle + radius * (points.real * stretch + 1j * points.imag / stretch) * np.exp(1j * turn)
    mask = np.zeros(shape, np.uint8)
    return cv2.fillPoly(mask, [np.column_stack([points.real, points.imag]).round().astype(np.int32)], (255,))


def _colour(dice: Random) -> list[int]:
    grey = dice.choice((dice.randrange(256), dice.randrange(170, 256)))
    return _near(dice, [grey] * 3, dice.choice((3, 25, 80, 80)))


def _near(dice: Random, colour: list[int], spread: float = 22) -> list[int]:
    return [min(max(round(dice.gauss(each, spread)), 0), 255) for each in colour]


def _repeating(dice: Random, side: int) -> Array:
    """A random motif from 0 to 1, repeated as in a weave or a print, and rumpled."""
    random, points = np.random.default_rng(dice.getrandbits(32)), dice.choice((2, 2, 3, 4))
    motif = cv2.normalize(random.random((points, points), np.float32), np.empty(0), 0, 1, cv2.NORM_MINMAX)
    rumples = cv2.resize(random.normal(0, dice.uniform(0, 3), (4, 4, 2)), (side, side), interpolation=cv2.INTER_CUBIC)
    places = (np.indices((side, side)).transpose(1, 2, 0) + rumples) * points / (3 * 7 ** dice.random())
    return cv2.remap(motif, places.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def _look(dice: Random, texture: Array, colour: list[int]) -> Array:
    side = len(texture)
    look = texture.copy() if dice.random() < 0.2 else np.full_like(texture, colour)
    ink = dice.choice((_colour(dice), _colour(dice), [40, 40, 40], [each // 2 for each in colour]))
    step = dice.randint(4, 16)
    match dice.choice(("plain", "plain", "print", "print", "stripes", "checks", "fabric", "fabric", "fabric")):
        case "print":
            scale = dice.choice((0.3, 0.3, 1.2))
            for top in range(10, side, round(30 * scale) + 2)[: dice.choice((1, 2, 20))]:
                text = "".join(dice.choices(string.ascii_letters + "   ", k=20))
                cv2.putText(look, text, (4, top + 15), cv2.FONT_HERSHEY_DUPLEX, scale, ink, round(2 * scale + 0.2))
            for _ in range(dice.choice((0, 0, 1, 3))):
                middle, axes = [dice.randrange(side) for _ in range(2)], [dice.randint(4, side // 4) for _ in range(2)]
                cv2.ellipse(look, middle, axes, 0, 0, 360, _colour(dice), -1)
        case "stripes" | "checks" as kind:
            bands = np.arange(side) // step % 2 * dice.uniform(0.1, 0.5)
            shares = bands[:, None] + bands * (kind == "checks")
            look = (look + shares[..., None] * (np.array(ink) - look)).astype(np.uint8)
        case "fabric":
            shares = _repeating(dice, side)[..., None] * dice.uniform(0.1, 1)
            look = (look + shares * (np.array(ink) - look)).astype(np.uint8)
    depth = dice.choice((0, 12, 70))
    folds = np.array([[[255 - round(depth * dice.random())] * 3 for _ in range(4)] for _ in range(4)], np.uint8)
    return cv2.multiply(look, cv2.resize(folds, (side, side), interpolation=cv2.INTER_CUBIC), scale=1 / 255)
