"""What is still claimed when a limit ends a search."""

import pytest
from helpers.worlds import World

from planner import generate, solve, validate
from planner.control.config import SearchConfig
from planner.search import SEARCHES
from planner.system.limits import LimitReached, Limits

ENDLESS = World(
    """
    domain endless
    cell marked: bool
    action step(d: direction) as U R D L
        move d
        here.marked = not here.marked
    goal here == start and count(c: cell where c.marked) % 2 == 1  # A round trip has an even length.
    """,
    "map\nsize 8, 8\nstart = (0, 0)\n",
)

PARCELS = World(
    """
    domain parcels
    cell shut: bool
    var at[0..7]: cell?
    var held: -1..7 = -1
    action step(d: direction) as U R D L
        move d
        require not here.shut
    action open(d: direction)
        require held == 7 and (here + d).shut
        (here + d).shut = false
    action take(k: 0..7)
        require held < 0 and at[k] == here
        at[k] = none
        held = k
    action drop
        require held >= 0
        at[held] = here
        held = -1
    goal at[0] == cell(0, 0) and at[1] == cell(7, 7) and at[2] == cell(0, 7) and at[3] == cell(4, 4)
    """,
    "map\nsize 8, 8\nstart = (2, 2)\nshut[6, 7] = true\nshut[7, 6] = true\n"
    + "".join(
        f"at[{k}] = ({cell})\n"
        for k, cell in enumerate(["7,7", "1,2", "5,1", "0,5", "2,3", "3,2", "2,1", "7,0"])
    ),
)


@pytest.fixture(scope="module")
def quest():
    return generate("fellowship", rows=40, cols=40, seed=3, counts={"members": 14})


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("most", [0, 7])
@pytest.mark.slow
def test_the_count_of_expansions_is_kept_exactly(quest, search, most):
    result = solve(quest, search=search, max_expanded=most)
    assert (result.status, result.limit, result.expanded, result.optimal) == (
        "gave-up",
        "expanded",
        most,
        False,
    )
    assert 0 <= result.lower_bound <= solve(quest).cost


def test_a_search_that_needs_exactly_its_limit_succeeds(quest):
    needed = solve(quest)
    assert solve(quest, max_expanded=needed.expanded).moves == needed.moves


def test_a_plan_found_before_the_limit_is_returned_but_not_called_optimal(quest):
    best = solve(quest)
    result = solve(quest, max_expanded=best.expanded - 1)
    assert (result.status, result.optimal) == ("gave-up", False)
    assert validate(quest, result.moves).status == "valid"
    assert 0.9 * best.cost < result.lower_bound <= best.cost <= result.cost


@pytest.mark.slow
def test_the_width_search_finds_a_plan_among_countless_ways_to_shuffle_parcels():
    problem = PARCELS.problem()
    result = solve(problem, max_expanded=1_000_000)
    assert validate(problem, result.moves).status == "valid"
    assert solve(problem, max_expanded=1_000_000, without="width search").moves is None


@pytest.mark.parametrize("search", ["astar", "ucs", "bfs"])
@pytest.mark.parametrize(
    ("limit", "options"), [("time", {"time_limit": 0.2}), ("memory", {"memory_limit": 8})]
)
@pytest.mark.slow
def test_time_and_memory_end_a_search_with_nothing_proved(search, limit, options):
    result = solve(ENDLESS.problem(), search=search, config=SearchConfig(bounded_growth=3), **options)
    assert (result.status, result.limit, result.moves) == ("gave-up", limit, None)


def test_without_a_limit_the_free_memory_is_one(monkeypatch):
    monkeypatch.setattr("planner.system.limits._free_bytes", lambda second: 10 << 20)
    assert solve(ENDLESS.problem(), search="ucs").limit == "memory"


def test_a_longer_limit_does_not_lift_an_enclosing_one():
    with Limits(0.1).uninterrupted():
        assert solve(ENDLESS.problem(), time_limit=1000).limit == "time"


def test_the_timer_interrupts_plain_python():
    with pytest.raises(LimitReached, match="time"), Limits(0.05).enforced():
        for _ in range(10**10):
            pass


def test_a_long_search_reports_its_progress():
    lines = []

    def report(status):
        lines.append(status)
        if "expanded" in status:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Limits(60, progress=report).enforced():
        solve(ENDLESS.problem(), search="ucs")
    assert lines[-1].endswith("states expanded")


def test_an_infinite_limit_is_no_limit(quest):
    assert solve(quest, time_limit=float("inf"), memory_limit=float("inf")).optimal


@pytest.mark.slow
def test_queries_do_without_landmarks_that_do_not_fit():
    config = SearchConfig(landmark_memory_share=100, contraction_work=0)  # So that 57 take over 120 MB.
    problem = generate("forest", rows=700, cols=700, seed=1)
    problem.family.size = 10_000
    result = solve(problem, memory_limit=120, config=config)
    assert result.optimal
    assert any(line.startswith("ALT: tried, not used") for line in result.explanation)
