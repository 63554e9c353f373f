"""Random, well-typed rules for one walker, as text, with a small map for them."""

import re

from helpers.random_expressions import ACTION, GOAL, MAP, SCALARS, Form, Writer
from helpers.worlds import native, scatter

BASE = """\
type colour = red | green | blue
place exit, spare?
param cap = 2
param rate = 0.25
let primes = [2, 3, 5]
let route: list of cell? = [exit, start, spare]
let eldest = first p: pet
cell wall: bool
cell toll: 0..3 = 1
cell paint: colour?
cell owner = the p: pet where p.at == this
cell near = first p: pet where distance(p.at, this) <= p.size
cell crowd = count(d: direction where (this + d).wall)
"""
BASE_FORMS = [
    *[Form("bool", text) for text in ("{cell}.wall", "({int} in primes)", "({cell} in route)")],
    *[Form("int", text) for text in ("cap", "{cell}.toll", "{cell}.crowd", "{pet}.size")],
    *[Form("int", text) for text in ("primes[{int}]", "length(route)")],
    *[Form("cell", text) for text in ("exit", "spare", "route[{int}]", "{pet}.at")],
    *[Form("pet", text) for text in ("{cell}.owner", "{cell}.near")],
    Form("colour", "{cell}.paint"),
    Form("number", "rate"),
]
# What can change: its declaration, its type, and how it is read or assigned.
VARIABLES = [
    ("var flag: bool", "bool", "flag"),
    ("var lit: bool = true", "bool", "lit"),
    ("var n: 0..2", "int", "n"),
    ("var swing: -1..1", "int", "swing"),
    ("var fuel: 0..cap + 1 = cap", "int", "fuel"),
    ("var facing: direction = east", "direction", "facing"),
    ("var last: direction?", "direction", "last"),
    ("var tint: colour?", "colour", "tint"),
    ("var ghost: cell = exit", "cell", "ghost"),
    ("var memo: cell?", "cell", "memo"),
    ("var pal: pet?", "pet", "pal"),
    ("var has[colour]: bool", "bool", "has[{colour}]"),
    ("var slots[1..2]: 0..2 = this - 1", "int", "slots[{int}]"),
    ("var seen[direction]: bool", "bool", "seen[{direction}]"),
    ("cell mark: bool = toll == 2", "bool", "{cell}.mark"),
    ("cell mark: bool", "bool", "{cell}.mark"),
    ("cell level: 0..2 = toll % 3", "int", "{cell}.level"),
    ("cell stain: colour? = paint", "colour", "{cell}.stain"),
    ("    var fed: bool", "bool", "{pet}.fed"),
    ("    var spot: cell = at", "cell", "{pet}.spot"),
]
LEGEND = """\
legend
    "."
    "#" wall
    "S" start
    "X" exit
    "Y" spare
    "0".."3" toll = digit
    "a".."c" paint = letter, toll = 2
    "p" pet
    "P" pet size = 2
"""
# How a parameter's type is written, and the type of expression that it is.
PARAMETERS = {"direction": "direction", "colour": "colour", "bool": "bool", "1..2": "int"}
EVENTS = ["here.paint != none", "here.owner != none", "here.toll != 1", "here == exit", "d == north"]
COSTS = ["cost {int}", "cost 0", "cost 2", "cost here.toll", "cost += {int}", "cost -= 1"]
FRACTIONAL_COSTS = ["cost {number}", "cost += {number}", "cost sqrt(2)", "cost 0.5"]


