"""A name and a comment for each STRIPS action, so that a reader can tell which case of the rules it is."""

from collections.abc import Iterator
from itertools import groupby

from planner.pddl.lifted.wording import Wording
from planner.pddl.lowering.program import LoweredRules
from planner.pddl.lowering.transitions import READY, Transition

_MOST_CHANGES = 4  # Named in one action's name.


def captions(program: LoweredRules, transitions: list[Transition], wording: Wording) -> Iterator[list[str]]:
    """A wish for a name, then the comment. Transitions that leave one stage of one action are its cases."""
    for _, group in groupby(transitions, lambda transition: (transition.action.name, transition.source)):
        cases = list(group)
        stem, heading = _stem_and_heading(program, cases[0])
        guards = {guard for case in cases for guard in case.guards}
        changes = [[e.variable.name for e in c.effects if e.variable in program.variables] for c in cases]
        common = set(changes[0]).intersection(*changes)
        for case, changed in zip(cases, changes, strict=True):
            own = [name for name in dict.fromkeys(changed) if name not in common]
            deciding = [guard for guard in case.guards if (guard.test, not guard.expected) in guards]
            opening = f"{heading}, in the case that:" if deciding else f"{heading}."
            conditions = (f"  {wording.comment(guard.condition)}" for guard in deciding)
            yield ["-".join([stem, *own[:_MOST_CHANGES]]), opening, *conditions]


def _stem_and_heading(program: LoweredRules, transition: Transition) -> tuple[str, str]:
    action = transition.action
    subject = "The test of the goal" if action is program.goal_test else f"`{action.name}`"
    if transition.source == READY:
        return action.name, f"{subject}, at line {action.span.line} of the rules"
    stage = program.staging.stages[transition.source]
    return f"continue-{stage.name}", f"{subject} goes on from line {(stage.span or action.span).line}"
