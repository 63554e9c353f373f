"""Registers: the variables in which locals wait from one stage to the next.

Each goes back to its rest value when its local dies, so that a state between moves has only one form.
"""

from collections.abc import Iterator, Mapping

from planner.language.diagnostics import Span
from planner.language.tree import NONE, Expr, Local, Op, Variable, const
from planner.pddl.lowering.constructors import equal
from planner.pddl.lowering.execution import storable
from planner.pddl.lowering.path import Path
from planner.pddl.lowering.transitions import Effect


def new_register(local: Local, span: Span) -> Variable:
    type = local.type._replace(bounds=None).or_none()
    return Variable(f"held-{local.name}", type, local.span or span, changes=True)


def rest_value(register: Variable) -> Expr:
    return const(NONE if register.type.nullable else 0, register.type)


def loaded(registers: Mapping[Local, Variable]) -> dict[Local, Expr]:
    """Each local's register as a term. While it is in use, it is `none` only if its local may be."""
    return {x: Expr(Op.READ, x.type._replace(bounds=None), (), register) for x, register in registers.items()}


def spilled(path: Path, before: Mapping[Local, Variable], after: Mapping[Local, Variable]) -> list[Path]:
    """A path with its effects on registers: it fills those in use after it, and clears the others."""
    for register in before.values():
        if register not in after.values():
            path = _with_effect(path, register, rest_value(register))
    paths = [path]
    for local, register in after.items():
        at_rest = register not in before.values()
        paths = [way for path in paths for way in _filled(path, register, path.locals[local], at_rest)]
    return paths


def _filled(path: Path, register: Variable, value: Expr, at_rest: bool) -> Iterator[Path]:
    if value == register.read():
        return iter([path])
    if at_rest and register.type.kind != "bool":  # Saying so spares a ground action for each old value.
        path = path._replace(guards={**path.guards, equal(register.read(), rest_value(register)): True})
    return (_with_effect(way, register, stored) for way, stored in storable(value, path))


def _with_effect(path: Path, register: Variable, value: Expr) -> Path:
    return path._replace(effects=(*path.effects, Effect(register, None, value)))
