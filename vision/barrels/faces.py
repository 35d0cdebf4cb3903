"""Turns what the pipeline saw of an OVO set into the referee's readings, and learns the set from settled positions."""

import math
from dataclasses import replace

import numpy as np

from calibration.grid import Grid
from referee.board import CLOCKWISE, SEATINGS, Board, Seat
from referee.causes import Cause
from referee.parameters import BESIDE_A_HAND, MOST_CELL_COST, MOST_SEAT_COST
from referee.reading import FACES, Costs, Reading
from referee.state import EMPTY, FLIPPED
from vision.barrels.emptiness import Emptiness, unlikeness
from vision.barrels.engravings import MOVES_IN, engraved_cells
from vision.barrels.like_tops import on_a_side, pooled_odds
from vision.barrels.odds_scale import OddsScale
from vision.barrels.set_profile import SetProfile, TopMatch
from vision.barrels.symbols import Top
from vision.barrels.top_cutter import TopCutter
from vision.frames import Frame
from vision.model.cell_net import CONTENT
from vision.pipeline import SHARPER, Observation, VisionPipeline

_PLAINLY_A_SYMBOL, _MAYBE_BLURRED = 6.0, 3.0
"""Log odds: of a symbol, and the most of a plain end in a picture that has grown soft."""
_TURNED_DEGREES = 45
"""Arms that seem to come from so far round may be taken for a neighbour's."""
_RARELY_ENGRAVED = 3.0
"""Log odds against an engraving that has a symbol's very shape, size and contrast."""
_FINGERTIP, _MAYBE_A_FINGER = 0.3, 3.0
"""The share of a cell that a fingertip covers, and the most log odds of a barrel on a cell that is so covered."""
_HARDLY_TOLD = 3.0
"""Log odds. Where most of a side is no surer to be empty or full, its barrels are too like the board."""
_AGREES = 2.0
"""The most that a face may cost for the top to be learned as that face."""


