"""Reads what stands on each cell of a grid of any size. Only cells that look different are read again."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.parameters import OCCUPIED_SCALES
from vision.frames import Picture
from vision.model.cell_net import CELL_PX, CHANGE, CONTENT, HIDDEN, OUTPUTS, CellNet, CellQuery
from vision.model.runtime import Floats, Mask, sigmoid
from vision.rectify import Rectifier, View, per_cell

_SETTLES_SECONDS = 0.45
"""With nothing near it for so long, a cell is read once more, and that look becomes its reference."""
_COVERED = 0.55
"""The share of a cell under cover at which it is not worth reading."""
_DIFFERENT, _ABOVE_NOISE = 0.05, 2.0
"""A cell looks different if its fine pattern has changed by this much on average, and by this many times the noise."""
_SURELY_EMPTY = -5.0
"""The log odds of a barrel below which a cell is taken as empty when nobody else says what stands there."""
_FEWEST_EMPTY, _ALWAYS_EMPTY = 4, 0.25
"""How many empty cells give the usual one, and the share of a board that is empty in any game."""
_MIDDLE, _AROUND, _ALIKE = slice(11, 29), slice(6, 34), 0.9
"""A piece has only been nudged if the middle of its patch is found nearby again, with this correlation."""
_RARELY_FALLEN = 2.0
"""Log odds. With nothing near it, only a fallen barrel hides a cell, and that is far rarer than in training."""
_SURE = 4.0
"""Log odds."""


@dataclass(frozen=True, eq=False)
class Cover:
    """What is over each cell in one frame."""

    share: Floats
    """Of the cell that is hidden."""
    near: Mask
    """Something is over it or beside it."""
    fingers: Mask
    """Fingers may be at it."""
    held: Mask
    """They may hold its piece."""


class CellReader:
    """All its arrays have one entry for each cell, row by row from the top left."""

    def __init__(self, cells: int) -> None:
        self.outputs = np.zeros((cells, OUTPUTS), np.float32)
        self.occupied = np.zeros(cells, np.float32)
        """The log odds of a piece."""
        self.corrections = np.zeros(cells, np.float32)
        """The part of them that is owed to `correct`."""
        self.visible = np.zeros(cells, np.float32)
        self.beside_a_hand = np.zeros(cells, bool)
        """When it was last read."""
        self.covered_share = np.zeros(cells, np.float32)
        """Likewise."""
        self.empties: list[Picture | None] = [None] * cells
        """Each cell as it last looked when it was known to be empty."""
        self.read: list[int] = []
        """The cells that the last update read anew."""
        self.settled: list[int] = []
        """Those of them whose look has become their reference."""
        self.grasped: list[int] = []
        """Those of them that fingers have held since their reference before."""
        self.changed: list[int] = []
        """Those of them that hold something else than in their reference before."""
        self.jumped = 0
        """How many of the cells just read have gained or lost a piece with no cover near them."""
        self._net = CellNet()
        self._references: list[Picture | None] = [None] * cells
        self._was_occupied = np.zeros(cells, np.float32)
        self._was_corrected = np.zeros(cells, np.float32)
        self._last_look = np.zeros(cells, np.float32)
        """As `occupied`, but from the last look alone."""
        self._pattern: Floats | None = None
        """The fine pattern of every cell when it was last read."""
        self._visible_when_read = np.zeros(cells, np.float32)
        self._settles_at = np.zeros(cells)
        self._unsettled = np.ones(cells, bool)
        """The cells that were read, or had fingers at them, since their reference was taken."""
        self._touched = np.ones(cells, bool)
        """The cells that have had fingers at them since they were last read in plain view."""
        self._held = np.zeros(cells, bool)
        self._was_near, self._was_covered = np.ones(cells, bool), np.zeros(cells, bool)
        self._usual_empty: Picture | None = None

    @property
    def due(self) -> float:
        """When a cell should be read again, even if nothing moves."""
        return float(self._settles_at[~self._was_near].min(initial=np.inf))

    @property
    def handled(self) -> Floats:
        """The log odds that a cell does not look as in its reference, though it may hold the same."""
        change = self.outputs[:, CHANGE]
        return np.asarray(np.logaddexp(change[:, 1], change[:, 2]) - change[:, 0], np.float32)

    @property
    def _another(self) -> Floats:
        """The log odds that a cell holds something else than in its reference."""
        change = self.outputs[:, CHANGE]
        return np.asarray(change[:, 2] - change[:, :2].max(axis=1), np.float32)

    def at_rest(self) -> Mask:
        """The cells that are in plain view and look as in their references."""
        return np.asarray(np.isinf(self._settles_at) & (self.visible > 0))

    def idle(self) -> None:
        """For a frame in which nothing was read."""
        self.read, self.settled, self.grasped, self.changed, self.jumped = [], [], [], [], 0

    def lose_sight(self) -> None:
        """For a frame that cannot be trusted. Any cell may have changed in it."""
        self._was_near[:], self._unsettled[:], self._touched[:], self._settles_at[:] = True, True, True, 0

    def update(self, view: View, rectifier: Rectifier, cover: Cover, time: float, still: bool) -> None:
        """A `still` is a settled view by itself."""
        covered, near, first_look = cover.share >= _COVERED, cover.near & (not still), self._pattern is None
        # A barrel of the board's own wood may have come or gone, and the cell look much the same.
        differs = self._differs(view.pattern, near) | (self._touched & self._was_covered)
        self._was_covered = covered
        self._touched |= cover.fingers | still
        self._held |= cover.held
        self._unsettled |= self._touched
        self._settles_at[near | differs] = time + _SETTLES_SECONDS * (not still and not first_look)
        settles = (self._settles_at <= time) & ~near
        # Where no fingers have been, a cell that looks different is most likely under an arm's edge or its shadow.
        wanted = ~covered & (differs & (self._touched | ~near) | settles & self._unsettled)
        # The network would only repeat itself.
        as_before = ~differs & ~self._touched & (~self.beside_a_hand | (self.occupied < 2 * _SURELY_EMPTY))
        clear_before = ~self._was_near & ~near & (self.visible > 0)
        self.idle()
        before, patches = self.occupied.copy(), {cell: view.patch(cell) for cell in np.flatnonzero(wanted).tolist()}
        self._read({cell: patches[cell] for cell in patches if not as_before[cell]}, rectifier, cover.near)
        if first_look:
            # No game fills a board, so where hardly a cell seems empty, the cells' own marks look like pieces.
            most = max(float(np.quantile(self.occupied, _ALWAYS_EMPTY)), 0)
            if self.learn_usual_empty([patches[cell] for cell in patches if self.occupied[cell] < most]):
                self._read(patches, rectifier, cover.near)
        self.visible = self._visible_when_read * ~(covered | differs & ~wanted)
        self.read, self._was_near = [cell for cell in patches if self.visible[cell]], near
        self.beside_a_hand[wanted], self.covered_share[wanted] = near[wanted], cover.share[wanted]
        self._touched[wanted] = ((self.visible < 1) | cover.fingers)[wanted]
        other = self._another
        sure = np.minimum(np.minimum(np.abs(before), np.abs(self.occupied)), other) > _SURE
        self.jumped = int(np.count_nonzero(sure & clear_before & (before * self.occupied < 0) & (self.visible > 0)))
        self._keep_pattern(view, list(patches))
        for cell in filter(settles.__getitem__, self.read):
            if self._holds_another(cell, patches[cell], float(other[cell])):
                self.changed.append(cell)
            self._references[cell], self._was_corrected[cell] = patches[cell], self.corrections[cell]
            self._was_occupied[cell] = self.occupied[cell] - self.corrections[cell]
            self.settled.append(cell)
        self._unsettled |= wanted
        self.grasped = [cell for cell in self.settled if self._held[cell]]
        self._unsettled[self.settled] = self._touched[self.settled] = self._held[self.settled] = False
        self._settles_at[settles] = np.where(self.visible[settles] > 0, np.inf, time + 4 * _SETTLES_SECONDS)

    def _keep_pattern(self, view: View, cells: list[int]) -> None:
        if self._pattern is None:
            self._pattern = view.pattern.copy()
        for row, column in (divmod(cell, view.columns) for cell in cells):
            square = np.s_[row * CELL_PX : (row + 1) * CELL_PX, column * CELL_PX : (column + 1) * CELL_PX]
            self._pattern[square] = view.pattern[square]

    def shows_through(self, view: View, rectifier: Rectifier, cells: list[int]) -> list[int]:
        """A second opinion on cells that have long seemed covered: those that are in plain view after all."""
        outputs = self._net.run([self._query(cell, view.patch(cell), rectifier) for cell in cells])
        return [cell for cell, hidden in zip(cells, outputs[:, HIDDEN].tolist(), strict=True) if hidden < -2]

    def correct(self, cell: int, log_odds: float) -> None:
        """Other evidence gives a cell these log odds of a piece. It counts until the cell holds something else."""
        self.corrections[cell] = self._was_corrected[cell] = self.corrections[cell] + log_odds - self.occupied[cell]
        self.occupied[cell] = log_odds

    def surely_empty(self) -> list[int]:
        """Of the cells that have just settled."""
        return [cell for cell in self.settled if self.occupied[cell] < _SURELY_EMPTY]

    def learn_empty(self, view: View, cells: list[int]) -> None:
        """These cells are empty in this view."""
        for cell in cells:
            misread = self.occupied[cell] > _SURELY_EMPTY or (self.empties[cell] is None and self.visible[cell] < 1)
            self.empties[cell], self._was_corrected[cell] = view.patch(cell), 0
            if misread:
                self._settles_at[cell], self._unsettled[cell], self._touched[cell] = 0, True, True
        if cells and any(patch is None for patch in self.empties):
            self.learn_usual_empty([patch for patch in self.empties if patch is not None])

    def learn_usual_empty(self, patches: list[Picture]) -> bool:
        """Returns whether these empty cells are enough for it."""
        if len(patches) >= _FEWEST_EMPTY:
            self._usual_empty = np.asarray(np.mean(patches, axis=0, dtype=np.float32), np.uint8)
        return len(patches) >= _FEWEST_EMPTY

    def _differs(self, pattern: Floats, near: Mask) -> Mask:
        if self._pattern is None:
            return np.ones_like(near)
        gaps = per_cell(cv2.absdiff(cv2.blur(pattern - self._pattern, (2, 2)), 0.0)).ravel()  # type: ignore[call-overload]
        noise = float(np.partition(gaps, len(gaps) // 5)[len(gaps) // 5])
        return np.asarray(gaps > min(max(_DIFFERENT, _ABOVE_NOISE * noise), 4 * _DIFFERENT))

    def _query(self, cell: int, patch: Picture, rectifier: Rectifier) -> CellQuery:
        own, reference = self.empties[cell], self._references[cell]
        empty = self._usual_empty if own is None else own
        return CellQuery(
            patch, empty, own is not None, patch if reference is None else reference, rectifier.leans[cell]
        )

    def _read(self, patches: dict[int, Picture], rectifier: Rectifier, near: Mask) -> None:
        if not (cells := list(patches)):
            return
        queries = [self._query(cell, patch, rectifier) for cell, patch in patches.items()]
        self.outputs[cells] = outputs = self._net.run(queries)
        content, scales = outputs[:, CONTENT], [OCCUPIED_SCALES[query.own_empty] for query in queries]
        self._last_look[cells] = occupied = (np.logaddexp(content[:, 1], content[:, 2]) - content[:, 0]) * scales
        # Two looks at the same thing are averaged, so that one shadow does not take a barrel away.
        untouched = sigmoid(-self.handled[cells]) * [self._references[cell] is not None for cell in cells]
        self.corrections[cells] = self._was_corrected[cells] * (self._another[cells] < 0)
        self.occupied[cells] = (
            occupied + untouched / 2 * (self._was_occupied[cells] - occupied) + self.corrections[cells]
        )
        hidden = sigmoid(outputs[:, HIDDEN] - _RARELY_FALLEN * ~near[cells])
        self._visible_when_read[cells] = np.round(np.clip(1.2 - 2.6 * hidden, 0, 1), 1)

    def _holds_another(self, cell: int, patch: Picture, log_odds: float) -> bool:
        """Than in its reference. `log_odds` is the network's opinion of that."""
        reference, before, now = self._references[cell], float(self._was_occupied[cell]), float(self._last_look[cell])
        if reference is None:
            return False
        # A piece that came or went speaks for a change, and a cell that stayed empty against one.
        sureness = min(abs(before), abs(now), _SURE)
        occupancy = sureness if before * now < 0 else -sureness * (now < 0)
        # Most cells stay as they are, so one must surely have been handled.
        if self.handled[cell] + max(occupancy, 0) < _SURE or log_odds + occupancy < 0:
            return False
        if before * now < 0:
            return True
        around, middle = (cv2.GaussianBlur(each, (0, 0), 1) for each in (patch, reference))
        likeness = cv2.matchTemplate(around[_AROUND, _AROUND], middle[_MIDDLE, _MIDDLE], cv2.TM_CCOEFF_NORMED).max()
        return bool(likeness < _ALIKE)
