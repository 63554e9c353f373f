"""A state as a user's code sees it: every name of the rules, as read-only Python data."""

from collections.abc import Callable, ItemsView, Iterator, Mapping
from functools import lru_cache, partial
from operator import index
from typing import Any, NoReturn

from planner.language.diagnostics import did_you_mean, listed
from planner.language.domain import COMPASS
from planner.language.tree import NONE, SCALE, Expr, Function, Given, IndexedLet, Type, Variable
from planner.model.description import described
from planner.model.frames import Code, Undefined
from planner.model.instance import Instance
from planner.model.state import State

_BUILT_IN = {"bool", "int", "number", "cell", "direction", *COMPASS}


class _ReadOnly:
    _problem: Instance
    _state: State

    def __init__(self, problem: Instance, state: State, **more: object) -> None:
        vars(self).update(_problem=problem, _state=state, **more)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a state is read-only, so `{name}` cannot be changed")

    __delattr__ = __setattr__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in ("_problem", "_state"):
            raise AttributeError(name)
        if name not in (names := self._names()):
            own = [known for known in names if known not in _BUILT_IN]
            hint = did_you_mean(name, names, f"there are {listed(own, 'and')}")
            raise AttributeError(f"nothing here is called `{name}`; {hint}")
        value = vars(self)[name] = self._get(name)
        return value

    def __dir__(self) -> list[str]:
        return list(self._names())

    def _names(self) -> Mapping[str, object]:
        raise NotImplementedError

    def _get(self, name: str) -> Any:
        raise NotImplementedError

    def _read(self, variable: Variable, key: int = 0) -> Any:
        return self._plain(self._problem.value(self._state, variable, key), variable.type)

    def _plain(self, value: int, type: Type) -> Any:
        if type.kind == "thing" and value != NONE:
            return ThingView(self._problem, self._state, _type=type, _number=value)
        return self._problem.plain(value, type)


class StateView(_ReadOnly):
    """`state.here`, `state.wall[2, 3]`, `state.member[0].home`. Views of equal states are equal."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StateView) and (self._problem, self._state) == (other._problem, other._state)

    def __hash__(self) -> int:
        return hash(self._state)

    def __repr__(self) -> str:
        return f"<state: {state_text(self._problem, self._state)}>"

    def _names(self) -> Mapping[str, object]:
        return self._problem.domain.names

    def _get(self, name: str) -> Any:
        problem = self._problem
        match meaning := problem.domain.names[name]:
            case Variable(index=Type() as keys):
                return TableView(problem, name, keys, self._reader(meaning))
            case Variable():
                return self._read(meaning)
            case Given(is_list=True):
                return tuple(self._plain(item, meaning.type) for item in problem.items(meaning))
            case Given():
                return self._plain(problem.given(meaning), meaning.type)
            case Expr():
                return self._plain(meaning.value, meaning.type)
            case IndexedLet():
                return TableView(problem, name, meaning.keys, partial(self._apply, meaning.function))
            case Function():
                return partial(self._call, meaning) if meaning.parameters else self._apply(meaning)
            case Type(kind=kind) if kind not in ("int", "number"):
                return tuple(self._plain(value, meaning) for value in problem.every(meaning))
        raise AttributeError(f"`{name}` is a type with too many values to list")

    def _reader(self, variable: Variable) -> Callable[[int], Any]:
        """Like `_read`, with the look-ups that are the same for every key done once."""
        table, first = self._problem.table(variable), self._problem.keys(variable).start
        changes, type = self._state.changes, variable.type
        plain = bool if type.kind == "bool" else partial(self._plain, type=type)
        return lambda key: plain(changes.get((variable, key), table[key - first]))

    def _call(self, function: Function, *arguments: object) -> Any:
        if len(arguments) != len(function.parameters):
            raise TypeError(f"write `{function.name}({', '.join(p.name for p in function.parameters)})`")
        pairs = zip(arguments, function.parameters, strict=True)
        return self._apply(function, *(_encoded(self._problem, value, p.type) for value, p in pairs))

    def _apply(self, function: Function, *arguments: int) -> Any:
        code, slots = _compiled(self._problem, function)
        frame = self._problem.evaluator.frame(self._state)
        for slot, value in zip(slots, arguments, strict=True):
            frame[slot] = value
        try:
            return self._plain(code(frame), function.body.type)
        except Undefined as error:
            raise ValueError(f"`{function.name}` has no value here: {error.why}") from None


class ThingView(_ReadOnly):
    """Has the thing's attributes. It also stands for its position, as in `state.member[state.load]`."""

    _type: Type
    _number: int

    def __index__(self) -> int:
        return self._number

    def __eq__(self, other: object) -> bool:
        if isinstance(other, ThingView):
            return (self._type.name, self._number) == (other._type.name, other._number)
        return self._number == other

    def __lt__(self, other: "ThingView") -> bool:
        return self._number < index(other)

    def __hash__(self) -> int:
        return hash(self._number)

    def __repr__(self) -> str:
        return f"{self._type.name}[{self._number}]"

    def _names(self) -> Mapping[str, object]:
        thing = self._problem.domain.things[self._type.name]
        return thing.all_attributes | {"cells": None} if thing.piece else thing.attributes

    def _get(self, name: str) -> Any:
        if isinstance(attribute := self._names()[name], Variable):
            return self._read(attribute, self._number)
        cells = self._problem.cells_of(self._state, self._type, self._number)
        return tuple(divmod(cell, self._problem.columns) for cell in cells)


