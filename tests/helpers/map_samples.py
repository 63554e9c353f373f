"""Sample files of every format, and a way to compare what was read from them."""

import pytest

from helpers.support import ROOT
from planner.language.diagnostics import InputError
from planner.loading import loads

DOMAINS = ROOT / "domains"

# Every construct that a map can give a value to.
WORKSHOP = """\
domain workshop
type colour = red | green | blue
place exit, spare?
param size = 3
param speed = 0.5
param route: list of cell = [cell(0, 0)]
thing crate(at: cell, weight: int = 1, tint: colour = red)
    var packed: bool
cell wall: bool
cell depth: -300..70000 = 7
cell shade: 0..99 = this.row + 1
cell paint: colour?
var facing: direction
var has[colour]: bool
var held: crate?

legend
    "."
    "#" wall
    "@" start
    ">" start facing = east
    "X" exit
    "c" crate
    "C" crate weight = 9
    "1".."3" depth = digit
    "D" depth = 70000
    "s" shade = 50
    "\N{DECIDUOUS TREE}" wall

action step(d: direction) as U R D L
    move d
    require not here.wall

goal here == exit
"""


def example(name):
    return (DOMAINS / name).read_text(encoding="utf-8")


def contents(problem):
    """Everything that was read, by name."""
    domain = problem.domain
    tables = {(v.name, v.index and v.index.name): list(problem.table(v)) for v in domain.tables}
    return domain.name, problem.rows, problem.columns, problem.map.values, problem.map.present, tables


def field(problem, name):
    return list(problem.table(problem.domain.fields[name]))


def refusal(text, **options):
    with pytest.raises(InputError) as caught:
        loads(text, **options)
    return caught.value


def place_of(error):
    return error.line, error.column
