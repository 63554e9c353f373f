"""Small random maps, solvable or not, of every bundled domain and example world."""

from contextlib import suppress
from functools import partial
from random import Random

from support import ROOT
from worlds import World, native, reachable, scatter

from planner.language.diagnostics import InputError

MOST_STATES = 4000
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


MAPS = {name: partial(random_map, name) for name in ("fellowship", *GRIDS)}
