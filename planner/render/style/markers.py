"""What stands on the ground: the agent, places, things and whatever else moves."""

from collections.abc import Iterable, Iterator
from itertools import chain, cycle
from typing import NamedTuple, TypeAlias

from planner.analysis.move_geometry import degrees_of, heading
from planner.language.diagnostics import printable
from planner.language.domain import Thing
from planner.language.tree import NONE, Given, Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.record import Frame
from planner.render.style import colours
from planner.render.style.colours import mix
from planner.render.style.letters import Letters
from planner.render.style.looks import Look, by_attributes, styled, words
from planner.render.style.movers import DrawnMover, movers_of

Items: TypeAlias = frozenset[tuple[str, int]]  # Things, each by its kind and its position.


class Marker(NamedTuple):
    cell: int
    look: Look
    mover: DrawnMover | None = None

    def cells(self, columns: int) -> list[int]:
        parts = self.mover.parts if self.mover else ((0, 0),)
        return [] if self.cell == NONE else [self.cell + down * columns + across for down, across in parts]

    @property
    def is_steered(self) -> bool:
        """Whether moves choose where it goes, so that it has a route of its own."""
        return self.mover is not None and not self.mover.follows


class Markers:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        domain = problem.domain
        self._colours = cycle((colours.TOKENS[2], colours.TOKENS[1], *colours.TOKENS[3:]))
        taken = domain.legend.keys() - domain.characters_of("start")
        symbol = next((mark for mark in "@&%" if mark not in taken), "@")
        self.agent = styled(domain, Look("agent", colours.AGENT, "circle", symbol), "part", "agent")
        self.path = styled(domain, Look("route"), "part", "path")
        self._letters, movers = Letters(problem), movers_of(problem)
        self._spare_colours = self._letters.spare_colours()
        # Each kind's look before any hint.
        followers = [mover.kind for mover in movers if mover.follows and mover.variable.index is None]
        self._kinds = {name: self._lettered(name, "triangle") for name in followers}
        shapes = cycle(("diamond", "circle", "hexagon", "triangle"))
        self._kinds |= {name: self._lettered(name, next(shapes)) for name in domain.things}
        self._chosen = {p.type.name for action in domain.actions for p in action.parameters}
        self._movers = [(mover, self._mover(mover)) for mover in movers]
        self._places = {given: self._place(given) for given in domain.places.values()}
        self._fixed = list(self._fixed_markers())
        self._flags = {
            attribute: name
            for name, thing in domain.things.items()
            for attribute in thing.attributes.values()
            if attribute.type.kind == "bool"
        }
        self._standing: tuple[tuple[Items, Items], list[Marker]] | None = None

    def standing(self, state: State) -> list[Marker]:
        """Places, and things that stay where they are. It is the same list for as long as it holds."""
        scalars = zip(self.problem.domain.scalars, state.scalars, strict=True)
        held = frozenset((v.type.name, value) for v, value in scalars if v.type.kind == "thing")
        done = frozenset((self._flags[v], item) for v, item in state.changes if v in self._flags)
        if self._standing is None or self._standing[0] != (held, done):
            things = (self._items(thing, held, done) for thing in self.problem.domain.things.values())
            self._standing = (held, done), list(chain(self._fixed, *things))
        return self._standing[1]

    def moving(self, state: State, opponent: int | None = None) -> list[Marker]:
        """The same markers for every state, each on `NONE` while it is off the map."""
        problem = self.problem
        markers = [Marker(problem.value(state, m.variable, m.key), look, m) for m, look in self._movers]
        if place := problem.domain.game.opponent:
            cell = problem.given(place) if opponent is None else opponent
            markers.append(Marker(cell, self._places[place]))
        return markers

    def journeys(self, frames: Iterable[Frame]) -> list[tuple[Marker, ...]]:
        """For each mover but the agent, its marker at every step."""
        return list(zip(*(self.moving(frame.state, frame.opponent) for frame in frames), strict=True))

    def carried(self, state: State) -> list[Look]:
        """The things that variables name."""
        return [
            self._numbered(variable.type.name, value)
            for variable, value in zip(self.problem.domain.scalars, state.scalars, strict=True)
            if variable.type.kind == "thing" and value != NONE
        ]

    def of_character(self, character: str) -> list[Look]:
        """What a character of the legend puts on its cell."""
        domain = self.problem.domain
        glyph = domain.legend[character]
        places = [self.agent if n == "start" else self._places[domain.places[n]] for n in glyph.places]
        return [*places, *(self._drawn_as(domain.things[name], character) for name in glyph.things)]

    def of_kind(self, name: str) -> Look:
        """What a thing of some kind looks like, its attributes aside."""
        return styled(self.problem.domain, self._kinds[name], "thing", name)

    def degrees(self, state: State) -> float | None:
        """Which way the agent faces, clockwise from north."""
        direction = heading(self.problem, state)
        return None if direction == NONE else degrees_of(self.problem.domain.direction, direction)

    def degrees_of_mover(self, mover: DrawnMover | None, state: State) -> float | None:
        """Which way a simultaneous mover faces, if it has a variable for that."""
        domain = self.problem.domain
        if not (mover and domain.simultaneous and mover.variable is domain.simultaneous.position):
            return None
        attributes = domain.things[mover.kind].attributes.values()
        facing = next((a for a in attributes if a.changes and a.type.kind == "direction"), None)
        direction = self.problem.value(state, facing, mover.key) if facing else NONE
        return None if direction == NONE else degrees_of(domain.direction, direction)

    def _fixed_markers(self) -> Iterator[Marker]:
        problem, domain = self.problem, self.problem.domain
        for given in domain.givens.values():
            if given.is_list and given.type.kind == "cell":
                look = Look(words(given.name), colours.MUTED, "dot", "+")
                yield from (Marker(cell, look) for cell in problem.items(given) if cell != NONE)
        for given, look in self._places.items():
            is_idle = given.name == "start" and not domain.has_agent  # Its ring would pass for an agent's.
            if not is_idle and given is not domain.game.opponent and problem.given(given) != NONE:
                yield Marker(problem.given(given), look)

    def _items(self, thing: Thing, held: Items, done: Items) -> Iterator[Marker]:
        """A thing is solid on its first cell and hollow on its others, until it has been dealt with."""
        problem = self.problem
        cells = [a for a in thing.cell_attributes if not (thing.piece and a is thing.piece.at)]
        fixed = [attribute for attribute in cells if not attribute.changes]
        own = {m.key: look for m, look in self._movers if m.kind == thing.type.name and not m.follows}
        for item in problem.extent(thing.type) if fixed else ():
            look, key = own.get(item) or self._numbered(thing.type.name, item), (thing.type.name, item)
            for attribute in fixed:
                if (cell := problem.table(attribute)[item]) == NONE:
                    continue
                if attribute is thing.position and fixed == cells:
                    yield Marker(cell, look._replace(faded=key in held or key in done))
                else:
                    yield Marker(cell, self._second(look, attribute)._replace(hollow=key not in done))

    def _second(self, look: Look, attribute: Variable) -> Look:
        symbol = look.symbol.swapcase() if look.symbol != look.symbol.swapcase() else attribute.name[0]
        label = symbol if look.label == look.symbol != look.symbol.swapcase() else look.label
        return look._replace(name=f"{look.name}'s {words(attribute.name)}", symbol=symbol, label=label)

    def _numbered(self, name: str, item: int) -> Look:
        """A thing carries its number if it has another cell to be matched with, or can change."""
        thing = self.problem.domain.things[name]
        look = self._of_thing(self._kinds[name], thing, item)
        if len(thing.cell_attributes) > 1 or any(a.changes for a in thing.attributes.values()):
            return look._replace(label=f"{look.label[:1]}{item + 1}", number=item + 1)
        return look

    def _mover(self, mover: DrawnMover) -> Look:
        """Each that a move can choose has a colour of its own, and the name that moves call it by."""
        domain, thing = self.problem.domain, self.problem.domain.things.get(mover.kind)
        if thing and mover.follows:
            look = self._numbered(mover.kind, mover.key)
            if mover.variable is thing.moving_cell:
                return look
            return self._second(look, mover.variable)._replace(hollow=True)
        if thing:
            look = self._plain(thing, mover.character)
            if mover.kind in self._chosen:
                colour = self._letters.colour(mover.character) or next(self._spare_colours)
                look = look._replace(colour=colour, symbol=mover.tag, label=mover.tag)
            return self._of_thing(look, thing, mover.key)
        if mover.kind not in self._kinds or not mover.follows:  # Those that follow share a colour.
            self._kinds[mover.kind] = Look(words(mover.kind), next(self._spare_colours), "circle")
        symbol = mover.kind[0] + mover.tag[:2]
        look = self._kinds[mover.kind]._replace(symbol=symbol, label=mover.tag[:3] or symbol)
        return styled(domain, look, "variable", mover.kind)

    def _of_thing(self, look: Look, thing: Thing, item: int) -> Look:
        """A look after one thing's attributes, and the hints about it."""
        problem, kind = self.problem, thing.type.name
        look = by_attributes(
            look, thing, {name: problem.table(a)[item] for name, a in thing.attributes.items()}
        )
        return styled(problem.domain, look, "thing", kind, problem.map.things[kind][item].character)

    def _drawn_as(self, thing: Thing, character: str) -> Look:
        name = thing.type.name
        look = self._plain(thing, character) if thing.moving_cell else self._kinds[name]
        look = by_attributes(look, thing, self.problem.domain.legend[character].things[name])
        return styled(self.problem.domain, look, "thing", name, character)

    def _plain(self, thing: Thing, character: str) -> Look:
        """A thing that moves, as far as its character says what it looks like."""
        look = self._kinds[thing.type.name]
        look = look._replace(shape="square" if thing.piece and thing.piece.joined else "circle")
        if colour := self._letters.colour(character):
            return look._replace(colour=colour, symbol=printable(character), label=printable(character))
        return look

    def _place(self, given: Given) -> Look:
        domain, name = self.problem.domain, given.name
        if name == "start":
            look = Look(name, mix(self.agent.colour or colours.AGENT, colours.PAPER, 0.4), "ring", "S")
        elif given is domain.goal_place:
            look = Look(words(name), colours.GOAL, "star", name[0].upper())
        elif given is domain.game.opponent:
            look = Look(words(name), colours.DANGER, "triangle", name[0].upper())
        else:
            look = self._lettered(name, "hexagon")._replace(hollow=True)
        marks = domain.characters_of(name)
        if marks and marks[0].isalpha():
            look = look._replace(symbol=printable(marks[0]))
        return styled(domain, look, "place", name)

    def _lettered(self, name: str, shape: str) -> Look:
        marks = self.problem.domain.characters_of(name) if name in self.problem.domain.things else []
        symbol = printable(marks[0] if marks else name[0])
        return Look(words(name), next(self._colours), shape, symbol, label=symbol)
