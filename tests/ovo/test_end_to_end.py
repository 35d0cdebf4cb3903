"""The real pipeline, as a user starts it."""

import json

from ovo.cli import main
from tests.ovo.scripted import until
from tests.ovo.served import REAL, serving


def end_game(page):
    """A turn that was under way makes the tap stale."""
    tap = {"action": "new_game", "revision": page.json("/api/state")["revision"]}
    return page.json("/api/corrections", tap).get("abandoned")


def test_the_virtual_table_is_refereed_ended_reviewed_and_its_foul_replayed(tmp_path, capsys):
    with serving(tmp_path, "--source", "virtual", "--speed", "20", program=REAL) as page:
        states = page.events()
        warned = next(state for state in states if state["warning"])
        next(state for state in states if not state["warning"])
        assert page.status("/healthz")[0] == 200
        assert page.json("/api/games") == []

        page.json("/api/virtual", {"action": "take_over"})
        until(lambda: end_game(page))
        [listed] = page.json("/api/games")
        events = page.json(f"/games/{listed['id']}/game.json")["events"]
        step, foul = next((step, event) for step, event in enumerate(events, 1) if event["kind"] == "foul")
        assert (foul["code"], foul["outcome"]) == (warned["warning"]["code"], "put_back")
        with page.open(page.json(f"/api/games/{listed['id']}/report", {"step": step})["address"]) as bundle:
            (tmp_path / "bundle.zip").write_bytes(bundle.read())

    assert main(["games", "--json", "--data", str(tmp_path)]) == 0
    assert capsys.readouterr().out == ""
    assert main(["analyse", str(tmp_path / "bundle.zip"), "--json"]) == 0
    replayed = [event for event in json.loads(capsys.readouterr().out)["events"] if event["kind"] == "foul"]
    assert [(event["code"], event["from"], event["to"]) for event in replayed] == [
        (foul["code"], foul["from"], foul["to"])
    ]
