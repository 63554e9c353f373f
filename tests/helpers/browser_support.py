"""Fixtures that drive the Chromium on `PATH` through Playwright.

It is stopped after each file, because Playwright keeps an event loop running that would disturb other tests.
"""

import io
import shutil
from itertools import combinations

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
PHONES = [{"width": 390, "height": 720}, {"width": 844, "height": 390}, {"width": 740, "height": 360}]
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
            const cells = document.querySelector("[shape-rendering], #ring");
            const at = new DOMPoint(x, y).matrixTransform(cells.getScreenCTM());
            return [at.x, at.y];
        }""",
        [column + inset, row + inset],
    )


def colour_of(tab, row, column, inset=0.5):
    """What the screen shows in a cell."""
    x, y = point_in(tab, row, column, inset)
    shot = tab.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})
    return "#" + bytes(Image.open(io.BytesIO(shot)).convert("RGB").getpixel((0, 0))).hex()


def is_in_view(tab, selector):
    """Whether all of an element is on the screen, and inside each pane around it."""
    return tab.locator(selector).evaluate(
        """(node) => new Promise((answer) => {
            new IntersectionObserver(([seen]) => answer(seen.intersectionRatio > 0.98)).observe(node);
        })"""
    )


def assert_laid_out(tab, *needed):
    """The page's areas lie apart, it does not scroll, and the `needed` elements can be seen."""
    boxes = [box for part in tab.locator("body > :not(script)").all() if (box := part.bounding_box())]
    for one, other in combinations(boxes, 2):
        axes = (("x", "width"), ("y", "height"))
        assert any(
            one[at] + one[size] <= other[at] or other[at] + other[size] <= one[at] for at, size in axes
        )
    extent = tab.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert extent == [tab.viewport_size["width"], tab.viewport_size["height"]]
    assert [selector for selector in needed if not is_in_view(tab, selector)] == []
