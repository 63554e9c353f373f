"""Checks an expression that stands outside the rules, such as a heuristic, and may use all of their names."""

from copy import copy
from functools import partial

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.language.expressions import Expressions
from planner.language.parser import parse_expression
from planner.language.scope import Scope
from planner.language.tree import Expr


def check_expression(domain: Domain, source: Source) -> Expr:
    expr = Expressions(_scope(domain, source)).check(parse_expression(source))
    for part in () if domain.has_agent else expr.walk():
        if part.ref is domain.here:
            raise InputError(f"{domain.name} has no agent, so there is no `here`", part.span)
    return expr


def _scope(domain: Domain, source: Source) -> Scope:
    own = copy(domain)  # Checking `car("A")` adds a constant.
    own.givens, own.values = dict(domain.givens), list(domain.values)
    scope = Scope(own)
    scope.source = source
    for name, meaning in domain.names.items():
        scope.built_in(name, meaning, Span(domain.source, 1))
    owners = {"cell": domain.fields} | {name: thing.all_attributes for name, thing in domain.things.items()}
    for owner, attributes in owners.items():
        scope.attributes[owner] = {
            name: partial(lambda known: known, variable) for name, variable in attributes.items()
        }
    scope.pieces = {name: thing.piece for name, thing in domain.things.items() if thing.piece}
    return scope
