"""Random rules that work over cells and things, on maps whose rows end at every place in a word."""

import re
from random import Random

from helpers.worlds import World

SHAPES = [
    (1, 1),
    (2, 3),
    (3, 7),
    (8, 8),
    (7, 9),
    (2, 63),
    (1, 64),
    (2, 64),
    (2, 65),
    (65, 1),
    (1, 130),
    (13, 5),
]
_HOLE = re.compile(r"\{(\w+)\}")
_HEAD = """\
domain boards
format ragged
directions {directions}
cell wall, lit: bool
cell height: 0..9
cell level: -2..3
cell link: direction?
var mark: cell?
var way: direction?
var total: 0..4
thing pet(age: 0..9)
    var at: cell
    var fed: bool
    var friend: pet?

legend
    "."
    "#" wall
    "*" lit
    "@" start
    "^" link = north
    ">" link = east, lit
    "-" level = -2
    "+" level = 3, lit
    "1".."5" height = digit
    "6".."9" pet age = digit

def taller(a: cell?, n: int) = a.height > n or a.wall
def either(a: bool, b: bool) = a or b
"""

# `{c}` is the innermost cell that a quantifier binds, `{p}` the innermost pet, and `{d}` the innermost direction.
_FORMS = {
    "test": [
        *("{near}.lit", "{near}.lit", "not {near}.lit", "{near}.wall", "inside({near})", "{near} == {place}"),
        *("{near} < {place}", "{near} > {place}", "{near}.link == {way}", "{near}.link != none"),
        *(
            "{near}.link in (north, none)",
            "{number} == {amount}",
            "{number} < {amount}",
            "{number} > {amount}",
        ),
        *("{number} == {number}", "{near}.level + {amount} >= {near}.height", "taller({near}, {amount})"),
        *("{near}.lit == {near}.wall", "{place}.lit", "total > 1", "{p}.fed", "{p}.at == {near}"),
        *(
            "{p}.friend == {p}",
            "{p}.friend.fed",
            "{p}.age < {amount}",
            "{p}.at.lit",
            "distance({near}, here) < 3",
        ),
        *("({c}.row + {c}.column) % 2 == 0", "6 // {c}.height == 2", "({c} + {c}.link).lit"),
        *("either({near}.lit, {near}.lit)", "either(({c} + east).lit, ({c} + {way}).wall)"),
    ],
    "bool": [
        *("{test}", "{test}", "({bool} and {bool})", "({bool} or {bool})", "(not {bool})"),
        *(
            "({bool} if {bool} else {bool})",
            "(({bool}) == ({bool}))",
            "(any {inner}: {bool})",
            "(all {inner}: {bool})",
        ),
        *("(count({few}) == {amount})", "(({number} if {bool} else {amount}) < {amount})"),
    ],
    "near": [
        *("{c}", "{c}", "{c}", "({c} + {way})", "({c} - {way})", "({c} + {way} + {way})"),
        *("({c} + {way} + {amount} * {way})", "cell({c}.row + {amount}, {c}.column - {amount})"),
    ],
    "way": ["north", "east", "south", "west", "{d}", "{d}", "{d}", "left({d})", "way", "{place}.link"],
    "place": ["here", "here", "mark", "start", "(here + go)", "cell(rows - 1, columns - 1)", "{p}.at"],
    "number": ["{near}.level", "{near}.level", "{near}.height", "{near}.row", "{near}.column"],
    "amount": ["0", "1", "2", "-1", "3", "63", "total", "{place}.level", "(2 // total)", "(columns - 1)"],
    "write": [
        *("{near}.lit = {bool}", "{c}.lit = not {c}.lit", "{c}.link = {way}", "{c}.level = 1 - {c}.level"),
        *("if inside({c} + go)\n    ({c} + go).lit = true", "total = (total + {c}.column) % 5", "mark = {c}"),
        *(
            "if inside({c} + go)\n    ({c} + go).level = {c}.level",
            "{p}.fed = not {p}.fed",
            "{p}.friend = {p}",
        ),
        "{p}.at = {c}",
    ],
    "nested": ["{c}.lit = not {c}.lit", "{near}.lit = true", "total = (total + 1) % 5", "{p}.fed = true"],
    "statement": [
        *["for {over}\n    {write}"] * 4,
        *["for {over} together\n    {write}"] * 2,
        "for {every}\n    if {bool}\n        {nested}",
        "for {every} together\n    if {test}\n        {nested}\n    elif {bool}\n        {nested}",
        "for {every}\n    let near = {near}\n    if {test} and near.lit\n        require {test}\n"
        "    if {test}\n        {nested}",
        "for {every}\n    for {few}\n        if {test}\n            {nested}",
        "for {over}\n    if {test}\n        if {bool}\n            total = (total + 1) % 5",
        "total = count(c: cell where c.row == {amount} and c.lit) % 5",
        "for c: cell where c < {place} and not (c - go).lit\n    c.lit = true",
        "while any c: cell: not c.lit and (c - go).lit\n    for c: cell where not c.lit and (c - go).lit\n"
        "        c.lit = true",
        "mark = (first r: ray({place}, {way}) where r.lit)",
        *("for {over}\n    {write}\n    {write}", "total = count({over}) % 5", "mark = first {cells}"),
        *("if any {over}: {bool}\n    total = (total + 1) % 5", "if all {over}: {bool}\n    way = go"),
        *("total = sum({over}, {c}.column) % 5", "if inside(here + go)\n    move go"),
    ],
}


