"""Plans for simultaneous movers, written as cells, and what is said of a collision."""

import pytest

from planner import loads, validate
from planner.render.page.replay import replay_data
from planner.render.story import plan_story

CROSSING = "map mapf\ngrid\n    #b##\n    a..A\n    #B##\n"
A, B = [(1, 0), (1, 1), (1, 2), (1, 3)], [(0, 1), (0, 1), (1, 1), (2, 1)]


def by_agent(*paths):
    return "".join(f"Agent {n}: {'->'.join(map(str, path))}->\n" for n, path in enumerate(paths))


@pytest.mark.parametrize(
    "plan",
    [
        by_agent(A, B),
        by_agent(B, A),
        by_agent([*A, A[-1], A[-1]], B),
        by_agent(*([(x + 1, y + 1) for y, x in path] for path in (A, B))),
        "".join(f"{time}:{a},{b},\n" for time, (a, b) in enumerate(zip(A, B, strict=True))),
        f"agents=2\nstarts={A[0]},{B[0]}\nsolution=\n"
        + "\n".join(f"{a} {b}" for a, b in zip(A, B, strict=True)),
        str([A, B]),
        str([[list(cell) for cell in path] for path in (A, B)]),
        [A, B],
        list(zip(A, B, strict=True)),
    ],
)
def test_layouts(plan):
    outcome = validate(loads(CROSSING), plan)
    assert (outcome.status, outcome.cost) == ("valid", 6)


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        (by_agent(A, B[1:]), "in time step 1: agent b and agent a collide on (1, 1)"),
        ("bD aR", "in time step 1: agent b and agent a collide on (1, 1)"),
        ("bD a_ bL aR", "in time step 2: agent b and agent a swap the cells (1, 1) and (1, 0)"),
        (by_agent([(1, 0), (1, 2)], B), "in time step 1, no move takes agent a from (1, 0) to (1, 2)"),
        (by_agent([(1, 0), (0, 0)], B), "in time step 1: the cell is a wall"),
        (by_agent(A[:3], B), "fails for agent a"),
        ("bD a_ bD aR b= aR b=", "the last time step has no move for agent a"),
    ],
)
def test_faults(plan, reason):
    outcome = validate(loads(CROSSING), plan)
    assert outcome.status == "invalid" and reason in outcome.reason


def test_a_header_may_put_the_column_first():
    problem = loads("a.A\n...\nB.b\n", domain="mapf")  # The starts are the same either way.
    paths = by_agent([(0, 0), (1, 0), (2, 0)], [(2, 2), (1, 2), (0, 2)])
    assert validate(problem, f"col,row\n{paths}").cost == 4
    assert validate(problem, f"col,row\n{paths}", notation="row-column").status == "invalid"


def test_running_into_one_that_has_parked():
    outcome = validate(loads("a.A\nbB.", domain="mapf"), by_agent([(0, 0), (0, 1), (1, 1)], [(1, 0), (1, 1)]))
    assert "in time step 2: agent a and agent b collide on (1, 1)" in outcome.reason


def test_paths_that_do_not_tell_the_moves_are_not_called_wrong(request):
    assert validate(loads(CROSSING), by_agent(A)).status == "unreadable"
    assert (
        validate(loads(CROSSING), by_agent(A, B).replace("(1, 2)", "(1 2x)")).reason == "this is not a cell"
    )
    rules = request.config.rootpath / "examples" / "agents" / "turning.rules"
    problem = loads("map\nsize 1, 2\nrobot at = (0, 0), home = (0, 1)\n", domain=rules)
    outcome = validate(problem, by_agent([(0, 0), (0, 0), (0, 1)]))
    assert outcome.status == "unreadable" and "write the moves" in outcome.reason


def test_the_replay_of_a_wrong_plan_stops_in_its_time_step():
    story = plan_story(loads(CROSSING), ["bD", "a_", "b_", "aR"])
    assert story.caption == "time step 2 (aR) fails: agent b and agent a collide on (1, 1)"
    data = replay_data(story)
    assert len(data["summaries"]) == 3 and list(data["notes"]) == list(data["tried"]) == [2]
