"""Ways into the core for the differential tests."""

from collections.abc import Iterator
from functools import partial

from planner import limits
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._grid_astar import GridAStar
from planner.search.algorithms._iterative_deepening import IterativeDeepening
from planner.search.explanation import Explanation
from planner.search.heuristics._alt import ALT
from planner.search.heuristics._heuristic import Heuristic, Max
from planner.search.heuristics.counter_landmarks import CounterLandmarks
from planner.search.heuristics.grid_distance import geometry
from planner.search.heuristics.matching import find_tokens, joint_bounds
from planner.search.heuristics.projection import groups_of, project
from planner.search.heuristics.tour import TourBuilder
from planner.search.progress import Engine, Progress
from planner.search.result import Result
from planner.search.solver import conclude
from planner.search.successors import movers as stops
from planner.search.successors._generator import SuccessorGenerator
from planner.search.successors._macro_moves import MacroMoves
from planner.search.translate._goal import Goal
from planner.search.translate.goals import ground_goal
from planner.search.translate.task import GroundTask

_MOST_FACTS, _MOST_SEALS = 10, 4  # These tours and projections have no budget.


def successors(problem: Problem, state: State, *, with_diagrams: bool = True) -> list[tuple[str, Step]]:
    """The core's moves from a state: by its diagrams, or by running the rules' code."""
    task = GroundTask(problem, state, Explanation(limits.current()), with_diagrams=with_diagrams)
    edges = task.moves(Goal(task.layout, {}, None)).successors(task.pack(state))
    return [(task.labels[label], Step(task.unpack(packed, state), cost)) for label, cost, packed in edges]


def solve_every_way(problem: Problem) -> dict[str, Result]:
    """An optimal search with each shortcut and bound that applies, however small the problem is."""
    journal, results = Explanation(limits.current()), {}
    for name, engine in _engines(problem, journal):
        progress = Progress(journal, None, None)
        progress.run(engine)
        if engine.found >= 0:
            progress.plan, progress.promised = engine.plan(engine.found), True
            progress.learn(engine.lower_bound())
        results[name] = conclude(problem, problem.initial, progress, None, proves=True)
    return results


def _engines(problem: Problem, journal: Explanation) -> Iterator[tuple[str, Engine]]:
    for with_diagrams in (True, False):
        task = GroundTask(problem, problem.initial, journal, with_diagrams=with_diagrams)
        goal, start = ground_goal(task, problem), task.pack(problem.initial)
        for name, space, bound in _guides(task, goal, start, journal):
            yield name, BestFirst(space, bound, start)
        yield (
            f"deepening, exact {task.exact}",
            IterativeDeepening(task.moves(goal), geometry(task, goal), start),
        )
        if task.is_route and task.diagrams:
            routes = GridAStar(task.diagrams, task.meter)
            routes.landmarks = ALT(task.diagrams, 3, task.meter)
            routes.begin(problem.start, goal, geometry(task, goal))
            yield "landmarks", routes


def _guides(
    task: GroundTask, goal: Goal, start: bytes, journal: Explanation
) -> Iterator[tuple[str, SuccessorGenerator, Heuristic | None]]:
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
        yield "matchings added up", moves, Max(joint)
    for number, tokens in enumerate(kinds):
        yield f"matching {number}", moves, tokens.bound
        for budget in (10**3, 10**4, 10**5, 10**6):
            tokens.sharpen(budget)
            yield f"matching {number}, deadlocks within {budget}", moves, tokens.bound
    spaces = {"moves": task.moves}
    for name, most_stops in (("walks", 0), ("jumps", 10**6)):
        if poses := stops.poses(task, goal, journal, most_stops):
            spaces[name] = partial(MacroMoves, poses)
            yield name, MacroMoves(poses, goal), None
    supplies = CounterLandmarks(task, goal, start)
    for name, space_for in spaces.items():
        builder = TourBuilder(
            task, supplies.goal, start, stops.short_lived(task), space_for, supplies.counters
        )
        if 0 < len(builder.facts) <= _MOST_FACTS:
            tour, kind = builder.build(), "tour of supplies" if supplies.counters else "tour"
            yield f"{kind} over {name}", space_for(goal), tour
            tour.try_tree(start, regardless=True)
            yield f"{kind} over {name}, with a tree", space_for(goal), tour
