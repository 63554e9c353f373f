"""A search laid out in time, as data for its page and as a film."""

import pytest
from helpers.command_line import run
from helpers.support import ROOT
from PIL import Image, ImageSequence

from planner import load, loads
from planner.api import pictures
from planner.render.exploration import RecordedSearch
from planner.render.page.search import search_data
from planner.render.story import search_story
from planner.search import SEARCHES
from planner.search.recording import record_search

FOREST = ROOT / "domains" / "forest" / "example.txt"


def recorded(problem, search="astar", **options):
    recording = record_search(problem, search=search, **options)
    tree = RecordedSearch(problem, recording)
    return tree, search_data(search_story(problem, recording.result, search), tree, search, 2)["search"]


def frontier(tree, step):
    return [
        n
        for n, (born, closed) in enumerate(zip(tree.born, tree.closed, strict=True))
        if born <= step < (closed or 10**9)
    ]


@pytest.mark.parametrize("search", SEARCHES)
def test_each_step_takes_a_node_that_was_waiting_and_the_last_is_the_goal(search):
    problem = loads("SA.|.\n.-..T\n.|A..\n")
    tree, _ = recorded(problem, search)
    for step, node in enumerate(tree.order):
        assert node in frontier(tree, step) or tree.recording.nodes[node].parent is None
    assert (tree.order[-1], tree.cells[tree.goal]) == (tree.goal, problem.cell_at(1, 4))


@pytest.mark.parametrize(
    ("search", "heuristic"),
    [("astar", "distance"), ("ucs", "auto"), ("greedy", "distance"), ("wastar", "distance")],
)
def test_the_f_that_is_shown_is_what_the_search_orders_by(search, heuristic):
    tree, data = recorded(load(FOREST), search, heuristic=heuristic)
    for step, node in enumerate(tree.order):
        waiting = frontier(tree, step)
        assert data["nodes"]["f"][node] == min(data["nodes"]["f"][other] for other in waiting)
        assert len({tree.cells[other] for other in waiting}) == len(waiting)


def test_with_no_agent_a_nodes_cell_is_where_its_move_ended():
    problem = loads("..B.\nAAB.\n....\n....\n", domain="rushhour")
    tree, data = recorded(problem, "bfs")
    ends = {
        node.move: divmod(cell, 4)
        for node, cell in zip(tree.recording.nodes, tree.cells, strict=True)
        if node.parent == 0
    }
    assert (ends, data["showsStates"]) == ({"BD1": (1, 2), "BD2": (2, 2)}, True)


def green_pixels(path):
    with Image.open(path) as gif:
        counts = (frame.convert("RGB").getcolors(1 << 16) for frame in ImageSequence.Iterator(gif))
        return [
            sum(n for n, (r, g, b) in colours if g > 190 and b > 170 and r < g - 50) for colours in counts
        ]


@pytest.mark.slow
@pytest.mark.parametrize("most", [20_000, 3])
def test_the_gif_spreads_step_by_step_and_a_long_search_keeps_its_verdict(tmp_path, monkeypatch, most):
    monkeypatch.setattr(pictures, "MOST_STEPS", most)
    (tmp_path / "map.txt").write_text("S...\n....\n...T\n")
    for name in ("search.html", "search.gif"):
        outcome = run(
            "show", tmp_path / "map.txt", "--explored", "--search", "ucs", "--out", tmp_path / name, "--json"
        )
        assert (outcome.code, outcome.json["status"]) == (0, "solved")
    greens = green_pixels(tmp_path / "search.gif")
    assert len(greens) > 10 and greens[2] < greens[5] < greens[8] < greens[-2]
