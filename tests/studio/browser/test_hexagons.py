"""The pointer finds hexagons."""

import pytest
from helpers.support import ROOT

pytestmark = pytest.mark.slow

WORLDS = ROOT / "examples" / "worlds"


def test_the_pointer_names_the_hexagon_that_it_is_over(studio):
    page = studio.open((WORLDS / "hexoban.txt").read_text("utf-8"), "--domain", WORLDS / "hexoban.rules")
    # In widths of a hexagon from the corner: two middles, and a place near the tip of the second.
    for point, name in (([1.5, 2.31], "(2, 2)"), ([2.0, 1.44], "(1, 3)"), ([2.0, 0.95], "(1, 3)")):
        x, y = page.evaluate(
            """([x, y]) => {
                const at = new DOMPoint(x, y).matrixTransform(document.querySelector("#ring").getScreenCTM());
                return [at.x, at.y];
            }""",
            point,
        )
        page.mouse.move(0, 0)
        page.mouse.move(x, y)
        studio.shows("#pointed", name)
