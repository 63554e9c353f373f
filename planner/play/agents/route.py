"""A route: a plan with the state before and after each move."""

from typing import NamedTuple, TypeAlias

from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State


class RouteStep(NamedTuple):
    before: State
    label: str
    after: State
    to_go: int  # The cost of this move and all that follow.


Route: TypeAlias = tuple[RouteStep, ...]


def route_of(problem: Problem, state: State, labels: list[str], then: Route = ()) -> Route:
    """The moves, which must all apply, followed by a route that begins where they end."""
    steps = [Step(state, 0)]
    for label in labels:
        step = problem.interpreter.apply(steps[-1].state, label)
        assert isinstance(step, Step), step
        steps.append(step)
    route, to_go = [], then[0].to_go if then else 0
    for number in reversed(range(len(labels))):
        to_go += steps[number + 1].cost
        route.append(RouteStep(steps[number].state, labels[number], steps[number + 1].state, to_go))
    return (*reversed(route), *then)


def rest_of(route: Route, state: State) -> Route:
    """What is left of a route after a turn, or nothing if the agent has been thrown off it."""
    if route and route[0].after == state:
        return route[1:]
    return route if route and route[0].before == state else ()


def open_tail(problem: Problem, route: Route) -> Route:
    """What follows the last move that no longer applies, if it still ends as planned and at the same cost."""
    while route:
        end, cost, steps, _ = problem.interpreter.replay([step.label for step in route], route[0].before)
        if end is not None:
            return route if (end, cost) == (route[-1].after, route[0].to_go) else ()
        route = route[steps + 1 :]
    return ()
