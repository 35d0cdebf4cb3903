"""Keeps the best picture so far of the top of each barrel on the board."""

from collections.abc import Callable, Sequence

import numpy as np

from vision.barrels.symbols import RADII, SIDE_PX, SPAN, USUAL_RADIUS, Top
from vision.frames import Frame
from vision.model.cell_net import RADIUS, TOP
from vision.pipeline import SHARPER, VisionPipeline

_MAYBE_OCCUPIED, _MAYBE_HANDLED, _SURELY_HANDLED = -5.0, -2.0, 2.0
"""Log odds above which a cell's top is cut out, cut out again, and cut out again from a softer picture."""
_SAME_LOOK_SECONDS = 1.5
"""A barrel that stays in view is not flipped between two frames, unless they are further apart."""


class TopCutter:
    def __init__(self) -> None:
        self.radius = USUAL_RADIUS
        self.tops: dict[int, Top] = {}
        self.covers: dict[int, float] = {}
        """The chance that something hid each top when it was cut out. A tall barrel's top leans out of its cell."""
        self.fresh: set[int] = set()
        """The cells whose top has not been learned from."""
        self._final: dict[int, float] = {}
        """For the cells whose top was cut out with no hand near, the picture's blur then."""
        self._in_view: dict[int, float] = {}
        """For the cells that have not been hidden since their top was cut out, that time."""

    def cut(self, frame: Frame, vision: VisionPipeline, is_plainly_a_symbol: Callable[[int, Top], bool]) -> list[int]:
        """From the cells that have just been read. Returns those whose top is new or gone."""
        cells, renewed, handled = vision.cells, [], vision.cells.handled
        for cell in cells.read:
            if cells.occupied[cell] < _MAYBE_OCCUPIED:
                renewed += [cell] * (self.tops.pop(cell, None) is not None)
                self._final.pop(cell, None)
            elif self._is_worth_cutting(cell, float(handled[cell]), cell in cells.grasped, vision.judge.blur):
                top, cover = self.top_at(cell, frame, vision)
                settling = cell in self.tops and cell not in self._final
                same = settling and frame.time - self._in_view.get(cell, -np.inf) < _SAME_LOOK_SECONDS
                # A symbol that is cut out off centre looks like none.
                if not same or is_plainly_a_symbol(cell, top) or not is_plainly_a_symbol(cell, self.tops[cell]):
                    self.tops[cell], self.covers[cell], self._in_view[cell] = top, cover, frame.time
                self._final.pop(cell, None)
                if cell in cells.settled:
                    self._final[cell] = vision.judge.blur
                self.fresh.add(cell)
                renewed.append(cell)
        return renewed

    def top_at(self, cell: int, frame: Frame, vision: VisionPipeline) -> tuple[Top, float]:
        """With the chance that something hides it."""
        assert vision.rectifier is not None
        x, y = (vision.cells.outputs[cell, TOP] + divmod(cell, vision.rectifier.grid.columns)[::-1]).tolist()
        picture = vision.rectifier.close_up(frame.picture_bgr, x, y, SPAN, SIDE_PX)
        return Top(picture, self.radius), vision.cover_at(x, y)

    def note_hidden(self, visible: Sequence[float]) -> None:
        self._in_view = {cell: time for cell, time in self._in_view.items() if visible[cell]}

    def fit_radius(self, cells: Sequence[int], vision: VisionPipeline) -> bool:
        """To the barrels on these cells. Returns whether it has changed."""
        radius = round(float(np.clip(np.median(vision.cells.outputs[cells, RADIUS]), *RADII)), 2)
        if changed := abs(radius - self.radius) > 0.02:
            self.radius, self.tops = radius, {cell: Top(top.picture_bgr, radius) for cell, top in self.tops.items()}
        return changed

    def cut_anew(self, forget: bool = False) -> None:
        """Each top is cut out again when its cell is next read. With `forget`, there is none until then."""
        self._final, self._in_view, self.tops = {}, {}, {} if forget else self.tops

    def _is_worth_cutting(self, cell: int, handled: float, grasped: bool, blur: float) -> bool:
        if cell not in self._final or blur < self._final[cell] - SHARPER:
            return True
        if blur > self._final[cell] + SHARPER:
            return handled > _SURELY_HANDLED
        # A faint symbol changes a cell too little for the network to tell that its barrel was turned over.
        return grasped or handled > _MAYBE_HANDLED
