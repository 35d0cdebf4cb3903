"""Runs a trial at the live table. The referee follows it like any game, and so learns from it, but it is not stored."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ovo.live.assembly import LiveApp
from ovo.live.game_runner import GameRunner
from ovo.store.log_writer import LogWriter
from ovo.trial.steps import TrialSteps, ends_in_a_peek
from referee.board import Cell
from referee.corrections import Command, turns_played
from referee.events import Action, Move
from referee.records.agreement import computers
from referee.refusals import Refused, TableRefusal
from referee.state import in_rows
from web.camera.perception import Perception
from web.trial.trial_services import Step, TrialRefusal, TrialView

_MOST_LEFTOVER_TURNS = 3
"""The referee may take what a trial has left on the board for a game just begun. With more turns, it is one."""


class _NoLog(LogWriter):
    def write(self, *_: Any, **__: Any) -> None:
        """A trial leaves no log."""


class LiveTrial:
    """All that changes happens in the loop's thread. `restart_demo` lays the virtual table afresh."""

    def __init__(self, app: LiveApp, restart_demo: Callable[[], None]) -> None:
        self._app, self._loop, self._restart_demo = app, app.loop, restart_demo
        self._steps: TrialSteps | None = None
        self._runner: GameRunner | None = None
        self._real_log: LogWriter | None = None

    @property
    def offered(self) -> bool:
        return self._steps is None and not any(self._app.logs.all_files())

    @property
    def view(self) -> TrialView | None:
        steps = self._steps
        return steps.view if steps and self._runner is self._loop.runner else None

    def start(self) -> None:
        if self._app.feed.kind == "file":
            raise Refused(TrialRefusal.NO_TABLE)
        if computers(self._app.table.published.settings.agreement):
            raise Refused(TrialRefusal.COMPUTER_SEATED)
        if self._app.feed.kind == "virtual":
            self._restart_demo()
        self._loop.ask(self._start)

    def stop(self) -> None:
        def stop() -> None:
            if (view := self.view) and view.passed is None:
                self._end_game()
            self._steps = None

        self._loop.ask(stop)

    def _start(self) -> None:
        runner = self._loop.runner
        if runner.log_writer.open_log and runner.game_runs:
            raise Refused(TableRefusal.GAME_RUNNING)
        self._runner, self._steps = runner, TrialSteps(runner.learn_peek)
        if runner.game and runner.game.begun:
            self._end_game()
        if not isinstance(runner.log_writer, _NoLog):
            self._real_log, runner.log_writer = runner.log_writer, _NoLog(self._app.logs, self._app.feed.kind)
        if hands := self._app.feed.hands:
            hands.take_over()
        self._loop.after_frame = self._see

    def _see(self, time: float) -> None:
        runner, steps = self._loop.runner, self._steps
        if steps is None or steps.view.passed is not None:
            self._keep_logs_again(runner)
            return
        done = steps.see(runner.game, runner.preview_frame.perception if runner.preview_frame else Perception(), time)
        if steps.view.passed is not None:
            self._end_game()
        elif done:
            if steps.view.step is Step.PEEK:
                self._record_flip(steps.view.cells[0])
            elif runner.game and runner.game.warning:
                self._press(Command(Action.PLAY_ON))
            elif runner.game and steps.view.step is Step.TOO_FAR and not ends_in_a_peek(runner.game):
                self._press(Command(Action.PEEK, runner.game.state.turn))
            # One person may do every step from one side. The virtual table's hands take turns.
            if (
                runner.game
                and not self._app.feed.hands
                and (moves := [e for e in runner.game.events if isinstance(e, Move)])
            ):
                self._press(Command(Action.TURN, moves[0].seat))
            self._act_out(steps.view)

    def _record_flip(self, cell: Cell) -> None:
        """Once the record has the barrel flipped, the referee learns its plain end, and watches for a peek."""
        assert self._loop.runner.game is not None
        state = self._loop.runner.game.state
        letters = (
            face.lower() if name == cell else face for name, face in zip(state.board.cells, state.faces, strict=True)
        )
        self._press(
            Command(Action.EDIT, state.turn, position=in_rows("".join(letters), state.board.size), seats=state.seats)
        )

    def _keep_logs_again(self, runner: GameRunner) -> None:
        """A log begins with all of its game, so nothing is lost by waiting."""
        game = runner.game
        if game and (not game.begun or game.over or turns_played(game) > _MOST_LEFTOVER_TURNS):
            if game.over:
                self._end_game()
            assert self._real_log is not None
            runner.log_writer, self._loop.after_frame = self._real_log, None

    def _act_out(self, view: TrialView) -> None:
        """On the virtual table, its own hands do what is asked."""
        if hands := self._app.feed.hands:
            with suppress(Refused):
                if view.step is Step.FLIP:
                    hands.flip(view.cells[0])
                elif view.step is Step.PEEK:
                    hands.peek(view.cells[0])
                elif view.cells:
                    hands.move(view.cells[0], view.cells[1])

    def _end_game(self) -> None:
        """The first press ends a game, and the second clears it from the page."""
        for _ in range(2):
            if self._loop.runner.game:
                self._press(Command(Action.NEW_GAME))
        if hands := self._app.feed.hands:
            self._app.feed.game_ended_on_page()
            hands.hand_back()

    def _press(self, command: Command) -> None:
        runner = self._loop.runner
        # Where players have corrected the record meanwhile, the next step fails in its own time.
        with suppress(Refused):
            runner.correct(command, runner.published(self._loop.published).revision)
