"""Random worlds of the shapes that the search has shortcuts for, with the twists most likely to break them."""

from functools import partial
from random import Random

from helpers.worlds import World, native, reachable, scatter

MOST_STATES = 4000
HEAD = """\
domain {name}
directions {directions}
place exit
cell wall: bool
cell toll: 0..3 = 1
legend
    "."
    "#" wall
    "S" start
    "X" exit
    "0".."3" toll = digit
"""
WALK = "action step(d: direction)\n    move d\n    require not here.wall\n"


class Family:
    """Builds a rules file from parts, each there or not by chance."""

    def __init__(self, seed):
        self.random = Random(seed)

    def some(self, text, chance=0.3):
        return text if self.random.random() < chance else ""

    def one(self, *texts):
        return self.random.choice(texts)

    def costs(self):
        return self.one(
            *[""] * 4, "    cost here.toll\n", "    cost 0.5 + here.toll\n", "    cost 2 + d.row\n"
        )

    def world(self, name, rules, sizes, characters, diagonals=0.1):
        random = self.random
        head = HEAD.format(name=name, directions=8 if random.random() < diagonals else 4)
        rows, columns = random.choice(sizes)
        ground = random.choices("###0023", k=random.randint(0, rows * columns // 3))
        return World(head + rules, native(scatter(random, rows, columns, [*"SX", *characters, *ground])))

    def tokens(self):
        """Boxes that are pushed, and sometimes pulled, thrown, lost, made or swapped."""
        rules = f"""\
    "$" box
    "o" target
    "*" box target
    "_" pit
cell box, target, pit: bool
{WALK}    require not here.box
{self.some("    require not here.pit", 0.5)}
{self.costs()}
action push(d: direction)
    move d
    let beyond = {self.one(*["here + d"] * 5, "here + d + d", "here + left(d)", "here - d")}
    require here.box and not beyond.wall {self.some("and not beyond.box", 0.85)}
    {self.one(*["here.box = false"] * 7, "here.box = here.pit")}
    beyond.box = {self.one("true", "true", "true", "not beyond.pit")}
{self.some("    move opposite(d)", 0.15)}
{self.one("", "", "    cost 0", "    cost 3", "    cost beyond.toll")}
"""
        pull = "    require (here - d).box and not (here + d).wall and not (here + d).box\n"
        rules += self.some(
            f"action pull(d: direction)\n{pull}    (here - d).box = false\n    here.box = true\n    move d\n"
        )
        rules += self.some("action make\n    require here.pit and not exit.box\n    exit.box = true\n", 0.1)
        rules += self.some(
            "action double(d: direction)\n    move d\n    let far = here + d + d\n"
            "    require here.box and (here + d).box and not far.box and not far.wall\n"
            "    here.box = false\n    far.box = true\n",
            0.2,
        )
        covered = "all c: cell where c.target: c.box"
        goals = ["all c: cell where c.box: c.target", "count(c: cell where c.target and c.box) >= 1"]
        rules += f"goal {self.one(*[covered] * 5, *goals, f'here == exit and {covered}')}\n"
        pieces = self.one("$o", "$o", "$$oo", "$$o", "$*o", "$oo", "$$$oo") + self.some("_", 0.5)
        return self.world("tokens", rules, [(3, 4), (4, 4), (4, 5), (5, 5)], pieces)

    def marbles(self):
        """Tokens of two kinds in one field, moved from afar, by swapping, or only with a tool."""
        source, sink = self.one(
            ("here + d", "here + d + d"),
            ("here + d", "here"),
            ("here", "here + d"),
            ("here + d + d", "here + d"),
        )
        rules = f"""\
    "b" holds = ball
    "c" holds = crate
    "B" wanted = ball
    "C" wanted = crate
    "k" tool
type piece = nothing | ball | crate
cell holds: piece
cell wanted: piece?
cell tool: bool
var strong: bool
{WALK}{self.some("    require here.holds != crate", 0.7)}
{self.some("    strong = strong or here.tool", 0.7)}
{self.costs()}
action shift(d: direction)
    let one = {source}
    let other = {sink}
    let moved = one.holds
    require moved != nothing and not other.wall {self.some("and other.holds == nothing", 0.7)}
{self.some("    require strong or moved == ball")}
    one.holds = other.holds
    other.holds = moved
{self.some("    move to one", 0.4)}
{self.one("", "", "    cost 0", "    cost 2 if moved == crate else 0.5")}
goal {self.some("here == exit and")} all c: cell where c.wanted != none: c.holds == c.wanted
"""
        pieces = self.one("bB", "bBcC", "bbB", "bBc", "bbBB") + "k"
        return self.world("marbles", rules, [(1, 8), (2, 5), (3, 4)], pieces, diagonals=0)

    def slides(self):
        """A sliding puzzle, which overwrites the agent's cell unseen. A twist lets it stand on a tile."""
        rules = f"""\
    "a".."c" tile = letter
    "A".."C" wanted = letter
cell tile, wanted: 0..3
action slide(d: direction)
    require not (here + d).wall
    here.tile = (here + d).tile
    move d
    here.tile = 0
{self.costs()}\
"""
        twists = ["    move to exit", "    move east\n    cost 2", "    here.tile = (here + west).tile"]
        rules += self.some(f"action twist\n{self.one(*twists)}\n", 0.4)
        rules += "goal all c: cell where c.wanted > 0: c.tile == c.wanted\n"
        pieces = self.one("aAbB", "aAbB", "aAbBc", "aaAbB", "aAbBcC")
        return self.world("slides", rules, [(2, 4), (3, 3), (2, 5)], pieces, diagonals=0)

    def parcels(self):
        """Many facts to make true by carrying, with room for one parcel or more."""
        pick = "here.source != none and not taken[here.source] and held < room"
        take = "taken[here.source] = true\n{0}held += 1\n"
        drop = "here.home != none and taken[here.home] and not done[here.home]"
        leave = "done[here.home] = true\n{0}held -= 1\n"
        kinds = self.random.randint(2, 4)
        rules = f"""\
    "a".."{"abcd"[kinds - 1]}" source = letter
    "A".."{"ABCD"[kinds - 1]}" home = letter
    "m" source = p0, home = p1
    "!" trap
type parcel = {" | ".join(f"p{n}" for n in range(kinds))}
param room = {self.one(1, 1, 2, 2, 3)}
cell source, home: parcel?
cell trap: bool
var taken, done[parcel]: bool
var held: 0..room
{WALK}{self.costs()}\
{self.some("    require held == 0 or not here.trap")}
{self.some("    cost += held", 0.2)}
"""
        rules += self.some(
            "    if here.trap and done[p0]\n        done[p0] = false\n        taken[p0] = false\n"
        )
        if self.random.random() < 0.6:
            rules += (
                f"    if {drop}\n        {leave.format(' ' * 8)}    if {pick}\n        {take.format(' ' * 8)}"
            )
        else:
            rules += f"action take\n    require {pick}\n    {take.format(' ' * 4)}{self.some('    cost 0')}\n"
            rules += f"action leave\n    require {drop}\n    {leave.format(' ' * 4)}"
        rules += f"goal {self.some('here == exit and', 0.6)} all p: parcel: done[p]\n"
        pieces = "abcd"[:kinds] + "ABCD"[:kinds] + self.some("!", 0.6) + self.some("m") + self.some("a", 0.2)
        return self.world("parcels", rules, [(1, 12), (2, 7), (3, 5), (4, 4), (4, 5)], pieces)

    def couriers(self):
        """Things that are carried one at a time in a variable, and may share their cells."""
        homes = self.one(
            "exit", "cell(at.row, columns - 1 - at.column)", "cell(rows - 1 - at.row, 0)", "start"
        )
        rules = f"""\
    "m" item
    "!" trap
thing item(at: cell, home: cell = {homes})
    var done: bool
cell trap: bool
cell waiting: item? = first i: item where i.at == this
var load: item?
var heat: 0..{self.one(1, 2)}
{WALK}{self.costs()}\
{self.some("    heat = heat + 1 if here.trap else 0", 0.6)}
    if load != none and {self.one("load.home == here", "load.home == here", "distance(load.home, here) <= 1")}
        load.done = true
        load = none
    {self.one("if", "if", "elif")} {self.some("load == none and", 0.85)} here.waiting != none
        let found = here.waiting
        here.waiting = {self.one("none", "none", "load")}
        load = found
{self.some("    if here.trap and here.toll == 1 and load != none" + chr(10) + "        move to start", 0.15)}
goal {self.some("here == exit and", 0.6)} all i: item: i.done
"""
        pieces = "m" * self.random.randint(2, 4) + "!" * self.random.randint(0, 3)
        return self.world("couriers", rules, [(1, 10), (2, 6), (3, 5), (4, 5)], pieces)

    def lamps(self):
        """Many facts, of which one move may set several, or undo some."""
        change = self.one("true", "true", "true", "not {0}.lit")
        reach = self.one(
            ["here"], ["here"], ["here", "(here + d)"], ["(here + east)", "(here + west)", "here"]
        )
        lines = "".join(
            f"    if inside({c}) and {c}.lamp\n        {c}.lit = {change.format(c)}\n" for c in reach
        )
        rules = f"""\
    "l" lamp
    "L" lamp lit
    "!" trap
cell lamp, lit, trap: bool
let oldest = first c: cell where c.lamp
let newest = first c: cell where c.lamp and c > oldest
{WALK}{self.costs()}\
"""
        rules += self.some("    if here.trap\n        oldest.lit = false\n", 0.4)
        rules += self.some("    if here.trap\n        oldest.lit = true\n        newest.lit = true\n", 0.2)
        rules += self.some("    if here == newest\n        require oldest.lit\n", 0.2)
        rules += (
            self.some("action light(d: direction)\n" + self.one("", "    cost 0\n", "    cost 2\n")) + lines
        )
        every = "all c: cell where c.lamp: c.lit"
        others = ["count(c: cell where c.lit) >= 3", "all c: cell where c.lamp: c.lit == (c != oldest)"]
        rules += f"goal {self.some('here == exit and', 0.5)} {self.one(*[every] * 5, *others)}\n"
        pieces = "l" * self.random.randint(2, 5) + self.some("L") + self.some("!", 0.7)
        return self.world("lamps", rules, [(1, 9), (2, 6), (3, 4), (4, 5)], pieces)

    def coins(self):
        """A score for things that are used up, unless a twist brings one back or scores for nothing."""
        gain = self.one("1", "1", "here.toll", "1 + here.toll % 2")
        sign, first = self.one(("+", "0"), ("+", "0"), ("-", "purse"))
        rules = f"""\
    "c" coin
    "C" coin toll = 2
    "!" trap
cell coin, trap: bool
let oldest = first c: cell where c.coin
let coins = count(c: cell where c.coin)
let purse = sum(c: cell where c.coin, {gain.replace("here", "c")})
var score: 0..purse = {first}
{WALK}{self.costs()}\
    if here.coin
        here.coin = false
        score {sign}= {gain}
"""
        twists = ["oldest.coin = true", "oldest.coin = false", "score += 1", "score -= 1"]
        rules += self.some(f"    if here.trap\n        {self.one(*twists)}\n", 0.5)
        scores = ["score == purse", "score >= purse - 1"] if sign == "+" else ["score == 0", "score < 2"]
        left = [
            f"count(c: cell where c.coin) {test}" for test in ("== 0", "< 1", "<= 1", "== 2", "< coins - 1")
        ]
        gone = [
            "count(c: cell where not c.coin) >= rows * columns",
            "1 > count(c: cell where c.coin and c.toll > 1)",
        ]
        rules += f"goal {self.some('here == exit and')} {self.one(*scores * 4, *left, *gone)}\n"
        pieces = [*self.random.choices("ccC", k=self.random.randint(2, 5)), "!"]
        return self.world("coins", rules, [(1, 11), (2, 6), (3, 4), (4, 5)], pieces)

    def switches(self):
        """Gates that switches open and close, and goals that a switch can undo."""
        rules = f"""\
    "a".."c" switch = letter
    "A".."C" gate = letter
type colour = red | green | blue
cell switch, gate: colour?
var on[colour]: bool = {self.one("false", "false", "this == green")}
{WALK}{self.costs()}\
    require here.gate == none or on[here.gate] {self.some("!= (here.gate == blue)")}
{self.some("action press")}
    if here.switch != none
        on[here.switch] = {self.one("true", "not on[here.switch]")}
{
            self.some(
                "        if here.switch == blue"
                + chr(10)
                + "            on[red] = "
                + self.one("false", "true"),
                0.6,
            )
        }
goal {
            self.one(
                "here == exit",
                "all k: colour: on[k]",
                "here == exit and on[red] and not on[green]",
                "here == exit and all k: colour: on[k]",
                "here == exit or on[red] and on[blue]",
            )
        }
"""
        pieces = "abc" + "".join(self.random.choices("ABCa", k=self.random.randint(1, 5)))
        return self.world("switches", rules, [(2, 7), (3, 5), (4, 5), (5, 5)], pieces)

    def resources(self):
        """Cells that are cleared by spending something, or that give something."""
        at = self.one("(here + d)", "(here + d)", "(here + d + d)")
        rules = f"""\
    "R" rock
    "b" bomb
    "f" food
    "$" gold
cell tile: floor | rock | bomb | food | gold
var bombs: 0..2 = {self.one(0, 0, 1)}
var energy: 0..9 = 9
var rich, proud: bool
{WALK}{self.costs()}\
    require here.tile != rock
{self.some("    energy -= 1", 0.25)}
{self.some("    require not proud or here.toll != 2", 0.2)}
{self.some("    require not inside(here + left(d)) or (here + left(d)).tile != rock or here.toll != 3", 0.2)}
    if here.tile == bomb {self.some("and bombs < 2")}
        bombs += 1
        here.tile = {self.one("floor", "floor", "floor", "rock", "bomb")}
    elif here.tile == food
        energy = 9
    elif here.tile == gold
        rich = true
        here.tile = floor
action blast(d: direction)
    require {at}.tile == rock
    {self.one("bombs -= 1", "bombs -= 1", "require bombs > 0", "energy -= 3")}
    {at}.tile = {self.one("floor", "floor", "floor", "bomb", "food")}
{self.some("    proud = true", 0.4)}
{self.one("", "", "    cost 0", "    cost here.toll", "    cost 1 + bombs")}
goal {
            self.one(
                "here == exit",
                "rich and here == start",
                "rich and here == exit",
                "here == exit and proud",
                "here == exit and bombs > 0",
                "here == exit and not any c: cell: c.tile == rock",
            )
        }
"""
        pieces = "$" + "R" * self.random.randint(2, 5) + "b" * self.random.randint(1, 2) + self.some("f", 0.5)
        return self.world("resources", rules, [(1, 11), (2, 6), (3, 4), (3, 5)], pieces)

    def positions(self):
        """Nothing changes but the pose: one-way cells, teleports, slides, corners and headings."""
        heading = self.some("    require d != opposite(facing)\n    facing = d", 0.2)
        rules = f"""\
    ">" arrow = east
    "v" arrow = south
    "<" arrow = west
    "t" pad
cell arrow: direction?
cell pad: bool
cell twin = first c: cell where pad and c.pad and c {self.one("!=", ">")} this
action step(d: direction)
{self.some("    require here.arrow in (none, d)", 0.5)}
{self.some("    require not diagonal(d) or not (here + left(d)).wall and not (here + right(d)).wall", 0.5)}
{heading}
    move d
    require not here.wall
{self.costs() or self.some("    cost sqrt(2) if diagonal(d) else 1", 0.7)}
{self.some("    if here.twin != none" + chr(10) + "        move to here.twin", 0.4)}
"""
        rules += "var facing: direction\n" * bool(heading)
        leap = "action leap(d: direction)\n    move to {}\n    require not here.wall\n    cost {}\n"
        slide = "first c: ray(here, d) where not inside(c + d) or (c + d).wall"
        rules += self.some(leap.format(self.one("here + d + d", slide, "here.twin"), self.one(0, 1, 3)))
        rules += f"goal {self.one(*['here == exit'] * 4, 'chebyshev(here, exit) == 1', 'here.pad')}\n"
        rows, columns = self.one((1, 9), (4, 6), (7, 7), (9, 12))
        pieces = self.random.choices(">v<t####", k=self.random.randint(0, rows * columns // 4))
        return self.world("positions", rules, [(rows, columns)], pieces, diagonals=0.5)


def family_world(name, seed):
    """A world with few enough states for a search in Python. Most that have no plan are drawn again."""
    family = Family(seed)
    while True:
        world = getattr(family, name)()
        problem = world.problem()
        states = reachable(problem, MOST_STATES)
        solvable = any(map(problem.interpreter.is_goal, states))
        if len(states) < MOST_STATES and (solvable or family.random.random() < 0.1):
            return world


FAMILIES = {
    name: partial(family_world, name)
    for name in (
        "tokens",
        "marbles",
        "slides",
        "parcels",
        "couriers",
        "lamps",
        "coins",
        "switches",
        "resources",
        "positions",
    )
}
