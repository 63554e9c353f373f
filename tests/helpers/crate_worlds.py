"""Worlds in which crates are pushed, with room for more rules."""

from helpers.worlds import World, native

CRATES = """
domain crates
cell wall, spot, mud, crate: bool
{declarations}
legend
    "-"
    "#" wall
    "~" mud
    "S" start
    "x" spot
    "c" crate
    "*" crate spot
action walk(d: direction) as u r d l
    move d
    require not here.wall and not here.crate
{walk}
action push(d: direction) as U R D L
    move d
    require here.crate and not (here + d).wall and not (here + d).crate
    here.crate = false
    (here + d).crate = true
{push}
goal {goal}
"""
COVERED = "all c: cell where c.spot: c.crate"
PULL = """
action pull(d: direction)
    let behind = here - d
    require behind.crate and not here.crate and not (here + d).wall and not (here + d).crate
    behind.crate = false
    here.crate = true
    move d
"""


def crates(rows, declarations="", walk="", push="", goal=COVERED):
    return World(CRATES.format(declarations=declarations, walk=walk, push=push, goal=goal), native(rows))
