"""Rendered photos of the start position, and the faults that need the table to be rendered again."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from random import Random
from typing import Any

import numpy as np

from calibration.grid import Grid
from referee.board import SEATINGS
from referee.causes import Cause
from referee.state import State
from simulator.people.script import Script
from simulator.render.setting import Setting
from simulator.render.studio import Studio
from simulator.render.variety import any_setting
from simulator.scene import Hand, Head, Pose, Scene, Thing
from tools.stills.spoiling import Photo
from vision.frames import Picture


@dataclass(frozen=True)
class Table:
    setting: Setting
    start: State
    scene: Scene
    dice: Random

    @classmethod
    def from_seed(cls, seed: int) -> "Table":
        dice = Random(f"still {seed}")
        start = State.start(dice.choice(SEATINGS))
        setting = any_setting(seed, dice.choice(("life", "life", "home", "hard")))
        return cls(setting, start, Script(start, seed).scene_at(0), dice)

    def photo(self) -> Photo:
        studio = Studio(self.setting)
        corners = studio.centres_px(self.scene)[[0, 5, 35, 30]]
        grid = Grid.from_corners(corners, 6, 6, self.setting.lens.picture_wh)
        return Photo(studio.shoot(self.scene, 0), grid, self.dice)

    def with_scene(self, **changes: Any) -> Picture:
        return Studio(self.setting).shoot(replace(self.scene, **changes), 0)

    def with_setting(self, part: str, **changes: Any) -> Picture:
        changed: dict[str, Any] = {part: replace(getattr(self.setting, part), **changes)}
        return Studio(replace(self.setting, **changed)).shoot(self.scene, 0)

    def place(self) -> tuple[float, float]:
        return self.dice.uniform(1, 4), self.dice.uniform(1, 4)


def _hand(table: Table, pose: Pose) -> Picture:
    return table.with_scene(hands=(Hand(0, *table.place(), table.dice.uniform(0, math.tau), 0.3, pose=pose),))


def _head(table: Table) -> Picture:
    bearing = table.dice.uniform(0, math.tau)
    return table.with_scene(heads=(Head(0, 2.5 + 4 * math.cos(bearing), 2.5 + 4 * math.sin(bearing), 3, bearing),))


def _cup(table: Table) -> Picture:
    return table.with_scene(things=(Thing("cup", *table.place()),))


def _far(table: Table) -> Picture:
    return table.with_setting("lens", fill=table.dice.uniform(0.14, 0.2))


def _near(table: Table) -> Picture:
    first = table.dice.uniform(1.35, 1.6)
    return _cut_off(table, ({"fill": first + 0.1 * step} for step in count()))


def _aimed_aside(table: Table) -> Picture:
    first = table.dice.choice((-1, 1)) * table.dice.uniform(3, 4)
    return _cut_off(table, ({"aim": (0, first * (1 + 0.1 * step))} for step in count()))


def _cut_off(table: Table, lenses: Iterator[dict[str, Any]]) -> Picture:
    """Through the first of these lenses that leaves the centre of a cell out of the picture."""
    while True:
        lens = replace(table.setting.lens, **next(lenses))
        studio = Studio(replace(table.setting, lens=lens))
        centres = studio.centres_px(table.scene)
        if (centres < 0).any() or (centres > lens.picture_wh).any():
            return studio.shoot(table.scene, 0)


def _from_the_side(table: Table) -> Picture:
    return table.with_setting("lens", tilt=math.radians(table.dice.uniform(55, 65)))


def _pale_ink(table: Table) -> Picture:
    look = table.setting.pieces
    ink = tuple(np.multiply(look.sticker or look.woods[0], table.dice.uniform(0.85, 0.93)).tolist())
    return table.with_setting("pieces", inks=(ink,) * 4, end_marks=())


def _one_symbol(table: Table) -> Picture:
    look = table.setting.pieces
    return table.with_setting(
        "pieces", symbols=look.symbols[:1] * 4, outlined=look.outlined[:1] * 4, inks=look.inks[:1] * 4, numbered=False
    )


def _one_barrel(table: Table, **changes: Any) -> Picture:
    one, *others = table.dice.sample(table.scene.pieces, len(table.scene.pieces))
    return table.with_scene(pieces=(replace(one, **changes), *others))


def _under_way(table: Table) -> Picture:
    cells = table.dice.sample(range(36), len(table.scene.pieces))
    moved = zip(table.scene.pieces, cells, strict=True)
    return table.with_scene(pieces=tuple(replace(piece, x=at % 6, y=at // 6, flip=at % 2) for piece, at in moved))


def _board_taken_away(table: Table) -> Picture:
    return table.with_scene(board_shift=(-40, 0, 0))


STAGING: dict[str, tuple[Cause, Callable[[Table], Picture]]] = {
    "flat hand": (Cause.COVERED, partial(_hand, pose=Pose.FLAT)),
    "reaching hand": (Cause.COVERED, partial(_hand, pose=Pose.PINCH)),
    "head": (Cause.COVERED, _head),
    "cup": (Cause.COVERED, _cup),
    "far": (Cause.TOO_SMALL, _far),
    "near": (Cause.CUT_OFF, _near),
    "aimed aside": (Cause.CUT_OFF, _aimed_aside),
    "from the side": (Cause.TOO_STEEP, _from_the_side),
    "pale ink": (Cause.FAINT_SYMBOLS, _pale_ink),
    "one symbol": (Cause.ALIKE_SYMBOLS, _one_symbol),
    "barrel missing": (Cause.NOT_SET_UP, partial(_one_barrel, x=-40)),
    "barrel moved": (Cause.NOT_SET_UP, partial(_one_barrel, x=2, y=3)),
    "barrel flipped": (Cause.NOT_SET_UP, partial(_one_barrel, flip=1)),
    "game under way": (Cause.NOT_SET_UP, _under_way),
    "no barrels": (Cause.NOT_SET_UP, partial(Table.with_scene, pieces=())),
    "bare table": (Cause.NO_BOARD, _board_taken_away),
}
