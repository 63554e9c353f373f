"""Judges a plan that an external planner wrote for the PDDL export."""

import re
from dataclasses import replace

from planner.validation.judge import Judge, Verdict


def in_pddl(judge: Judge) -> Verdict | None:
    """None if the text is no such plan. `(up) (left)` has the shape of one, but names none of the actions."""
    source, problem = judge.source, judge.problem
    if not re.search("[(;]", source.text):
        return None
    from planner.pddl.plans import is_pddl_plan, read_pddl_plan

    if not is_pddl_plan(source.text):
        return None
    steps = read_pddl_plan(source, problem)
    moves = [label for label, _ in steps]
    actions = tuple(_letters(action.name) for action in problem.domain.actions)
    if moves and moves[0] not in problem.moves and not _letters(moves[0]).startswith(actions):
        return None
    validation = judge.replay(moves)
    if validation.step:
        written, place = steps[validation.step - 1]
        validation = replace(validation, _place=place)
        if validation.code == "unknown-move":
            reason = f"the export does not allow `{written[:80]}` here"
            validation = replace(validation, code="illegal-move", reason=reason)
    return Verdict(moves, validation)


def _letters(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())
