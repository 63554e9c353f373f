import pytest

from planner.loading import loads
from planner.search import solve
from planner.search.distances import goal_distances
from planner.search.trees import FORBIDDEN, Novelty, SearchTrees, Surcharges

# Straight on through the gate for a coin, or round it. Sweeping changes a cell and nothing else.
TOLLS = """\
domain tolls
place exit
cell wall, gate, swept: bool
var coins: 0..3 = 1
legend
    "."
    "#" wall
    "=" gate
    "@" start
    "X" exit
action step(d: direction) as U R D L
    move d
    require not here.wall
    if here.gate
        coins -= 1
action sweep as S
    here.swept = true
goal here == exit
map
grid
    @=X
    ...
"""


def grown(surcharges, width=1, **stop):
    problem = loads(TOLLS)
    here, coins = problem.domain.here, problem.domain.variables["coins"]
    tree = SearchTrees(problem, problem.initial).tree(surcharges(coins), Novelty([here], [coins], [], width))
    tree.grow(10**6, **stop)
    return tree, here, coins


@pytest.mark.parametrize(
    ("fall", "plan", "cost"), [(0, "RR", 2), (1, "RR", 3), (5, "DRRU", 4), (FORBIDDEN, "DRRU", 4)]
)
def test_a_surcharge_on_a_fall_steers_the_plan(fall, plan, cost):
    tree, _, _ = grown(lambda coins: Surcharges({}, {coins: fall}, {}), until_goal=True)
    assert ("".join(tree.plan(tree.goal)), tree.goal.cost) == (plan, cost)


def test_the_first_node_on_each_cell_and_in_each_partition():
    tree, here, coins = grown(lambda _: Surcharges({}, {}, {"sweep": FORBIDDEN}))
    costs = {cell: node.cost for cell, node in tree.first_with_each_value(here).items()}
    assert costs == {0: 0, 1: 1, 3: 1, 2: 2, 4: 2, 5: 3}
    at_start = tree.first_in_each_partition(where=(here, [0]))
    assert [(tree.partition(node)[coins], tree.plan(node)) for node in at_start] == [(1, []), (0, ["R", "L"])]
    assert (tree.exhausted, tree.pruned) == (True, False)


def test_a_greater_width_prunes_fewer_states():
    narrow, wide = (grown(lambda _: Surcharges({}, {}, {}), width)[0] for width in (1, 10**6))
    assert (narrow.pruned, wide.pruned) == (True, False)
    assert narrow.expanded < 30 < 2**5 * 5 < wide.expanded


def test_goal_distances_are_the_costs_of_optimal_plans():
    problem = loads("S.A\n-|T\n", domain="forest")
    distance = goal_distances(problem, problem.initial, 100)
    states = [problem.initial, *(step.state for _, step in problem.interpreter.successors(problem.initial))]
    assert (
        [distance(state) for state in states] == [solve(problem, start=s).cost for s in states] == [5, 4, 6]
    )
    assert goal_distances(problem, problem.initial, 1) is None


@pytest.mark.slow
def test_a_change_of_any_cell_makes_a_state_novel():
    """Each door's bit lies elsewhere in the state's words."""
    problem = loads(">k" + "-" * 200 + "$\n", domain="treasure")
    here, facing, key = (problem.domain.variables[name] for name in ("here", "facing", "has_key"))
    tree = SearchTrees(problem, problem.initial).tree(
        Surcharges({}, {}, {}), Novelty([here, facing], [key], [])
    )
    tree.grow(10**6)
    assert len(tree.first_with_each_value(here)) == 203
