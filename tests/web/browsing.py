"""Serves an app with waitress and opens it in Chromium."""

import shutil
import threading
from contextlib import contextmanager, suppress

from waitress import create_server, wasyncore

from web.app import SERVER_OPTIONS

# Browsers trust localhost with things that a Pi's plain HTTP never gets, so the tests use another name for it.
HOST = "ovo.local"
PHONE = {"width": 390, "height": 760}
TABLET = {"width": 1080, "height": 760}
PATIENCE_MS = 60_000


@contextmanager
def serving(app):
    """Yields the port."""
    sockets = {}
    server = create_server(app, map=sockets, host="127.0.0.1", port=0, **SERVER_OPTIONS)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield int(server.effective_port)
    finally:
        server.task_dispatcher.set_thread_count(0)
        # A server that is already awake may close everything before it has been woken.
        with suppress(OSError):
            server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        thread.join(30)


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path,
            channel=None if path else "chrome",
            args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"],
        )
        yield browser
        browser.close()


def open_page(browser, port, path="/", code=None, **options):
    """A new device, joined if `code` is given. `page.errors` gathers what its console complains of."""
    address = f"http://{HOST}:{port}"
    options = {"viewport": PHONE, "locale": "en-GB", "reduced_motion": "reduce"} | options
    context = browser.new_context(base_url=address, **options)
    context.set_default_timeout(PATIENCE_MS)
    if code:
        context.add_cookies([{"name": "ovo_code", "value": code, "url": address}])
    page = context.new_page()
    page.errors = []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.goto(path)
    return page


def serious_violations(page):
    from axe_playwright_python.sync_playwright import Axe

    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
