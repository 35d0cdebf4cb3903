"""A pipeline that reads how far a scripted game has got from two squares of the picture, and a table around it."""

import queue
import random
import threading
import time
from dataclasses import replace

import cv2
import numpy as np

from calibration.detect.finder import NoGrid
from calibration.detect.finder import Problem as GridProblem
from calibration.grid import Grid
from ovo.appliance.signals import Signals
from ovo.appliance.systemd import Watchdog
from ovo.live.assembly import LiveApp
from ovo.live.feeds import CameraFeed
from referee.corrections import correct
from referee.events import Action, Correction, Foul, Outcome
from referee.game import Game
from referee.rules import judge_call, judge_move, legal_moves
from referee.state import State
from referee.view import Standing, Status
from vision.frames import Frame
from vision.sources import Source, SourceError, SourceProblem

NO_BOARD, CLEARED, FAULT = 60, 61, 62
PATIENCE = 60


def scripted_game(turns=6, seed=1, seats=("S", "N")):
    """A foul that is put back, random moves, and wrong calls until South is left."""
    game = Game(State.start(seats))
    game = game.then(replace(judge_move(game.state, "S", "d1", "d4"), outcome=Outcome.PUT_BACK))
    choice = random.Random(seed).choice
    for _ in range(turns):
        game = game.then(choice(legal_moves(game.state, game.state.turn or "S")))
    for seat in seats[1:]:
        game = game.then(judge_call(game.state, seat))
    return game


GAME = scripted_game()
END = len(GAME.events)


def untimed(game):
    return Game(game.start, tuple(replace(event, time=None) for event in game.events))


def picture(step, hand=False, size_wh=(160, 120)):
    drawn = np.full((size_wh[1], size_wh[0], 3), 120, np.uint8)
    drawn[:32, :32], drawn[:32, 32:64] = step * 4 + 2, 255 * hand
    return drawn


def write_video(path, steps, fps=5):
    """Each step lasts a second, and begins with a hand in view."""
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), fps, (160, 120))
    for step in steps:
        for frame in range(fps):
            video.write(picture(step, hand=frame == 0))
    video.release()
    return path


class ScriptedPipeline:
    """Step N shows the game after N events. Its foul is open at step 1, and put back from step 2."""

    script = GAME

    def __init__(self, size, rules):
        self.size, self.rules = size, rules
        self.standing = Standing(Status.NO_BOARD)
        self.grid = self.problem = self.reading = None
        self.hand_in_view = self.blurred = False
        self.memory_revision = 0
        self.restored = self.corners = None
        self._played, self._time, self._wh = 0, 0.0, (160, 120)

    def feed(self, frame):
        step = int(frame.picture_bgr[4:12, 4:12].mean()) // 4
        if step == FAULT:
            raise ZeroDivisionError
        self._time, self._wh = frame.time, frame.picture_bgr.shape[1::-1]
        self.hand_in_view = bool(frame.picture_bgr[8, 24 if max(self._wh) < 100 else 48, 0] > 127)
        if step == NO_BOARD:
            self.grid, self.problem = None, NoGrid(GridProblem.LARGER_GRID, (8, 8))
            return self.standing
        self.grid = self.grid or self._grid([(40, 40), (120, 40), (120, 100), (40, 100)])
        game = self.standing.game
        if step == CLEARED:
            return (
                self._stand(game.then(Correction(Action.CLEARED, time=self._time)))
                if game and not game.over
                else self.standing
            )
        if game is None or (game.over and step == 0):
            self._played, self.memory_revision = 0, self.memory_revision + 1
            game = Game(State.start(self.script.start.seats, self.size, self.rules))
            self.standing = Standing(Status.PLAYING, game, self.standing.number + 1)
        while self._played < step and not game.over:
            if game.warning:
                game = Game(
                    game.start,
                    tuple(replace(e, outcome=Outcome.PUT_BACK) if e == game.warning else e for e in game.events),
                )
            event = replace(self.script.events[self._played], time=round(self._time, 2))
            game = game.then(replace(event, outcome=Outcome.OPEN) if isinstance(event, Foul) else event)
            self._played += 1
            self._stand(game)
        return self.standing

    def finish(self):
        return self.standing

    def correct(self, command):
        game = self.standing.game
        if command.action == Action.NEW_GAME and game and game.over:
            self.standing = Standing(Status.WAITING, None, self.standing.number)
            return self.standing
        return self._stand(correct(game, command, self._time, self.rules))

    def set_rules(self, rules):
        self.rules = rules

    def seat_computers(self, seats):
        self.computers = seats

    def learn_peek(self, cell, since):
        return False

    def set_corners(self, corners_px):
        self.grid = corners_px and self._grid(corners_px)
        self.corners = corners_px and [list(corner) for corner in corners_px]

    def memory(self):
        return {"version": 1, "corners": self.corners}

    def restore(self, memory, game):
        if memory is not None and memory.get("version") != 1:
            raise ValueError("unusable")
        self.restored, self.corners = memory, memory and memory.get("corners")
        if game:
            self._played = sum(not isinstance(event, Correction) for event in game.events)
            self._stand(game)

    def symbols(self):
        game = self.standing.game
        return {seat: np.full((8, 8, 3), ord(seat), np.uint8) for seat in game.start.seats} if game else {}

    def trace(self):
        return b'{"played": %d}\n' % self._played

    def _grid(self, corners):
        return Grid.from_corners(corners, self.size, self.size, self._wh)

    def _stand(self, game):
        self.standing = Standing(Status.OVER if game.over else Status.PLAYING, game, self.standing.number)
        return self.standing


