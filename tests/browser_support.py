"""Fixtures that drive the Chromium on `PATH` through Playwright.

It is stopped after each file, because Playwright keeps an event loop running that would disturb other tests.
"""

import io
import shutil

import pytest
from PIL import Image

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE = 60_000  # Milliseconds.


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*OFFLINE, "--disable-gpu"])


@pytest.fixture(scope="module")
def shared_tab(browser):
    context = browser.new_context(reduced_motion="reduce", has_touch=True)
    context.set_default_timeout(PATIENCE)
    return context.new_page()


@pytest.fixture
def tab(shared_tab):
    """A tab of desktop size. An error in a page's script fails the test."""
    errors = []

    def record(error):
        errors.append(error)

    shared_tab.set_viewport_size({"width": 1280, "height": 800})
    shared_tab.on("pageerror", record)
    yield shared_tab
    shared_tab.remove_listener("pageerror", record)
    assert errors == []


def point_in(tab, row, column, inset=0.5):
    """Where a cell is on the screen."""
    return tab.evaluate(
        """([x, y]) => {
            const at = new DOMPoint(x, y).matrixTransform(document.querySelector("[shape-rendering]").getScreenCTM());
            return [at.x, at.y];
        }""",
        [column + inset, row + inset],
    )


def colour_of(tab, row, column, inset=0.5):
    """What the screen shows in a cell."""
    x, y = point_in(tab, row, column, inset)
    shot = tab.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})
    return "#" + bytes(Image.open(io.BytesIO(shot)).convert("RGB").getpixel((0, 0))).hex()
