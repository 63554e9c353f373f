"""Checks the `style` and `generate` blocks, which are read by pictures and by the generator."""

from lark import Token

from planner.language.diagnostics import did_you_mean, listed
from planner.language.domain import Choice, Hint
from planner.language.expressions import Expressions
from planner.language.parser import Node, text_of
from planner.language.tree import BOOL, CELL, INT, NUMBER, Expr, Type, Variable

_TEXT = Type("text", "text")
_FLAG = Type("flag", "flag")
_PARTS = ("agent", "path", "background")
_LOOKS = {"colour": _TEXT, "symbol": _TEXT, "shape": _TEXT, "name": _TEXT}
_AMOUNTS = {"name": _TEXT, "count": INT, "density": NUMBER}
_SETTINGS = {
    "style": {
        **dict.fromkeys(("place", "thing", "variable", "part"), _LOOKS),
        "character": {**_LOOKS, "shade": _TEXT},
        "cells": {**_LOOKS, "shade": _TEXT},
    },
    "generate": {
        "character": {
            **_AMOUNTS,
            "at": CELL,
            "patch": INT,
            **dict.fromkeys(("border", "fill", "maze", "paired"), _FLAG),
            **dict.fromkeys(("ring", "through", "shapes", "replace", "by"), _TEXT),
        },
        "place": {"at": CELL, "count": INT},
        "thing": {**_AMOUNTS, "shapes": _TEXT},
        "walls": _AMOUNTS,
        "level": {"scramble": INT, "least_cost": NUMBER},
    },
}


def check_hints(expressions: Expressions, block: str, lines: list[Node]) -> tuple[Hint, ...]:
    return tuple(_hint(expressions, block, line) for line in lines)


def _hint(expressions: Expressions, block: str, line: Node) -> Hint:
    scope = expressions.scope
    written, *settings = line.children
    kind, subject = _subject(expressions, written)
    if kind not in _SETTINGS[block]:
        hint = "name a character of the legend, a place or a thing"
        raise scope.error(f"`{block}` cannot say anything about this", written, hint=hint)
    known = dict(_SETTINGS[block][kind])
    if block == "generate" and kind in ("character", "thing"):
        domain = scope.domain
        drawn = domain.things[str(subject)].attributes if kind == "thing" else domain.fields
        known |= {name: variable.type for name, variable in drawn.items() if not variable.derived}
    span = scope.span(written)
    result = Hint(kind, subject, {}, {}, span, span.text)
    for key, *values in (setting.children for setting in settings):
        if key not in known:
            hint = did_you_mean(key, known, f"it takes {listed(known, 'and')}")
            raise scope.error(f"there is no setting called `{key}` here", key, hint=hint)
        texts = [value for value in values if isinstance(value, Token)]
        if known[key] is _TEXT and len(values) == len(texts) == 1:
            result.text[str(key)] = text_of(texts[0])
        elif known[key] is not _TEXT and not texts and bool(values) != (known[key] is _FLAG):
            result.choices[str(key)] = tuple(_choice(expressions, value, known[key]) for value in values)
        else:
            usage = {_TEXT: f'{key} "..."', _FLAG: key}.get(known[key], f"{key} VALUE")
            raise scope.error(f"`{key}` is not written like this", key, hint=f"write `{usage}`")
    return result


def _subject(expressions: Expressions, node: Node | Token) -> tuple[str, str | Expr]:
    scope, domain = expressions.scope, expressions.scope.domain
    if isinstance(node, Token):
        if text_of(node) not in domain.legend:
            raise scope.error(f"{node} is not in the legend", node, hint="add it to the `legend` block")
        return "character", text_of(node)
    if node.data == "name":
        name = str(node.children[0])
        meaning = scope.find(name)
        if name in domain.places or name in domain.things:
            return "place" if name in domain.places else "thing", name
        if isinstance(meaning, Variable) and meaning in domain.scalars and meaning.type.kind == "cell":
            return "variable", name
        if meaning is None and name in _PARTS:
            return "part", name
        if meaning is None and (name == "level" or (name == "walls" and domain.walls)):
            return name, name
    with scope.nested(domain.this):
        return "cells", expressions.check(node, BOOL)


def _choice(expressions: Expressions, node: Node, type: Type) -> Choice:
    ends = node.children if node.data == "interval" else [node, node]
    return Choice(*(expressions.check_static(end, type) for end in ends))
