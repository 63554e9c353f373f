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
    comment: tuple[str, ...]  # Lines that say which case of the rules it is.

    def binding(self, step: "GroundAction") -> dict[str, str]:
        return {name: arg for (name, _), arg in zip(self.parameters, step.args, strict=True)}


class StripsDomain(NamedTuple):
    """The contents of domain.pddl."""

    name: str
    requirements: tuple[str, ...]
    types: tuple[str, ...]
    constants: dict[str, str]  # The type of each.
    predicates: tuple[Predicate, ...]
    functions: tuple[Predicate, ...]
    schemas: tuple[Schema, ...]


class StripsTask(NamedTuple):
    """A domain and the contents of problem.pddl."""

    lifted: StripsDomain
    objects: dict[str, str]  # The type of each, constants aside.
    facts: dict[str, list[Arguments]]
    unset: dict[str, list[Arguments]]  # The false facts of the predicates that actions test negatively.
    costs: dict[str, dict[Arguments, int]]  # Each function has a value for every argument.
    goal: tuple[Literal, ...]

    def restricted_to(self, plan: "list[GroundAction]") -> "StripsTask":
        """The task without the facts and objects that neither a plan nor the goal mentions."""
        schemas, atoms = {schema.name: schema for schema in self.lifted.schemas}, {x[:2] for x in self.goal}
        for step in plan:
            schema = schemas[step.schema]
            literals = (*schema.preconditions, *schema.effects, schema.cost)
            atoms |= {x.renamed(schema.binding(step))[:2] for x in literals if isinstance(x, Literal)}
        facts = {p: [args for args in rows if (p, args) in atoms] for p, rows in self.facts.items()}
        unset = {p: [args for args in rows if (p, args) in atoms] for p, rows in self.unset.items()}
        costs = {f: {args: row[args] for args in row if (f, args) in atoms} for f, row in self.costs.items()}
        used = {arg for _, args in (*atoms, *plan) for arg in args}
        objects = {name: sort for name, sort in self.objects.items() if name in used}
        return StripsTask(self.lifted, objects, facts, unset, costs, self.goal)


class GroundAction(NamedTuple):
    """One step of a plan."""

    schema: str
    args: Arguments

    def __str__(self) -> str:
        return str(Literal(*self))


def is_parameter(arg: str) -> bool:
    return arg.startswith("?")
