"""Rendered sets, seen through vision alone."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.follow.keeper import GridKeeper
from calibration.grid import Grid
from referee.reading import likeliest
from referee.state import State
from simulator.people.script import Script
from simulator.render.studio import Studio
from simulator.render.variety import any_setting
from simulator.scene import Scene
from vision.barrels.faces import FaceReader
from vision.frames import Frame
from vision.pipeline import VisionPipeline


def blurred(table, cells):
    return lambda picture: cv2.GaussianBlur(picture, (0, 0), cells * np.hypot(*(table.centres[1] - table.centres[0])))


class Table:
    """The grid is given, so that only what comes after it is tested."""

    def __init__(self, seed, seats="SN", grade="life", always=(), **parts):
        """Each of `parts` is what to change in that part of the setting."""
        usual = any_setting(seed, grade, always=always)
        setting = replace(usual, **{name: replace(getattr(usual, name), **changes) for name, changes in parts.items()})
        self.studio, self.state = Studio(setting), State.start(tuple(seats))
        self.scene, self.time = Script(self.state, seed).scene_at(0), 0.0
        self.centres = self.studio.centres_px(Scene())
        grid = Grid.from_corners(self.centres[[0, 5, 35, 30]], 6, 6, setting.lens.picture_wh)
        self.vision, self.faces = VisionPipeline(6, 6, GridKeeper(6, 6, grid, by_hand=True)), FaceReader(6)

    def see(self, scene=None, spoil=np.asarray, seconds=0.2, still=False):
        """The reading of one frame."""
        self.time += seconds
        frame = Frame(spoil(self.studio.shoot(scene or self.scene, self.time)), self.time)
        self.observation = self.vision.see(frame, still)
        return self.faces.read(frame, self.observation, self.vision)

    def shows(self, scene=None):
        return "".join(map(likeliest, self.see(scene, still=True).costs))

    def begin(self):
        self.see(still=True)
        self.faces.begin_game(self.state.seats, self.state.faces, self.vision)
        return self
