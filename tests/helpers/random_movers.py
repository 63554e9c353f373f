"""Random rules with several movers, or none: pieces, loops, walls, and moves that depend on the map."""

import re

from helpers.random_actions import COSTS, RulesWriter
from helpers.random_expressions import ACTION, MAP, Form
from helpers.worlds import native, scatter

DECLARATIONS = """\
token bot
piece slab
place corner = cell(0, 0)
let bonus[colour] = 2 if this == red else 1
let square[1..2] = this * this
let den[pet] = at + south
legend
    "r" "s" bot
    "K" "L" slab
    "7".."8" toll = digit - 6
"""
WALLS = """\
walls
legend
    "e" wall_east
    "u" wall_south
"""
FORMS = [
    *[
        Form("bool", text, ACTION)
        for text in ("({cell}.bot != none)", "(not {cell}.slab)", "({bot} == {bot})")
    ],
    *[Form("int", text) for text in ("bonus[{colour}]", "square[{int}]", "{slab}.size", "{slab}.width")],
    *[Form("cell", text) for text in ("corner", "den[{pet}]", "({cell} + {int} * {direction})")],
    *[Form("cell", text, ACTION) for text in ("{bot}.at", "{slab}.at")],
    Form("bool", "({cell} in {slab}.cells)", ACTION),
    Form("bot", "{cell}.bot", ACTION),
    Form("slab", "{cell}.slab", ACTION),
]
PARAMETERS = {
    "bot": "bot",
    "slab": "slab",
    "pet": "pet",
    "cell": "cell",
    "direction": "direction",
    "direction?": "direction",
    "colour?": "colour",
    "1..columns - 2": "int",
}
# Loops that usually end, each with the statement that makes it end.
WHILES = [
    ("inside({0}.at + {1}) and not ({0}.at + {1}).bot and not ({0}.at + {1}).slab", "move {0} {1}"),
    ("{0}.at.row > 0", "move {0} north"),
]


class MoversWriter(RulesWriter):
    def __init__(self, random):
        super().__init__(random)
        self.any_quantifier = True
        self.has_agent, self.has_walls = random.random() < 0.5, random.random() < 0.4
        self.forms += FORMS + [Form("bool", "open({cell}, {direction})", MAP)] * 2 * self.has_walls
        self.ranges += [("bot", "bot", False), ("slab", "slab", False)]
        self.costs = COSTS

    def declarations(self):
        lines = [*super().declarations(), DECLARATIONS, WALLS * self.has_walls]
        return [line for line in lines if not (self.has_walls and line == "directions 8")]

    def rules(self):
        return self._for_this_world(super().rules())

    def goal(self):
        fact = self.random.choice(
            [
                'bot("r").at == exit',
                "not exit.bot and not corner.slab",
                "all g: bot: g.at.row == 0",
                'any g: slab("K").cells: g == exit',
                "exit.bot != none",
            ]
        )
        both = f"({fact}) and ({super().goal()})"
        return self._for_this_world(self.random.choice([f"({fact})", both, super().goal()]))

    def _for_this_world(self, text):
        """With no agent, one of the bots stands in for it."""
        return text if self.has_agent else re.sub(r"\bhere\b", 'bot("r").at', text)

    def walk(self):
        if self.has_agent and self.random.random() < 0.5:
            return super().walk()
        kind = self.random.choice(["bot", "bot", "slab"])
        outer, self.forms = self.forms, self.forms + [Form("direction", "d"), Form(kind, "m")] * 8
        after = self.block(1, self.random.randint(0, 2))
        self.forms = outer
        heading = f"action walk(m: {kind}, d: direction){self.random.choice(['', ' as (m, d)'])}"
        return [heading, "    move m d", "    require all c: m.cells: not c.wall", *after]

    def action(self):
        return super().action(PARAMETERS)

    def statement(self, level):
        roll = self.random.random()
        if roll < 0.15 and level < 3:
            lines = self._for_loop(level)
        elif roll < 0.25 and level < 3:
            lines = self._while_loop(level)
        elif roll < 0.35:
            lines = self._movement(level)
        else:
            lines = super().statement(level)
        moves_agent = re.compile(r"^ *move (to |(?!(x\d+|m) \w))")
        return lines if self.has_agent or not moves_agent.match(lines[0]) else self.statement(level)

    def _let(self, level, type):
        name = self.fresh()
        return name, f"{'    ' * level}let {name} = {self.expression(type, 0, ACTION)}"

    def _for_loop(self, level):
        items, type, _ = self.random.choice([*self.ranges, ("{slab}.cells", "cell", False)])
        name, items = self.fresh(), self.fill(items, 0, ACTION)
        outer, self.forms = self.forms, self.forms + [Form(type, name)] * 12
        where = f" where {self.expression('bool', 1, ACTION)}" * (self.random.random() < 0.6)
        body = self.block(level + 1, self.random.randint(1, 2))
        self.forms = outer
        return [f"{'    ' * level}for {name}: {items}{where}", *body]

    def _while_loop(self, level):
        margin, body = "    " * level, self.block(level + 1, self.random.randint(0, 1))
        if self.random.random() < 0.4:  # It may well never end.
            change = f"{margin}    {self.assignment(self.random.choice(self.variables))}"
            return [f"{margin}while {self.expression('bool', 1, ACTION)}", change, *body]
        (mover, first), (direction, second) = self._let(level, "bot"), self._let(level, "direction")
        condition, progress = (text.format(mover, direction) for text in self.random.choice(WHILES))
        return [first, second, f"{margin}while {condition}", f"{margin}    {progress}", *body]

    def _movement(self, level):
        roams = any("spot" in text for _, _, text in self.variables)
        mover, first = self._let(level, self.random.choice(["bot", "slab"] + ["pet"] * 2 * roams))
        jumps = self.random.random() < 0.3
        way, second = self._let(level, "cell" if jumps else "direction")
        return [first, second, f"{'    ' * level}move {mover} {'to ' * jumps}{way}"]

    def quantifier(self, type, depth, reads):
        outer = self.ranges
        self.ranges = outer + [("{slab}.cells", "cell", False)] * (reads >= ACTION)
        text = super().quantifier(type, depth, reads)
        self.ranges = outer
        return text

    def grid(self):
        random = self.random
        rows, columns = random.choice([(2, 5), (3, 3), (3, 4), (4, 4)])
        extras = random.choices("#0278abcpPsss" + "eu" * 2 * self.has_walls, k=random.randint(1, 4))
        shapes = [[(0, 0)], [(0, 0), (0, 1)], [(0, 0), (1, 0)], [(0, 1), (1, 0), (1, 1)]]
        while True:
            cells = [list(row) for row in scatter(random, rows, columns, ["S", "X", "r", *extras])]
            for letter in "KL"[: random.randint(1, 2)]:
                top, left = random.randrange(rows - 1), random.randrange(columns - 1)
                shape = [(top + down, left + across) for down, across in random.choice(shapes)]
                if all(cells[row][column] == "." for row, column in shape):
                    for row, column in shape:
                        cells[row][column] = letter
            if any("K" in row for row in cells):
                return native(map("".join, cells))
