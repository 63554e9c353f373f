"""The gallery shows the puzzles as they are bundled."""

import re

import pytest
from helpers.manual import fences, page
from helpers.render_worlds import texts
from helpers.support import ROOT

from planner import load, solve
from planner.render.story import search_story

PICTURES = re.findall(r"\(images/gallery/(\w+)\.svg\)", page("gallery.md"))
SHOWN = {name: fences(page("gallery.md").partition(f"/{name}.svg)")[2])[0].text for name in PICTURES}


def files(name):
    """A puzzle's rules and its example."""
    if (folder := ROOT / "domains" / name).is_dir():
        return folder / f"{name}.rules", folder / "example.txt"
    return ROOT / "examples" / "worlds" / f"{name}.rules", ROOT / "examples" / "worlds" / f"{name}.txt"


def test_there_are_seventeen_puzzles_and_no_spare_picture():
    pictures = {path.stem for path in (ROOT / "docs" / "images" / "gallery").iterdir()}
    assert len(SHOWN) == 17 and pictures == set(SHOWN)


@pytest.mark.parametrize("name", SHOWN)
def test_the_rules_are_the_bundled_ones(name):
    rules = files(name)[0].read_text(encoding="utf-8")
    assert SHOWN[name] == rules.split("\nstyle\n")[0]


@pytest.mark.slow
@pytest.mark.parametrize("name", SHOWN)
def test_the_picture_is_small_and_gives_the_examples_optimal_cost(name):
    rules, example = files(name)
    problem = load(example, domain=rules)
    story = search_story(problem, solve(problem), "astar")
    svg = (ROOT / "docs" / "images" / "gallery" / f"{name}.svg").read_text(encoding="utf-8")
    verdict = story.caption[story.caption.index(", cost") :]  # Optimal plans may differ in length.
    assert story.title in texts(svg) and any(text.endswith(verdict) for text in texts(svg))
    assert len(svg) < 60_000
