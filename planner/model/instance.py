"""Works out a problem's start values from its map and its rules, and checks them."""

from __future__ import annotations

from array import array
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import repeat
from time import thread_time
from typing import Any

from planner.language.diagnostics import InputError, Span
from planner.language.domain import Domain, symbols_behind
from planner.language.tree import LARGEST, MAX_RANGE, NONE, Expr, Given, Op, Symbol, Type, Variable
from planner.maps.map import Map, Table, Value, filled_table, new_table
from planner.model import things
from planner.model.evaluator import Evaluator
from planner.model.family import Family
from planner.model.frames import Undefined
from planner.model.map_values import MapValues
from planner.model.quantifiers import probes_that_pick
from planner.model.state import State
from planner.model.tabulation import NO_LOCAL, counts_by_cell, in_core


class Instance(MapValues):
    """Each value is worked out when it is first needed, unless it is among those `known` from a like map."""

    def __init__(self, map: Map, known: dict[Symbol, Any] | None = None) -> None:
        super().__init__(map)
        self.family = Family()
        self._ranges: dict[tuple[Expr, Expr], range] = {}
        self._values = known or {}
        if known is None:
            self._values.update(things.piece_values(self))
        self.loading_seconds: dict[int, float] = {}  # Of processor time, by the line of the rules.
        for symbol in self.domain.values:
            if symbol not in self._values:
                began = thread_time()
                if isinstance(symbol, Given):
                    self._given(symbol)
                else:
                    self.table(symbol)
                self._note_time(symbol.span, began)
        self.initial = State(tuple(self.table(variable)[0] for variable in self.domain.scalars), {})

    def _note_time(self, span: Span | None, began: float) -> None:
        if span:
            self.loading_seconds[span.line] = self.loading_seconds.get(span.line, 0.0) + thread_time() - began

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self)

    @cached_property
    def instructions_by_line(self) -> Table:
        """What the machine has run on this problem's behalf, by the line of the rules."""
        return array("q", [0]) * (2 + self.domain.source.text.count("\n"))

    def _given(self, given: Given) -> Any:
        if given not in self._values:
            self._values[given] = _given_value(self, given)
        return self._values[given]

    def _between(self, bounds: tuple[Expr, Expr]) -> range:
        if bounds not in self._ranges:
            low, high = (computed(self, bound) for bound in bounds)
            self._ranges[bounds] = range(low, high + 1)
        return self._ranges[bounds]

    def table(self, variable: Variable) -> Table:
        if variable not in self._values:
            self._values[variable] = _start_table(self, variable)
        table: Table = self._values[variable]
        return table


def computed(problem: Instance, expr: Expr) -> int:
    """The value of an expression that reads only the map."""
    try:
        answers = None if expr.op is Op.CONST else in_core(problem, expr, NO_LOCAL, [0])
        return problem.evaluator.value(expr) if answers is None or answers[0] is None else answers[0]
    except Undefined as error:
        title = f"this has no value on {problem.map.source.name}"
        raise InputError(title, error.expr.span or expr.span, error.why, _remedy(error)) from None


def _remedy(error: Undefined) -> str:
    if error.items:
        return "`the` allows one at most; narrow its `where`, or write `first`"
    if "off the map" in error.why:
        return "test `inside(...)` first"
    return "rule this case out first, with `and` or with `... if ... else ...`"


def _given_value(problem: Instance, given: Given) -> Value:
    value = problem.map.values.get(given.name)
    if given.role == "size":
        return problem.rows if given.name == "rows" else problem.columns
    if given.role == "letter":
        return things.lettered(problem.map, given)
    if value is None and given.default:
        items = tuple(computed(problem, expr) for expr in given.default)
        value = items if given.is_list else items[0]
    elif value is None and (given.is_list or not given.type.optional):
        raise _missing(problem, given)
    value = NONE if value is None else value
    for item in value if isinstance(value, tuple) else [value]:
        if not problem.fits(item, given.type):
            raise _out_of_range(problem, given, item, problem.map.spans.get(given.name))
    return value