class _Writer:
    def __init__(self, random):
        self.random, self.count, self.forms = random, 0, _FORMS

    def fill(self, text, names, depth):
        """A binder's name is known to the holes that follow it."""
        names = dict(names)

        def filled(hole):
            kind = hole[1]
            if kind in names:
                return names[kind]
            if kind in ("over", "every", "cells", "inner", "few"):
                return self.binder(kind, names, depth)
            kind = "test" if kind == "bool" and depth <= 0 else kind
            written = self.fill(self.random.choice(self.forms[kind]), names, depth - (kind == "bool"))
            return written.replace("\n", "\n    ") if kind == "write" else written

        return _HOLE.sub(filled, text)

    def binder(self, kind, names, depth):
        letter = self.random.choice(
            {"over": "cccp", "every": "cccp", "cells": "c", "inner": "dddp", "few": "d"}[kind]
        )
        self.count += 1
        names[letter] = f"{letter}{self.count}"
        head = f"{names[letter]}: { {'c': 'cell', 'p': 'pet', 'd': 'direction'}[letter] }"
        if kind == "every" or (kind == "inner" and self.random.random() < 0.5):
            return head
        return f"{head} where {self.fill('{bool}', names, depth)}"


# In the body of a recursive function, `{again}` is a call of itself, and `{grows}` only gains from those.
_RECURSIVE_FORMS = {
    "grows": [
        *(
            "{again}",
            "{again}",
            "({test} and {grows})",
            "({grows} or {grows})",
            "({grows} if {test} else {test})",
        ),
        *("(any {inner}: {grows})", "(any {few}: {again})", "(all {few}: {grows})"),
    ],
    "chain": ["{again}", "({test} and {again})", "({again} if {test} else {chain})"],
    "again": ["reaches({c} + {way}, n)"] * 4
    + ["reaches({near}, n)", "reaches({c} + {c}.link, n)", "reaches({place}, n)"],
    "test": [*_FORMS["test"], "total == n", "{near}.height < n"],
}
_RECURSIVE_TESTS = ["reaches({near}, 1)", "reaches({c}, total)", "reaches({place}, {amount})", "led({p})"]
_RECURSIVE_TESTS += ["joins({c}, {place})"]
# The function is given a value that the move has just changed, and that its own body may not read.
_RECURSIVE_STATEMENTS = [
    "total = go.row + 1\nfor c: cell\n    let k = total\n    if reaches(c, k)\n        c.link = go",
    "mark = here + go\nfor c: cell together\n    let k = mark\n    if joins(c, k)\n        c.link = go",
    "mark = here + go\nfor c: cell where joins(c, mark)\n    c.link = go",
]
# It reads only the map.
_JOINS = "def joins(c: cell, s: cell?) = c == s or not c.wall and any d: (east, south): joins(c + d, s)\n"
_LED = (
    "def led(q: pet) = q.fed or q.at.lit and any r: pet where r.friend == q or r.age == q.age + 1: led(r)\n"
)


def _recursive_functions(writer):
    """They then stand in a third of the writer's tests."""
    writer.forms = _FORMS | _RECURSIVE_FORMS
    body = writer.fill(
        writer.random.choice(("{test} and {test} or {grows}",) * 2 + ("{test} or {chain}",)),
        {"c": "c", "p": "eldest", "d": "east"},
        1,
    )
    writer.forms = _FORMS | {
        "test": _FORMS["test"] + _RECURSIVE_TESTS * 3,
        "statement": _FORMS["statement"] + _RECURSIVE_STATEMENTS,
    }
    return f"def reaches(c: cell, n: int) = {body.replace(' + go', ' + west')}\n{_LED}{_JOINS}"


