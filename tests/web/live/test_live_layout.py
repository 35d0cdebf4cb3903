"""The table page fits small screens, and can be used by anyone."""

import pytest
from playwright.sync_api import expect

from referee.records.settings import Settings
from tests.web.browsing import PHONE, TABLET, serious_violations
from tests.web.scenes import SCENES, four_players, playing

pytestmark = pytest.mark.browser
PAGE_SIZE = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"


def test_play_needs_two_buttons_and_every_state_fits_a_small_phone_in_russian(visit, table, client):
    names = {"S": "Александра", "W": "Константин", "N": "Елизавета", "E": "Станислав"}
    four_players(table)
    page = visit(viewport={"width": 360, "height": 600}, locale="ru")
    expect(page.locator("main :is(button, a):visible")).to_have_text(["OVO!", "Поправить"])
    for name, scene in SCENES.items():
        table.clear(Settings(names))
        scene(table)
        state = client.get("/api/state", headers={"Accept-Language": "ru"}).json
        told = state["page"]["message"]
        expect(page.locator("body")).to_have_attribute("data-revision", str(state["revision"]))
        expect(page.locator("#message-words > *")).to_have_text([told["title"], told["text"], told["cure"]])
        assert page.evaluate(PAGE_SIZE) == [360, 600], name


def test_with_large_text_on_a_narrow_phone_nothing_sticks_out_sideways(visit, table):
    SCENES["four_out_of_turn"](table)
    page = visit("/rules", viewport={"width": 320, "height": 568}, locale="ru")
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 24}})
    for path, last_drawn in (("/", ".player"), ("/rules", ".practice .board"), ("/settings", "#sides .board")):
        page.goto(path)
        expect(page.locator(last_drawn).first).to_be_visible()
        assert page.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") > 20
        assert page.evaluate(PAGE_SIZE)[0] == 320, path


def test_the_live_page_is_small(visit, table):
    playing(table)
    page = visit()
    expect(page.get_by_role("button", name="Fix")).to_be_enabled()
    loaded = page.evaluate("performance.getEntries().filter(one => one.decodedBodySize).map(one => one.toJSON())")
    assert len(loaded) > 10
    assert sum(one["decodedBodySize"] for one in loaded) < 120_000  # leaves 30 KB for four symbols


@pytest.mark.parametrize(("scheme", "viewport", "locale"), [("light", PHONE, "ru"), ("dark", TABLET, "en")])
def test_axe_finds_nothing_serious(visit, table, client, scheme, viewport, locale):
    page = visit(color_scheme=scheme, viewport=viewport, locale=locale)
    for scene in ("learning", "out_of_turn", "won", "resumed", "wrong_call"):
        table.clear(Settings())
        SCENES[scene](table)
        told = client.get("/api/state", headers={"Accept-Language": locale}).json["page"]["message"]
        expect(page.locator("#message-words > *")).to_have_text([told["title"], told["text"], told["cure"]])
        assert serious_violations(page) == [], scene
    page.locator('#buttons [data-action="call"]').click()
    assert serious_violations(page) == []
    page.keyboard.press("Escape")
    for button in ('#buttons [data-action="fix"]', '#fix [data-action="edit"]'):
        page.locator(button).click()
        assert serious_violations(page) == [], button
