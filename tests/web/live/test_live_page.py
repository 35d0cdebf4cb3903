"""The live page in Chromium, under a host name, as a phone would open it."""

import random

import pytest
from playwright.sync_api import expect

from referee.rules import judge_call, legal_moves, on_turn
from referee.state import FLIPPED
from tests.web.browsing import PHONE
from tests.web.live.live_page import board, cell, fix, menu, press, title
from tests.web.scenes import HOME, SCENES, four_players, playing
from web.live.stream import MAX_VIEWERS

pytestmark = pytest.mark.browser
LISTEN = """
window.heard = [];
window.said = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { heard.push(this.frequency.value); start.call(this, at); };
speechSynthesis.speak = (utterance) => said.push(utterance.text);
"""


def south_races_home(table):
    """South takes each barrel across and back, while North waits out of the way."""
    dice = random.Random(1)
    while not judge_call(state := table.game.state, "S").right:
        seat = on_turn(state)[0]

        def gain(move, state=state):
            barrel, rows = state[move.start], int(move.end[1]) - int(move.start[1])
            forward = rows if (barrel.owner == "S") != barrel.flipped else -rows
            stays_out = barrel.owner == "N" and barrel.flipped and move.start[1] != "1"
            return (0 if stays_out else forward) + dice.random()

        move = max(legal_moves(state, seat), key=gain)
        table.move(move.start, move.end, seat)
        yield


def test_a_whole_game(visit, table):
    page = visit()
    title(page).to_have_text("Set up the barrels")
    SCENES["missing"](table)
    expect(page.locator("#message-text")).to_have_text("2 barrels are missing, on the marked cells.")
    table.begin()
    title(page).to_have_text("Anyone may begin")
    for _ in south_races_home(table):
        board(page).to_have_attribute("data-position", table.game.state.position(owners=False))
    assert table.game.state.faces.count(FLIPPED) >= 6
    expect(page.locator(".player").first).to_contain_text("6 of 6 flipped")
    expect(page.locator("#board .barrel")).to_have_count(12)
    expect(page.locator("#board .told")).to_have_count(0)
    press(page, "OVO!")
    press(page, "South", "#who")
    title(page).to_have_text("South wins!")
    expect(page.locator('#board .barrel[data-letter="s"]')).to_have_count(6)
    table.begin("WE")
    expect(page.locator(".player b")).to_have_text(["West", "East"])


def test_a_foul_is_heard_once_and_clears_when_put_back(visit, table):
    playing(table)
    page = visit("/settings")
    page.get_by_role("switch", name="Voice").check()
    page.add_init_script(LISTEN)
    page.goto("/")
    page.locator("h1").click()
    expect(page.locator("#needs-tap")).to_be_hidden()
    table.move("f6", "f3")
    title(page).to_have_text("It cannot get there")
    expect(page.locator(".mark-foul")).to_have_attribute("data-cell", "f3")
    expect(page.locator(".arrow-back")).to_have_count(1)
    heard = page.evaluate("heard")
    assert heard
    table.publish(hand=True)
    expect(page.locator("#camera-state")).to_have_text("Hand in view")
    assert page.evaluate("heard") == heard
    assert page.evaluate("said.filter(Boolean)") == [
        "It cannot get there. North, move the barrel back along the arrow."
    ]
    table.put_back()
    title(page).to_have_text("North to play")
    expect(page.locator(".mark-foul")).to_have_count(0)

    menu(page, "Sound")
    heard = page.evaluate("heard")
    table.move("f6", "f3")
    title(page).to_have_text("It cannot get there")
    assert page.evaluate("heard") == heard


def test_plain_http_asks_for_a_tap_and_then_stays_awake(visit):
    page = visit()
    assert page.evaluate("[isSecureContext, 'wakeLock' in navigator]") == [False, False]
    page.locator("#needs-tap").click()
    expect(page.locator("#needs-tap")).to_be_hidden()
    page.wait_for_function("() => awake.currentTime > 0 && !awake.paused && awake.webkitAudioDecodedByteCount > 0")
    assert page.locator("#awake").bounding_box() == {"x": 0, "y": 0, **PHONE}
    page.evaluate("awake.currentTime = awake.duration - 2")
    page.wait_for_function("() => awake.currentTime < awake.duration / 2 && !awake.paused")


def test_the_voice_can_say_whose_turn_it_is(visit, table):
    table.change_settings(names={"S": "Anna"})
    playing(table)
    page = visit("/settings")
    page.get_by_role("switch", name="Say whose turn it is").check()
    page.add_init_script(LISTEN)
    page.goto("/")
    page.locator("h1").click()
    table.move("a6", "a5")
    title(page).to_have_text("Anna to play")
    assert page.evaluate("said.filter(Boolean)") == ["Anna to play"]


