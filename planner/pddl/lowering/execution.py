"""Symbolic execution of one node of a control-flow graph."""

from collections.abc import Iterator

from planner.language.tree import Expr, const
from planner.pddl.lowering.flow import Bind, Branch, Choose, Next, Store, expressions
from planner.pddl.lowering.path import Path
from planner.pddl.lowering.terms import TermBuilder, effect_on, in_range
from planner.pddl.lowering.transitions import Effect


def executed(
    node: Branch | Bind | Store | Choose, path: Path, terms: TermBuilder
) -> Iterator[tuple[Path, Next]]:
    """Each way through a node, with the node that follows."""
    if isinstance(node, Choose):
        yield path.choosing(node.local), node.next
        return
    for after, values in terms.values(tuple(expressions(node)), path):
        if values is None:
            yield after, None if isinstance(node, Store) else node.undefined
        elif isinstance(node, Branch):
            yield from ((way, node.yes if holds else node.no) for way, holds in after.cases(values[0]))
        elif isinstance(node, Bind):
            yield after.binding(node.local, values[0]), node.next
        else:
            yield from ((way, node.next) for way in _stored(node, values, after))


def storable(value: Expr, path: Path) -> Iterator[tuple[Path, Expr]]:
    """A truth value is stored as a constant, since STRIPS can only add or delete a fact."""
    if value.type.kind != "bool":
        return iter([(path, value)])
    return ((after, const(holds, value.type)) for after, holds in path.cases(value))


def _stored(store: Store, values: tuple[Expr, ...], path: Path) -> Iterator[Path]:
    variable, at = store.variable, values[0] if store.at else None
    targets = in_range(at, variable.index, path) if at and variable.index else [(path, True)]
    for located in (way for way, valid in targets if valid):
        for computed, value in storable(values[-1], located):
            for checked in (way for way, valid in in_range(value, variable.type, computed) if valid):
                for after, position in effect_on(variable, at, checked):
                    effects = [effect for n, effect in enumerate(after.effects) if n != position]
                    yield after._replace(effects=(*effects, Effect(variable, at, value)))
