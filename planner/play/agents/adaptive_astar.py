"""Repairs a route round a new obstacle, at a cost that grows with the detour and not with the map.

This is Adaptive A* (Koenig and Likhachev 2005), which stops as soon as it rejoins the old route. Its heuristic
starts as the exact distances on an earlier map. Obstacles only lengthen ways, so those stay consistent.
"""

import heapq
from collections.abc import Callable
from itertools import count

from planner.model.problem import Problem
from planner.model.state import State
from planner.play.agents.route import Route, open_tail, route_of


class AdaptiveAStar:
    def __init__(self, distances: Callable[[State], int | None]) -> None:
        self._distances = distances  # To the goal. None at a dead end.
        self._learned: dict[State, int] = {}

    def route(self, world: Problem, start: State, old: Route, budget: int, *, learn: bool) -> Route:
        """A cheapest route, or none if `budget` expansions find none. `learn` only if every obstacle will stay."""
        tail = open_tail(world, old)
        # On a cheapest route a state's estimate is its `to_go`, which finds it without hashing every state.
        place_by_cost = {step.to_go: place for place, step in enumerate(tail)}
        order = count()
        queue = [(0, self._estimate(start), next(order), start)]
        costs = {start: 0}
        parents: dict[State, tuple[State, str]] = {}
        closed: set[State] = set()
        while queue and len(closed) < budget:
            _, estimate, _, state = heapq.heappop(queue)
            if state in closed or estimate is None:
                continue
            place = place_by_cost.get(estimate, len(tail))
            rest = tail[place:] if place < len(tail) and tail[place].before == state else ()
            if rest or world.interpreter.is_goal(state):
                if learn:
                    self._learned |= {other: costs[state] + estimate - costs[other] for other in closed}
                return route_of(world, start, _labels_to(state, parents), rest)
            closed.add(state)
            for label, (after, step_cost) in world.interpreter.successors(state):
                cost = costs[state] + step_cost
                is_cheaper = after not in costs or cost < costs[after]
                if is_cheaper and (ahead := self._estimate(after)) is not None:
                    costs[after], parents[after] = cost, (state, label)
                    heapq.heappush(queue, (cost + ahead, ahead, next(order), after))
        return ()

    def _estimate(self, state: State) -> int | None:
        return self._learned[state] if state in self._learned else self._distances(state)


def _labels_to(state: State, parents: dict[State, tuple[State, str]]) -> list[str]:
    labels = []
    while state in parents:
        state, label = parents[state]
        labels.append(label)
    return labels[::-1]