def test_one_tap_swaps_sides_for_a_rematch(visit, table):
    table.change_settings(names={"S": "Anna", "N": "Boris"})
    SCENES["won"](table)
    page = visit()
    press(page, "Swap sides")
    expect(page.locator('[data-offer="swap"]')).to_be_hidden()
    title(page).to_have_text("Anna wins!")
    assert table.published.settings.names == {"S": "Boris", "N": "Anna"}


def test_a_wrong_call(visit, table):
    four_players(table)
    page = visit()
    press(page, "OVO!")
    press(page, "West", "#who")
    title(page).to_have_text("West is out")
    expect(page.locator("#message-cure")).to_have_text("Take 4 marked barrels off, unseen.")
    expect(page.locator(".mark-remove")).to_have_count(4)
    expect(page.locator("#board .told")).to_have_count(0)
    expect(page.locator('#board .barrel[data-letter="W"]')).to_have_count(2)
    fix(page, "Edit the board")
    press(page, "Play from here")
    expect(page.locator("#editor")).to_be_hidden()
    assert [table.game.state[name] for name in ("a3", "a5", "b4", "d2")] == [None] * 4

    table.begin("SN", HOME, "S")
    expect(page.locator(".player")).to_have_count(2)
    press(page, "OVO!")
    press(page, "North", "#who")
    title(page).to_have_text("South wins!")
    expect(page.locator("#message-text")).to_have_text("North called “OVO!”, and was wrong.")


def test_a_page_out_of_touch_says_so_and_catches_up(visit, table):
    playing(table)
    page = visit()
    page.context.set_offline(True)
    expect(page.locator("#out-of-touch")).to_be_visible()
    expect(page.get_by_role("button", name="OVO!", exact=True)).to_be_disabled()
    table.move("a6", "a5")
    page.context.set_offline(False)
    title(page).to_have_text("South to play")
    expect(page.locator("#out-of-touch")).to_be_hidden()
    page.errors[:] = [error for error in page.errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_a_connection_that_falls_silent_is_given_up(visit, table):
    playing(table)
    page = visit("/rules")
    page.clock.install()
    page.route("**/api/events", lambda route: None, times=1)
    with page.expect_request("**/api/events"):
        page.goto("/")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    expect(page.locator("#out-of-touch")).to_be_visible()
    table.move("a6", "a5")
    page.clock.resume()
    title(page).to_have_text("South to play")


def test_one_viewer_too_many_is_told_why(app, visit):
    viewers = app.extensions["viewers"]
    for _ in range(MAX_VIEWERS):
        viewers.enter()
    page = visit()
    expect(page.locator("#out-of-touch")).to_contain_text("Too many screens")
    viewers.leave()
    expect(page.locator("#out-of-touch")).to_be_hidden()
    page.errors[:] = [error for error in page.errors if "503" not in error]


def test_both_languages(visit, table):
    SCENES["unreachable"](table)
    page = visit(locale="ru-RU")
    title(page).to_have_text("Туда не попасть")
    table.put_back()
    title(page).to_have_text("Ходит Север")
    page.goto("/settings")
    page.get_by_role("link", name="English").click()
    page.goto("/")
    title(page).to_have_text("North to play")
    page.goto("/rules")
    title(page).to_have_text("How to play")


def test_a_name_made_of_html_stays_text(visit, table):
    name = '</script><img src=x id="in">%(x)s{{7*7}}'
    playing(table)
    page = visit()
    visit("/settings").locator('#names [name="N"]').fill(name)
    title(page).to_have_text(f"{name} to play")
    page.reload()
    title(page).to_have_text(f"{name} to play")
    press(page, "OVO!")
    expect(page.locator("#who-seats button").last).to_have_text(name)
    expect(page.locator("#in")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.goto("/settings")
    expect(page.locator('#names [name="N"]')).to_have_value(name)


def test_a_watcher_has_no_buttons_but_may_turn_the_board(visit, table):
    four_players(table)
    page = visit(joined=False)
    expect(page.get_by_role("link", name="Join to use the buttons")).to_be_visible()
    expect(page.locator("[data-action]")).to_have_count(0)
    menu(page, "Turn the board")
    page.reload()
    a1, a6, f1 = (cell(page, name).bounding_box() for name in ("a1", "a6", "f1"))
    assert a6["x"] < a1["x"]
    assert f1["y"] < a1["y"]


def test_learning_mode_shows_owners_and_moves(visit, table):
    SCENES["learning"](table)
    page = visit()
    expect(page.locator("#learning")).to_be_visible()
    expect(page.locator("#board .told")).to_have_count(4)
    cell(page, "a6").click()
    assert set(page.locator(".mark-target").evaluate_all("marks => marks.map(mark => mark.dataset.cell)")) == {
        move.end for move in legal_moves(table.game.state, "N") if move.start == "a6"
    }
