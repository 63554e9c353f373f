"""A name and a comment for each STRIPS action, so that a reader can tell which case of the rules it is."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from planner.language.tree import negated
from planner.pddl.lifted.vocabulary import Vocabulary
from planner.pddl.lowering.program import Program
from planner.pddl.lowering.transitions import READY, Transition

_MOST_CHANGES = 4  # Named in one action's name.


class Caption(NamedTuple):
    name: str
    comment: tuple[str, ...]  # Lines.


def captions(program: Program, transitions: list[Transition], vocabulary: Vocabulary) -> Iterator[Caption]:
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
                f"  {vocabulary.wording.comment(test if expected else negated(test))}"
                for test, expected in case.guards
                if (test, not expected) in guards
            ]
            comment = (f"{heading}, in the case that:", *deciding) if deciding else (f"{heading}.",)
            yield Caption(vocabulary.names.claim(name), comment)


def _stem_and_heading(program: Program, transition: Transition) -> tuple[str, str]:
    action = transition.action
    subject = "The test of the goal" if action is program.goal_test else f"`{action.name}`"
    if transition.source == READY:
        return action.name, f"{subject}, at line {action.span.line} of the rules"
    stage = program.stages[transition.source]
    return f"continue-{stage.name}", f"{subject} goes on from line {(stage.span or action.span).line}"
