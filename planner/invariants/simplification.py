"""Finds what only multiplies the states: mirrors, spare resources, like things and idle counter values."""

from functools import partial

from planner.analysis.effects import assignments, reads_of, variables_read
from planner.analysis.mirrors import mirrored
from planner.analysis.things import are_anonymous
from planner.control._meter import Meter
from planner.control.budget import within
from planner.control.config import SearchConfig
from planner.grounding.relaxation import without
from planner.grounding.rules import Bodies
from planner.grounding.task import GroundTask
from planner.grounding.task_analysis import TaskAnalysis
from planner.grounding.translation import Translation
from planner.grounding.translator import Simplification, bodies_of
from planner.invariants.counters import counter_invariant
from planner.language.tree import MAX_DEPTH, MAX_SIZE, Assign, Block, If, Op, Variable, statements_in
from planner.model.problem import Problem
from planner.model.state import State


def wide_counters(problem: Problem, config: SearchConfig) -> list[Variable]:
    changing = [v for v in problem.domain.tables if v.changes and v.type.numeric]
    return [
        v
        for v in changing
        if len(problem.extent(v.type)) > config.wide_counter and not (v.index and v.index.kind == "cell")
    ]


def without_mirrors(problem: Problem, start: State, simpler: Simplification) -> Simplification:
    """Leaves out the variables that mirror others, and gives the goal what they mirror in their place."""
    bodies, goal, dropped = simpler.bodies or bodies_of(problem), simpler.goal or problem.domain.goal, set()
    for read in reads_of(goal):
        variable = read.variable
        value = mirrored(problem, start, bodies.values(), variable)
        if value is None or value.depth + goal.depth > MAX_DEPTH or value.size * goal.size > MAX_SIZE:
            continue
        if (relaxed := without(bodies, variable)) is not None:
            bodies, goal = relaxed, goal.rewrite({read: value}.get)
            dropped.add(variable)
    return simpler._replace(bodies=bodies, goal=goal, dropped=simpler.dropped | dropped)


def without_spare_resources(
    problem: Problem, start: State, simpler: Simplification, config: SearchConfig
) -> Simplification:
    """Leaves out the counters that only ever stop a move, and that start far from doing so."""
    bodies, dropped = simpler.bodies or bodies_of(problem), set(simpler.dropped)
    in_goal = variables_read(simpler.goal or problem.domain.goal)
    for counter in wide_counters(problem, config):
        if (
            counter not in in_goal | dropped
            and 2 * _room(problem, start, bodies, counter) >= config.wide_counter
        ):
            relaxed = without(bodies, counter)
            if relaxed is not None:
                dropped.add(counter)
                bodies = relaxed
    return simpler._replace(bodies=bodies, dropped=frozenset(dropped))


def _room(problem: Problem, start: State, bodies: Bodies, counter: Variable) -> int:
    """How far it is from the bottom of its range if moves subtract from it, and otherwise from the top."""
    values = [problem.value(start, counter, at) for at in problem.keys(counter)]
    extent = problem.extent(counter.type)
    written = [s.value for body in bodies.values() for s in assignments(body) if s.variable is counter]
    if written and all(value.op is Op.MOD for value in written):
        return 0  # A clock that goes round cannot run out, so it is there for its value.
    if any(part.op is Op.SUB for value in written for part in value.walk()):
        return min(values, default=0) - extent.start
    return extent.stop - 1 - max(values, default=0)


def anonymous_kinds(problem: Problem, bodies: Bodies) -> frozenset[str]:
    kinds = {v.type.name: v.type for v in problem.domain.tables if v.changes and v.type.kind == "thing"}
    return frozenset(
        name for name, kind in kinds.items() if are_anonymous(problem, list(bodies.values()), kind)
    )


def narrowed_ranges(translation: Translation, meter: Meter, config: SearchConfig) -> dict[Variable, range]:
    """For the wide counters that an invariant keeps low."""
    task, ranges = translation.task, {}
    for counter in wide_counters(translation.problem, config):
        if counter.index or counter not in translation.declarations:
            continue
        variable = translation.variable(counter)
        if variable is None or not task.is_known(variable):
            continue
        if any(_may_overshoot(body, counter) for body in translation.bodies.values()):
            continue
        highest = within(meter, config.most_counter_work, partial(_highest, task, variable, meter, config))
        declared = translation.problem.extent(counter.type)
        if highest is not None and 2 * (highest - declared.start) < len(declared):
            ranges[counter] = range(declared.start, highest + 1)
    return ranges


def _may_overshoot(block: Block, counter: Variable, is_written: bool = False) -> bool:
    """Whether a move may write a counter and then lower it. An invariant says nothing of the value in between."""
    for statement in block:
        writes = [s for s in statements_in((statement,)) if isinstance(s, Assign) and s.variable is counter]
        if isinstance(statement, If):
            if any(
                _may_overshoot(part, counter, is_written) for part in (statement.then, statement.otherwise)
            ):
                return True
        elif (is_written or not isinstance(statement, Assign)) and not all(map(_only_raises, writes)):
            return True
        is_written |= bool(writes)
    return False


def _only_raises(write: Assign) -> bool:
    value = write.value
    is_step = value.op is Op.ADD and value.args[0] == write.variable.read() and value.args[1].op is Op.CONST
    return is_step and value.args[1].value >= 0


def _highest(task: GroundTask, counter: int, meter: Meter, config: SearchConfig) -> int | None:
    """By induction: if the moves from the values up to a guess keep it at or below that, no others are needed."""
    guess = task.layout.unpack(task.start)[counter] + config.first_counter_guess
    while guess < task.variables.domain_size(counter):
        analysis = TaskAnalysis(task, meter, config, assumed={counter: (1 << guess + 1) - 1})
        invariant = counter_invariant(analysis, counter, 1)
        if invariant is None:
            return None
        if invariant.total <= task.variables.value(counter, guess):
            return invariant.total
        guess = invariant.total - task.variables.value(counter, 0)
    return None
