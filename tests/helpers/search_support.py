"""Ways into the native search, which force on what the schedule might never choose."""

from functools import cached_property
from math import inf

from planner.control._meter import Meter
from planner.control.budget import finish
from planner.control.config import DEFAULT_CONFIG, SearchConfig
from planner.control.explanation import Explanation
from planner.grounding.task_analysis import TaskAnalysis
from planner.grounding.translator import Translator
from planner.model.interpreter import Step
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._iterative_deepening import IterativeDeepening
from planner.search.heuristics._heuristic import GoalAware, Max
from planner.search.heuristics.grid_distance import grid_distances
from planner.search.heuristics.patterns.projection import project
from planner.search.heuristics.resources import Resources, SharedJobs
from planner.search.heuristics.tour.builder import TourBuilder
from planner.search.progress import Progress
from planner.search.routes._alt import Landmarks
from planner.search.routes._grid_astar import GridAStar
from planner.search.routes._hierarchy import Hierarchy, HierarchySearch
from planner.search.schedule.catalogue import first_builders, second_builders
from planner.search.schedule.reductions import SymmetryBuilder
from planner.search.simplified import search_simplified
from planner.search.solver import conclude
from planner.successors.single_moves import single_moves
from planner.system import limits

WORK_PER_BUILDER = 600_000


class Compiled:
    """A problem's ground task, with all actions as diagrams where they fit, or all as bytecode."""

    def __init__(self, problem, start=None, *, as_bytecode=False, **thresholds):
        self.problem, self.meter, self.config = problem, Meter(limits.current()), SearchConfig(**thresholds)
        names = frozenset(move.action.name for move in problem.moves.values() if as_bytecode)
        translator = Translator(problem, start or problem.initial, self.meter, self.config)
        self.translation = translator.translation(Explanation(limits.current()), names)
        self.task = self.translation.task
        self.moves = single_moves(self.task, self.meter)

    @cached_property
    def analysis(self):
        return TaskAnalysis(self.task, self.meter, self.config)

    @cached_property
    def resources(self):
        return Resources(SharedJobs(self.translation, self.analysis))

    def configure(self, **thresholds):
        """Builders then start afresh."""
        self.analysis = TaskAnalysis(self.task, self.meter, self.config._replace(**thresholds))
        self.resources = Resources(SharedJobs(self.translation, self.analysis))

    def solve_with(self, search):
        progress = Progress(Explanation(limits.current()))
        progress.meter = self.meter
        progress.run_to_end(search)
        progress.is_proved = progress.plan is not None
        return conclude(self.problem, self.translation.start, progress, None, proves=True)

    def astar(self, heuristic=None, successors=None, symmetries=None):
        heuristic = heuristic and GoalAware(heuristic, self.moves.goal, 0)
        return self.solve_with(
            BestFirst(successors or self.moves, heuristic, self.task.start, 1, None, symmetries)
        )

    def candidates(self, kind, work=WORK_PER_BUILDER):
        """Runs a builder, and yields it whenever its candidate has changed."""
        builder = kind(self.resources)
        steps, end, last = builder.steps(), self.meter.work + work, None
        while True:
            needed = next(steps, None)
            if builder.heuristic and builder.heuristic is not last:
                last = builder.heuristic
                yield builder
            if needed is None or self.meter.work + needed > end:
                return


def eager(advance=10_000, worthwhile=inf):
    """A small world then goes through all the rounds that a large one does. By default, every candidate is taken."""
    return SearchConfig(
        first_turn=20,
        first_turn_share=0,
        first_regrounding=100,
        second_round=50,
        head_start_share=advance,
        worthwhile=worthwhile,
    )


def solve_simplified(problem, search="astar", start=None, config=DEFAULT_CONFIG):
    """The result for the simplified task, or None if there is nothing to simplify."""
    progress, start = Progress(Explanation(limits.current()), None, config), start or problem.initial
    if not search_simplified(search, 2, problem, start, progress):
        return None
    return conclude(problem, start, progress, None, proves=True)


