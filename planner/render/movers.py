"""Finds what moves in a world besides the agent: pieces, things, and variables that hold a cell."""

from collections.abc import Iterator
from typing import NamedTuple

from planner.language.domain import Action, Domain, Thing
from planner.language.movement import moving_cell
from planner.language.tree import NONE, Assign, For, Variable, statements_in
from planner.model.problem import Problem
from planner.render.style.looks import printable, words

_MOST_ENTRIES = 100  # A longer array of cells is a table, and not a crowd.


class Mover(NamedTuple):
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

    def cells(self, at: int, columns: int) -> list[int]:
        return [] if at == NONE else [at + down * columns + across for down, across in self.parts]


def movers_of(problem: Problem) -> list[Mover]:
    domain, movers = problem.domain, list[Mover]()
    for variable in domain.variables.values():
        index, keys = variable.index, problem.keys(variable)
        if variable.type.kind != "cell" or variable is domain.here:
            continue
        follows = _follows(domain, variable)
        if index is None:
            movers.append(Mover(variable, 0, variable.name, "", follows))
        elif variable.changes and index.kind != "cell" and len(keys) <= _MOST_ENTRIES:
            is_chain = _is_chain(domain, variable)
            for key in keys:
                tag = problem.show(key, index).split()[-1]
                movers.append(
                    Mover(variable, key, variable.name, tag, follows or (is_chain and key != keys[0]))
                )
    for thing in domain.things.values():
        movers += _moving_things(problem, thing)
    return movers


def _moving_things(problem: Problem, thing: Thing) -> Iterator[Mover]:
    kind, piece = thing.type.name, thing.piece
    for attribute in thing.attributes.values():
        if attribute.type.kind != "cell" or not (attribute.changes or (piece and attribute is piece.at)):
            continue
        own = attribute is (piece.at if piece else moving_cell(thing))
        follows = not own or (not piece and _follows(problem.domain, attribute))
        for number, item in enumerate(problem.map.things.get(kind, ())):
            tag = printable(problem.name_of(thing.type, number).removeprefix(kind))
            mover = Mover(attribute, number, kind, tag, follows, own and bool(piece), item.character)
            if own and item.cells:
                places = [divmod(cell, problem.columns) for cell in item.cells]
                top, left = places[0]
                mover = mover._replace(parts=tuple((row - top, column - left) for row, column in places))
            yield mover


def _follows(domain: Domain, variable: Variable) -> bool:
    steps = [action for action in domain.actions if _sets(action, domain.here)]
    return bool(steps) and all(_sets(action, variable) for action in steps)


def _is_chain(domain: Domain, array: Variable) -> bool:
    """Whether a loop copies entries into each other, as it does for the parts of a snake."""
    loops = (
        part for action in domain.actions for part in statements_in(action.body) if isinstance(part, For)
    )
    return any(
        isinstance(part, Assign)
        and part.variable is array is part.value.ref
        and part.value.args != (part.at,)
        for loop in loops
        for part in statements_in(loop.body)
    )


def _sets(action: Action, variable: Variable) -> bool:
    return any(isinstance(part, Assign) and part.variable is variable for part in statements_in(action.body))
