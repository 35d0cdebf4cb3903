"""A table whose camera is typed: tests say what hands did, and the tracker gets the readings."""

import math
from contextlib import contextmanager
from itertools import count

from referee.board import Board
from referee.causes import Cause
from referee.corrections import Command
from referee.events import Action, Call, Foul, Move, Peek
from referee.parameters import MOST_CELL_COST, MOST_SEAT_COST
from referee.reading import FACES, HandReading, Reading
from referee.state import State
from referee.tracking.tracker import Tracker

SIDES = {"E": 0, "S": math.pi / 2, "W": math.pi, "N": -math.pi / 2}
MIDDLE = "NN..../...s../..Sn../....N./.S..../S....."
"""d5 and d4 are flipped."""


class TypedTable:
    def __init__(self, position=None, seats="SN", turn=None, rules=(), fps=8, size=6):
        """With a position, the game starts from the editor, owners and all."""
        self.board, self.tracker, self.time, self.fps = Board(size), Tracker(size, frozenset(rules)), 0.0, fps
        self.clarity, self.cause, self.blind, self.readings = 1.0, None, False, []
        self.doubtful, self.doubt = {}, 2.5
        """For a cell, another face that it nearly seems to show, and that face's cost."""
        self.lain_on = set()
        """Cells that are hidden, and not by a hand."""
        self.handled = ()
        """Cells that look handled in the next frame."""
        self.in_part = {}
        """How visible these cells are, at most."""
        self.misread, self.hands, self.shown, self._numbers = {}, {}, [], count(1)
        state = State.from_position(position, tuple(seats)) if position else State.start(tuple(seats), size)
        self.faces = dict(zip(self.board.cells, state.faces, strict=True))
        self.wait(1.5)
        if position:
            self.tracker.correct(Command(Action.EDIT, turn, position=position, seats=tuple(seats)))
            self.wait(0.5)

    def wait(self, seconds):
        for _ in range(max(round(seconds * self.fps), 1)):
            self._frame()
        return self

    def _frame(self):
        self.time += 1 / self.fps
        covered = {cell for hand in self.hands.values() for cell in hand["cells"]} | self.lain_on
        costs = [
            [self.clarity * _cost(face, shown) for face in FACES] for shown in (self.faces | self.misread).values()
        ]
        for cell, face in self.doubtful.items():
            costs[self.board.index(cell)][FACES.index(face)] = self.doubt
        visible = tuple(
            self.in_part.get(cell, 1.0) * (cell not in covered and not self.cause) for cell in self.board.cells
        )
        hands = () if self.blind else tuple(map(self._hand, self.hands))
        moved = any(hand.get("shoved") for hand in self.hands.values())
        handled, self.handled = {self.board.index(cell): 8.0 for cell in self.handled}, ()
        costs = tuple(map(tuple, costs))
        reading = Reading(self.time, costs, visible, hands, handled, self.cause, (), self.blind, moved)
        self.readings.append(reading)
        standing = self.tracker.see(reading)
        if not self.shown or standing is not self.shown[-1]:
            self.shown.append(standing)

    def _hand(self, number):
        hand = self.hands[number]
        at = self.board.index(hand["cells"][0])
        resting = self.time - hand["moved"] > 3
        lift, tilt = hand.get("lift", 0.02), hand.get("tilt", 0.01)
        return HandReading(
            number, hand["side"], {at: hand.get("fingers", 0.8)}, {at: hand.get("contact", 0.7)}, lift, tilt, resting
        )

    def enter(self, seat, *cells, **state):
        """A hand comes from a seat's side. Its fingers are at the first of the cells that it hides."""
        number = next(self._numbers)
        self.hands[number] = {"side": SIDES[seat], **state}
        return self.cover(number, *cells)

    def cover(self, number, *cells):
        self.hands[number] |= {"cells": cells, "moved": self.time}
        return number

    def leave(self, number):
        del self.hands[number]
        return self.wait(0)

    @contextmanager
    def unseen(self, cause, blind=True):
        """No cell can be read meanwhile, and if `blind` no hand is seen either."""
        self.cause, self.blind = Cause(cause), blind
        yield self.wait(0)
        self.cause, self.blind = None, False

    def carry(self, start, end, face=None):
        self.faces[start], self.faces[end] = ".", face or self.faces[start]

    def move(self, seat, start, end, face=None, then=1.5):
        hand = self.enter(seat, start, end)
        self.wait(0.4).carry(start, end, face)
        self.cover(hand, end, start)
        return self.wait(0.4).leave(hand).wait(then)

    def put(self, seat, cell, face, then=1.5):
        """Turn over, put on or take off."""
        hand = self.enter(seat, cell)
        self.faces[cell] = face
        return self.wait(0.7).leave(hand).wait(then)

    def linger(self, seat, cell, seconds, **state):
        hand = self.enter(seat, cell, **state)
        return self.wait(seconds).leave(hand).wait(1.5)

    def hover(self, seat, cell, seconds):
        return self.linger(seat, cell, seconds, fingers=0.3, contact=0.02)

    def peek(self, seat, cell):
        """The barrel is lifted and tilted under the hand."""
        return self.linger(seat, cell, 2, lift=0.6, tilt=0.5)

    def press(self, action, **details):
        self.tracker.correct(Command(Action(action), **details))
        return self.wait(0.5)

    def lay_out(self, position):
        self.faces = dict(zip(self.board.cells, position.replace("/", ""), strict=True))

    @property
    def standing(self):
        return self.tracker.standing

    @property
    def state(self):
        return self.standing.game.state

    @property
    def notice(self):
        return self.standing.notice and self.standing.notice.code

    @property
    def record(self):
        return [text for event in self.standing.game.events if (text := _told(event))]

    @property
    def warnings(self):
        """The code of every warning that was ever up."""
        return {each.game.warning.code for each in self.shown if each.game and each.game.warning}


def middle(position=MIDDLE, **more):
    """South is on turn."""
    return TypedTable(position, turn="S", **more)


def _cost(face, shown):
    if face in shown:
        return 0.0
    return MOST_SEAT_COST if face.isupper() and shown.isupper() else MOST_CELL_COST


def _told(event):
    match event:
        case Move(seat, start, end, flip):
            return f"{seat} {start}-{end}{'*' * flip}"
        case Peek(seat):
            return f"{seat} peeks"
        case Foul(code, _, start, end, _, outcome):
            return f"{code} {start}-{end} {outcome}"
        case Call(seat, right):
            return f"{seat} calls {right}"
    return None
