"""The maps that ship with the bundled domains."""

import pytest
from helpers.map_samples import DOMAINS

import planner
from planner.loading import open_levels

COSTS = {
    "fellowship/example.txt": [34],
    "forest/example.txt": [21],
    "forest/toll-road.txt": [13],
    "maze/dynamic.txt": [10],
    "maze/example.txt": [17],
    "maze/example.xml": [7],
    "sokoban/collection.txt": [2, 7, 30],
    "sokoban/example.txt": [33],
    "treasure/example.txt": [60],
}


@pytest.mark.parametrize("search", ["astar", "ucs"])
@pytest.mark.parametrize("name", COSTS)
def test_each_is_recognised_and_has_its_cost(name, search):
    results = [planner.solve(problem, search=search) for problem in planner.levels(DOMAINS / name)]
    assert [(r.domain, r.cost) for r in results] == [(name.split("/")[0], cost) for cost in COSTS[name]]


def test_the_queries_have_their_listed_lengths():
    queries = open_levels(DOMAINS / "octile/example.map.scen")
    assert len(queries) == 6
    for level in range(1, len(queries) + 1):
        assert planner.solve(queries.problem(level)).cost == pytest.approx(queries.expected(level))
