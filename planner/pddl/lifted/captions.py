"""A name and a comment for each STRIPS action, so that a reader can tell which case of the rules it is."""

from collections.abc import Iterator
from itertools import groupby

from planner.pddl.lifted.vocabulary import Vocabulary
from planner.pddl.lowering.program import LoweredRules
from planner.pddl.lowering.transitions import READY, Transition

Caption = tuple[str, tuple[str, ...]]  # The name, and the comment's lines.
_MOST_CHANGES = 4  # Named in one action's name.


def captions(
    program: LoweredRules, transitions: list[Transition], vocabulary: Vocabulary
) -> Iterator[Caption]:
    """Transitions that leave the same stage of the same action are its cases."""
    for _, group in groupby(transitions, lambda transition: (transition.action.name, transition.source)):
        cases = list(group)
        stem, heading = _stem_and_heading(program, cases[0])
        guards = {guard for case in cases for guard in case.guards}
        changes = [
            list(dict.fromkeys(e.variable.name for e in case.effects if e.variable in program.variables))
            for case in cases
        ]
        common = set(changes[0]).intersection(*changes)
        for case, own in zip(cases, changes, strict=True):
            name = "-".join([stem, *[variable for variable in own if variable not in common][:_MOST_CHANGES]])
            deciding = [
                guard.condition for guard in case.guards if (guard.test, not guard.expected) in guards
            ]
            lines = [f"  {vocabulary.wording.comment(condition)}" for condition in deciding]
            yield (
                vocabulary.names.claim(name),
                (f"{heading}{', in the case that:' if lines else '.'}", *lines),
            )


def _stem_and_heading(program: LoweredRules, transition: Transition) -> tuple[str, str]:
    action = transition.action
    subject = "The test of the goal" if action is program.goal_test else f"`{action.name}`"
    if transition.source == READY:
        return action.name, f"{subject}, at line {action.span.line} of the rules"
    stage = program.staging.stages[transition.source]
    return f"continue-{stage.name}", f"{subject} goes on from line {(stage.span or action.span).line}"