class TableView(Mapping[Any, Any]):
    """A cell field, by `(row, column)`, or an indexed variable."""

    def __init__(self, problem: Instance, name: str, keys: Type, read: Callable[[int], Any]) -> None:
        self._problem, self._name, self._keys, self._read = problem, name, keys, read

    def __getitem__(self, key: Any) -> Any:
        try:
            position = _encoded(self._problem, key, self._keys)
        except TypeError as error:
            raise KeyError(f"{self._name}: {error}") from None
        if not self._problem.fits(position, self._keys):
            why = "is off the map" if self._keys.kind == "cell" else "is out of range"
            raise KeyError(f"{self._name}: {key!r} {why}")
        return self._read(position)

    def __iter__(self) -> Iterator[Any]:
        return (self._problem.plain(key, self._keys) for key in self._problem.every(self._keys))

    def items(self) -> ItemsView[Any, Any]:
        """Heuristics go through whole fields, and need not have each key checked."""
        return dict(zip(self, map(self._read, self._problem.every(self._keys)), strict=True)).items()

    def __len__(self) -> int:
        return sum(1 for _ in self._problem.every(self._keys))

    def __repr__(self) -> str:
        return f"<{self._name}, by {self._keys.name}>"


def state_text(problem: Instance, state: State) -> str:
    """The variables, and what else differs from the map, on one line."""
    values = described(problem, state).items()
    return ", ".join(f"{name} = {value}" for name, value in values) or "as on the map"


@lru_cache(maxsize=32)
def _compiled(problem: Instance, function: Function) -> tuple[Code, list[int]]:
    evaluator = problem.evaluator
    return evaluator.compile(function.body), [evaluator.slot(local) for local in function.parameters]


def _encoded(problem: Instance, value: Any, type: Type) -> int:
    """The reverse of `Problem.plain`. A cell off the map is `none`."""
    try:
        if value is None and type.nullable:
            return NONE
        if type.kind == "cell":
            return problem.cell_at(*map(index, value))
        if type.values:
            return type.values.index(value)
        return round(float(value) * SCALE) if type.kind == "number" else index(value)
    except (TypeError, ValueError):
        wanted = "(row, column)" if type.kind == "cell" else listed(type.values) or f"a {type.name}"
        raise TypeError(f"expected {wanted}, not {value!r}") from None
