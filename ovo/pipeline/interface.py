"""What the live loop and the recorder need of `ovo.pipeline.refereeing.Pipeline`, so that tests can script one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from calibration.detect.finder import NoGrid
from calibration.grid import Grid
from referee.board import Cell, Seat
from referee.corrections import Command
from referee.game import Game
from referee.reading import Reading
from referee.view import Standing
from vision.frames import Frame, Picture


class PipelineProtocol(Protocol):
    @property
    def standing(self) -> Standing: ...

    @property
    def reading(self) -> Reading | None:
        """Of the last frame."""

    @property
    def grid(self) -> Grid | None: ...

    @property
    def problem(self) -> NoGrid | None: ...

    @property
    def hand_in_view(self) -> bool: ...

    @property
    def blurred(self) -> bool: ...

    @property
    def memory_revision(self) -> int: ...

    def feed(self, frame: Frame) -> Standing: ...

    def finish(self) -> Standing: ...

    def correct(self, command: Command) -> Standing: ...

    def set_rules(self, rules: frozenset[str]) -> None: ...

    def seat_computers(self, seats: frozenset[Seat]) -> None:
        """Anyone may make these seats' moves. Their peeks and calls come as commands."""

    def learn_peek(self, cell: Cell, since: float) -> bool:
        """A player was asked, at a frame's time, to peek under this flipped barrel. To be asked after each frame.

        True once a hand has been at it and has left. How it did so is learned and remembered, with the set.
        """

    def set_corners(self, corners_px: Sequence[Sequence[float]] | None) -> None: ...

    def memory(self) -> dict[str, Any]: ...

    def restore(self, memory: dict[str, Any] | None, game: Game | None) -> None: ...

    def symbols(self) -> Mapping[Seat, Picture]: ...

    def trace(self) -> bytes:
        """The readings and the rival histories as JSON Lines, for a report. Like the log, it holds the owners."""


MakePipeline = Callable[[int, frozenset[str]], PipelineProtocol]
"""Makes a pipeline from the board's size and the house rules."""


def real_pipeline(size: int, rules: frozenset[str]) -> PipelineProtocol:
    from ovo.pipeline.refereeing import Pipeline

    return Pipeline(size, rules)


def restore(pipeline: PipelineProtocol, memory: dict[str, Any] | None, game: Game | None) -> None:
    """Without a memory that can be used, the set is learned again, and the game still goes on."""
    try:
        pipeline.restore(memory, game)
    except Exception:  # However it is damaged, it must not stop every start.
        pipeline.restore(None, game)
