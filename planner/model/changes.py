"""What differs between two states, and what has moved."""

from typing import NamedTuple

from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.model.state import State


class Change(NamedTuple):
    variable: Variable
    key: int
    old: int
    new: int

    @property
    def is_motion(self) -> bool:
        """Whether something went from the cell `old` to the cell `new`."""
        return self.variable.type.kind == "cell" and NONE not in (self.old, self.new)


def changes_between(problem: Problem, before: State, after: State) -> list[Change]:
    """Indexed variables come first, by name and key."""
    keys = {key for key, _ in before.changes.items() ^ after.changes.items()}
    indexed = [
        Change(*key, problem.value(before, *key), problem.value(after, *key))
        for key in sorted(keys, key=lambda key: (key[0].name, key[1]))
    ]
    scalars = zip(problem.domain.scalars, before.scalars, after.scalars, strict=True)
    return indexed + [Change(variable, 0, old, new) for variable, old, new in scalars if old != new]


def leap(problem: Problem, changes: list[Change]) -> tuple[int, int] | None:
    """The cells that a field's value, such as a peg, went from and to, if it did so along a row or a column."""
    if any(change.variable.type.kind == "cell" for change in changes):
        return None  # A mover moved, so the fields only record what it did.
    for field in dict.fromkeys(change.variable for change in changes if change.variable.is_field):
        own = [change for change in changes if change.variable is field]
        rows, columns = zip(*(divmod(change.key, problem.columns) for change in own), strict=True)
        filled = [change for change in own if change.new != (NONE if field.type.optional else 0)]
        if len(own) > 1 and 1 in (len(set(rows)), len(set(columns))):
            if filled == [own[0]]:
                return own[-1].key, own[0].key
            if filled == [own[-1]]:
                return own[0].key, own[-1].key
    return None
