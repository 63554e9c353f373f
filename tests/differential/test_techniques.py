"""Each technique is forced on, in worlds shaped for it, until it has really run on several of them.

The reference is the whole state space as the interpreter gives it, with every state's true distance to the goal.
"""

import heapq
from collections import defaultdict
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import count, islice
from math import inf
from threading import get_ident
from unittest.mock import patch

import pytest
from helpers.random_rules import FACTOR, SEED
from helpers.random_techniques import Shapes
from helpers.search_support import Compiled, eager, solve_simplified
from helpers.worlds import reachable, sample

from planner.control.budget import finish
from planner.grounding.regrounding import forgetting_counters, reground
from planner.grounding.task_analysis import TaskAnalysis
from planner.invariants.dominance import find_resources
from planner.search import solve
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._dominance import ParetoFronts
from planner.search.algorithms._plateau import PlateauSearch
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.action_landmarks import ActionLandmarkBuilder
from planner.search.heuristics.dead_ends import DeadEndBuilder
from planner.search.heuristics.parity import ParityBuilder
from planner.search.heuristics.patterns.cegar import CegarBuilder
from planner.search.heuristics.patterns.disjoint_patterns import DisjointPatternBuilder
from planner.search.heuristics.patterns.mover_sum import MoverSumBuilder
from planner.search.heuristics.patterns.projection import ProjectionBuilder
from planner.search.heuristics.perimeter import PerimeterBuilder
from planner.search.heuristics.potential import PotentialBuilder
from planner.search.heuristics.resources import Resources, SharedJobs
from planner.search.schedule.catalogue import first_builders, second_builders
from planner.search.schedule.reductions import SymmetryBuilder
from planner.search.sharing import sharing_tables
from planner.successors.single_moves import single_moves
from planner.system.limits import LimitReached, Limits

pytestmark = pytest.mark.slow

MOST_STATES = 700
WANTED = 2 * FACTOR  # Worlds on which a technique must have run.
MOST_DRAWN = 100 * FACTOR


class Reference:
    def __init__(self, problem, start):
        self.problem, self.start = problem, start
        self.states, self._predecessors, self._goals = [start], defaultdict(list, {start: []}), []
        for state in self.states:  # A search never goes on from a goal state.
            if problem.interpreter.is_goal(state):
                self._goals.append(state)
            elif len(self.states) <= MOST_STATES:
                for _, step in problem.interpreter.successors(state):
                    if step.state not in self._predecessors:
                        self.states.append(step.state)
                    self._predecessors[step.state].append((state, step.cost))

    @cached_property
    def distances(self):
        order, distances = count(), {}
        queue = [(0, next(order), state) for state in self._goals]
        while queue:
            distance, _, state = heapq.heappop(queue)
            if state not in distances:
                distances[state] = distance
                for before, cost in self._predecessors[state]:
                    heapq.heappush(queue, (distance + cost, next(order), before))
        return distances

    @cached_property
    def best(self):
        distance = self.distances.get(self.start)
        return None if distance is None else self.problem.cost_value(distance)

    def check(self, result):
        assert (result.cost, result.optimal) == (self.best, self.best is not None)
        assert result.status == ("unsolvable" if self.best is None else "solved")

    def check_claims(self, result):
        """For a search that may have stopped early, or that need not find a best plan."""
        if self.best is None:
            assert result.moves is None
        else:
            assert result.status != "unsolvable"
            assert result.lower_bound <= self.best
            assert result.cost == self.best or not result.optimal

    def check_candidates(self, compiled, kind):
        """Returns whether a candidate tells anything of any state."""
        packed = {state: compiled.translation.pack(state) for state in self.states}
        tells = False
        for builder in compiled.candidates(kind):
            for state in self.states:
                estimate = builder.heuristic.at(packed[state])
                tells |= estimate != 0
                if state in self.distances:
                    assert estimate is not None, (builder.description, state)
                    assert estimate <= self.distances[state], (builder.description, state)
            self.check(compiled.astar(builder.heuristic))
        return tells


def heuristic(kind):
    return lambda reference, compiled: reference.check_candidates(compiled, kind)


def forgotten_counters(reference, compiled):
    relaxed = forgetting_counters(compiled.translation, compiled.meter, compiled.config)
    if relaxed is None:
        return False
    real = SharedJobs(compiled.translation, compiled.analysis)
    analysis = TaskAnalysis(relaxed.task, compiled.meter, compiled.config)
    compiled.resources = Resources(SharedJobs(relaxed, analysis, real))
    kinds = [kind for kind in first_builders() + second_builders() if not kind.is_reduction]
    return sum(reference.check_candidates(compiled, kind) for kind in kinds) > 0


