"""Runs rules as code on whole states, and holds that to the interpreter."""

from helpers.search_support import Compiled


def as_code(problem, **thresholds):
    without = frozenset({"reachability", *thresholds.pop("without", ())})
    return Compiled(problem, as_bytecode=True, without=without, grounding_work=0, **thresholds)


def assert_agrees_on_a_walk(problem, core, random, steps=4):
    """One machine takes all of the states, as it does in a search."""
    state, interpreter = problem.initial, problem.interpreter
    for _ in range(steps):
        expected, packed = dict(interpreter.successors(state)), core.translation.pack(state)
        found = {
            core.task.labels[label]: (core.translation.unpack(target), cost)
            for label, cost, target in core.moves.successors(packed)
        }
        assert found == expected
        assert core.moves.goal.accepts(packed) == interpreter.is_goal(state)
        state = random.choice([step.state for step in expected.values()] or [state])


def work_of_one_state(problem, without=(), **thresholds):
    core = as_code(problem, without=without, **thresholds)
    before = core.meter.work
    core.moves.successors(core.task.start)
    return core.meter.work - before
