"""The trial: on the virtual table from its pixels, and its rules on typed games."""

from dataclasses import replace

import pytest

from ovo.live.virtual_feed import VirtualFeed
from ovo.pipeline.refereeing import Pipeline
from ovo.trial.live_trial import LiveTrial
from ovo.trial.steps import STEP_SECONDS, TrialSteps
from referee.causes import Cause
from referee.events import Peek
from referee.game import Game
from referee.refusals import Refused
from referee.rules import judge_move
from referee.state import State
from tests.ovo.scripted import END, RunningTable, until
from web.app import create_app
from web.camera.perception import Perception
from web.protocols import Services
from web.trial import trial_page
from web.trial.trial_services import Step, TrialView


class SteppedTable(VirtualFeed):
    """It waits until the trial has begun, and then gives every other frame as fast as it can."""

    going = False

    def seconds_until_due(self):
        return 0.0 if self.going else 1.0

    def take(self):
        self.source._frames += 1
        return self.source.read()


def tried(folder, **pieces):
    with RunningTable(folder, open_feed=lambda settings: SteppedTable(0, settings, 1), pipeline=Pipeline) as running:
        table, trial = running.app.feed.source.table, LiveTrial(running.app, lambda: None)
        table.setting = replace(table.setting, pieces=replace(table.setting.pieces, **pieces))
        app = create_app(Services(running.table, running.app.join))
        app.register_blueprint(trial_page.blueprint(trial))
        client = app.test_client()
        client.post("/api/trial/start")
        running.app.feed.going = True
        while trial.view.passed is None:
            assert "failed" not in (running.table.trouble() or "")
            running.table.wait(running.table.published.serial, 0.1)
        running.app.feed.going = False
        assert running.table.report()
        return client.get("/api/trial").json, running.pipelines[-1]


def test_it_passes_on_the_virtual_table_learns_a_plain_end_and_a_peek_and_stores_no_game(tmp_path):
    verdict, pipeline = tried(tmp_path)
    assert (verdict["passed"], verdict["done"]) == (True, list(Step))
    assert pipeline.faces.profile.plain_ends
    assert pipeline.tracker.peek_style != Pipeline().tracker.peek_style
    assert not list(tmp_path.rglob("*.jsonl"))


def test_it_names_symbols_that_cannot_be_told_apart(tmp_path):
    verdict, _ = tried(tmp_path, symbols=("star",) * 4, outlined=(False,) * 4, inks=((0.1, 0.1, 0.1),) * 4)
    assert (verdict["passed"], verdict["causes"]) == (False, ["alike_symbols"])
    assert "Use other barrels" in verdict["page"]["cures"][0]


def test_a_guess_ticks_nothing_off_and_a_step_that_is_not_seen_fails_with_what_lasted():
    steps, game = TrialSteps(lambda *_: False), Game(State.start(("S", "N")))
    assert steps.see(game, Perception(), 0) and steps.view.cells == ("c1", "c2")
    move = judge_move(game.state, "S", "a1", "a2")
    assert not steps.see(game.then(replace(move, guessed=True)), Perception({Cause.GAP: ()}), 1)
    assert not steps.see(game.then(Peek("S", None)), Perception({Cause.GLARE: ()}), STEP_SECONDS + 1)
    assert (steps.view.step, steps.view.passed, steps.view.causes) == (Step.MOVE, False, (Cause.GLARE,))


@pytest.mark.parametrize(
    ("learned", "recorded", "done_at"), [(True, True, 1), (True, False, 3), (False, True, 3), (False, False, None)]
)
def test_a_peek_counts_if_it_is_learned_or_recorded_and_is_learned_once(learned, recorded, done_at):
    asked = []
    steps, game = TrialSteps(lambda *question: asked.append(question) or learned), Game(State.start(("S", "N")))
    steps.view = TrialView(Step.PEEK, ("c2",))
    game = game.then(Peek("S", None)) if recorded else game
    assert next((time for time in range(1, 6) if steps.see(game, Perception(), time)), None) == done_at
    assert set(asked) == {("c2", 1)} and (len(asked) == 1) == learned


def test_the_game_after_a_trial_is_stored_and_none_is_interrupted(tmp_path):
    with RunningTable(tmp_path) as running:
        trial = LiveTrial(running.app, lambda: None)
        assert trial.offered
        trial.start()
        assert running.play(3).game_id is None
        trial.stop()
        assert running.play(3).game_id == "1"
        with pytest.raises(Refused, match="game_running"):
            trial.start()
        running.show(END)
        assert until(lambda: running.games.listing().games)[0].winner == "S"
        assert not trial.offered
