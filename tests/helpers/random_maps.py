"""Small random maps, solvable or not, of every bundled domain and example world."""

from contextlib import suppress
from functools import partial
from itertools import product
from random import Random

from helpers.support import ROOT
from helpers.worlds import World, native, reachable, scatter
from planner.language.diagnostics import InputError
from planner.maps.walls import drawing_of

MOST_STATES, MOST_PUZZLE_STATES = 4000, 600
# The blank, what every map has once, and what is scattered besides.
GRIDS = {
    "forest": (".", "ST", "-A||"),
    "maze": (".", "FHE", "#"),
    "octile": (".", "", "@T"),
    "sokoban": ("-", "@$.", "###*"),
    "treasure": (" ", "^$", "**T-~~~akodO"),
    "keys": (".", ">X", "##abcABC"),
    "ice": (".", "SX", "###*"),
    "teleports": (".", "SX11", "##abcABCPQ"),
    "cart": ("1", "SX", "0123456789"),
    "theseus": (".", "TMX", "#"),
}


def rules_of(name):
    bundled = ROOT / "domains" / name / f"{name}.rules"
    return (bundled if bundled.exists() else ROOT / "docs" / "examples" / f"{name}.rules").read_text("utf-8")


def _cell(random, rows, columns):
    return f"{random.randrange(rows)} {random.randrange(columns)}"


def _grid(name, random, rows, columns):
    blank, needed, extras = GRIDS[name]
    extras = random.choices(extras, k=random.randint(0, rows * columns * 2 // 5))
    lines = scatter(random, rows, columns, [*needed, *extras], blank)
    if name == "treasure":  # Its blank is a space, which would be lost at the end of a row.
        return "".join(f"*{line}~\n" for line in lines)
    ends = "".join(f"{end} = ({_cell(random, rows, columns)})\n" for end in ("start", "destination"))
    return native(lines) + ends * (name == "octile")


def _fellowship(random, rows, columns):
    cell, orcs, members = partial(_cell, random, rows, columns), random.randint(0, 3), random.randint(0, 4)
    lines = [f"{rows} {columns}", cell(), cell(), f"{orcs} {members}"]
    lines += [f"{cell()} {random.randint(0, 2)}" for _ in range(orcs)]
    return "\n".join(lines + [cell() for _ in range(2 * members)]) + "\n"


def random_map(name, seed):
    random = Random(seed)
    write = _fellowship if name == "fellowship" else partial(_grid, name)
    for _ in range(200):
        world = World(rules_of(name), write(random, random.randint(3, 6), random.randint(3, 7)))
        with suppress(InputError):  # Such as zones that overlap, or a start on a blocked cell.
            if len(reachable(world.problem(), MOST_STATES)) < MOST_STATES:
                return world
    raise AssertionError(f"no random map of {name} is accepted")


def _blocks(random, rows, columns, shapes):
    """A board with a block of each height and width that finds room, lettered from A."""
    cells = [["."] * columns for _ in range(rows)]
    for letter, (height, width) in zip("ABCDEFG", shapes, strict=False):
        top, left = random.randint(0, rows - height), random.randint(0, columns - width)
        if all(set(row[left : left + width]) == {"."} for row in cells[top : top + height]):
            for row in cells[top : top + height]:
                row[left : left + width] = letter * width
    return map("".join, cells)


def _some(random, rows, columns, needed, extras, most, blank="."):
    return scatter(
        random, rows, columns, [*needed, *random.choices(extras, k=random.randint(0, most))], blank
    )


def _ricochet(random):
    east, south = ([random.random() < 0.2 for _ in range(12)] for _ in range(2))
    return drawing_of(scatter(random, 3, 4, random.choice(["*ab", "*abc"])), east, south)


def _atomix(random):
    molecule = random.choice([["ab", "##"], ["a#", "a#"], ["ab", "a#"]])
    atoms = "".join(molecule).replace("#", "").upper()
    return map(str.__add__, _some(random, 3, 3, atoms, "#", 2), [*molecule, "##"])


def _pegs(random):
    """Played backwards from the goal, with now and then a stray peg."""
    cells, pegs = list(product(range(3), range(5))), {(1, 2)}
    for _ in range(random.randint(5, 40)):
        (row, column), (down, across) = (
            random.choice(sorted(pegs)),
            random.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]),
        )
        added = {(row + n * down, column + n * across) for n in (1, 2)}
        if added <= set(cells) - pegs:
            pegs = pegs - {(row, column)} | added
    pegs |= set(random.sample(cells, random.random() < 0.3))
    return ["".join("o" if (row, column) in pegs else "." for column in range(5)) for row in range(3)]


BOARDS = {
    "rushhour": lambda r: _blocks(r, 4, 4, [(1, 2), *r.choices([(1, 2), (2, 1), (2, 1), (3, 1)], k=5)]),
    "klotski": lambda r: _blocks(r, 3, 4, [(2, 2), *r.choices([(1, 1), (1, 1), (2, 1), (1, 2)], k=3)]),
    "ricochet": _ricochet,
    "atomix": _atomix,
    "tiles": lambda r: scatter(r, 2, 3, "12345_"),
    "lightsout": lambda r: _some(r, 2, r.randint(3, 4), "O", "O", 5),
    "pegs": _pegs,
    "boulders": lambda r: _some(r, 4, 4, "@Xo*", "#:oo", 5),
    "chainpush": lambda r: _some(r, 3, 4, "@$$..", "#*", 2, "-"),
    "vault": lambda r: _some(r, 3, 4, r.choice(["@abA", "@@aAbB"]), "#", 4),
    "mapf": lambda r: _some(r, 2, 3, "aAbB", "#", 1),
}


def random_puzzle(name, seed):
    random = Random(seed)
    solvable = random.random() < 0.7  # By chance alone, few would be.
    for _ in range(2000):
        world = World(rules_of(name), native(BOARDS[name](random)))
        with suppress(InputError):  # Such as a board of pegs with no centre.
            problem = world.problem()
            states = reachable(problem, MOST_PUZZLE_STATES)
            won = any(map(problem.interpreter.is_goal, states))
            if 1 < len(states) < MOST_PUZZLE_STATES and (won or not solvable):
                return world
    raise AssertionError(f"no random map of {name} is accepted")


PUZZLES = {name: partial(random_puzzle, name) for name in BOARDS}
MAPS = {name: partial(random_map, name) for name in ("fellowship", *GRIDS)}
