"""Random rules whose moves are programs: recursion, `together`, local variables, `break`, procedures, hexagons."""

import re

from helpers.random_expressions import ACTION, MAP, Form
from helpers.random_movers import MoversWriter

# How a recursive function's parameter is declared, its type, and how a call may change it.
CHANGING = [
    *[("cell", "cell", ["{0} + {direction}", "{0} + west", "{cell}"])] * 3,
    ("cell?", "cell", ["{0} + {direction}"]),
    ("direction", "direction", ["left({0})", "{0}", "{direction}"]),
    ("-1..2", "int", ["{0} - 1", "{0} + 1", "{0}"]),
    ("bool", "bool", ["not {0}", "{0}"]),
    ("bot", "bot", ["{bot}", "{0}"]),
    ("pet?", "pet", ["{pet}"]),
]
# `CALL` stands for a recursive call, and `ITEM` for a quantifier's item.
BODIES = [
    "{bool} or CALL",
    "{bool} or {bool} and CALL",
    "CALL and {bool} or {bool}",
    "{bool} or CALL and CALL",
    "{bool} or any ITEM: direction where {bool}: CALL",
    "{bool} or any ITEM: direction: CALL",
    "{bool} and all ITEM: direction where {bool}: CALL",
    "CALL if {bool} else {bool}",
]
LOCALS = {
    "bool": "bool",
    "0..3": "int",
    "-1..columns": "int",
    "cell": "cell",
    "direction?": "direction",
    "bot?": "bot",
}


class ProgramsWriter(MoversWriter):
    def __init__(self, random):
        super().__init__(random)
        self.forms += [Form("int", "{bot}.index"), Form("int", "{pet}.index")]
        self.ranges += [("(west, east)", "direction", True), ("(exit, start)", "cell", False)]
        self.is_hexagonal = not self.has_walls and random.random() < 0.2
        self.procedures, self.in_loop = [], False

    def declarations(self):
        lines = super().declarations()
        if self.is_hexagonal:
            lines = [re.sub(r"^directions \d", "directions 6", line) for line in lines]
        for _ in range(self.random.randint(1, 2)):
            lines += self._recursive_functions()
        return lines + self._procedure()

    def _for_this_world(self, text):
        if self.is_hexagonal:
            text = re.sub(r"\b(north|south)\b", r"\1east", text)
        return super()._for_this_world(text)

    def _recursive_functions(self):
        """One function, or two that call each other."""
        random, outer = self.random, self.forms
        reads = random.choice([MAP, ACTION, ACTION, ACTION])
        group = {
            self.fresh(): random.sample(CHANGING, random.choice([1, 1, 2]))
            for _ in range(random.choice([1, 1, 1, 2]))
        }
        kinds = next(iter(group.values()))
        lines = []
        for name in group:
            names = [self.fresh() for _ in kinds]
            self.forms = (
                outer + [Form(type, own) for own, (_, type, _) in zip(names, kinds, strict=True)] * 12
            )
            lines.append(
                f"def {name}({', '.join(f'{n}: {k[0]}' for n, k in zip(names, kinds, strict=True))}) = "
            )
            lines[-1] += self._recursive_body(list(group), names, kinds, reads)
        holes = ", ".join(f"{{{type}}}" for _, type, _ in kinds)
        self.forms = outer + [Form("bool", f"{name}({holes})", reads) for name in group] * 4
        return lines

    def _recursive_body(self, functions, names, kinds, reads):
        random, item, body = self.random, self.fresh(), self.random.choice(BODIES)

        def call(_):
            steps = [
                random.choice(kind[2]).replace("{0}", name) for name, kind in zip(names, kinds, strict=True)
            ]
            text = f"{random.choice(functions)}({', '.join(steps)})"
            return self.fill(text.replace("{direction}", item) if "ITEM" in body else text, 0, reads)

        return re.sub("CALL", call, self.fill(body, 1, reads)).replace("ITEM", item)

    def _procedure(self):
        name, parameter, type = (
            self.fresh(),
            self.fresh(),
            self.random.choice(["cell", "direction", "bot", "int"]),
        )
        outer, self.forms = self.forms, self.forms + [Form(type, parameter)] * 12
        lines = [f"procedure {name}({parameter}: {type})", *self.block(1, self.random.randint(1, 2))]
        self.forms = outer
        self.procedures.append(f"do {name}({{{type}}})")
        return lines

    def block(self, level, length):
        outer = self.variables
        lines = super().block(level, length)
        self.variables = outer
        return lines

    def statement(self, level):
        random, margin, roll = self.random, "    " * level, self.random.random()
        if roll < 0.15 and level < 3:
            heading, *body = self._for_loop(level)
            return [f"{heading} together", *body]
        if roll < 0.25 and level < 3:
            return [f"{margin}together", *self.block(level + 1, random.randint(2, 3))]
        if roll < 0.35 and level < 3:
            return self._local_variable(level)
        if roll < 0.42 and self.procedures:
            return [margin + self.fill(random.choice(self.procedures), 0, ACTION)]
        if roll < 0.6 and self.in_loop:
            return [margin + self.fill("if {bool}", 1, ACTION), f"{margin}    break"]
        return super().statement(level)

    def _local_variable(self, level):
        """With a loop that changes it, and a use after that."""
        random, margin, name = self.random, "    " * level, self.fresh()
        written, type = random.choice(list(LOCALS.items()))
        first = f"{margin}var {name}: {written} = {self.expression(type, 0, ACTION)}"
        variable, others = (None, type, name), self.variables
        self.forms = self.forms + [Form(type, name, ACTION)] * 15
        self.variables = [*others, *[variable] * 3]
        loop = random.choice([self._for_loop, self._while_loop])(level)
        change = f"{margin}    {self.assignment(variable)}"
        return [first, *loop, change, margin + self.fill("if {bool}", 1, ACTION), f"{margin}    cost 2"]

    def _for_loop(self, level):
        return self._in_a_loop(super()._for_loop, level)

    def _while_loop(self, level):
        return self._in_a_loop(super()._while_loop, level)

    def _in_a_loop(self, write, level):
        outer, self.in_loop = self.in_loop, True
        lines = write(level)
        self.in_loop = outer
        return lines

    def grid(self):
        text = super().grid()
        if not self.is_hexagonal:
            return text
        rows = text.split()[2:]
        return "map\ngrid\n" + "".join(f"    {' ' * n}{' '.join(row)}\n" for n, row in enumerate(rows))
