"""Ways into the core for the differential tests."""

from collections.abc import Iterator
from functools import partial

from planner import limits
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.search._core.best_first import BestFirst
from planner.search._core.bounds import Bound, Greatest
from planner.search._core.deepening import Deepening
from planner.search._core.goal import Goal
from planner.search._core.landmarks import Landmarks
from planner.search._core.routes import Routes
from planner.search._core.spaces import Space
from planner.search._core.walks import Walks
from planner.search.bounds import stops
from planner.search.bounds.geometry import geometry
from planner.search.bounds.patterns import groups_of, project
from planner.search.bounds.supplies import Supplies
from planner.search.bounds.tokens import find_tokens, joint_bounds
from planner.search.bounds.tours import TourBuilder
from planner.search.goals import ground_goal
from planner.search.journal import Journal
from planner.search.progress import Engine, Progress
from planner.search.result import Result
from planner.search.solver import conclude
from planner.search.task import Task

_MOST_FACTS, _MOST_SEALS = 10, 4  # These tours and projections have no budget.


def successors(problem: Problem, state: State, *, with_diagrams: bool = True) -> list[tuple[str, Step]]:
    """The core's moves from a state: by its diagrams, or by running the rules' code."""
    task = Task(problem, state, Journal(limits.current()), with_diagrams=with_diagrams)
    edges = task.moves(Goal(task.layout, {}, None)).successors(task.pack(state))
    return [(task.labels[label], Step(task.unpack(packed, state), cost)) for label, cost, packed in edges]


def solve_every_way(problem: Problem) -> dict[str, Result]:
    """An optimal search with each shortcut and bound that applies, however small the problem is."""
    journal, results = Journal(limits.current()), {}
    for name, engine in _engines(problem, journal):
        progress = Progress(journal, None, None)
        progress.run(engine)
        if engine.found >= 0:
            progress.plan, progress.promised = engine.plan(engine.found), True
            progress.learn(engine.lower_bound())
        results[name] = conclude(problem, problem.initial, progress, None, proves=True)
    return results


def _engines(problem: Problem, journal: Journal) -> Iterator[tuple[str, Engine]]:
    for with_diagrams in (True, False):
        task = Task(problem, problem.initial, journal, with_diagrams=with_diagrams)
        goal, start = ground_goal(task, problem), task.pack(problem.initial)
        for name, space, bound in _guides(task, goal, start, journal):
            yield name, BestFirst(space, bound, start)
        yield f"deepening, exact {task.exact}", Deepening(task.moves(goal), geometry(task, goal), start)
        if task.is_route and task.diagrams:
            routes = Routes(task.diagrams, task.meter)
            routes.landmarks = Landmarks(task.diagrams, 3, task.meter)
            routes.begin(problem.start, goal, geometry(task, goal))
            yield "landmarks", routes


def _guides(
    task: Task, goal: Goal, start: bytes, journal: Journal
) -> Iterator[tuple[str, Space, Bound | None]]:
    moves, form = task.moves(goal), "diagrams" if task.exact else "code"
    yield f"{form}, geometry", moves, geometry(task, goal)
    every = range(task.variables.count)
    patterns = {"cell": [0], "scalars": task.scalars, "even": every[:12:2], "odd": [0, *every[1:10:2]]}
    for name, kept in patterns.items():
        if task.diagrams and (task.exact or name == "cell"):
            yield f"{form}, projection on {name}", moves, project(task, goal, start, kept, [])
        if task.exact:
            rest = ([v for v in group if v not in kept] for group in groups_of(task, start))
            sealed = [group for group in rest if group][-_MOST_SEALS:]
            yield f"projection on {name}, sealed", moves, project(task, goal, start, kept, sealed)
    if not task.exact:
        return
    kinds = list(find_tokens(task, goal, task.layout.unpack(start)))
    if len(joint := joint_bounds(kinds)) < len(kinds):
        yield "matchings added up", moves, Greatest(joint)
    for number, tokens in enumerate(kinds):
        yield f"matching {number}", moves, tokens.bound
        for budget in (10**3, 10**4, 10**5, 10**6):
            tokens.sharpen(budget)
            yield f"matching {number}, deadlocks within {budget}", moves, tokens.bound
    spaces = {"moves": task.moves}
    for name, most_stops in (("walks", 0), ("jumps", 10**6)):
        if poses := stops.poses(task, goal, journal, most_stops):
            spaces[name] = partial(Walks, poses)
            yield name, Walks(poses, goal), None
    supplies = Supplies(task, goal, start)
    for name, space_for in spaces.items():
        builder = TourBuilder(
            task, supplies.goal, start, stops.short_lived(task), space_for, supplies.counters
        )
        if 0 < len(builder.facts) <= _MOST_FACTS:
            tour, kind = builder.build(), "tour of supplies" if supplies.counters else "tour"
            yield f"{kind} over {name}", space_for(goal), tour
            tour.try_tree(start, regardless=True)
            yield f"{kind} over {name}, with a tree", space_for(goal), tour