class LongPipeline(ScriptedPipeline):
    script = scripted_game(turns=52, seats=("S", "W", "N", "E"))


class HeldCamera(Source):
    """Gives what the test puts in: frames, or errors to raise."""

    live, wedged = True, False

    def __init__(self):
        self.items, self.switched = queue.SimpleQueue(), []

    def read(self):
        item = self.items.get()
        if isinstance(item, Exception):
            raise item
        return item

    def switch(self, name):
        self.switched.append(name)


class _HeldFeed(CameraFeed):
    def seconds_until_due(self):
        return 0.0 if not self.source.items.empty() else 1.0

    def cameras(self):
        return [("usb:0", "A camera")]


class RunningTable:
    """An evening at a table with a held camera, in a thread."""

    def __init__(self, data, flags=None, open_feed=None, signals=None, watchdog=None, pipeline=ScriptedPipeline):
        self.camera, self.pipelines, self.time = HeldCamera(), [], 0.0

        def make(size, rules):
            self.pipelines.append(pipeline(size, rules))
            return self.pipelines[-1]

        open_feed = open_feed or (lambda _: _HeldFeed(self.camera))
        self.app = LiveApp(data, flags or {}, open_feed, make, signals or Signals(), watchdog or Watchdog())
        self.table, self.library, self.games = self.app.table, self.app.library, self.app.games
        self._thread = threading.Thread(target=self.app.run, daemon=True)
        self._thread.start()

    def show(self, *steps, hand=False, size_wh=(160, 120), seconds=1.0):
        """Show each step for a frame, and give what is published once they are all dealt with."""
        for step in steps:
            self.time += seconds
            self.camera.items.put(Frame(picture(step, hand, size_wh), self.time))
        return self._settled()

    def lose_camera(self):
        self.camera.items.put(SourceError(SourceProblem.CAMERA_LOST, "usb:0"))
        return self._settled()

    def play(self, last=END):
        return self.show(*range(last + 1))

    def _settled(self):
        while not self.app.loop.ask(self.camera.items.empty):
            time.sleep(0.002)
        return self.table.published

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.app.loop.stop()
        self._thread.join(PATIENCE)
        assert not self._thread.is_alive()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value
