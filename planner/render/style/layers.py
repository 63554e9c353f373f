"""The conditions on cells that a picture tells apart: those of the `style` block, and one for each other value."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from planner.language.domain import Domain, Glyph, Hint
from planner.language.tree import (
    NONE,
    TRUE,
    Cost,
    Expr,
    Let,
    Op,
    Variable,
    const,
    equals,
    expressions_in,
    joined,
    negated,
    statements_in,
)
from planner.model.problem import Problem
from planner.render.style.colours import DISTINCT
from planner.render.style.looks import words
from planner.system.limits import interruptible

_MOSTLY = 0.7  # A number that this share of cells leave at its default marks the others, and is no gradient.


class CellLayer(NamedTuple):
    name: str
    condition: Expr  # About `Domain.this`.
    fields: tuple[Variable, ...]  # Those that it reads of that cell.
    hint: Hint | None = None
    value: int | None = None  # Of its one field, if it stands for a single value.
    is_zone: bool = False

    @property
    def replaces_defaults(self) -> bool:
        """Whether it says how its fields look. A hint that relates several fields adds to their looks."""
        return self.hint is not None and (len(self.fields) == 1 or self.hint.kind == "character")


def layers_of(problem: Problem, lettered: Container[Variable]) -> list[CellLayer]:
    """From the bottom up. The values of `lettered` fields stand for letters, and are no amounts."""
    domain = problem.domain
    hinted = [layer for hint in domain.style if (layer := _hinted_layer(problem, hint))]
    # A condition on a field's letters says when they show at all, as for keys that have not been taken.
    told = {
        layer.fields[0]
        for layer in hinted
        if len(layer.fields) == 1 and layer.value is None and layer.hint and layer.hint.kind == "cells"
    }
    fields = (field for field in _colouring_fields(domain) if field not in told or field not in lettered)
    defaults = [layer for field in fields for layer in _default_layers(problem, field, field in lettered)]
    return defaults + hinted


def _colouring_fields(domain: Domain) -> list[Variable]:
    """Those that colour a cell. Walls, and where the pieces are, have drawings of their own."""
    return [v for v in domain.tables if v.is_field and not v.hidden and v not in (domain.walls or ())]


def _fields_read(domain: Domain, condition: Expr) -> tuple[Variable, ...]:
    this = (domain.this.use(),)
    reads = (part for part in condition.walk() if part.op in (Op.READ, Op.LOOKUP) and part.args == this)
    return tuple(dict.fromkeys(read.variable for read in reads))


def shown_number(problem: Problem, lettered: Container[Variable]) -> Variable | None:
    """The number to write in cells: the first that tells more than the other fields do."""
    fields = [v for v in _colouring_fields(problem.domain) if not v.derived and v not in lettered]
    others = [problem.table(field) for field in fields if not field.type.numeric]
    for field in (field for field in fields if field.type.numeric):
        kinds = set(interruptible(zip(problem.table(field), *others, strict=True)))
        if field.changes or len(kinds) > len({kind[1:] for kind in kinds}):
            return field
    return None


def is_mark(problem: Problem, field: Variable) -> bool:
    """Whether a number is zero nearly everywhere."""
    table = problem.table(field)
    return table.count(0) >= _MOSTLY * len(table)


def is_category(problem: Problem, field: Variable) -> bool:
    """Whether a field's few numbers only name things, as colours do: the rules match them, and never calculate."""
    domain = problem.domain
    if not field.type.bounds or len(problem.extent(field.type)) > len(DISTINCT) or is_mark(problem, field):
        return False
    statements = list(statements_in(domain.all_bodies))
    roots = [domain.goal, *expressions_in(domain.all_bodies)]
    parts = [part for root in roots for part in root.walk_with_bodies()]
    aliases = [s.local for s in statements if isinstance(s, Let) and s.value.ref is field]
    names: set[object] = {field, *aliases}
    uses = {part.op for part in parts if any(arg.ref in names for arg in part.args)}
    is_paid = any(isinstance(s, Cost) and s.value.ref in names for s in statements)
    return bool(uses) and uses <= {Op.EQ, Op.IN} and not is_paid