def _start_table(problem: Instance, variable: Variable) -> Table:
    """A variable's values before any move: what the map says, else what the rules say, else the default."""
    if variable is problem.domain.here:
        return new_table([problem.start if problem.domain.has_agent else NONE])
    keys = problem.keys(variable)
    for type in (variable.index, variable.type if variable.changes else None):
        if type and type.bounds and len(values := problem.extent(type)) > MAX_RANGE:
            label = f"{len(values):,} values on this map, and the limit is {MAX_RANGE:,}"
            raise InputError(f"the range of `{variable.name}` is too wide", variable.span, label, "narrow it")
    table, said = _from_map(problem, variable)
    if table is None:
        table = _from_rules(problem, variable, keys, said)
    if said:
        wide = max(table.typecode, new_table(list(said.values())).typecode)  # b, i and q sort by width.
        table = array(wide, table)
        for key, value in said.items():
            if key not in keys:
                span = problem.map.spans.get(variable.name, problem.map.span)
                raise InputError(f"`{variable.name}` has no index {key}", span)
            table[key - keys.start] = value
    _check_range(problem, variable, table, keys)
    return table


def _from_map(problem: Instance, variable: Variable) -> tuple[Table | None, dict[int, int]]:
    map, name = problem.map, variable.name
    if variable.index is None:
        value = map.values.get(name)
        return None, {0: value} if isinstance(value, int) else {}
    if variable not in (problem.domain.fields.get(name), problem.domain.variables.get(name)):
        items = enumerate(map.things.get(variable.index.name, ()))
        return None, {key: item.attributes[name] for key, item in items if name in item.attributes}
    return map.layers.get(name), map.patches.get(name, {})


def _from_rules(problem: Instance, variable: Variable, keys: range, said: dict[int, int]) -> Table:
    initial = variable.initial
    if initial is None:
        if variable.required:
            for key in problem.every(variable.index) if variable.index else keys:
                if key not in said:
                    raise _missing(problem, variable, key)
        return filled_table(problem.default(variable.type), len(keys))
    if len(said) == len(keys):
        return filled_table(0, len(keys))
    if variable.this not in initial.free_locals():
        return filled_table(computed(problem, initial), len(keys))
    assert variable.this and variable.index
    if not said and (counts := counts_by_cell(problem, initial, variable.this)) is not None:
        return _field(problem, variable, counts)
    code = problem.evaluator.compile(initial)
    sparse = probes_that_pick(problem.evaluator, initial, variable.this)
    if sparse is None:
        values = filled_table(problem.default(variable.type), len(keys), LARGEST)
    else:
        values = filled_table(NONE, len(keys), problem.extent(initial.type).stop)
    slot, frame = problem.evaluator.slot(variable.this), problem.evaluator.frame()
    wanted = [key for key in (problem.every(variable.index) if sparse is None else sparse) if key not in said]
    answers = in_core(problem, initial, variable.this, wanted) or repeat(None)
    for key, answer in zip(wanted, answers, strict=False):
        frame[slot] = key
        try:  # Where the core has found no value, the evaluator says why.
            values[key - keys.start] = code(frame) if answer is None else answer
        except Undefined as error:
            raise _no_value(problem, variable, key, error) from None
    return new_table(values) if sparse is None else _field(problem, variable, values)


def _field(problem: Instance, variable: Variable, values: Table) -> Table:
    """A cell that is off the map has its place in a state too, so it gets a value that the field can hold."""
    if (present := problem.map.present) and not variable.type.optional:
        default = problem.default(variable.type)
        pairs = zip(values, present, strict=True)
        return new_table([value if is_there else default for value, is_there in pairs])
    return values


def _check_range(problem: Instance, variable: Variable, table: Table, keys: range) -> None:
    type = variable.type
    if not table or (type.numeric and not type.bounds):
        return
    if not all(problem.fits(value, type) for value in distinct(table)):
        for key in problem.every(variable.index) if variable.index else keys:
            if not problem.fits(value := table[key - keys.start], type):
                raise _out_of_range(problem, variable, value, _span_of(problem, variable, key))


