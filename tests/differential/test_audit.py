"""`planner heuristic` against the definitions, worked out on the interpreter."""

from math import inf

import pytest
from helpers.random_rules import on_random_worlds

import planner
from planner.search.audit import audit_heuristic
from planner.system.limits import Limits

MOST_STATES = 120


def state_space(problem):
    """Each state's depth and moves, or None if there are too many."""
    depths, edges, order = {problem.initial: 0}, {}, [problem.initial]
    for state in order:
        edges[state] = [step for _, step in problem.interpreter.successors(state)]
        for step in edges[state]:
            if step.state not in depths:
                depths[step.state] = depths[state] + 1
                order.append(step.state)
        if len(order) > MOST_STATES:
            return None
    return depths, edges


def true_costs(problem, edges):
    costs = {state: 0 if problem.interpreter.is_goal(state) else inf for state in edges}
    before = None
    while costs != before:
        before = dict(costs)
        for state in reversed(edges):
            costs[state] = min([costs[state], *(step.cost + costs[step.state] for step in edges[state])])
    return costs


@pytest.mark.slow
@on_random_worlds(free=3, shaped=1, movers=1, puzzles=1)
def test_verdicts_follow_the_definitions(world):
    problem = world.problem()
    own = audit_heuristic(problem, "distance", Limits(), 2000)
    assert own.counterexample is None
    if not (space := state_space(problem)):
        return
    (depths, edges), unit = space, problem.domain.cost_unit
    costs = true_costs(problem, edges)
    if any(10**6 * unit < step.cost for steps in edges.values() for step in steps):
        return  # A float would not hold the estimates exactly.
    for change in (
        lambda cost, depth: cost,
        lambda cost, depth: cost * (depth % 2) if cost < inf else 0,
        lambda cost, depth: cost + unit * (depth == 2),
    ):
        h = {state: change(cost, depths[state]) for state, cost in costs.items()}
        by_view = {problem.view(state): value / unit for state, value in h.items()}
        audit = audit_heuristic(problem, by_view.__getitem__, Limits())
        high = [state for state in h if h[state] > costs[state]]
        falls = any(h[state] > step.cost + h[step.state] for state in h for step in edges[state])
        assert (audit.states, audit.overestimated) == (len(h), len(high))
        assert (audit.admissible, audit.consistent) == (not high, not high and not falls)
        if high:
            assert len(audit.counterexample.moves) == min(map(depths.get, high))
        else:
            assert audit.cost == audit.optimal_cost == planner.solve(problem, search="ucs").cost