def glyph_values(problem: Problem, glyph: Glyph) -> dict[Variable, int]:
    """What a character says of its cell, counting the fields that it leaves false or empty."""
    domain = problem.domain
    values = {}
    for name, field in domain.fields.items():
        if name in glyph.fields:
            values[field] = glyph.fields[name]
        elif any(name in other.fields for other in domain.legend.values()):
            if field.initial is None:
                values[field] = problem.default(field.type)
            elif field.initial.op is Op.CONST and not field.type.numeric:
                values[field] = field.initial.value
    return values


def _default_layers(problem: Problem, field: Variable, is_lettered: bool) -> Iterator[CellLayer]:
    domain, type, name = problem.domain, field.type, words(field.name)
    table, usual = problem.table(field), problem.default(type)
    if field.derived:
        # A value that is worked out for a part of the map is a zone, unless it only says where things stand.
        size = len(table) - table.count(usual)
        least = len(problem.extent(type)) if type.kind == "thing" else 0
        if type.kind in ("thing", "bool") and least < size < len(table):
            yield CellLayer(name, negated(_equals(domain, field, usual)), (field,), is_zone=True)
    elif type.kind == "bool":
        yield CellLayer(name, _equals(domain, field, 1), (field,), value=1)
    elif type.values:
        for value, word in enumerate(type.values):
            if value != usual or type.kind == "direction":
                title = f"{words(word)} {name}" if type.optional or type.kind == "direction" else words(word)
                yield CellLayer(title, _equals(domain, field, value), (field,), value=value)
    elif not is_lettered and is_category(problem, field):
        for value in problem.extent(type):
            yield CellLayer(f"{name} {value}", _equals(domain, field, value), (field,), value=value)
    elif is_lettered or (type.optional and type.kind == "cell") or (type.numeric and is_mark(problem, field)):
        yield CellLayer(name, negated(_equals(domain, field, NONE if type.optional else 0)), (field,))


def _hinted_layer(problem: Problem, hint: Hint) -> CellLayer | None:
    domain = problem.domain
    if isinstance(hint.subject, Expr):
        condition, name = hint.subject, words(hint.wording)
        fields, value = _fields_read(domain, condition), None
        if condition.op is Op.EQ and len(fields) == 1 and condition.args[1].op is Op.CONST:
            value = condition.args[1].value
            name = _value_name(problem, fields[0], value)
        elif condition.op in (Op.READ, Op.LOOKUP) and fields:
            value = 1
        elif condition.op is Op.NOT and condition.args[0].op in (Op.READ, Op.LOOKUP) and fields:
            value = 0
        return CellLayer(name, condition, fields, hint, value)
    if hint.kind != "character":
        return None
    glyph = domain.legend[hint.subject]
    if glyph.places or glyph.things:
        return None  # The hint is about them.
    values = glyph_values(problem, glyph)
    tests = [_equals(domain, field, value) for field, value in values.items()]
    condition = joined(Op.AND, [TRUE, *tests])
    names = [_value_name(problem, domain.fields[name], value) for name, value in glyph.fields.items()]
    return CellLayer(", ".join(names) or "floor", condition, tuple(values), hint)


def _value_name(problem: Problem, field: Variable, value: int) -> str:
    name, shown = words(field.name), words(problem.show(value, field.type))
    if field.type.kind == "bool":
        return name if value else f"not {name}"
    if field.type.values and value != NONE:
        return f"{shown} {name}" if field.type.optional else shown
    return f"{name} {shown}"


def _equals(domain: Domain, field: Variable, value: int) -> Expr:
    return equals(field.read(domain.this.use()), const(value, field.type))
