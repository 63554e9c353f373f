"""The builder that architecture.md shows works as it stands."""

from helpers.manual import blocks
from helpers.worlds import World, native

from planner import solve
from planner.search.schedule import catalogue

CRUMBS = """
domain crumbs
cell crumb: bool
legend
    "S" start
    "o" crumb
action step(d: direction) as U R D L
    move d
    here.crumb = false
goal all c: cell: not c.crumb
"""


def test_the_example_builder_is_taken_up_once_it_is_listed(monkeypatch):
    (source,) = blocks("architecture.md", "python")
    names = {}
    exec(source, names)
    monkeypatch.setattr(catalogue, "first_builders", lambda: [names["GoalCountBuilder"]])
    problem = World(CRUMBS, native(["Soooo", "ooooo", "ooooo"])).problem()
    result = solve(problem)
    assert (result.cost, result.optimal) == (14, True)
    assert any(line.startswith("goal count: the missing facts") for line in result.explanation)
