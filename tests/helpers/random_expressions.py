"""Random, well-typed expressions of the rules language, as text."""

import re
from typing import NamedTuple

# For each type, the forms that need no declaration. `{type}` is a hole for an expression of that type.
LEAVES = {
    "bool": ["true", "false"],
    "int": ["0", "1", "1", "2", "3", "-1", "rows", "columns"],
    "number": ["0.5", "1.25", "0.0", "sqrt(2)"],
    "cell": ["start", "exit"],
    "direction": ["north", "east", "south", "west"],
    "colour": ["red", "green", "blue"],
    "pet": ["eldest"],
    "bot": ['bot("r")'],
    "slab": ['slab("K")'],
}
OPERATORS = {
    "bool": [
        "(not {bool})",
        "({bool} and {bool})",
        "({bool} or {bool})",
        "({bool} == {bool})",
        "({int} < {int})",
        "({int} >= {int})",
        "({int} == {int})",
        "({number} <= {number})",
        "({cell} == {cell})",
        "({cell} != {cell})",
        "({cell} > {cell})",
        "({direction} != {direction})",
        "({direction} in (north, west))",
        "({colour} == {colour})",
        "({colour} != none)",
        "({colour} not in (red, none))",
        "({pet} == none)",
        "({pet} < {pet})",
        "({int} in {int}..{int})",
        "({cell} in ({cell}, {cell}))",
        "inside({cell})",
        "diagonal({direction})",
    ],
    "int": [
        "({int} + {int})",
        "({int} - {int})",
        "({int} * {int})",
        "({int} // {int})",
        "({int} % {int})",
        "({int} % 2)",
        "(-{int})",
        "abs({int})",
        "min({int}, {int})",
        "max({int}, {int})",
        "{cell}.row",
        "{cell}.column",
        "{direction}.row",
        "{direction}.column",
        "distance({cell}, {cell})",
        "chebyshev({cell}, {cell})",
    ],
    "number": [
        "({number} + {int})",
        "({number} * {number})",
        "({int} * {number})",
        "({int} / {int})",
        "({int} / 3)",
        "sqrt({int})",
        "max({number}, {int})",
        "abs({number})",
    ],
    "cell": ["({cell} + {direction})"] * 4 + ["({cell} - {direction})", "cell({int}, {int})"],
    "direction": ["left({direction})", "right({direction})", "opposite({direction})"],
    "colour": [],
    "pet": [],
    "bot": [],
    "slab": [],
}
# A quantifier's range, the type of its items, and whether they are the same on every map.
RANGES = [
    ("direction", "direction", True),
    ("colour", "colour", True),
    ("1..2", "int", True),
    ("0..{int}", "int", False),
    ("cell", "cell", False),
    ("ray({cell}, {direction})", "cell", False),
    ("pet", "pet", False),
]
_HOLE = re.compile(r"\{(\w+)\}")

# What an expression may read.
MAP, SCALARS, ACTION, GOAL = range(4)


class Form(NamedTuple):
    type: str
    text: str
    needs: int = MAP


class Writer:
    """Writes expressions over the names in `forms`, which grows as declarations and `let`s are written."""

    def __init__(self, random):
        self.random = random
        self.forms = [Form("cell", "here", SCALARS)] * 3
        self.ranges = list(RANGES)
        self.any_quantifier = False  # If not, one over the map reads no indexed variable in an action.
        self._names = self._nesting = 0

    def fresh(self):
        self._names += 1
        return f"x{self._names}"

    def fill(self, text, depth, reads):
        return _HOLE.sub(lambda hole: self.expression(hole[1], depth, reads), text)

    def expression(self, type, depth, reads):
        random = self.random
        named = [form.text for form in self.forms if form.type == type and form.needs <= reads]
        roll = random.random()
        if depth <= 0:
            plain = [text for text in named if roll < 0.8 and not (depth < 0 and _HOLE.search(text))]
            return self.fill(random.choice(plain or LEAVES[type]), depth - 1, reads)
        if roll < 0.06:
            return self.fill(f"({{{type}}} if {{bool}} else {{{type}}})", depth - 1, reads)
        if roll < 0.2 and self._nesting < 2:
            return self.quantifier(type, depth, reads)
        forms = OPERATORS[type] if roll < 0.65 else named
        return self.fill(random.choice(forms or named or LEAVES[type]), depth - 1, reads)

    def quantifier(self, type, depth, reads):
        ranges = [r for r in self.ranges if r[1] == type or type in ("bool", "int", "number")]
        items, item_type, fixed = self.random.choice(ranges)
        reads = reads if fixed or self.any_quantifier or reads != ACTION else SCALARS
        name, items = self.fresh(), self.fill(items, 0, reads)
        outer = self.forms
        hole = f"{{{item_type}}}"
        about = [form._replace(text=form.text.replace(hole, name)) for form in outer if hole in form.text]
        self.forms = outer + [Form(item_type, name)] * 8 + about * 2

        def about_item(wanted):
            for _ in range(6):
                if re.search(rf"\b{name}\b", text := self.expression(wanted, max(1, depth - 1), reads)):
                    break
            return text

        self._nesting += 1
        shapes = {"bool": ["all", "any"], "int": ["count", "sum", "min", "max"], "number": ["sum", "min"]}
        word = self.random.choice(shapes.get(type, []) + ["first", "first", "the"] * (type == item_type))
        filtered = word in ("count", "first", "the") or self.random.random() < 0.5
        binder = f"{name}: {items}" + (f" where {about_item('bool')}" if filtered else "")
        if word in ("all", "any"):
            text = f"({word} {binder}: {about_item('bool')})"
        elif word in ("first", "the"):
            text = f"({word} {binder})"
        else:
            text = f"count({binder})" if word == "count" else f"{word}({binder}, {about_item(type)})"
        self.forms = outer
        self._nesting -= 1
        return text
