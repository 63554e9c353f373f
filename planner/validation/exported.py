"""Judges a plan that an external planner wrote for the PDDL export."""

import re
from itertools import islice

from planner.loading.migration import earlier_problem
from planner.validation.judge import Judge, Verdict
from planner.validation.tokens import tokens_in


def in_pddl(judge: Judge) -> Verdict | None:
    """None if the text is no such plan."""
    problem = judge.problem
    if not re.search("[(;]|step +0:", judge.source.text):
        return None
    from planner.pddl.lifted.names import Names
    from planner.pddl.plans import is_pddl_plan, read_pddl_plan, steps_in, without_log

    source = without_log(judge.source)
    if not is_pddl_plan(source.text):
        return None
    for first, place in islice(steps_in(source), 1):
        # `(step east r0c0 r0c1)` is a step of the export, while `(step east)` and `(up)` are moves in words.
        names = (Names(()).claim(action.name) for action in problem.domain.actions)
        tokens = tokens_in(place.text, 0, len(place.text), judge.spelling)
        if not any(name in first.schema for name in names) or all(t.kind != "unknown" for t in tokens):
            return None
    steps = read_pddl_plan(source, problem)
    if steps and steps[-1][0] not in problem.moves and (earlier := earlier_problem(problem)):
        readings = steps, read_pddl_plan(source, earlier)
        steps = max(readings, key=lambda reading: sum(label in problem.moves for label, _ in reading))
    moves = [label for label, _ in steps]
    verdict = Verdict(moves, judge.replay(moves))
    if not verdict.validation.step:
        return verdict
    written, place = steps[verdict.validation.step - 1]
    if verdict.validation.code == "unknown-move":
        verdict = verdict.amended(code="illegal-move", reason=f"the export refuses `{written[:80]}` here")
    return verdict.amended(_place=place)
