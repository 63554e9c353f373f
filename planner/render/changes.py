"""What differs between two states."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.render.story import Story


class Change(NamedTuple):
    variable: Variable
    key: int
    old: int
    new: int

    @property
    def on_cell(self) -> bool:
        return self.variable.index is not None and self.variable.index.kind == "cell"


def changes_between(problem: Problem, before: State, after: State) -> list[Change]:
    scalars = zip(problem.domain.scalars, before.scalars, after.scalars, strict=True)
    keys = {key for key, _ in before.changes.items() ^ after.changes.items()}
    indexed = [
        Change(*key, problem.value(before, *key), problem.value(after, *key))
        for key in sorted(keys, key=lambda key: (key[0].name, key[1]))
    ]
    return indexed + [Change(variable, 0, old, new) for variable, old, new in scalars if old != new]


def leaps(story: Story) -> Iterator[tuple[int, int, int]]:
    """The steps at which a field's value, such as a peg, travels in a line, each with its two cells."""
    problem = story.problem
    for step, (before, after) in enumerate(pairwise(story.frames), 1):
        changes = [c for c in changes_between(problem, before.state, after.state) if not c.variable.hidden]
        if any(change.variable.type.kind == "cell" for change in changes):
            continue  # A mover moved, and has a route of its own.
        for field in dict.fromkeys(change.variable for change in changes if change.on_cell):
            empty = NONE if field.type.optional else 0
            own = [change for change in changes if change.variable is field]
            rows, columns = zip(*(divmod(change.key, problem.columns) for change in own), strict=True)
            filled = [change for change in own if change.new != empty]
            in_line = len(own) > 1 and 1 in (len(set(rows)), len(set(columns)))
            if in_line and filled in ([own[0]], [own[-1]]):
                yield step, own[-1 if filled == [own[0]] else 0].key, filled[0].key
                break
