"""The predicates of one domain: one for each variable, and one for each table that its actions consult."""

from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from planner.language.domain import Domain
from planner.language.tree import NONE, Expr, Local, Op, Type, Variable
from planner.pddl.lifted.names import Names, ObjectNames
from planner.pddl.lifted.wording import Wording
from planner.pddl.strips import Literal, Predicate


class TableKind(Enum):
    TEST = auto()  # Holds of the inputs for which the expression is true.
    VALUE = auto()  # Holds of the inputs and the expression's value.
    PRESENT = auto()  # Like VALUE, but never of `none`.
    COST = auto()  # A numeric function of at most one input.
    INSTALMENT = auto()  # Like COST, but a negative value cannot be left out, as it does not refuse the move.


class StaticTable(NamedTuple):
    """An expression that reads only the map and its inputs. Where it is undefined, the table has no row."""

    kind: TableKind
    expr: Expr
    inputs: tuple[Local, ...]

    @property
    def has_result(self) -> bool:
        return self.kind in (TableKind.VALUE, TableKind.PRESENT)

    @property
    def is_cost(self) -> bool:
        return self.kind in (TableKind.COST, TableKind.INSTALMENT)


class Vocabulary:
    """A variable is the predicate `(name INDEX VALUE)`, or just `(name INDEX)` if it is one of the `flags`."""

    def __init__(self, domain: Domain, variables: Iterable[Variable], flags: Collection[Variable]) -> None:
        self.names = Names()
        self.objects = ObjectNames(self.names)
        self.flags = flags
        self.fluents = {v: self._fluent_name(v, domain) for v in variables}
        self.variables = {name: variable for variable, name in self.fluents.items()}
        self.tables: dict[str, StaticTable] = {}
        self.predicates: dict[str, Predicate] = {}
        self.wording = Wording(domain)
        self._table_names: dict[StaticTable, str] = {}
        self._inputs: dict[tuple[str, str], Local] = {}
        self.idled: str | None = None
        for variable, name in self.fluents.items():
            index = [("?of", variable.index)] if variable.index else []
            self._declare(name, index if variable in flags else [*index, ("?value", variable.type)])
        self.possible = self.names.claim("goal-possible")
        self._declare(self.possible, (), "unless the map alone rules the goal out")

    def _fluent_name(self, variable: Variable, domain: Domain) -> str:
        name = "at" if variable is domain.here else variable.name
        return self.names.claim(name, f"{variable.index.name}-{name}" if variable.index else f"{name}-is")

    def _declare(self, name: str, parameters: Iterable[tuple[str, Type]], meaning: str = "") -> None:
        signature = tuple((parameter, self.objects.sort(type)) for parameter, type in parameters)
        self.predicates[name] = Predicate(name, signature, meaning)

    def constant(self, value: int, type: Type) -> str:
        return self.objects.name(self.objects.sort(type), value)

    def idle(self) -> Literal:
        """The effect of a move that changes nothing. Some planners refuse an action with no effect."""
        if self.idled is None:
            self.idled = self.names.claim("idled")
            self._declare(self.idled, ())
        return Literal(self.idled)

    def table(self, kind: TableKind, term: Expr, inputs: Sequence[Expr]) -> str:
        """The name of the table of a term over some of its parts. Terms of one shape share a table."""
        holes = {part: self._input(n, part.type) for n, part in enumerate(inputs)}
        expr = term.rewrite(lambda part: holes[part].use() if part in holes else None)
        table = StaticTable(kind, expr, tuple(holes.values()))
        if table not in self._table_names:
            name = self._table_names[table] = self.names.claim(*self._wishes(table))
            self.tables[name] = table
            parameters = [(hole.name, hole.type) for hole in table.inputs]
            meaning = self.wording.comment(expr)
            if table.has_result:
                parameters.append(("?result", expr.type))
                meaning = f"?result is {meaning}" + (", and not none" if kind is TableKind.PRESENT else "")
            self._declare(name, parameters, meaning)
        return self._table_names[table]

    def _input(self, position: int, type: Type) -> Local:
        name = f"?{'xyz'[position] if position < 3 else f'x{position + 1}'}"
        return self._inputs.setdefault((name, self.objects.sort(type)), Local(name, type))

    def _wishes(self, table: StaticTable) -> list[str]:
        kind, expr, inputs = table
        name = self.wording.name(expr)
        if table.is_cost:
            return [f"cost-{name}" if name else "cost-of"]
        if kind is TableKind.VALUE and expr.type.optional:
            name += "-or-none"
        test = expr.args[0] if expr.op is Op.NOT else expr
        if test is not expr and (subject := tested_for_none(test)) and subject.op is Op.LOCAL:
            return [f"is-{subject.type.name}"]
        return [name, f"{inputs[0].type.name}-{name}" if inputs else f"the-{name}"]


def tested_for_none(test: Expr) -> Expr | None:
    """The term `x`, if a test is `x == none`."""
    if test.op is not Op.EQ:
        return None
    subject, other = test.args
    return subject if subject.type.nullable and other.op is Op.CONST and other.ref == NONE else None
