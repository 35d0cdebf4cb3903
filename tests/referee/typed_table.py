"""A table whose camera is typed: tests say what hands did, and the tracker gets the readings."""

import math
from itertools import count

from referee.board import Board
from referee.corrections import Command
from referee.events import Action, Call, Foul, Move, Peek
from referee.reading import FACES, Reach, Reading
from referee.state import State
from referee.tracking.tracker import Tracker

SIDES = {"E": 0, "S": math.pi / 2, "W": math.pi, "N": -math.pi / 2}


class TypedTable:
    def __init__(self, position=None, seats="SN", turn=None, rules=(), fps=8, size=6):
        """With a position, the game starts from the editor, owners and all."""
        self.board, self.tracker, self.time, self.fps = Board(size), Tracker(size, frozenset(rules)), 0.0, fps
        self.clarity = 1.0
        self.doubtful, self.doubt = {}, 2.5
        """For a cell, another face that it nearly seems to show, and that face's surprise."""
        self.lain_on = set()
        """Cells that are hidden, and not by a hand."""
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

    def _frame(self, gone=()):
        self.time += 1 / self.fps
        reaches = [self._reach(number, number in gone) for number, hand in self.hands.items() if not hand["lies"]]
        for number in gone:
            del self.hands[number]
        for hand in self.hands.values():
            hand["lies"] = self._rests(hand)
        covered = {self.board.index(cell) for hand in self.hands.values() for cell in hand["cells"]}
        covered.update(map(self.board.index, self.lain_on))
        faces = self.faces | self.misread
        surprise = [[self.clarity * _surprise(face, shown) for face in FACES] for shown in faces.values()]
        for cell, face in self.doubtful.items():
            row = surprise[self.board.index(cell)]
            row[FACES.index(face)] = self.doubt
            row[:] = [each + math.log1p(math.exp(-self.doubt)) for each in row]
        visible = [cell not in covered for cell in range(len(faces))]
        standing = self.tracker.see(Reading(self.time, surprise, visible, tuple(reaches)))
        if not self.shown or standing is not self.shown[-1]:
            self.shown.append(standing)

    def _reach(self, number, over):
        hand = self.hands[number]
        if over or self._rests(hand):
            end, shoved = self.time if over else hand["moved"], hand.get("shoved", False)
            return Reach(number, hand["start"], end, hand["side"], over=True, resting=not over, shoved=shoved)
        cells = list(map(self.board.index, hand["cells"]))
        return Reach(number, hand["start"], self.time, hand["side"], frozenset(cells), dict.fromkeys(cells[:1], 1.0))

    def _rests(self, hand):
        return self.time - hand["moved"] > 3

    def enter(self, seat, *cells):
        """A hand comes from a seat's side. Its fingers are at the first of the cells that it hides."""
        number = next(self._numbers)
        self.hands[number] = {"side": SIDES[seat], "start": self.time}
        return self.cover(number, *cells)

    def cover(self, number, *cells):
        self.hands[number] |= {"cells": cells, "moved": self.time, "lies": False}
        return number

    def leave(self, number):
        self._frame(gone=[number])
        return self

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

    def linger(self, seat, cell, seconds):
        hand = self.enter(seat, cell)
        return self.wait(seconds).leave(hand).wait(1.5)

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


def _surprise(face, shown):
    if face in shown:
        return 0.0
    return 6.0 if face.isupper() and shown.isupper() else 9.0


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
