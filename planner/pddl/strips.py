"""A STRIPS task as plain names: what the encoding produces, and all that unified-planning is given."""

from typing import NamedTuple, TypeAlias

EQUALS = "="
Arguments: TypeAlias = tuple[str, ...]  # Objects, and parameters, which start with `?`.
Signature: TypeAlias = tuple[tuple[str, str], ...]  # Each parameter and its type.


class Literal(NamedTuple):
    predicate: str
    args: Arguments = ()
    positive: bool = True

    def __str__(self) -> str:
        atom = f"({' '.join((self.predicate, *self.args))})"
        return atom if self.positive else f"(not {atom})"

    def renamed(self, names: dict[str, str]) -> "Literal":
        return self._replace(args=tuple(names.get(arg, arg) for arg in self.args))


class Predicate(NamedTuple):
    name: str
    parameters: Signature
    meaning: str = ""  # Of a table, in the words of the rules.


class Schema(NamedTuple):
    """An action. The preconditions are in an order in which each binds at most its last argument."""

    name: str
    parameters: Signature
    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]
    cost: int | Literal


class Lifted(NamedTuple):
    """The contents of domain.pddl."""

    name: str
    types: tuple[str, ...]
    constants: dict[str, str]  # The type of each.
    predicates: tuple[Predicate, ...]
    functions: tuple[Predicate, ...]
    schemas: tuple[Schema, ...]


class Task(NamedTuple):
    """A domain and the contents of problem.pddl."""

    lifted: Lifted
    objects: dict[str, str]  # The type of each, constants aside.
    facts: dict[str, list[Arguments]]
    unset: dict[str, list[Arguments]]  # The false facts of the predicates that actions test negatively.
    costs: dict[str, dict[Arguments, int]]
    goal: tuple[Literal, ...]


class Ground(NamedTuple):
    """One step of a plan."""

    schema: str
    args: Arguments

    def __str__(self) -> str:
        return str(Literal(*self))


def is_parameter(arg: str) -> bool:
    return arg.startswith("?")
