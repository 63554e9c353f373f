"""One domain for each text: from memory, else from the cache on disk, else from lark and the checker."""

import copyreg
from functools import lru_cache, partial
from typing import Any
from weakref import WeakValueDictionary

from planner.language import tree
from planner.language.cache import cached
from planner.language.diagnostics import Source
from planner.language.domain import Domain
from planner.language.tree import Expr, Type, Variable

_in_use: WeakValueDictionary[tuple[str, str], Domain] = WeakValueDictionary()
_CONSTANTS = [value for value in vars(tree).values() if isinstance(value, Type | Expr)]  # Compared with `is`.


def compile_rules(source: Source) -> Domain:
    """The checked rules of a file. It raises `InputError` at their first mistake.

    States name their variables by identity, so one file gives one domain for as long as anything uses it.
    """
    return _compiled(source.name, source.text)


@lru_cache(maxsize=32)
def _compiled(name: str, text: str) -> Domain:
    if domain := _in_use.get((name, text)):
        return domain
    source = Source(name, text)
    domain = cached("rules", (name, text), partial(_checked, source), shared=(source, *_CONSTANTS))
    return _in_use.setdefault((name, text), domain)


def _checked(source: Source) -> Domain:
    from planner.language.checker import check_rules

    return check_rules(source)


def is_as_written(domain: Domain) -> bool:
    """Whether its text says all about it, as it does not of a changed copy."""
    return _in_use.get((domain.source.name, domain.source.text)) is domain


def _table(domain: Domain, position: int) -> Variable:
    return domain.tables[position]


def _pickled(part: Domain | Variable) -> Any:
    """Rules are pickled as their text, so that a state that comes back still fits its problem."""
    if isinstance(part, Domain) and is_as_written(part):
        return compile_rules, (part.source,)
    if isinstance(part, Variable) and isinstance(part.domain, Domain):
        return _table, (part.domain, part.domain.tables.index(part))
    return object.__reduce_ex__(part, 2)


copyreg.pickle(Domain, _pickled)
copyreg.pickle(Variable, _pickled)
