"""Two games that differ only in hidden owners must look the same on every route."""

import pytest

from tests.web.fake_table import FakeJoinCode, FakeTable
from tests.web.scenes import press
from web.app import create_app
from web.protocols import Preview, Services

# Both reach the same faces in the same number of turns, but b5 and b2 have changed owners.
TO_THE_FLIPS = "b1-b2 e6-e5 b2-b3 e5-e4 b3-b4 e4-e3 b4-a5 e3-f2 f1-e2 b6-c5 a5-b6 f2-f1"
STRAIGHT = "b6-b5 f1-f2 f2-f3 f3-e3 e3-d3 d3-c3 c3-b2 b5-b4 b4-a4 a4-a5 a5-b5"
CROSSED = "b6-b5 b5-b4 b4-b3 b3-b2 f1-f2 f2-e3 e3-d4 d4-c4 c4-b4 b4-a5 a5-b5"


def played(moves, learning=False):
    table = FakeTable()
    table.sight = Preview(b"picture", (640, 480))
    table.change_settings(learning=learning)
    table.begin()
    for move in f"{TO_THE_FLIPS} {moves}".split():
        table.move(*move.split("-"))
        assert not table.game.warning, move
    return table


def answers(table, language):
    app = create_app(Services(table, FakeJoinCode(), address="http://192.168.1.20:8000"))
    client = app.test_client()
    found = {}
    for rule in app.url_map.iter_rules():
        path = rule.build({"seat": "S", "code": "ru", "filename": "live.js"}, append_unknown=False)[1]
        if "GET" in rule.methods and rule.endpoint != "static":
            with client.get(path, headers={"Accept-Language": language}) as response:
                headers = {name: text for name, text in response.headers if name != "Set-Cookie"}
                found[path] = response.status_code, headers, next(response.iter_encoded(), b"")
    return found


NEXT = {
    "at rest": lambda table: None,
    "a foul with a flipped barrel": lambda table: table.move("b5", "e3"),
    "a foul that stands": lambda table: (table.move("b5", "e3"), press(table, "play_on")),
    "a flipped barrel brought home": lambda table: table.move("b2", "b1"),
    "a peek": lambda table: press(table, "peek"),
    "an undo": lambda table: (table.move("b2", "b1"), press(table, "undo")),
}


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("then", NEXT)
def test_every_route_gives_the_same_answer_whoever_owns_the_flipped_barrels(then, language):
    one, other = played(STRAIGHT), played(CROSSED)
    for table in (one, other):
        NEXT[then](table)
    assert one.game.state.position() != other.game.state.position()
    found = answers(one, language)
    assert {"/", "/api/state", "/api/events", "/api/camera", "/settings"} <= set(found)
    assert found == answers(other, language)


def test_learning_mode_and_the_end_tell_the_games_apart():
    assert answers(played(STRAIGHT, learning=True), "en") != answers(played(CROSSED, learning=True), "en")
    one, other = played(STRAIGHT), played(CROSSED)
    for table in (one, other):
        press(table, "new_game")
    assert answers(one, "en")["/api/state"] != answers(other, "en")["/api/state"]