def board_world(seed, *, is_recursive=False):
    random = Random(f"boards {seed}")
    writer, names = _Writer(random), {"c": "here", "p": "eldest", "d": "go"}
    rules = _HEAD.format(directions=random.choice((4, 4, 8))) + "let eldest = first p: pet\n"
    if is_recursive:
        rules += _recursive_functions(writer)
    for number in range(3):
        statements = [writer.fill("{statement}", names, random.choice((0, 1, 2, 2))) for _ in range(2)]
        if random.random() < 0.3:
            statements.insert(0, writer.fill("require {test} and {test}", names, 0))
        body = "\n".join(statements).replace("\n", "\n    ")
        rules += f"action act{number}(go: direction)\n    {body}\n"
    goal = writer.fill("goal count({over}) % 2 == total % 2\n", {**names, "d": "east"}, 2)
    return World(rules + re.sub(r"\bgo\b", "east", goal), _grid(random))


# `{c}` is the parameter `target`, and `n` counts steps.
_PARAMETER_FORMS = {
    "test": _FORMS["test"]
    + [
        *(
            "distance({c}, {place}) <= {amount}",
            "chebyshev({place}, {c}) == n",
            "distance({c}, here) in (1, n)",
        ),
        *("abs({c}.row - {place}.row) < n", "abs({amount} - {c}.column) + abs({c}.row - 1) <= 2"),
        *("{c} == {place}", "{c}.row >= {place}.row", "{amount} < {c}.row", "{c}.row == {amount}"),
    ]
    * 3,
    "opening": [
        *["require {test}"] * 4,
        *("require {bool}", "require all i: 1..n: not (here + i * go).lit", "total = (total + n) % 5"),
        *("mark = {near}", "way = {way}", "move to {near}", "{near}.lit = true", "if {test}\n    mark = {c}"),
        "for i: 1..n\n    move go\n    require not here.wall",
        "if true\n    let near = {near}\n    require near.lit",
    ],
    "closing": ["require {test}", "move to {c}", "for {every} where {test}\n    {write}"],
}


def parameter_world(seed):
    """Actions with a move for each cell, whose `require`s stand anywhere."""
    random = Random(f"parameters {seed}")
    writer, names = _Writer(random), {"c": "target", "p": "eldest", "d": "go"}
    writer.forms = _FORMS | _PARAMETER_FORMS
    rules = _HEAD.format(directions=4) + "let eldest = first p: pet\n"
    for number in range(2):
        parameters = random.sample(["target: cell", "go: direction", "n: 1..2"], 3)
        lines = [
            writer.fill(hole, names, 1) for hole in ("require {test}", "{opening}", "{opening}", "{closing}")
        ]
        if random.random() < 0.5:
            lines = ["let beside = target + go", *(line.replace("(target + go)", "beside") for line in lines)]
        body = "\n".join(lines).replace("\n", "\n    ")
        rules += f"action act{number}({', '.join(parameters)})\n    {body}\n"
    return World(rules + "goal total == 4\n", _grid(random))


def _grid(random):
    rows, columns = random.choice(SHAPES)
    marks = random.choice(("..#***^>-+12345", "." * 30 + "#*>+3", "..**6789"))
    is_ragged = random.random() < 0.3
    grid = [
        random.choices(marks, k=random.randint(1, columns) if is_ragged else columns) for _ in range(rows)
    ]
    for mark in [*random.choices("6789", k=5), "@"]:
        row = random.choice(grid)
        row[random.randrange(len(row))] = mark
    return "map\ngrid\n" + "".join(f"    {''.join(row)}\n" for row in grid)


# What a declaration says in place of each thing that moves change.
_FIXED = {
    r"\b(here|mark)\b": "this",
    r"\bgo\b": "south",
    r"\bway\b": "west",
    r"\btotal\b": "this.row",
    r"\w+\.friend": "eldest",
    r"(\w+)\.fed": r"(\1.age > 7)",
    r"(\w+)\.at\b": r"cell(0, \1.age)",
}
_FIELDS = [
    *("int = count({over})", "bool = any {over}: {bool}", "cell? = first {cells}"),
    *("bool = all {over}: {bool}", "bool = {bool}"),
]


def declaration_world(seed):
    """Fields that are worked out from those of the map."""
    random = Random(f"declarations {seed}")
    writer, names = _Writer(random), {"c": "this", "p": "eldest", "d": "east"}
    head = _HEAD.format(directions=random.choice((4, 8))) + "let eldest = first p: pet\n"
    fields = "".join(f"cell field{n}: {writer.fill(form, names, 1)}\n" for n, form in enumerate(_FIELDS))
    for pattern, value in _FIXED.items():
        fields = re.sub(pattern, value, fields)
    return World(f"{head}{fields}action step(d: direction)\n    move d\ngoal here.lit\n", _grid(random))