class FaceReader:
    """Until a game begins, each side's symbol is whatever stands on that side's middle cells."""

    def __init__(self, size: int) -> None:
        self.profile = SetProfile({})
        self.cutter = TopCutter()
        self.trouble: Cause | None = None
        """What is wrong with the symbols of the last set-up."""
        self._size, self._board = size, Board(size)
        self._occupied_scale, self._symbol_scale = OddsScale(), OddsScale()
        self._emptiness = Emptiness()
        self._unlikeness: dict[int, float] = {}
        """Of the cells that were last read with no hand near, and have a picture of their own when empty."""
        self._sides = self._board.homes(SEATINGS[-1])
        self._seats: tuple[Seat, ...] = ()
        """Of the running game; none while a set-up is awaited."""
        self._learned_blur = math.inf
        """Of the picture, when the symbols were learned."""
        self._askew: float | None = None
        """The board's angle in the picture when the game began."""
        self._grid: Grid | None = None
        """Of the last view."""
        self._matches: dict[int, TopMatch] = {}
        self._unlearned: set[int] = set()
        """The cells that have settled since they were last learned from."""
        self._costs: list[Costs] = [(0.0,) * len(FACES)] * size**2

    @property
    def tops(self) -> dict[int, Top]:
        return self.cutter.tops

    @property
    def has_to_learn(self) -> bool:
        return bool(self._unlearned)

    def read(self, frame: Frame, observation: Observation, vision: VisionPipeline) -> Reading:
        cells, verdict = vision.cells, observation.verdict
        if observation.view and not self._seats:
            self._pool_like_tops(frame, vision)
        renewed = self._cut_tops(frame, vision) if cells.read else []
        for cell in cells.read:
            self._unlikeness.pop(cell, None)
            if observation.view and not cells.beside_a_hand[cell] and (empty := cells.empties[cell]) is not None:
                self._unlikeness[cell] = unlikeness(observation.view.patch(cell), empty)
        if observation.view and not self._seats:
            cells.learn_empty(observation.view, [cell for cell in cells.surely_empty() if cell not in verdict.cells])
            if any(self._sides[cell] for cell in renewed):
                self._guess_symbols(vision)
                renewed = list(self.tops)
        elif renewed and self.profile.unknown and self._learn_at_a_call(vision):
            renewed = list(self.tops)
        self._match(renewed, vision)
        self._price({*cells.read, *renewed}, vision)
        self._unlearned.update(cells.settled)
        if observation.view and not self._seats and cells.settled and not observation.hands and not verdict.cause:
            cells.learn_empty(observation.view, engraved_cells(self._board, self._costs, cells, self.profile.tops))
        trusted = observation.view or not verdict.cause or verdict.cells
        visible = tuple((cells.visible.astype(float).round(1) * bool(trusted)).tolist())
        self.cutter.note_hidden(visible)
        odds = cells.handled if cells.read else ()
        handled = {cell: round(float(odds[cell]), 1) for cell in cells.read}
        cause, hands = verdict.cause or self.trouble, observation.hands
        if self._askew is not None and hands and vision.rectifier:
            # The players stay where they are when the board is turned.
            turned = math.radians(vision.rectifier.grid.askew - self._askew)
            hands = tuple(replace(hand, side=round(hand.side + turned, 2)) for hand in hands)
        elif self._seats and self._askew is None and observation.view and vision.rectifier:
            self._askew = vision.rectifier.grid.askew
        return Reading(
            frame.time,
            tuple(self._costs),
            visible,
            hands,
            handled,
            cause,
            verdict.cells,
            verdict.blind,
            observation.board_moved,
            self._turned_unseen(vision) if observation.view else False,
            self.profile.bold_seats() if cause == Cause.FAINT_SYMBOLS else "",
        )

    def _turned_unseen(self, vision: VisionPipeline) -> bool:
        assert vision.rectifier is not None
        before, self._grid = self._grid, vision.rectifier.grid
        if before is None or before is self._grid:
            return False
        return abs(math.remainder(self._grid.askew - before.askew, 360)) > _TURNED_DEGREES

    def begin_game(self, seats: tuple[Seat, ...], faces: str, vision: VisionPipeline) -> None:
        """Learn a new game's symbols from the barrels that stand as `faces` says."""
        tops = {seat: [top for cell, top in self.tops.items() if faces[cell] == seat] for seat in seats}
        self.use(seats, SetProfile(tops, self.profile.plain_ends), vision)

    def use(self, seats: tuple[Seat, ...], profile: SetProfile, vision: VisionPipeline) -> None:
        """Go on with a game whose symbols are known."""
        self.profile, self.trouble, self._seats = profile, profile.trouble(), seats
        self._learned_blur = vision.judge.blur or math.inf
        self._match(list(self.tops), vision)
        self._price(set(self.tops), vision)

    def end_game(self) -> None:
        self._seats, self.trouble, self._askew = (), None, None
        self.cutter.cut_anew()

    def forget_cells(self) -> None:
        """The cells have been given other names."""
        self._matches, self._unlikeness, self._askew = {}, {}, None
        self.cutter.cut_anew(forget=True)

    def learn(self, faces: str, observation: Observation, vision: VisionPipeline) -> bool:
        """Learn from a frame that shows this position beyond doubt. Returns whether a top was learned."""
        if observation.view is None:
            return False
        at_rest = np.flatnonzero(vision.cells.at_rest()).tolist()
        cells = [cell for cell in at_rest if cell in self._unlearned and faces[cell] in FACES]
        self._unlearned.difference_update(cells)
        self._learn_scales({cell: faces[cell] for cell in cells}, vision)
        vision.cells.learn_empty(observation.view, [cell for cell in cells if faces[cell] == EMPTY])
        known = {*self.profile.plain_ends, *(top for tops in self.profile.tops.values() for top in tops)}
        new = [cell for cell in cells if faces[cell] != EMPTY and cell in self.tops and self.tops[cell] not in known]
        new = [cell for cell in new if cell in self.cutter.fresh and self._may_learn(cell, faces[cell])]
        self.cutter.fresh.difference_update(cells)
        for cell in new:
            self.profile.add(None if faces[cell] == FLIPPED else faces[cell], self.tops[cell])
        if any(faces[cell] == FLIPPED for cell in new):
            self._match(list(self.tops), vision)
            self._price(set(self.tops), vision)
        return bool(new)

    def _may_learn(self, cell: int, face: str) -> bool:
        """A plain end is learned however it reads, since one with a knot is what most needs to be."""
        costs = self._costs[cell]
        return (min(costs[1:]) if face == FLIPPED else costs[FACES.index(face)]) < _AGREES

    def _learn_scales(self, faces: dict[int, str], vision: VisionPipeline) -> None:
        self._occupied_scale.learn(
            [(float(vision.cells.occupied[cell]), face != EMPTY) for cell, face in faces.items()]
        )
        compared = [cell for cell, face in faces.items() if face in (EMPTY, FLIPPED) and cell in self._unlikeness]
        self._emptiness.learn([(self._unlikeness[cell], faces[cell] == FLIPPED) for cell in compared])
        barrels = [cell for cell, face in faces.items() if face != EMPTY and cell in self._matches]
        self._symbol_scale.learn([(self._matches[cell].symbol, faces[cell] != FLIPPED) for cell in barrels])

    def _pool_like_tops(self, frame: Frame, vision: VisionPipeline) -> None:
        """With no picture of a cell empty the network errs most, and a barrel taken for one would never be seen."""
        cells = vision.cells
        new = [cell for cell in cells.read if cells.empties[cell] is None and on_a_side(cell, self._size)]
        tops = self.tops | {cell: self.cutter.top_at(cell, frame, vision)[0] for cell in new}
        odds = cells.occupied - cells.corrections
        for cell in new:
            cells.correct(cell, pooled_odds(cell, tops, odds, self._size))

    def _cut_tops(self, frame: Frame, vision: VisionPipeline) -> list[int]:
        def is_plainly_a_symbol(cell: int, top: Top) -> bool:
            return self.profile.match(top, self._network_odds(cell, vision)).symbol >= _PLAINLY_A_SYMBOL

        return self.cutter.cut(frame, vision, is_plainly_a_symbol)

    def _guess_symbols(self, vision: VisionPipeline) -> None:
        standing = [cell for cell in self.tops if vision.cells.occupied[cell] > 0]
        if standing and self.cutter.fit_radius(standing, vision):
            self.profile.plain_ends = []
        if sum(not on_a_side(cell, self._size) for cell in standing) > MOVES_IN:
            # A game is under way, so a side may well be full of plain ends.
            standing = [cell for cell in standing if self._network_odds(cell, vision) > 0]
        sides = {seat: [self.tops[cell] for cell in standing if self._sides[cell] == seat] for seat in CLOCKWISE}
        full = {seat: tops for seat, tops in sides.items() if len(tops) > 2}
        # The seat with no name stands for a side that is not set up yet, and may have any symbol.
        self.profile = SetProfile(full if len(full) > 1 else {**full, "": []}, self.profile.plain_ends)
        unsure = [self._sides[cell] for cell in self.tops if abs(vision.cells.occupied[cell]) < _HARDLY_TOLD]
        hardly_seen = any(unsure.count(seat) > 2 for seat in CLOCKWISE if seat not in full)
        trouble = Cause.FAINT_SYMBOLS if hardly_seen and len(full) < 2 else self.profile.trouble()
        # Blur takes the contrast and the shape out of any symbol, and is the easier to cure.
        self.trouble = Cause.BLUR if trouble and vision.judge.fades_symbols else trouble

    def _learn_at_a_call(self, vision: VisionPipeline) -> bool:
        """A game begun from the editor may have had no barrel of a player face up. Their call shows the symbol."""
        homes = self._board.homes(self._seats)
        shown = [cell for cell in self.tops if vision.cells.occupied[cell] > 0 and self._network_odds(cell, vision) > 0]
        return any(
            self.profile.adopt(seat, [self.tops[cell] for cell in shown if homes[cell] == seat])
            for seat in sorted(self.profile.unknown)
        )

    def _match(self, cells: list[int], vision: VisionPipeline) -> None:
        for cell in cells:
            self._matches.pop(cell, None)
            if cell in self.tops:
                self._matches[cell] = self.profile.match(self.tops[cell], self._network_odds(cell, vision))

    @staticmethod
    def _network_odds(cell: int, vision: VisionPipeline) -> float:
        _, plain, symbol = vision.cells.outputs[cell, CONTENT].tolist()
        return float(symbol - plain)

    def _price(self, cells: set[int], vision: VisionPipeline) -> None:
        for cell in cells:
            match = self._matches.get(cell) or TopMatch(self._network_odds(cell, vision), {})
            occupied = float(vision.cells.occupied[cell])
            odds = match.symbol * BESIDE_A_HAND
            if vision.cells.beside_a_hand[cell]:
                # A fingertip looks much like a plain end.
                clear = 1 - float(vision.cells.covered_share[cell]) / _FINGERTIP
                occupied = min(occupied * BESIDE_A_HAND, max(MOST_CELL_COST * clear, _MAYBE_A_FINGER))
            elif vision.judge.soft:
                occupied = self._occupied_scale(occupied)
            else:
                occupied, odds = self._occupied_scale(occupied), self._symbol_scale(match.symbol)
            if cell in self._unlikeness:
                occupied += self._emptiness.log_odds(self._unlikeness[cell])
            elif vision.cells.empties[cell] is None and match.seats:
                # With no picture of it empty, a top like this set's symbols is more often one than an engraving.
                occupied += min(max(match.symbol, 0), _RARELY_ENGRAVED)
            if odds < 0 and cell in self._matches:  # A symbol that is partly hidden looks like none.
                odds *= min(2 * (1 - self.cutter.covers[cell]), 1)
            if odds < 0 and vision.judge.blur > self._learned_blur + 2 * SHARPER:
                # So does one that is out of focus, and then nothing tells whose it is.
                odds, match = max(odds, -_MAYBE_BLURRED), replace(match, seats={})
            barrel, plain, symbol = max(-occupied, 0), max(odds, 0), max(-odds, 0)
            # A top that is plainly not a player's symbol is sooner a marked plain end than that symbol misread.
            most = max(MOST_SEAT_COST, plain + 1)
            seats = (
                min(match.seats.get(seat, most * (seat not in (self._seats or CLOCKWISE))), most) for seat in CLOCKWISE
            )
            costs = (max(occupied, 0), barrel + plain, *(barrel + symbol + each for each in seats))
            self._costs[cell] = tuple(round(min(cost, MOST_CELL_COST), 1) for cost in costs)
