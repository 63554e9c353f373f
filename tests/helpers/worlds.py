"""Small worlds written out in tests, and the plainest possible ways to explore them."""

import heapq
from functools import lru_cache
from itertools import count
from textwrap import dedent
from typing import NamedTuple

from planner.language.compiler import compile_rules
from planner.language.diagnostics import Source
from planner.loading import loads


class World(NamedTuple):
    rules: str
    map: str

    def problem(self):
        return loads(self.map, domain=domain_of(self.rules))

    def __repr__(self):
        return f'World("""\\\n{self.rules}""", """\\\n{self.map}""")'


@lru_cache(maxsize=16)
def domain_of(rules):
    return compile_rules(Source("world.rules", dedent(rules)))


def scatter(random, rows, columns, characters, blank="."):
    """The rows of a grid with the characters, as many as fit, on random cells."""
    cells = [*characters, *blank * (rows * columns)][: rows * columns]
    random.shuffle(cells)
    return ["".join(cells[row * columns : (row + 1) * columns]) for row in range(rows)]


def reachable(problem, most):
    """The first states that breadth-first search meets."""
    states, seen = [problem.initial], {problem.initial}
    for state in states:
        for _, step in problem.interpreter.successors(state):
            if step.state not in seen:
                seen.add(step.state)
                states.append(step.state)
        if len(states) >= most:
            break
    return states[:most]


def sample(states, most):
    """Some of the states, spread evenly from the first to the deepest."""
    return states[:: -(-len(states) // most)]


def native(rows):
    """A grid in the project's own syntax, where no row can be taken for a title or a comment."""
    return "map\ngrid\n" + "".join(f"    {row}\n" for row in rows)


class TooManyStates(Exception):
    pass


def cheapest(problem, start=None, most=None):
    """Dijkstra's algorithm on the interpreter: the optimal cost as users see it, or None without a plan."""
    order, done = count(), set()
    queue = [(0, next(order), start or problem.initial)]
    while queue:
        cost, _, state = heapq.heappop(queue)
        if state not in done:
            done.add(state)
            if most and len(done) > most:
                raise TooManyStates
            if problem.interpreter.is_goal(state):
                return problem.cost_value(cost)
            for _, step in problem.interpreter.successors(state):
                heapq.heappush(queue, (cost + step.cost, next(order), step.state))
    return None
