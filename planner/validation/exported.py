"""Judges a plan that an external planner wrote for the PDDL export."""

import re

from planner.validation.judge import Judge, Verdict
from planner.validation.tokens import tokens_in


def in_pddl(judge: Judge) -> Verdict | None:
    """None if the text is no such plan."""
    problem = judge.problem
    if not re.search("[(;]|step +0:", judge.source.text):
        return None
    from planner.pddl.plans import is_pddl_plan, read_pddl_plan, steps_in, without_log

    source = without_log(judge.source)
    if not is_pddl_plan(source.text):
        return None
    first = next(steps_in(source), None)
    if first and not _is_exported(judge, first[0].schema, " ".join(first[0].args)):
        return None
    steps = read_pddl_plan(source, problem)
    moves = [label for label, _ in steps]
    verdict = Verdict(moves, judge.replay(moves))
    if not verdict.validation.step:
        return verdict
    written, place = steps[verdict.validation.step - 1]
    if verdict.validation.code == "unknown-move":
        verdict = verdict.amended(code="illegal-move", reason=f"the export refuses `{written[:80]}` here")
    return verdict.amended(_place=place)


def _is_exported(judge: Judge, name: str, arguments: str) -> bool:
    """`(step east r0c0 r0c1)` is a step of the export, while `(step east)` and `(up)` are moves in words."""
    named = any(_letters(action.name) in _letters(name) for action in judge.problem.domain.actions)
    words = f"{name} {arguments}"
    return named and any(token.kind == "unknown" for token in tokens_in(words, 0, len(words), judge.spelling))


def _letters(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())
