"""Fixtures that drive the Chromium and the Firefox on `PATH` through Playwright.

They are stopped after each group of tests, because Playwright keeps an event loop running that would disturb others.
"""

import io
import shutil
from functools import cache
from itertools import combinations

import pytest
from PIL import Image

PROGRAMS = {
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "ui.prefersReducedMotion": 1,
    # Fewer processes start sooner.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
}
DESKTOP = {"width": 1000, "height": 640}
PHONES = [{"width": 375, "height": 553}, {"width": 740, "height": 360}]
PATIENCE = 60_000  # Milliseconds.

in_both_browsers = pytest.mark.parametrize("tab", PROGRAMS, indirect=True)


def shared_tabs():
    """The body of a fixture that gives a function from a browser's name to its one tab."""
    from playwright.sync_api import sync_playwright

    @cache
    def tab_of(name):
        program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
        if program is None:
            pytest.skip(f"no {name} on PATH")
        if name == "firefox":  # This channel drives an ordinary build, over WebDriver BiDi.
            options = {"channel": "moz-firefox", "firefox_user_prefs": FIREFOX_PREFERENCES}
            context = playwright.firefox.launch(executable_path=program, **options).new_context()
        else:
            browser = playwright.chromium.launch(executable_path=program, args=[*OFFLINE, "--disable-gpu"])
            context = browser.new_context(reduced_motion="reduce", has_touch=True)
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())  # It asks before it leaves unsaved edits.
        return page

    with sync_playwright() as playwright:
        yield tab_of


@pytest.fixture(scope="module")
def tabs():
    yield from shared_tabs()


@pytest.fixture
def tab(tabs, request):
    """A tab of desktop size. An error in a page's script fails the test."""
    page, errors = tabs(getattr(request, "param", "chromium")), []

    def record(error):
        errors.append(error)

    if page.viewport_size != DESKTOP:
        page.set_viewport_size(DESKTOP)
    page.on("pageerror", record)
    yield page
    page.remove_listener("pageerror", record)
    assert errors == []


def shows(tab, selector, text=""):
    """Waits until a visible element holds a text. Playwright's own waiting looks too seldom to be quick."""
    found = tab.evaluate(
        """async ([selector, text, patience]) => {
            const change = () => new Promise((go) => {
                const watcher = new MutationObserver(() => go(watcher.disconnect()));
                watcher.observe(document, { subtree: true, childList: true, attributes: true });
                setTimeout(go, 500);
            });
            for (const began = Date.now(); ; await change()) {
                const nodes = [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
                const texts = nodes.map((node) => (node.matches("textarea") ? node.value : node.textContent));
                if (texts.some((found) => found.includes(text)) || Date.now() > began + patience) return texts;
            }
        }""",
        [selector, text, PATIENCE],
    )
    assert any(text in content for content in found), (selector, text, found, tab.inner_text("#status"))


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
    boxes = tab.evaluate("[...document.body.children].map((part) => part.getBoundingClientRect().toJSON())")
    boxes = [box for box in boxes if box["width"]]
    for one, other in combinations(boxes, 2):
        axes = (("x", "width"), ("y", "height"))
        assert any(
            one[at] + one[size] <= other[at] or other[at] + other[size] <= one[at] for at, size in axes
        )
    extent = tab.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert extent == [tab.viewport_size["width"], tab.viewport_size["height"]]
    assert [selector for selector in needed if not is_in_view(tab, selector)] == []
