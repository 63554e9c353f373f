"""Turns written values, from a map, an option or Python, into the integers that the model holds."""

import math
from numbers import Integral, Real
from typing import Any, NamedTuple

from planner.language.diagnostics import InputError, Span, did_you_mean, listed
from planner.language.domain import Domain
from planner.language.tree import LARGEST, NONE, SCALE, Given, Type
from planner.maps.map import Map, Value


class Written(NamedTuple):
    """A number, a word, or a sequence of `Written`, and where it stands."""

    value: Any
    span: Span | None = None


def cell_at(
    map: Map, row: int, column: int, subject: str, span: Span | None, column_span: Span | None = None
) -> int:
    hint = "cells are written as row, then column, counting from 0"
    if not 0 <= row < map.rows:
        label = f"row {row}, but the map has rows 0 to {map.rows - 1}"
    elif not 0 <= column < map.columns:
        label, span = f"column {column}, but the map has columns 0 to {map.columns - 1}", column_span or span
    elif map.present and not map.present[row * map.columns + column]:
        label = f"row {row} has no cell in column {column}"
    else:
        return row * map.columns + column
    raise _error(map, f"{subject} is off the map", span, label, hint)


def settable(domain: Domain) -> list[str]:
    """The places, parameters and variables that a map may give values to."""
    givens = [name for name, given in domain.givens.items() if given.role in ("place", "param")]
    return givens + list(domain.variables)[1:]


def assign(map: Map, name: str, written: Written) -> None:
    symbol = map.domain.declared(name)
    encode = _encoded_list if isinstance(symbol, Given) and symbol.is_list else encoded
    map.values[str(name)] = encode(map, written, symbol.type, name)


def _encoded_list(map: Map, written: Written, type: Type, name: str) -> Value:
    items = written.value if isinstance(written.value, tuple | list) else [written]
    if type.kind == "cell" and isinstance(items, tuple) and _whole_pair(items):
        items = [written]
    return tuple(encoded(map, item, type, name) for item in items)


def encoded(map: Map, written: Written, type: Type, name: str) -> int:
    value, span = written
    if type.optional and (value is None or value == "none"):
        return NONE
    if type.kind == "cell" and isinstance(value, tuple | list) and _whole_pair(value):
        return cell_at(map, int(value[0].value), int(value[1].value), f"`{name}`", span, value[1].span)
    if type.kind == "bool" and value in ("true", "false", 0, 1):
        return int(value in ("true", 1))
    if isinstance(value, str) and value in type.values:
        return type.values.index(value)
    if type.kind == "thing" and isinstance(value, str):
        characters = [item.character for item in map.things.get(type.name, ())]
        if characters.count(value) == 1:
            return characters.index(value)
    if type.kind == "thing" and is_whole(value):
        count = len(map.things.get(type.name, ()))
        if not 1 <= value <= count:
            label = f"the map has {count}, and they count from 1"
            raise _error(map, f"there is no {type.name} {value}", span, label)
        return int(value) - 1
    if (type.kind == "int" and is_whole(value)) or (type.kind == "number" and is_finite(value)):
        number = round(value * (SCALE if type.kind == "number" else 1)) if abs(value) <= LARGEST else math.inf
        if abs(number) > LARGEST:
            raise _error(map, f"this is too large for `{name}`", span)
        if type.bounds and (allowed := type.fixed_values()) is not None and number not in allowed:
            label = f"it is {number}, but its range is {allowed.start}..{allowed.stop - 1}"
            raise _error(map, f"`{name}` is out of range", span, label)
        return int(number)
    hint = did_you_mean(value, type.values) if isinstance(value, str) else ""
    raise _error(map, f"`{name}` cannot have this value", span, f"expected {_described(type)}", hint)


def is_whole(value: object) -> bool:
    """NumPy's integers count, and `True` does not."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def require_whole(name: str, value: Any, least: int) -> int:
    if not is_whole(value) or value < least:
        raise InputError(f"`{name}` must be a whole number from {least} up")
    return int(value)


def is_finite(value: Any) -> bool:
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    return is_whole(value) or (is_real and math.isfinite(value))


def _whole_pair(items: tuple[Written, ...] | list[Written]) -> bool:
    return len(items) == 2 and all(is_whole(item.value) for item in items)


def _described(type: Type) -> str:
    plain = {
        "bool": "`true` or `false`",
        "int": "a whole number",
        "number": "a number",
        "cell": "a cell, as in `(2, 5)`",
        "thing": f"the character of one {type.name} on the map, or its number, counting from 1",
    }
    return (plain.get(type.kind) or listed(type.values[:12])) + (", or `none`" if type.optional else "")


def _error(map: Map, title: str, span: Span | None, label: str = "", hint: str = "") -> InputError:
    """A value from an option or from Python has no place to put a label at."""
    if span is None and label:
        title, label = f"{title}: {label}", ""
    return InputError(title, span, label, hint, file=map.source.name)
