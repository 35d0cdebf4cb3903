"""Turns what the watcher saw into the referee's readings, and learns the set from settled positions."""

import numpy as np

from referee.board import CLOCKWISE, Seat
from referee.reading import FACES, Reading
from vision.bare import BareBoard
from vision.frames import Frame
from vision.layout import CONTENT, FEATURES, INNER, TOP
from vision.network import Floats, log_softmax
from vision.symbols import SIDE_PX, SPAN, Symbols, Top
from vision.view import Viewer
from vision.watcher import Glimpse

_SYMBOL = 2
_LEARNING_RATE = 0.5
_FORGETTING = 0.002
_SURE_ENOUGH = 12.0
_WAVERING = 0.7
_PLAINLY_EMPTY, _COVERED = 8.0, 2.5
_UNLIKE = 6.0
"""The most that a symbol's shape can count."""
_CONTINUITY, _MOST_HELD = 0.7, 2.5


class Reader:
    def __init__(self, size: int) -> None:
        self.size = size
        self.symbols = Symbols({})
        self.taste: Floats | None = None
        """What this set adds to the network's last layer: features × contents."""
        self._sharpness = 1.3
        """The network learned on sets much harder than most. This grows while it reads all of this one clearly."""
        self._held = np.full(size * size, -1)
        """Each cell's content in the watcher's reference."""
        self._tops: dict[int, Top] = {}
        self._vouched: set[int] = set()
        self._whose = np.zeros((size * size, len(CLOCKWISE)), np.float32)
        self._shows = np.zeros(size * size, np.float32)
        """What matching adds to the odds of a symbol against a plain end."""
        self._surprise: list[list[float]] = []
        self._bare = BareBoard(size * size)
        self._glimpse: Glimpse | None = None

    def read(self, frame: Frame, glimpse: Glimpse, viewer: Viewer) -> Reading:
        self._glimpse = glimpse
        if glimpse.fresh:
            surprise, shows = self._content(glimpse), self._shows.copy()
            self._look_at_symbols(frame, glimpse, viewer, surprise[:, 0] > 1)
            if (self._shows != shows).any():
                surprise = self._content(glimpse)
            renewed = glimpse.changed.ravel() | (glimpse.settled.ravel() & (self._held < 0))
            self._held = np.where(renewed, surprise.argmin(axis=1), self._held)
            self._doubt_empty_cells(glimpse, surprise)
            faces = np.column_stack([surprise[:, :_SYMBOL], surprise[:, _SYMBOL:] + self._whose])
            self._surprise = np.minimum(faces, _SURE_ENOUGH).tolist()
        nudged = frozenset(np.flatnonzero(glimpse.nudged).tolist())
        return Reading(frame.time, self._surprise, (~glimpse.hidden).ravel().tolist(), glimpse.reaches, nudged)

    def _outputs(self, glimpse: Glimpse) -> Floats:
        return glimpse.sight.cells[INNER].reshape(self.size**2, -1)

    def _content(self, glimpse: Glimpse) -> Floats:
        """The surprise of each cell being empty, plain or a symbol."""
        logits = self._logits(glimpse)
        # A cell that reads as before, and yet may have changed, is not read clearly.
        wavering = (logits.argmax(axis=1) == self._held) & glimpse.sight.suspect[INNER].ravel()
        sharpness = np.where(wavering, _WAVERING, self._sharpness).astype(np.float32)[:, None]
        return -log_softmax(sharpness * logits + self._continuity(glimpse))

    def _doubt_empty_cells(self, glimpse: Glimpse, surprise: Floats) -> None:
        """A second opinion, asked for only where the network hesitates. It can raise a doubt, and no more."""
        logits = self._outputs(glimpse)[:, CONTENT]
        empty = (surprise.argmin(axis=1) == 0) & ~glimpse.hidden.ravel()
        faint = empty & glimpse.settled.ravel() & (logits[:, 0] - logits[:, 1] < _PLAINLY_EMPTY)
        if faint.any():
            covered = faint & self._bare.covered(glimpse.view, empty)
            surprise[covered, 1] = np.minimum(surprise[covered, 1], _COVERED)

    def _logits(self, glimpse: Glimpse) -> Floats:
        outputs = self._outputs(glimpse)
        logits = outputs[:, CONTENT] + (0 if self.taste is None else outputs[:, FEATURES] @ self.taste)
        # Matching says which end is up, and nothing about whether a barrel is there.
        barrel = np.logaddexp(logits[:, 1], logits[:, _SYMBOL])
        logits[:, _SYMBOL] += self._shows
        logits[:, 1:] += (barrel - np.logaddexp(logits[:, 1], logits[:, _SYMBOL]))[:, None]
        return logits

    def _continuity(self, glimpse: Glimpse) -> Floats:
        """A cell that looks as it does in the reference holds what it held, and one that does not, something else."""
        kept = np.clip(-_CONTINUITY * glimpse.sight.odds_of_change[INNER].ravel(), -_MOST_HELD, _MOST_HELD)
        return np.asarray(kept[:, None] * (self._held[:, None] == np.arange(3)), np.float32)

    def _look_at_symbols(self, frame: Frame, glimpse: Glimpse, viewer: Viewer, occupied: np.ndarray) -> None:
        """A top is matched once it has settled, and again whenever it has been hidden or has changed."""
        changed = (glimpse.changed | glimpse.nudged).ravel()
        showing, settled = occupied & ~glimpse.hidden.ravel(), glimpse.settled.ravel()
        for cell in [cell for cell in self._tops if changed[cell] or not showing[cell]]:
            del self._tops[cell]
            self._whose[cell] = self._shows[cell] = 0
        self._vouched -= set(np.flatnonzero(changed).tolist())
        offsets = self._outputs(glimpse)[:, TOP]
        for cell in np.flatnonzero(showing & settled).tolist():
            if cell not in self._tops:
                y, x = divmod(cell, self.size)
                across, down = offsets[cell].tolist()
                self._tops[cell] = Top(viewer.close_up(frame.picture_bgr, x + across, y + down, SPAN, SIDE_PX))
                self._match(cell)

    def _match(self, cell: int) -> None:
        match = self.symbols.match(self._tops[cell])
        others = _UNLIKE if match.surprise and self.symbols.complete else 0.0
        self._shows[cell] = match.shows
        self._whose[cell] = [min(match.surprise.get(seat, others), _UNLIKE) for seat in CLOCKWISE]

    def meet(self, seats: tuple[Seat, ...], faces: str) -> None:
        """Learn a new game's symbols from its first position."""
        self.know({seat: [top for at, top in self._tops.items() if faces[at] == seat] for seat in seats})

    def know(self, tops: dict[Seat, list[Top]]) -> None:
        """The game's seats, and what is known of each one's symbol."""
        self.symbols, self._vouched = Symbols(tops), set(self._tops)
        for cell in self._tops:
            self._match(cell)

    def learn(self, faces: str) -> None:
        """Learn from the last frame, which showed this position."""
        glimpse = self._glimpse
        if glimpse is None or not glimpse.fresh:
            return
        features = self._outputs(glimpse)[:, FEATURES]
        contents, settled = np.array([min(FACES.index(face), _SYMBOL) for face in faces]), glimpse.settled.ravel()
        wanted, logits = np.eye(3, dtype=np.float32)[contents], self._logits(glimpse)
        if not settled.any():
            return
        self._held = np.where(settled, contents, self._held)
        self._bare.learn(glimpse.view, settled & (contents == 0))
        margins = (logits * wanted).sum(axis=1) - (logits - 99 * wanted).max(axis=1)
        self._sharpness += 0.05 * (1 + min(max(float(margins[settled].min()) / 4, 0), 0.8) - self._sharpness)
        # Halving the logits keeps it learning until a cell is read not only rightly but clearly.
        error = (wanted - np.exp(log_softmax(logits * np.float32(0.5)))) * settled[:, None]
        step = features.T @ (error / ((features**2).sum(axis=1, keepdims=True) + 1))
        self.taste = _LEARNING_RATE * step + (0 if self.taste is None else (1 - _FORGETTING) * self.taste)
        for cell, top in self._tops.items():
            if cell not in self._vouched and faces[cell] in CLOCKWISE and self._shows[cell] >= 0:
                self._vouched.add(cell)
                if self._whose[cell, CLOCKWISE.index(faces[cell])] < 2:
                    self.symbols.add(faces[cell], top)
