"""Finds what moves in a world besides the agent: pieces, things, and variables that hold a cell."""

from collections.abc import Iterator
from typing import NamedTuple

from planner.analysis.move_geometry import offset_between
from planner.analysis.movers import follows_the_agent, is_chain
from planner.language.diagnostics import printable
from planner.language.domain import Thing
from planner.language.tree import Variable
from planner.model.problem import Problem
from planner.render.style.looks import words

_MOST_ENTRIES = 100  # A longer array of cells is a table, and not a crowd.


class DrawnMover(NamedTuple):
    variable: Variable  # Holds its cell, at the index `key`.
    key: int
    kind: str  # The name of its thing or its variable.
    tag: str  # What tells it from the others of its kind, as in a move's label.
    follows: bool  # Whether it only reacts to the moves of the agent, or of the head of its array.
    is_piece: bool = False  # Whether it takes up its cells.
    character: str = ""  # What the map draws it as.
    parts: tuple[tuple[int, int], ...] = ((0, 0),)  # Its cells, as rows and columns from the one it is at.

    @property
    def name(self) -> str:
        return f"{words(self.kind)} {self.tag}".strip()


def movers_of(problem: Problem) -> list[DrawnMover]:
    domain, movers = problem.domain, list[DrawnMover]()
    for variable in domain.variables.values():
        index, keys = variable.index, problem.keys(variable)
        if variable.type.kind != "cell" or variable is domain.here:
            continue
        follows = follows_the_agent(domain, variable)
        if index is None:
            movers.append(DrawnMover(variable, 0, variable.name, "", follows))
        elif variable.changes and index.kind != "cell" and len(keys) <= _MOST_ENTRIES:
            chained = is_chain(domain, variable)
            for key in keys:
                tag = problem.show(key, index).split()[-1]
                is_tail = chained and key != keys[0]
                movers.append(DrawnMover(variable, key, variable.name, tag, follows or is_tail))
    for thing in domain.things.values():
        movers += _moving_things(problem, thing)
    return movers


def _moving_things(problem: Problem, thing: Thing) -> Iterator[DrawnMover]:
    kind, piece = thing.type.name, thing.piece
    for attribute in (attribute for attribute in thing.cell_attributes if attribute.changes):
        own = attribute is thing.moving_cell
        follows = not own or (not piece and follows_the_agent(problem.domain, attribute))
        for number, item in enumerate(problem.map.things.get(kind, ())):
            tag = printable(problem.name_of(thing.type, number).removeprefix(kind))
            mover = DrawnMover(attribute, number, kind, tag, follows, own and bool(piece), item.character)
            if own and item.cells:
                parts = tuple(offset_between(problem, item.cells[0], cell) for cell in item.cells)
                mover = mover._replace(parts=parts)
            yield mover