def action_landmarks(reference, _):
    compiled = Compiled(reference.problem, reference.start, as_bytecode=True, grounding_work=0)
    return reference.check_candidates(compiled, ActionLandmarkBuilder)


def symmetric_perimeter(reference, compiled):
    is_symmetric = any(
        "reflections" in builder.description for builder in compiled.candidates(PerimeterBuilder)
    )
    return reference.check_candidates(compiled, PerimeterBuilder) and is_symmetric


def small_groups(reference, compiled):
    compiled.configure(disjoint_sizes=(12, 30, 120, 720))
    return reference.check_candidates(compiled, DisjointPatternBuilder)


def shared_tables(reference, compiled):
    with sharing_tables({}):
        reference.check_candidates(compiled, DisjointPatternBuilder)
        later = Reference(reference.problem, reference.states[-1])
        again = Compiled(later.problem, later.start)
        is_reused = any(builder.is_reused for builder in again.candidates(DisjointPatternBuilder))
        return later.check_candidates(again, DisjointPatternBuilder) and is_reused


def symmetry(reference, compiled):
    builder = SymmetryBuilder(compiled.resources)
    finish(builder.steps())
    if not builder.symmetries:
        return False
    reference.check(reduced := compiled.astar(symmetries=builder.symmetries))
    if macro_moves := finish(compiled.resources.macro_moves()):
        reference.check(compiled.astar(None, macro_moves.successors, builder.symmetries))
    return reduced.expanded < compiled.astar().expanded


def several_movers(reference, compiled):
    macro_moves = finish(compiled.resources.macro_moves())
    if not macro_moves:
        return False
    reference.check(result := compiled.astar(None, macro_moves.successors))
    return len(macro_moves.movers) > 1 and result.expanded < compiled.astar().expanded


def stronger_goal(reference, compiled):
    goal = finish(compiled.resources.goal())
    for state in reference.states:
        if reference.problem.interpreter.is_goal(state):
            codes = compiled.task.layout.unpack(compiled.translation.pack(state))
            assert all(codes[variable] in wanted for variable, wanted in goal.facts.items()), state
    return reference.best is not None and len(goal.facts) > len(compiled.task.goal.facts)


def counter_landmarks(reference, compiled):
    return stronger_goal(reference, compiled) and bool(finish(compiled.resources.goal()).counted)


def simplified(words):
    def run(reference, _):
        problem, start = reference.problem, reference.start
        result = solve_simplified(problem, start=start)
        if result is None:
            return False
        reference.check(result)
        for search in ("astar", "idastar"):
            reference.check(solve_simplified(problem, search, start, eager()))
        weighted = solve_simplified(problem, "wastar", start, eager())
        assert weighted.status == result.status
        assert (
            weighted.cost is None or weighted.lower_bound <= result.cost <= weighted.cost <= 2 * result.cost
        )
        return any(words in str(line) for line in result.explanation)

    return run


def dominance(reference, compiled):
    """Each state that the invariant calls better must really be no further from the goal."""
    for variable, sign in (resources := list(find_resources(compiled.translation))):
        fronts = defaultdict(list)
        for state in reference.states:
            indices = compiled.task.layout.unpack(compiled.translation.pack(state))
            level, indices[variable] = sign * indices[variable], None
            fronts[tuple(indices)].append((level, -reference.distances.get(state, inf)))
        for front in fronts.values():
            assert sorted(front) == sorted(front, key=lambda member: member[::-1])
    search = BestFirst(compiled.moves, None, compiled.task.start)
    search.fronts = ParetoFronts(compiled.task.layout, resources, compiled.config, compiled.meter)
    reference.check(compiled.solve_with(search))
    return search.fronts.pruned > 0


def aligned_things(reference, compiled):
    return symmetry(reference, compiled) and "hand" not in compiled.task.names(compiled.analysis.known)


def plateau(reference, compiled):
    if reference.best is None:
        return False
    bound = reference.distances[reference.start]
    searches = [
        PlateauSearch(compiled.moves, Heuristic(), compiled.task.start, most) for most in (bound - 1, bound)
    ]
    for search in searches:
        search.advance(10**9, 10**12)
    assert searches[0].found < 0
    return searches[1].found >= 0 and searches[1].node(searches[1].found)[0] == bound


def regrounding(is_exact):
    def run(reference, _):
        compiled = Compiled(reference.problem, reference.start, as_bytecode=True)
        compiled.translation = reground(compiled.translation, compiled.meter, compiled.config, 10**8)
        compiled.task = compiled.translation.task
        compiled.moves = single_moves(compiled.task, compiled.meter)
        tell = [reference.check_candidates(compiled, kind) for kind in (ProjectionBuilder, CegarBuilder)]
        return any(tell) and compiled.task.is_exact == is_exact

    return run