class RulesWriter(Writer):
    def __init__(self, random, variables=None):
        super().__init__(random)
        self.forms += BASE_FORMS
        self.ranges += [("primes", "int", False), ("route", "cell", False)]
        chosen = random.sample(VARIABLES, variables or random.randint(1, 4))
        self.variables = list({v[2]: v for v in chosen}.values())
        for _, type, text in self.variables:
            self.forms += [Form(type, text, ACTION if "{" in text else SCALARS)] * 5
        self.costs = COSTS + FRACTIONAL_COSTS * (random.random() < 0.3)

    def declarations(self):
        random = self.random
        lines = ["domain random", f"directions {random.choice([4, 4, 4, 8])}", "format ragged", BASE]
        lines.append("thing pet(at: cell, size: 1..2 = 1)")
        lines += sorted(declaration for declaration, _, _ in self.variables)
        return [*lines, *(self.function() for _ in range(random.randint(0, 2))), LEGEND]

    def rules(self):
        random, lines = self.random, self.declarations() + self.walk()
        for _ in range(random.randint(0, 2)):
            lines += self.action()
        if random.random() < 0.25:
            lines += ["after each move", *self.block(1, random.randint(1, 2))]
        return "\n".join(lines) + "\n"

    def function(self):
        type, *types = self.random.choices(["bool", "int", "cell", "direction"], k=self.random.randint(1, 3))
        reads, name, outer = self.random.choice([MAP, MAP, ACTION]), self.fresh(), self.forms
        parameters = [Form(t, self.fresh()) for t in types]
        self.forms = outer + parameters * 8
        body = self.expression(type, 2, reads)
        self.forms = outer + [Form(type, f"{name}({', '.join(f'{{{t}}}' for t in types)})", reads)] * 3
        return f"def {name}({', '.join(f'{p.text}: {p.type}' for p in parameters)}) = {body}"

    def walk(self):
        """Nearly every world can be walked through, or few would have states enough."""
        outer, self.forms = self.forms, self.forms + [Form("direction", "d")] * 8
        before, after = self.block(1, self.random.choice([0, 0, 1])), self.block(1, self.random.randint(0, 2))
        for variable in self.variables:
            if self.random.random() < 0.7:
                after += [f"    if {self.random.choice(EVENTS)}", f"        {self.assignment(variable)}"]
        self.forms = outer
        return ["action walk(d: direction)", *before, "    move d", "    require not here.wall", *after]

    def action(self, kinds=PARAMETERS):
        parameters = {
            self.fresh(): kind for kind in self.random.sample(list(kinds), self.random.randint(0, 2))
        }
        outer, self.forms = self.forms, self.forms + [Form(kinds[k], n) for n, k in parameters.items()] * 8
        body = self.block(1, self.random.randint(1, 4))
        self.forms = outer
        return [f"action {self.fresh()}({', '.join(f'{n}: {k}' for n, k in parameters.items())})", *body]

    def block(self, level, length):
        outer = self.forms
        lines = [line for _ in range(length) for line in self.statement(level)]
        self.forms = outer
        return lines

    def statement(self, level):
        random, margin, roll = self.random, "    " * level, self.random.random()

        def line(text, depth=None):
            return margin + self.fill(text, random.randint(0, 2) if depth is None else depth, ACTION)

        if roll < 0.25 and level < 3:
            lines = []
            for head in ["if {bool}"] + ["elif {bool}"] * (roll < 0.05) + ["else"] * (random.random() < 0.4):
                lines += [line(head, 2), *self.block(level + 1, random.randint(1, 2))]
            return lines
        if roll < 0.35:
            type, name = random.choice(["bool", "int", "cell", "cell", "direction", "pet"]), self.fresh()
            text = line(f"let {name} = {{{type}}}")
            self.forms = self.forms + [Form(type, name)] * 6
            return [text]
        if roll < 0.43:
            return [line("require {bool}", 2)]
        if roll < 0.51:
            return [line(random.choice(["move {direction}", "move to {cell}"] + ["lose"] * (level > 1)))]
        if roll < 0.62:
            return [line(random.choice(self.costs))]
        return [margin + self.assignment(random.choice(self.variables))]

    def assignment(self, variable):
        random, (_, type, target) = self.random, variable
        target = self.fill(target, random.randint(0, 1), ACTION)
        updates = {"bool": [f"= not {target}", "= true"], "int": ["+= 1", "-= 1", f"= ({target} + 1) % 2"]}
        update = random.choice([f"= {{{type}}}"] * 2 + updates.get(type, []))
        return f"{target} {self.fill(update, random.randint(0, 2), ACTION)}"

    def goal(self):
        def fact():
            _, type, text = self.random.choice(self.variables)
            test = f"{text} {self.random.choice(['==', '==', '!='])} {{{type}}}"
            test = self.random.choice([text, f"not {text}"]) if type == "bool" else test
            indexed = re.search(r"\{(\w+)\}", text)
            if indexed and self.random.random() < 0.7:
                items, test = indexed[1].replace("int", "1..2"), test.replace(indexed[0], "g", 1)
                where = " where g.toll != 1" if items == "cell" else ""
                test = self.random.choice(
                    [f"{word} g: {items}{where}: {test}" for word in ("all", "any", "not any")]
                    + [f"count(g: {items} where {test}) {bound}" for bound in (">= 2", "== 1", "== 0", "< 2")]
                )
            return f"({self.fill(test, 0, MAP)})"

        def part():
            roll = self.random.random()
            return (
                "here == exit" if roll < 0.3 else fact() if roll < 0.8 else self.expression("bool", 2, GOAL)
            )

        shapes = ["{}", "{} and {}", "{} and {}", "{} and {} and {}", "{} or {}", "{} and not ({} or {})"]
        return self.random.choice(shapes).format(part(), part(), part())

    def grid(self):
        random = self.random
        extras = random.choices("##023abcpP", k=random.randint(2, 7)) + ["Y"] * (random.random() < 0.5)
        rows = scatter(
            random, *random.choice([(2, 6), (3, 3), (3, 4), (3, 5), (4, 4), (4, 5)]), ["S", "X", *extras]
        )
        return native(row.rstrip(".") or "." if random.random() < 0.15 else row for row in rows)