def distinct(table: Table) -> Collection[int]:
    """The values in a table. Striking each out of its bytes is many times faster than building a set."""
    if table.typecode != "b":
        return set(table)
    found, rest = bytearray(), table.tobytes()
    while rest:
        found.append(rest[0])
        rest = rest.translate(None, rest[:1])
    return array("b", found)


def _span_of(problem: Instance, symbol: Symbol, key: int) -> Span | None:
    index = symbol.index if isinstance(symbol, Variable) else None
    if index and index.kind == "thing":
        return item_span(problem, index, key)
    return problem.map.spans.get(symbol.name) or (index and item_span(problem, index, key))


def item_span(problem: Instance, type: Type, value: int) -> Span:
    """Where a thing or a cell stands in the map's file."""
    if value == NONE:
        return problem.map.span
    if type.kind == "thing":
        return problem.map.things[type.name][value].span
    return problem.map.cell_span(value) if type.kind == "cell" else problem.map.span


def _missing(problem: Instance, symbol: Symbol, key: int = 0) -> InputError:
    domain, name = problem.domain, symbol.name
    marks = [f'"{character}"' for character in domain.characters_of(name)]
    options = {"start": "--start ROW,COL", getattr(domain.goal_place, "name", ""): "--goal ROW,COL"}
    ways = [f"mark it with {' or '.join(marks)}"] if marks else ["give it in the map"]
    if isinstance(symbol, Given):
        ways.append(f"pass {options.get(name, f'--set {name}=VALUE')}")
    span = _span_of(problem, symbol, key) or problem.map.span
    return InputError(f"the map gives no `{name}`", span, hint=", or ".join(ways))


def _out_of_range(problem: Instance, symbol: Symbol, value: int, span: Span | None) -> InputError:
    type = symbol.type
    if type.numeric:
        values = problem.extent(type)
        label = f"it is {value}, but its range is {values.start}..{values.stop - 1}"
        hint = "change the value, or widen the range"
    elif type.kind == "cell":
        label = "it is off the map"
        hint = f"the map has rows 0 to {problem.rows - 1} and columns 0 to {problem.columns - 1}"
    elif value == NONE:
        label, hint = "it is `none`", f"declare its type as `{type.name}?` to allow that"
    else:
        label, hint = f"there is no such {type.name}", f"the map has {len(problem.extent(type))}"
    related = ((symbol.span, "declared here"),) if symbol.span and span else ()
    span = span or symbol.span or problem.map.span
    return InputError(f"`{symbol.name}` is out of range", span, label, hint, related)


def _no_value(problem: Instance, variable: Variable, key: int, error: Undefined) -> InputError:
    assert variable.index
    where = problem.show(key, variable.index)
    title = f"{variable.reason or f'`{variable.name}` has no value'} at {where}"
    type = error.expr.type
    if error.items and type.kind in ("thing", "cell"):
        first, second = ((item_span(problem, type, item), problem.show(item, type)) for item in error.items)
        return InputError(title, *first, related=(second,))
    related = ((item_span(problem, variable.index, key), f"for {where}"),)
    return InputError(title, error.expr.span or variable.span, error.why, _remedy(error), related)


@lru_cache(maxsize=64)
def affected_by(domain: Domain, names: frozenset[str]) -> frozenset[Symbol]:
    """The values that must be worked out again when some of a map's values change."""
    changed = {symbol for name in names if (symbol := domain.givens.get(name) or domain.variables.get(name))}
    uses = {symbol: Expr(Op.GIVEN, symbol.type, ref=symbol) for symbol in domain.values}
    stale = frozenset[Symbol](symbol for symbol, use in uses.items() if changed & symbols_behind([use]))
    return stale | {domain.here} if domain.givens["start"] in stale else stale
