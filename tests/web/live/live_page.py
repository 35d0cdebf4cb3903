"""The parts of the table page, as browser tests reach them."""

from playwright.sync_api import expect


def title(page):
    return expect(page.locator("h1"))


def board(page):
    return expect(page.locator("#board .board"))


def press(page, name, within="main"):
    page.locator(within).get_by_role("button", name=name, exact=True).first.click()


def fix(page, name):
    press(page, "Fix")
    press(page, name, "#fix")


def menu(page, name):
    press(page, "Menu", "header")
    press(page, name, "#menu")
    page.keyboard.press("Escape")


def cell(page, name, host="#board"):
    return page.locator(f'{host} .cell[data-cell="{name}"]')


def last_correction(table):
    return next(event.action for event in reversed(table.game.events) if hasattr(event, "action"))
