"""Putting the referee right from the table page, in Chromium."""

import pytest
from playwright.sync_api import expect

from referee.events import Action, Outcome
from referee.records.agreement import Level, SeatTerms
from referee.rules import judge_call
from tests.web.browsing import TABLET
from tests.web.live.live_page import cell, fix, last_correction, press, title
from tests.web.scenes import SCENES, four_players, playing

pytestmark = pytest.mark.browser


def test_each_correction(visit, table):
    playing(table)
    page = visit()
    fix(page, "I peeked")
    press(page, "North", "#who")
    expect(page.locator("#message-text")).to_have_text("North peeked.")
    assert last_correction(table) == Action.PEEK

    fix(page, "Undo")
    title(page).to_have_text("North to play")
    assert last_correction(table) == Action.UNDO
    fix(page, "The referee was wrong here")
    expect(page.locator("#toast")).to_contain_text("saved")
    assert table.reports == 1

    table.move("f6", "f3")
    press(page, "That was legal")
    expect(page.locator("#message-text")).to_have_text("North moved.")
    assert last_correction(table) == Action.LEGAL

    table.move("a1", "a4")
    press(page, "Play on")
    title(page).to_have_text("North to play")
    assert table.game.events[-2].outcome == Outcome.STANDS

    fix(page, "It is my turn")
    press(page, "South", "#who")
    title(page).to_have_text("South to play")
    assert last_correction(table) == Action.TURN

    fix(page, "Edit the board")
    cell(page, "e4", "#editor").drag_to(cell(page, "e3", "#editor"))
    press(page, "Play from here")
    expect(page.locator('#board .barrel[data-cell="e3"]')).to_be_visible()
    assert table.game.state["e3"].letter == "s"

    fix(page, "New game")
    press(page, "Keep playing")
    assert not table.game.over
    fix(page, "New game")
    press(page, "End the game")
    title(page).to_have_text("The game was ended")


def test_no_report_is_offered_before_the_first_frame(visit, table):
    playing(table)
    table.publish(can_report=False)
    page = visit()
    press(page, "Fix")
    expect(page.locator('#fix [data-action="undo"]')).to_be_visible()
    expect(page.locator('#fix [data-action="report"]')).to_be_hidden()


def test_two_people_answering_at_once_make_one_correction(visit, table):
    four_players(table)
    pages = [visit(), visit()]
    for page in pages:
        fix(page, "I peeked")
    for page in pages:
        with page.expect_response("**/api/corrections"):
            press(page, "West", "#who")
    expect(pages[1].locator("#toast")).to_contain_text("just changed")
    assert [event.action for event in table.game.events if hasattr(event, "action")] == [Action.PEEK]
    assert "409" in pages[1].errors.pop()


def test_the_editor_starts_a_game_in_progress(visit, table):
    SCENES["mid_game"](table)
    page = visit(viewport=TABLET)
    press(page, "Edit the board", "#message")
    press(page, "South, flipped")
    cell(page, "e4", "#editor").click()
    page.get_by_label("On turn").select_option("N")
    press(page, "Play from here")
    title(page).to_have_text("North to play")
    assert table.game.state.position() == "N..o.N/.oS.../..N.s./.S.o../..SN../S....."


def test_an_open_editor_shows_a_new_move_and_saving_keeps_it(visit, table):
    table.begin()
    page = visit()
    fix(page, "Edit the board")
    table.move("c1", "c2")
    expect(page.locator('#editor .barrel[data-cell="c2"]')).to_be_visible()
    press(page, "Play from here")
    expect(page.locator("#editor")).to_be_hidden()
    assert (table.game.state["c2"].letter, table.game.state.turn) == ("S", "N")


def test_the_editor_refuses_an_empty_board(visit, table):
    table.begin()
    page = visit()
    fix(page, "Edit the board")
    press(page, "empty")
    for name in (column + row for column in "abcdef" for row in "16"):
        cell(page, name, "#editor").click()
    press(page, "Play from here")
    expect(page.locator("#editor-problem")).to_contain_text("Too many barrels are missing")
    assert table.game.events == ()
    assert "409" in page.errors.pop()


@pytest.mark.parametrize(("answer", "action"), [("Yes", Action.PEEK), ("No", Action.NO_PEEK)])
def test_the_peek_question_takes_one_tap(visit, table, answer, action):
    SCENES["peek_question"](table)
    sent = []
    table.correct = lambda command, revision: sent.append((command.action, command.seat))
    page = visit(guest=True)
    title(page).to_have_text("Did South peek?")
    with page.expect_response("**/api/corrections"):
        press(page, answer)
    assert sent == [(action, "S")]


def test_the_page_asks_whether_a_call_was_right_when_no_owner_is_known(visit, table):
    table.begin("SN", "....../.oo.o./..o.o./...o../....../oooooo", "S")
    table.record(table.game.then(judge_call(table.game.state, "S")))
    table.notice("show_symbols", seat="S")
    page = visit(guest=True)
    press(page, "The call is right")
    title(page).to_have_text("South wins!")


def test_a_resumed_game_can_be_ended_and_reviewed(visit, table):
    SCENES["resumed"](table)
    page = visit()
    page.route("**/games/7", lambda route: route.fulfill(body="<link rel=icon href=data:,>", content_type="text/html"))
    expect(page.locator("#not-saving")).to_be_visible()
    press(page, "End it and review")
    press(page, "End the game")
    page.wait_for_url("**/games/7")
    assert table.game.abandoned


def test_against_the_computer_a_missed_peek_takes_one_tap(visit, table):
    table.begin(position="nn..nn/....../...n../N..s../....../.sssss", turn="S")
    table.publish(agreement={"N": SeatTerms(Level.CASUAL)})
    page = visit()
    expect(page.locator("#hint")).to_be_hidden()
    page.locator("#offers").get_by_role("button", name="I peeked").click()
    expect(page.locator("#message-text")).to_have_text("South peeked.")
