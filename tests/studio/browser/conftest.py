import sys

import pytest
from helpers.browser_support import point_in, shared_tabs, shows, tab  # noqa: F401
from helpers.studio_support import fork_studios

from planner.system.processes import Worker


@pytest.fixture(scope="package")
def tabs():
    yield from shared_tabs()


@pytest.fixture(scope="package")
def forker():
    if sys.platform != "linux":
        pytest.skip("workers are forked only on Linux")
    with Worker(fork_studios) as worker:
        yield worker


@pytest.fixture
def studio(tab, forker, tmp_path):  # noqa: F811
    studio = Studio(tab, forker, tmp_path)
    yield studio
    studio.stop()


class Studio:
    """A studio on `file`, and its page. Cells are (row, column)."""

    def __init__(self, page, forker, folder):
        self.page, self.forker, self.file, self.address = page, forker, folder / "map.txt", None
        self.environment = {"XDG_STATE_HOME": str(folder / "state")}

    def open(self, text, *arguments, answer="Optimal"):
        self.file.write_text(text, encoding="utf-8")
        self.run(*arguments)
        self.page.goto(self.address)
        self.says(answer)
        return self.page

    def run(self, *arguments):
        self.stop()
        self.forker.send(([str(self.file), *map(str, arguments)], self.environment))
        self.address = self.forker.receive()
        assert self.address.startswith("http://127.0.0.1:")

    def stop(self):
        if self.address:
            self.address = None
            self.forker.send("stop")
            assert "Traceback" not in self.forker.receive()

    def shows(self, selector, text=""):
        shows(self.page, selector, text)

    def says(self, headline):
        self.shows("#verdict[aria-busy=false], #verdict[data-mood=busy]", headline)

    def press(self, selector, text=""):
        """Clicks a button that nothing covers, without Playwright's slow wait for it to hold still."""
        self.shows(selector, text)
        assert self.page.evaluate(
            """([selector, text]) => {
                const node = [...document.querySelectorAll(selector)].find((n) => n.textContent.includes(text));
                node.focus();
                node.scrollIntoView({ block: "nearest", inline: "nearest" });
                const { x, y, width, height } = node.getBoundingClientRect();
                const isFree = node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
                node.click();
                return isFree;
            }""",
            [selector, text],
        )

    def pick(self, tool):
        self.press("#palette button", tool)

    def click(self, *cell, inset=0.5):
        self.page.mouse.click(*point_in(self.page, *cell, inset))

    def hold(self, *cells):
        """Presses on the first cell, and moves through the others."""
        first, *others = (point_in(self.page, *cell) for cell in cells)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*point)

    def drag(self, *cells):
        self.hold(*cells)
        self.page.mouse.up()

    def text(self, name="map.txt"):
        self.press("#tabs button", name)
        return self.page.locator("#text")

    def has_text(self, text):
        self.press("#tabs button", self.file.name)
        self.shows("#text", text)
        assert self.page.input_value("#text") == text

    def save(self):
        """The file's text once it is saved."""
        self.shows("#save[aria-disabled=false]")
        self.page.keyboard.press("Control+s")
        self.shows("#save[aria-disabled=true]")
        return self.file.read_text(errors="replace")
