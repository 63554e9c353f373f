"""PDDL names. Unlike those of the rules, they are ASCII, ignore case and share one namespace."""

import re
import unicodedata
from collections.abc import Iterable

from planner.language.tree import NONE, Type

_KEYWORDS = """
    action adl and assign conditional-effects constants contingent continuous-effects decrease define derived
    derived-predicates disjunctive-preconditions domain durative-actions effect either equality
    existential-preconditions exists fluents forall functions goal imply increase init maximize metric minimize
    negative-preconditions not number object objects or parameters precondition predicates problem
    quantified-preconditions requirements scale-down scale-up strips time timed-initial-effects
    timed-initial-literals total-cost total-time types typing universal-preconditions when
"""
_LONGEST = 48
_BUILT_IN_TYPES = {"bool": "truth", "int": "amount", "number": "decimal"}


class Names:
    """Hands out each name once."""

    def __init__(self, taken: Iterable[str] = _KEYWORDS.split()) -> None:
        self.taken = dict.fromkeys(taken, 1)  # With the last number that was put after each.

    def claim(self, *wishes: str) -> str:
        """The first wish that is free, or else the last with a number after it."""
        for name in map(_legal, wishes):
            if name not in self.taken:
                break
        stem = name
        while name in self.taken:
            self.taken[stem] += 1
            name = f"{stem}-{self.taken[stem]}"
        self.taken[name] = 1
        return name


def _legal(wish: str) -> str:
    plain = unicodedata.normalize("NFKD", wish).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall(r"\w+", plain))[:_LONGEST].rstrip("-")
    return name if name[:1].isalpha() else f"x{name}"


class ObjectNames:
    """Gives types and values their names, each when it is first asked for."""

    def __init__(self, names: Names, columns: int = 1) -> None:
        self._names = names
        self._columns = columns
        self._sorts: dict[tuple[str, str], str] = {}
        self._by_value: dict[str, dict[int, str]] = {}
        self.types: dict[str, Type] = {}
        self.sort_of: dict[str, str] = {}
        self.value_of: dict[str, int] = {}

    def extended(self, columns: int) -> "ObjectNames":
        """A copy for one map's objects, which leaves the domain's constants as they are."""
        other = ObjectNames(Names(self._names.taken), columns)
        other._sorts, other.types = dict(self._sorts), dict(self.types)
        other._by_value = {sort: dict(names) for sort, names in self._by_value.items()}
        other.sort_of, other.value_of = dict(self.sort_of), dict(self.value_of)
        return other

    def sort(self, type: Type) -> str:
        """The PDDL type. If its values are the same on every map, they become constants."""
        if (type.kind, type.name) not in self._sorts:
            wish = _BUILT_IN_TYPES.get(type.kind, type.name)
            sort = self._sorts[type.kind, type.name] = self._names.claim(wish, f"{wish}-kind")
            self.types[sort], self._by_value[sort] = type, {}
            for value in range(2 if type.kind == "bool" else len(type.values)):
                self.name(sort, value)
        return self._sorts[type.kind, type.name]

    def name(self, sort: str, value: int) -> str:
        known = self._by_value[sort]
        if value not in known:
            wish = self._wish(sort, value)
            name = known[value] = self._names.claim(wish, f"{sort}-{wish}")
            self.sort_of[name], self.value_of[name] = sort, value
        return known[value]

    def of_sort(self, sort: str) -> list[str]:
        return list(self._by_value[sort].values())

    def _wish(self, sort: str, value: int) -> str:
        type = self.types[sort]
        if type.numeric:
            return ("n" if type.kind == "int" else "d") + type.spelt(value).replace("-", "-minus")
        if value == NONE:
            return f"no-{type.name}"
        if type.kind == "cell":
            return f"r{value // self._columns}c{value % self._columns}"
        return f"{sort}{value + 1}" if type.kind == "thing" else (type.values or ("no", "yes"))[value]