def successors(problem, state, *, with_diagrams=True):
    """The core's moves from a state: by its diagrams, or by running the rules' code."""
    compiled = Compiled(problem, state, as_bytecode=not with_diagrams)
    task = compiled.task
    edges = compiled.moves.successors(task.start)
    return [
        (task.labels[label], Step(compiled.translation.unpack(packed), cost)) for label, cost, packed in edges
    ]


def solve_every_way(problem):
    """An optimal search with each shortcut and heuristic that applies, however small the problem is."""
    results = {}
    for prefix, as_bytecode in (("", False), ("bytecode, ", True)):
        compiled = Compiled(problem, as_bytecode=as_bytecode)
        for way in (_plainly, _with_each_builder, _with_fixed_patterns, _with_macro_moves, _with_symmetries):
            results |= {prefix + name: result for name, result in way(compiled)}
    return results


def _plainly(compiled):
    task = compiled.task
    base = GoalAware(Max(grid_distances(task)), compiled.moves.goal, task.least_cost)
    yield "grid distance", compiled.astar(base)
    yield "IDA*", compiled.solve_with(IterativeDeepening(compiled.moves, base, task.start))
    if task.is_route:
        search = GridAStar(task.diagrams, task.columns)
        search.landmarks = Landmarks(task.diagrams, 3, compiled.meter)
        distance = next(iter(grid_distances(task)), None)
        search.begin(task.layout.unpack(task.start)[0], compiled.moves.goal, distance, compiled.meter)
        yield "ALT", compiled.solve_with(search)
        if task.goal.is_possible and task.goal.is_facts and task.goal.facts:
            search = HierarchySearch(Hierarchy(task.diagrams, 3, compiled.meter))
            search.begin(task.layout.unpack(task.start)[0], task.goal.facts[0], compiled.meter)
            yield "contraction hierarchy", compiled.solve_with(search)


def _with_each_builder(compiled):
    for kind in first_builders() + second_builders():
        for builder in compiled.candidates(kind):
            yield f"{kind.topic}: {builder.description}", compiled.astar(builder.heuristic)
            if builder.macro_moves:
                name = f"{kind.topic} over macro moves: {builder.description}"
                yield name, compiled.astar(builder.heuristic, builder.macro_moves.successors)
    for without in ((), ("Held-Karp",)):
        compiled.configure(held_karp_delay=0, without=frozenset(without))
        for builder in compiled.candidates(TourBuilder):
            name = "with" if "Held-Karp" in builder.description else "without"
            yield f"tour {name} Held-Karp", compiled.astar(builder.heuristic)


def _with_fixed_patterns(compiled):
    analysis = compiled.analysis
    goal, known = finish(compiled.resources.goal()), analysis.known
    for name, kept in {"even": known[:12:2], "odd": known[1:10:2]}.items():
        yield f"projection on {name}", compiled.astar(project(analysis, goal, kept).heuristic(compiled.meter))
        others = set(known) - {*kept, *analysis.anchors}
        groups = [rest for group in compiled.task.groups() if (rest := [v for v in group if v in others])]
        projection = project(analysis, goal, kept, groups[-4:])
        yield f"projection on {name}, dirty bits", compiled.astar(projection.heuristic(compiled.meter))


def _with_macro_moves(compiled):
    for name, most in (("walks", 0), ("hops", 10**6)):
        compiled.configure(most_junctions=most, poses_per_junction=1)
        if macro_moves := finish(compiled.resources.macro_moves()):
            yield f"{name}: {macro_moves}", compiled.astar(None, macro_moves.successors)
            for builder in compiled.candidates(TourBuilder):
                yield f"tour over {name}", compiled.astar(builder.heuristic, macro_moves.successors)


def _with_symmetries(compiled):
    builder = SymmetryBuilder(compiled.resources)
    finish(builder.steps())
    if builder.symmetries:
        yield f"symmetry: {builder.description}", compiled.astar(symmetries=builder.symmetries)
