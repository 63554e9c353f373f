"""Scenarios and courses' files, as problems with many agents."""

import pickle

import pytest
from helpers.support import corpus_table

from planner import InputError, load, loads, solve
from planner.loading import open_levels

MAP = "type octile\nheight 2\nwidth 3\nmap\n...\n.T.\n"
QUERIES = "version 1\n0 a.map 3 2 0 0 2 1 3\n0 a.map 3 2 2 0 0 1 3\n0 a.map 3 2 1 1 0 0 1\n"
COURSE = "2 3\n. . .\n. @ .\n2\n0 0 1 2\n0 2 1 0\n"


def journeys(problem):
    items = problem.map.things[problem.domain.simultaneous.kind.name]
    return [[divmod(item.attributes[name], problem.columns) for name in ("at", "home")] for item in items]


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "a.map").write_text(MAP)
    (tmp_path / "a.scen").write_text(QUERIES)
    return tmp_path / "a.scen"


def test_the_first_queries_are_the_agents(scenario):
    levels = pickle.loads(pickle.dumps(open_levels(scenario, agents=2)))
    problem = levels.problem(1)
    assert (len(levels), problem.domain.name) == (1, "mapf")
    assert journeys(problem) == [[(0, 0), (1, 2)], [(0, 2), (1, 0)]]
    assert list(problem.table(problem.domain.fields["wall"])) == [0, 0, 0, 0, 1, 0]
    assert levels.texts(1) != open_levels(scenario, agents=1).texts(1)


def test_other_rules_read_a_scenario(scenario, request):
    rules = request.config.rootpath / "examples" / "agents"
    assert solve(load(scenario, domain=rules / "turning.rules", agents=1)).cost == 5
    with pytest.raises(InputError, match="no place for the goal"):
        load(scenario, domain=rules / "parcels.rules", agents=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agents": 3}, r"the start \(1, 1\) is on a wall"),
        ({"agents": 4}, "has 3 agents, not 4"),
        ({"agents": 0}, "1 or more"),
        ({"domain": "mapf"}, "--agents N"),
        ({"domain": "maze", "agents": 1}, "no agents that move at the same time"),
    ],
)
def test_mistakes_with_a_scenario(scenario, options, message):
    with pytest.raises(InputError, match=message):
        load(scenario, **options)


def test_agents_is_only_for_a_scenario():
    with pytest.raises(InputError, match=r"is for a `\.scen` file"):
        loads(COURSE, agents=1)


@pytest.mark.parametrize("domain", [None, "mapf"])
@pytest.mark.parametrize(
    "text",
    [
        COURSE,
        COURSE.replace("\n", " \r\n\r\n"),
        COURSE.replace(" ", "\t"),
        COURSE.replace(". ", ".").replace("@ ", "@"),
        f"Exercise 3\n# two agents\n{COURSE}",
    ],
)
def test_the_form_of_a_course(text, domain):
    assert journeys(loads(text, domain=domain)) == [[(0, 0), (1, 2)], [(0, 2), (1, 0)]]


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("\n2\n", "\n3\n", "ends too soon", 6),
        ("\n2\n", "\n1\n", "too many agents", 6),
        (". @ .", ". @", "too short", 3),
        (". @ .", ". x .", "is not a cell", 3),
        ("0 2 1 0", "0 2 1", "the goal of agent 2", 6),
        ("0 2 1 0", "0 2 1 1", "on a wall", 6),
        ("0 2 1 0", "0 3 1 0", "off the map", 6),
        ("0 2 1 0", "0 0 1 0", "two pieces take up", 6),
    ],
)
def test_mistakes_in_the_form_of_a_course(old, new, message, line):
    with pytest.raises(InputError, match=message) as caught:
        loads(COURSE.replace(old, new))
    assert caught.value.line == line


@pytest.mark.slow
def test_the_benchmarks_are_proved(corpus):
    for row in corpus_table("mapf/expected.tsv"):
        if row["tier"] != "open" and row["agents"] in ("20", "50"):
            result = solve(load(corpus / "mapf" / row["file"], agents=int(row["agents"])), max_expanded=5000)
            assert (result.cost, result.optimal) == (int(row["cost"]), True), row