TECHNIQUES = {
    "additive patterns": ("tiles", heuristic(MoverSumBuilder)),
    "additive patterns with what a mover collects": ("rooms", heuristic(MoverSumBuilder)),
    "cost partitioning": ("tiles", heuristic(CegarBuilder)),
    "disjoint patterns": ("tiles", heuristic(DisjointPatternBuilder)),
    "disjoint patterns with a blank": ("sliding", small_groups),
    "shared disjoint patterns": ("tiles", shared_tables),
    "dead ends": ("pegs", heuristic(DeadEndBuilder)),
    "perimeter": ("lights", heuristic(PerimeterBuilder)),
    "symmetric perimeter": ("lights", symmetric_perimeter),
    "parity": ("lights", heuristic(ParityBuilder)),
    "potentials": ("pegs", heuristic(PotentialBuilder)),
    "symmetric things": ("twins", symmetry),
    "dominance": ("batteries", dominance),
    "things with different values": ("pods", aligned_things),
    "plateau search": ("knights", plateau),
    "several movers": ("crew", several_movers),
    "counter landmarks": ("scores", counter_landmarks),
    "action landmarks": ("paints", action_landmarks),
    "flags as goals": ("flags", stronger_goal),
    "counters that go both ways": ("tallies", counter_landmarks),
    "mirrors": ("tallies", simplified("follows from")),
    "resources that last": ("fuel", simplified("checked on the plan")),
    "resources that run out": ("fuel", simplified("can run out")),
    "heuristics without a resource": ("fuel", forgotten_counters),
    "narrowed counters": ("scores", simplified("stays at or below")),
    "anonymous things": ("cargo", simplified("from another")),
    "regrounding every move": ("flags", regrounding(is_exact=True)),
    "regrounding for the goal": ("robots", regrounding(is_exact=False)),
}


def references(shape, salt):
    """Small worlds, some of them from a later state. A failure's captured output ends with its world."""
    shapes = Shapes(f"{salt} {SEED}")
    for _ in range(MOST_DRAWN):
        shapes.is_huge = shapes.one(False, True)
        world = getattr(shapes, shape)()
        problem = world.problem()
        start = shapes.one(*[problem.initial] * 20, *reachable(problem, 10))
        reference = Reference(problem, start)
        if 5 < len(reference.states) <= MOST_STATES:
            print(world, start)
            yield reference
    pytest.fail("too few worlds bring the technique out")


@pytest.mark.parametrize("name", TECHNIQUES)
def test_a_technique_runs_and_loses_no_optimal_plan(name):
    shape, run = TECHNIQUES[name]
    times = 0
    for reference in references(shape, name):
        times += run(reference, Compiled(reference.problem, reference.start))
        if times == WANTED:
            break


SHAPES = sorted({shape for shape, _ in TECHNIQUES.values()})


@pytest.mark.parametrize("shape", SHAPES)
def test_all_techniques_together_claim_no_more_than_is_true(shape):
    for reference in islice(references(shape, shape), FACTOR):
        problem, start = reference.problem, reference.start
        for as_bytecode in (False, True):
            compiled = Compiled(problem, start, as_bytecode=as_bytecode)
            for kind in first_builders() + second_builders():
                reference.check_candidates(compiled, kind)
        reference.check(whole := solve(problem, start=start, config=eager()))
        for most in sample(range(whole.expanded + 1), 3):
            reference.check_claims(solve(problem, start=start, config=eager(), max_expanded=most))
        for search in ("idastar", "wastar", "greedy"):
            reference.check_claims(
                solve(problem, start=start, config=eager(), search=search, max_expanded=3000)
            )


@contextmanager
def memory_running_out(at):
    """At one check of the limits alone, as when a single table is too large. Yields the count of checks."""
    checks, thread = count(), get_ident()

    def check(*_):
        if get_ident() == thread and next(checks) == at:
            raise LimitReached("memory")

    with patch.object(Limits, "check", check):
        yield checks


@pytest.mark.parametrize("shape", ["lights", "scores", "flags", "crew"])
def test_memory_may_run_out_in_the_middle_of_any_step(shape):
    for reference in islice(references(shape, "memory"), FACTOR):
        run = partial(solve, reference.problem, start=reference.start, config=eager())
        with memory_running_out(None) as checks:
            reference.check(run())
        for at in range(min(next(checks), 40)):
            with memory_running_out(at):
                reference.check_claims(run())
