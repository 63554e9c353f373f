"""Random worlds for the techniques that free random rules seldom bring out, each with twists that should stop it."""

import re

from helpers.random_families import Family
from helpers.worlds import World, native, scatter

HEAD = """\
domain {name}
place exit
cell wall, trap: bool
cell toll: 0..3 = 1
legend
    "."
    "#" wall
    "!" trap
    "S" start
    "X" exit
    "0".."3" toll = digit
"""
WALK = "action step(d: direction)\n    move d\n    require not here.wall\n"


class Shapes(Family):
    is_huge = False  # Whole costs near the greatest that add up, in place of fractional ones.

    def price(self, cell):
        odd = f"1 + 1000000000 * 1000000 * {cell}.toll" if self.is_huge else f"0.1 + {cell}.toll / 3"
        return self.some(f"    cost {self.one('0', '3', f'{cell}.toll', odd, odd)}\n", 0.5)

    def board(self, rules, sizes, characters, ground="#023"):
        rows, columns = self.random.choice(sizes)
        extras = self.random.choices(ground, k=self.random.randint(0, rows * columns // 4))
        grid = native(scatter(self.random, rows, columns, [*characters, "X", *extras]))
        head = HEAD.format(name="shaped")
        return World((head if "S" in characters else head.replace('    "S" start\n', "")) + rules, grid)

    def lights(self):
        """Each press turns a cell and some neighbours over."""
        near = self.one("inside(c + d)", "inside(c + d)", "d.row == 0 and inside(c + d)")
        rules = f"""\
    "*" lit
cell lit: bool
action press(c: cell)
    require not c.wall
    c.lit = {self.one(*["not c.lit"] * 5, "false")}
    for d: direction where {near}
        (c + d).lit = not (c + d).lit
{self.price("c")}\
{self.some("action douse" + chr(10) + "    exit.lit = false", 0.2)}
goal {self.one(*["all c: cell: not c.lit"] * 3, "all c: cell where c != exit: not c.lit")}
"""
        return self.board(rules, [(1, 5), (2, 3), (2, 4), (1, 8)], "*" * self.random.randint(1, 4))

    def pegs(self):
        """Each jump removes a peg, so that many states are dead ends."""
        rules = f"""\
    "o" peg
cell peg: bool
action jump(c: cell, d: direction)
    require c.peg and (c + d).peg and not (c + 2 * d).peg and not (c + 2 * d).wall
    c.peg = false
    (c + d).peg = {self.one("false", "false", "false", "c.toll == 0")}
    (c + 2 * d).peg = true
{self.price("c")}\
"""
        roll = "action roll(c: cell)\n    require c.peg and not (c + {0}).peg\n"
        roll += "    c.peg = false\n    (c + {0}).peg = true\n"
        rules += self.some(roll.format(self.one("east", "south")) + self.price("c"), 0.7)
        goals = ["all c: cell: c.peg == (c == exit)", "count(c: cell where c.peg) <= {}"]
        rules += f"goal {self.one(*goals).format(self.one(1, 2))}\n"
        return self.board(rules, [(1, 8), (2, 4), (3, 3), (2, 5)], "o" * self.random.randint(4, 6))

    def tiles(self):
        """Tokens that each have a home, and get in each other's way."""
        rules = f"""\
    "a".."c" tile home = letter
token tile(home: 1..3)
action slide(t: tile, d: direction)
    move t d
    require not t.at.wall
{self.price("t.at")}\
"""
        rules += self.some("action lift(t: tile)\n    move t to exit\n    cost 2\n", 0.2)
        rules += f"goal all t: tile: t.at == cell({self.one('0', '(t.home - 1) % 2')}, t.home - 1)\n"
        return self.board(rules, [(2, 3), (2, 3), (2, 4)], "abc", ground="023")

    def sliding(self):
        """A full board but for one or two cells, with the tiles as tokens or as the values of a field."""
        rows, columns = self.one((2, 2), (2, 3), (2, 3), (3, 2))
        tiles = "abcde"[: max(3, rows * columns - self.one(1, 1, 2))]
        home = "cell(({0} - 1) // columns, ({0} - 1) % columns)".format
        cost = self.some(
            f"    cost {self.one('0', '2', 'NUMBER', 'NUMBER - 1', '1 + 99 * NUMBER', '1.5')}\n", 0.5
        )
        cost += self.some("    require d != north or NUMBER != 2\n", 0.2)
        as_tokens = f"""\
    "a".."e" tile number = letter
token tile(number: 1..5)
action slide(t: tile, d: direction)
    move t d
{cost.replace("NUMBER", "t.number")}\
goal all t: tile: {self.one(*[f"t.at == {home('t.number')}"] * 3, "t.at.row == (t.number - 1) // columns")}
"""
        as_field = f"""\
    "a".."e" tile = letter
cell tile: 0..5
action slide(c: cell, d: direction)
    require c.tile > 0 and inside(c + d) and (c + d).tile == 0
{cost.replace("NUMBER", "c.tile")}\
    (c + d).tile = c.tile
    c.tile = 0
goal all n: 1..{len(tiles)}: {home("n")}.tile == n
"""
        rules = 'domain sliding\nlegend\n    "."\n' + self.one(as_tokens, as_field)
        return World(rules, native(scatter(self.random, rows, columns, list(tiles))))

    def twins(self):
        """Things that are alike, unless an attribute, a name, their order or a label tells them apart."""
        rules = f"""\
    "r" bot
    "R" bot heavy = true
{self.one("token bot(heavy: bool = false)", "thing bot(heavy: bool = false)" + chr(10) + "    var at: cell")}
let oldest = first b: bot
def way(b: bot, d: direction) = none if b.heavy and d == east else d
action go(b: bot, d: direction){self.some(" as (b, way(b, d))", 0.25)}
    move b d
    require not b.at.wall
{self.price("b.at")}\
"""
        twists = [
            "    cost += 2 if b.heavy else 0",
            "    cost += 2 if b == oldest else 0",
            "    require not any o: bot where o < b: o.at.row > b.at.row",
            "    cost += 3 if b == (first o: bot where o.at.row == b.at.row) else 0",
            "    cost += count(o: bot where o.at.row == b.at.row)",
            "    for o: bot where inside(o.at + east) and o.at.row == 0 together\n        move o east",
            "    for o: bot where inside(o.at + east) and o.at.row == 0\n        move o east",
            "    for o: bot\n        cost += o.at.column",
            "    for o: bot\n        cost 1 + o.at.column",
            "    for o: bot where o != b\n        cost += o.at.column\n        break",
            "    for o: bot where o.at.row == b.at.row\n        o.at.trap = o.at.column > b.at.column\n"
            "        require not b.at.trap",
        ]
        goals = ["any b: bot: b.at == exit", "all b: bot: b.at.column >= columns - 2", "oldest.at == exit"]
        rules += f"{self.some(self.one(*twists), 0.6)}\ngoal {self.one(*goals, goals[1])}\n"
        return self.board(rules, [(2, 3), (2, 4), (1, 6)], self.one("rr", "rR", "rrR", "rrr"))

    def _two_hands(self, declarations, one, other):
        """Balls are carried to the exit. Now and then, one hand is not quite like the other."""
        odd = self.one(*[""] * 4, "    cost += 2\n", "    require here.toll != 1\n", "    move to start\n")
        rules = f'    "b" ball\ncell ball: bool\n{declarations}\n{WALK}{self.price("here")}'
        for name, hand, twist in (("one", one, ""), ("other", other, odd)):
            rules += f"action take_{name}\n    require here.ball and not {hand}\n    here.ball = false\n"
            rules += f"    {hand} = true\n{twist}"
            rules += f"action drop_{name}\n    require here == exit and {hand}\n    {hand} = false\n"
        ends = [f"not {one} and not {other}"] * 3 + [f"{one} and {other}", f"{one} and not {other}"]
        rules += f"goal {self.one(*ends)} and all c: cell: not c.ball\n"
        return self.board(rules, [(1, 6), (2, 3), (2, 4)], "Sbb" + self.some("b", 0.5))

    def indices(self):
        return self._two_hands(
            "type hand = port | starboard\nvar full[hand]: bool", "full[port]", "full[starboard]"
        )

    def scalars(self):
        return self._two_hands("var port, starboard: bool", "port", "starboard")

    def crew(self):
        """Movers that pass through each other, and meet only in the gates that they open and shut."""
        change = self.one("true", "true", "not open_gate", "b.at.toll != 0")
        rules = f"""\
    "r" bot
    "k" key
    "G" gate
    "c" coin
thing bot
    var at: cell
cell key, gate, coin: bool
var open_gate: bool = {self.one("false", "false", "true")}
let oldest = first b: bot
action go(b: bot, d: direction)
    move b d
    require not b.at.wall
    require not b.at.gate or {self.one("open_gate", "open_gate", "open_gate == (b == oldest)")}
{self.some("    require not b.at.trap or not open_gate", 0.4)}
{self.some("    require all o: bot where o != b: o.at != b.at", 0.1)}
    b.at.coin = false
    if b.at.key
        open_gate = {change}
{self.price("b.at")}\
"""
        rules += self.some("action slam\n    open_gate = false\n", 0.3)
        rules += self.some("action recall\n    move oldest to exit\n    cost 3\n", 0.1)
        ends = ["all b: bot: b.at == exit", "oldest.at == exit", "any b: bot: b.at == exit", "not open_gate"]
        rules += f"goal ({self.one(*ends, ends[0])}) and all c: cell: not c.coin\n"
        return self.board(rules, [(1, 8), (2, 4), (1, 9)], "rrkGc!")

    def tilts(self):
        """No move says which mover it moves, so each borrows an anchor: a mover's own, the agent's, or a spare."""
        kind = self.one("thing bot\n    var at: cell", "thing bot\n    var at: cell?", "token bot")
        free = "not (b.at + d).wall" + " and (b.at + d).bot == none" * kind.startswith("token")
        steps = [
            f"for b: bot where {free} {self.some('together')}\n        move b d",
            f"for b: bot\n        while inside(b.at + d) and {free}\n            move b d",
            "move chosen d\n    require not chosen.at.wall",
        ]
        step, has_agent = self.one(*steps), self.random.random() < 0.3
        rules = f"""\
    "r" bot
    "c" coin
{kind}
cell coin: bool
let oldest = first b: bot
var chosen: bot? = oldest
action tilt(d: direction)
    {step}
    for b: bot where b.at.coin
        b.at.coin = false
{"        b.at = none" if kind.endswith("?") else ""}
{self.some(f"    cost {self.one('0', '3', '2 + d.row', 'oldest.at.toll')}", 0.5)}
"""
        rules += "action choose(b: bot)\n    chosen = b\n" * ("chosen" in step) + WALK * has_agent
        rules += self.some("action go(b: bot, d: direction)\n    move b d\n    cost 2\n")
        ends = ["oldest.at == exit", "any b: bot: b.at == exit", "all b: bot: b.at.row == exit.row", "true"]
        rules += f"goal ({self.one(*ends)}) and all c: cell: not c.coin\n"
        return self.board(rules, [(1, 7), (2, 4), (3, 3)], "S" * has_agent + self.one("r", "rr", "rr") + "c")

    def rooms(self):
        """Movers on two sides of a wall, with coins of their own, unless a gap or a lever lets them share some."""
        rules = f"""\
    "r" bot
    "c" coin
thing bot
    var at: cell
cell coin: bool
let oldest = first b: bot
action go(b: bot, d: direction)
    move b d
    require not b.at.wall
{self.some("    require not b.at.trap or not exit.coin", 0.3)}
    b.at.coin = {self.one("false", "false", "b.at.trap")}
{self.price("b.at")}\
{self.some("    if b.at.trap" + chr(10) + "        cell(0, 0).coin = false", 0.2)}
{self.some("action sweep" + chr(10) + "    cell(0, 1).coin = false", 0.2)}
{self.some("action recall" + chr(10) + "    move oldest to exit", 0.1)}
goal {self.some("oldest.at == exit and", 0.3)} {self.one("all c: cell: not c.coin", "count(c: cell where c.coin) < 2")}
"""
        left, right = (self.random.sample(cells, 4) for cells in ("rccX", self.one("rcc!", "rc2!")))
        row = "".join([*left, self.one("#", "#", "."), *right])
        return World(HEAD.format(name="rooms").replace('    "S" start\n', "") + rules, native([row]))

    def flags(self):
        """The goal is a flag that is raised once the work is done. The work may be undone afterwards."""
        cheat = "action cheat\n    require here.trap\n    done = true\n    cost 4"
        rules = f"""\
    "l" lamp
cell lamp, lit: bool
var done: bool
let oldest = first c: cell where c.lamp
{WALK}{self.price("here")}\
    if here.lamp
        here.lit = {self.one("true", "true", "not here.lit")}
{self.some("    if here.trap" + chr(10) + "        oldest.lit = false", 0.5)}
{self.some("action finish" + chr(10) + self.one("", "    cost 0"), 0.6)}
    if {self.some("here == start and", 0.5)} all c: cell where c.lamp: c.lit
        done = true
{self.some("        oldest.lit = false", 0.2)}
{self.some(cheat, 0.15)}
goal done {self.some("and here == exit", 0.5)}
"""
        return self.board(rules, [(1, 8), (2, 4), (3, 3)], "S!ll" + self.some("l", 0.6))

    def tallies(self):
        """A count of lit lamps, which is taken afresh or kept up. A twist may let it go stale, or out of range."""
        lit = "count(c: cell where c.lit)"
        updates = [f"    tally = {lit}"] * 3 + [f"    if not here.trap\n        tally = {lit}"]
        kept = "        tally += 1 if here.lit else -1"
        twists = [
            "if here.trap\n        oldest.lit = false",
            "require tally < 2 or not here.trap",
            "cost 1 + tally",
        ]
        rules = f"""\
    "l" lamp
cell lamp, lit: bool
var tally: 0..{self.one(2, 3, 3, 9)} = {self.one(0, 0, 0, 0, 1)}
let oldest = first c: cell where c.lamp
{WALK}{self.price("here")}\
    if here.lamp
        here.lit = not here.lit
{self.one(kept, *updates)}
    {self.some(self.one(*twists), 0.4)}
{self.some("action douse" + chr(10) + "    oldest.lit = false", 0.15)}
goal tally {self.one("==", "==", ">=")} {self.one(2, 2, 3)} {self.some("and here == exit", 0.5)}
"""
        return self.board(rules, [(1, 8), (2, 4), (3, 3)], "S!ll" + self.some("l", 0.8))

    def scores(self):
        """A score with a far wider range than it needs. It may overshoot within a move."""
        gains = ["score += 1", "score += here.toll", "score += 50\n        score -= 49", "score = score + 2"]
        twists = [
            "score = 0",
            "score = max(0, score - 1)",
            "score = min(score + 1, 6)",
            "exit.coin = score < 3",
        ]
        rules = f"""\
    "c" coin
cell coin: bool
var score: {self.one(0, 0, -3)}..200
{WALK}{self.price("here")}\
    if here.coin
        here.coin = false
        {self.one(*gains, gains[0])}
{self.some("    if here.trap" + chr(10) + "        " + self.one(*twists), 0.4)}
goal score {self.one(">=", ">=", "==")} {self.one(2, 3, 3, 4)} {self.some("and here == exit")}
"""
        return self.board(rules, [(1, 8), (2, 4), (3, 3)], "S!ccc" + self.some("c", 0.5))

    def fuel(self):
        """A resource that is plentiful, or is burnt fast enough to run out, or decides more than whether to move."""
        burn = self.one("1", "9", "14", "3 + 12 * here.toll")
        uses = [
            "    require fuel > 10",
            "    require fuel > 20 or not here.trap",
            "    if fuel < 8\n        lose",
            "    cost += 1 if fuel < 30 else 0",
            "    if fuel < 30 and here.trap\n        move to exit",
        ]
        rules = f"""\
    "c" coin
cell coin: bool
var fuel: 0..60 = {self.one(40, 60)}
{WALK}{self.price("here")}\
    fuel -= {burn}
    here.coin = false
{self.some(self.one(*uses), 0.5)}
{self.some("action refuel" + chr(10) + "    fuel = 60" + chr(10) + "    cost 2", 0.5)}
goal here == exit and all c: cell: not c.coin
"""
        return self.board(rules, [(1, 7), (2, 4)], "S!c")

    def cargo(self):
        """Crates that are only passed from place to place, unless a twist looks at which is which."""
        twists = [
            "    cost += load.weight if load != none else 0",
            "    require load != oldest or not here.trap",
        ]
        rules = f"""\
    "1".."3" crate weight = digit
thing crate(at: cell, weight: 0..3)
cell lying: crate? = first c: crate where c.at == this
var load: crate?
let oldest = first c: crate
{WALK}{self.price("here")}\
{self.some(self.one(*twists), 0.25)}
action swap
    let found = here.lying
    here.lying = {self.one("load", "load", "oldest if load != none else none")}
    load = found
goal exit.lying != none and {self.one("start.lying != none", "load != none", "here == start")}
"""
        world = self.board(rules, [(1, 5), (2, 3)], self.one("S12!", "S31!", "S!"), ground="#")
        return world._replace(rules=world.rules.replace('    "0".."3" toll = digit\n', ""))

    def robots(self):
        """One slides until a wall or the other stops it."""
        rules = '    "r" red_home\n    "b" blue_home\nplace red_home, blue_home\n'
        rules += "var red: cell = red_home\nvar blue: cell = blue_home\n"
        for own, other in (("red", "blue"), ("blue", "red")):
            rules += f"""\
action slide_{own}(d: direction)
    require not ({own} + d).wall and {own} + d != {other}
    {own} = first c: ray({own}, d) where not inside(c + d) or (c + d).wall or c + d == {other}
{self.price(own)}"""
        rules += self.some("action swap\n    let was = red\n    red = blue\n    blue = was\n", 0.2)
        rules += f"goal red == exit {self.some('and blue.row == 0', 0.2)}\n"
        return self.board(rules, [(3, 4), (4, 4), (4, 5)], "rb")

    def dials(self):
        """The goal is a dial that turns with the walk, and moves may be free once it is reached."""
        top = self.one(1, 2, 3)
        free = self.one(f"dial == {top}", f"dial == {top}", "dial > 0", "here.trap", "d == east")
        rules = f"""\
    "c" coin
cell coin: bool
var dial: 0..{top}
{WALK}{self.price("here")}\
    if {free}
{self.some("        require d in " + self.one("(east, south)", "(west, north)", "(east, west)"), 0.6)}
        cost 0
action turn
    require dial < {top - 1} or {self.one("here == exit", "here == exit", "here.trap")}
    dial = {self.one("dial + 1", "dial + 1", f"(dial + 1) % {top + 1}")}
{self.some("action take" + chr(10) + "    require here.coin" + chr(10) + "    here.coin = false", 0.8)}
goal dial == {top} {self.some("and all c: cell: not c.coin", 0.2)}
"""
        return self.board(rules, [(3, 3), (3, 4), (4, 4), (2, 6)], "S!c")

    def balls(self):
        """A mover that may be nowhere: it drops into a hole or rolls off the edge, and may come back."""
        rules = f"""\
var ball: cell? = exit
action roll(d: direction)
{self.some("    require inside(ball + d)", 0.6)}
    ball = ball + d
{self.some("    require ball == none or not ball.wall", 0.7)}
{self.some("    if ball != none and ball.trap" + chr(10) + "        ball = none", 0.8)}
{self.some("    if ball != none" + chr(10) + "        cost ball.toll")}
"""
        rules += self.some("action serve\n    require ball == none\n    ball = cell(0, 0)\n", 0.2)
        rules += f"goal {self.one('ball == none', 'ball == none', 'ball == cell(0, 0)', 'ball.toll == 2')}\n"
        return self.board(rules, [(1, 9), (4, 5), (6, 6), (7, 8)], "!" * self.one(0, 1, 2, 3), ground="#2")

    def mirrors(self):
        """A board that is its own mirror image, or very nearly, with movers and dials that may be swapped."""
        robots = """\
thing bot
    var at: cell
action go(b: bot, d: direction)
    move b d
    require not b.at.wall
action take(b: bot)
    require b.at.coin
    b.at.coin = false
goal all b: bot: b.at.home
"""
        dials = f"""\
var a: 0..2
var b: 0..2 = 1
{WALK}action set_a(v: 1..2)
    require here.home
    a = v
action set_b(v: 1..2)
    require here.home
    b = v
action take
    require here.coin and a + b == (4 if here.column == 0 else 3)
    here.coin = false
"""
        boxes = f"""\
{WALK}    if here.coin
        require not (here + d).wall and not (here + d).coin
        here.coin = false
        (here + d).coin = not (here + d).home
"""
        rules, mover, movers = self.one(
            *[(robots, "bot", "MM")] * 2, (dials, "start", "M"), (boxes, "start", "M")
        )
        rows, columns = self.one((2, 5), (2, 5), (1, 9), (3, 3), (3, 4))
        half = scatter(self.random, rows, (columns + 1) // 2, self.one("cH", "ccH", "ccH", "cHH", "cH#"))
        cells = [cell for row in half for cell in row + row[: columns // 2][::-1]]
        free = [position for position, cell in enumerate(cells) if cell == "."]
        for character, position in zip(
            movers + self.some("#", 0.2), self.random.sample(free, len(free)), strict=False
        ):
            cells[position] = character
        if "M" not in cells:
            cells[0] = "M"
        legend = f'legend\n    "."\n    "#" wall\n    "c" coin\n    "H" home\n    "M" {mover}\n'
        return World(
            f"domain mirrors\ncell wall, coin, home: bool\n{legend}{rules}goal all c: cell: not c.coin\n",
            native("".join(cells[row * columns : (row + 1) * columns]) for row in range(rows)),
        )

    def counters(self):
        """Two actions that look alike, but for their parameters and for which of their locals they use."""
        rules = "var a, b: 0..4\nvar n: 0..3\naction idle\n    n += 1\n"
        for counter in "ab":
            rules += f"action raise_{counter}{self.some('(k: 1..1)', 0.5)}\n    let x = 2\n    let y = 4\n"
            rules += f"    {counter} += 1\n    require {counter} <= {self.one('x', 'y')}\n"
        rules += f"goal (a == 3 and b == 0 or b == 3 and a == 0) and n == {self.one(1, 3)}\n"
        return self.board(rules, [(1, 1)], "")

    def batteries(self):
        """A charge that runs out, or a clock that runs up. A twist may make more of it worse, or less of it."""
        drains = [
            "charge -= 1",
            "charge -= here.toll",
            "charge = max(0, charge - 2)",
            "charge -= 2 if here.trap else 1",
        ]
        fills = [
            "charge = 6",
            "charge = min(6, charge + 3)",
            "charge += 2",
            "charge = 6 - charge",
            "charge = 3",
        ]
        twists = [
            "require charge >= 2 or not here.trap",
            "require not (here.trap and charge < 3)",
            "if here.trap and charge <= 2\n        lose",
            "require charge < 5 or not here.trap",
            "require charge != 3",
            "require charge > 4 and (here + east).trap or true",
            "if here.trap and charge > 3\n        lose",
            "if charge < 3\n        cost 0",
            "cost 1 + charge // 3",
            "charge += 1 if here.trap else 0",
        ]
        rules = f"""\
    "c" coin
    "+" socket
cell coin, socket: bool
var charge: 0..6 = {self.one(3, 5, 6)}
{WALK}{self.price("here")}\
    {self.one(*drains)}
    here.coin = false
    {self.some(self.one(*twists), 0.7)}
action plug
    require here.socket
    {self.one(*fills, *fills[:2])}
    cost {self.one(0, 1, 3)}
goal here == exit and {self.one("true", "true", "charge > 1", "charge < 2", "charge == 2")} and all c: cell: not c.coin
"""
        if self.random.random() < 0.3:  # The same, counted the other way round.
            rules = re.sub(r"charge ([-+])= (.*)", r"charge = charge \1 (\2)", rules)
            rules = re.sub(r"    charge = (.*)", r"    used = 6 - (\1)", rules)
            rules = re.sub(
                r"var charge: 0..6 = (\d)", r"var used: 0..6 = 6 - \1\ndef charge = 6 - used", rules
            )
            rules = rules.replace("6 - (charge - (1))", "used + 1").replace("used = 6 - (6)", "used = 0")
        return self.board(rules, [(1, 8), (2, 4), (3, 3), (3, 4)], "S!c++")

    def pods(self):
        """Like things that each leave a room of their own and never come back, so their values differ."""
        rules = f"""\
    "p" pod
{self.one("token pod", "thing pod" + chr(10) + "    var at: cell")}
var hand: direction?
action go(p: pod, d: direction)
    hand = d
    move p hand
    require not p.at.wall and p.at.row > 0
{self.price("p.at")}\
    {self.one("hand = none", "hand = none", "hand = none if p.at.trap else hand")}
goal all p: pod: p.at.row == rows - 1 {self.some("and p.at.column > 0", 0.5)}
"""
        world = self.board(rules, [(2, 3), (2, 4)], "!")
        rows = world.map.split()[2:]
        return world._replace(
            map=native([*scatter(self.random, 1, len(rows[0]), self.one("pp", "ppp")), *rows])
        )

    def knights(self):
        """Every cell once, so that the bound is exact from the start if there is a plan at all."""
        jumps = [
            "here + 2 * d + (right(d) if clockwise else left(d))",
            "here + d + (right(d) if clockwise else d)",
            "here + d + right(d) if clockwise else here + d",
        ]
        rules = f"""\
cell seen: bool = wall or this == start
action jump(d: direction, clockwise: bool)
    move to {self.one(*jumps)}
    require not here.seen
    here.seen = true
{self.some("    cost 2 if here.trap and clockwise else 1", 0.3)}
goal all c: cell: c.seen
"""
        return self.board(rules, [(2, 3), (2, 4), (3, 4)], "S!", ground="#")

    def fires(self):
        """Loops, recursion and repeated quantifiers, in the forms that the machine shortens."""
        catches = self.one("catches(c)", "not c.lit and (c - d).lit", "catches(c) and 2 // c.toll > 0")
        rules = f"""\
    "*" lit
cell lit: bool
def catches(c: cell) = not c.lit and not c.wall and any e: direction: (c + e).lit
def burning = count(c: cell where c.lit)
def safe(c: cell) = c == here or not c.lit and not c.wall and any e: direction: safe(c + e)
{WALK}\
    here.lit = {self.one("false", "false", "not here.lit")}
{self.price("here")}\
action fan(d: direction)
    while any c: cell: {catches}
        for c: cell where {catches} {self.one("", "together")}
            c.lit = {self.one("true", "true", "not c.trap")}
            {self.one("cost += c.toll", "here.lit = not c.trap", "require c != exit")}
    if burning == 2 or burning == 3
        here.lit = false
    cost += burning % 2
action douse
    for c: cell where safe(c)
        cost += 1
    for c: cell where (any e: direction: any g: direction: (c + e + g).lit and safe(c + e)) together
        c.lit = c.trap
goal {self.one("burning > 3", "here == exit and not safe(start)", "burning == 0 and here == exit")}
"""
        return self.board(rules, [(1, 6), (2, 3), (2, 4)], "S!" + "*" * self.random.randint(1, 2))

    def floods(self):
        """A loop that the goal does not read, and later statements that read ever more of a move's arguments."""
        lines = [
            "held[i] = not held[i]",
            "require held[i] != held[j]",
            "require held[j] or not here.wet",
            "turns += i",
            "turns -= j",
            "let other = held[j]\n    held[0] = other",
            "cost += j - turns",
            "cost += sum(c: cell where c.wet or (c + east).coin, c.toll if c.trap else 2 // c.toll // 2)",
            'if held[i] and here.trap\n        lose "caught"',
            "together\n        held[0] = held[i]\n        held[1] = held[0]",
        ]
        shuffled = "".join(f"    {line}\n" for line in self.random.sample(lines, 4))
        rules = f"""\
    "c" coin
    "~" wet
cell coin, wet: bool
var held[0..1]: bool
var turns: 0..2
{WALK}\
    here.coin = false
{self.price("here")}\
    if {self.one("turns == 0", "here.trap", "not here.wet")}
        for c: cell where not c.wall and (c - d).wet {self.one("", "together")}
            {self.one("c.wet = true", "c.wet = not c.trap", "c.wet = c != here")}
{self.some("            cost += c.toll", 0.2)}
    require {self.one("not here.wet or held[0]", "not here.wet or held[0] != held[1]")}
action juggle(i: 0..1, j: 0..1)
{shuffled}\
goal {self.some("here == exit and", 0.5)} all c: cell: not c.coin
"""
        return self.board(rules, [(1, 7), (2, 4)], "Scc~!")

    def paints(self):
        """Each move paints the cells of its own toll. Twists let other moves paint them too, or paint wrongly."""
        painting = [
            "for c: cell where c.toll == k\n        c.ink = {ink}",
            "while any c: cell: joins(c, k)\n        for c: cell where joins(c, k)\n            c.ink = 1",
            "for c: cell together\n        if c.toll != k or c.trap\n            c.wet = false\n"
            "        else\n            c.ink = {ink}",
            "for c: cell where c.toll == k or c.wet\n        c.ink = {ink}",
            "for c: cell where c.toll == k and inside(c + east)\n        c.ink = 1\n        (c + east).ink = {ink}",
            "for c: cell\n        if c.toll == k\n            require not c.wet\n        c.ink = {ink}",
            "let own = k\n    for c: cell where c.toll == own\n        c.ink = {ink}",
            "for c: cell where 6 // (c.toll - k + 1) == 6\n        let same = c\n        same.ink = {ink}",
        ]
        others = [
            "action dab(c: cell)\n    require c.toll > 1\n    c.ink = 1\n",
            "action soak\n    exit.wet = true\n",
            "action flood\n    require not exit.wet\n    for c: cell where c.toll > 0\n        c.ink = 1\n",
        ]
        ink = self.one("1", "1", "1 + k // 3", "1 if c.toll > 0 else k % 2 + 1", "min(2, c.ink + 1)")
        rules = f"""\
cell ink: 0..2 = 1 if this == cell(0, 0) else 0
cell wet: bool
def joins(c: cell, k: 0..3) = c.ink == 0 and c.toll == k and any d: direction: (c + d).ink == 1
action paint(k: 0..3)
    {self.one(*painting, *painting[:2]).format(ink=ink)}
{self.some(f"    cost {self.one('2', '1 + k', 'k', '0.5')}", 0.4)}
{self.some(self.one(*others), 0.4)}\
goal all c: cell{self.some(" where not c.trap", 0.3)}: c.ink {self.one("== 1", "== 1", "== 1", "> 0")}
"""
        return self.board(rules, [(1, 6), (2, 3), (2, 4)], "023" + self.some("!", 0.3))
