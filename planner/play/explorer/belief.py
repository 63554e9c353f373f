"""What an agent with a view believes: the map so far, where it is on it, and what it carries."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property

from planner.language.domain import Domain, Glyph, symbols_behind
from planner.language.tree import NONE, Given, Type, Variable, expressions_in
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import take_turn
from planner.play.explorer.known_map import PARKED, KnownMap
from planner.play.legend import appearance_of
from planner.play.observations import Appearance, LocalView, Position, PriorKnowledge, turned, window
from planner.play.variants import NOWHERE

NEARBY = 8  # Cells to each side. Most decisions need no more, so their cost does not grow with the map.
_AROUND = [(0, 0), *window(NEARBY)]


class Belief:
    """`known_map` holds each cell as it was first seen, and `state` what has changed since.

    A range such as `0..count(c: cell where c.gem)` therefore still counts the gems that have been taken.
    """

    def __init__(self, prior: PriorKnowledge) -> None:
        self.domain = domain = prior.domain
        starts = domain.characters_of("start")
        glyph = domain.legend[starts[0]] if starts else Glyph({}, (), {}, {}, NOWHERE)
        self._underfoot = Appearance(appearance_of(domain, glyph).fields)
        self.known_map = KnownMap(prior, self._underfoot)
        self.known_map.enter((0, 0), self._underfoot)
        self.surprises = 0  # How often a view has contradicted the belief.
        self.cost: int | float = 0
        self._cost_in_units = 0
        self.lost = False
        self._acts_locally = _acts_locally(domain)
        self._barred: set[Position] = set()  # Cells that it could not enter, for no visible reason.
        self._nearby: tuple[Position, Problem] | None = None
        self.state = self._before = self.problem.initial
        self._start_values = self.state.scalars
        # Whether more of the map can change a start value, as it does a count of what is left to collect.
        self._revises_start = not self._acts_locally or any(v.type.kind == "cell" for v in domain.scalars[1:])

    @cached_property
    def problem(self) -> Problem:
        in_use = {(0, 0), self.here, *self._changed()} if self._barred else set()
        return self.known_map.problem(without=self._barred - in_use)

    @property
    def nearby(self) -> Problem:
        """The problem on the cells around the agent, or the whole one if that is small or the rules need it."""
        if not self._acts_locally or self._barred or len(self.known_map.appearances) < len(_AROUND):
            return self.problem
        row, column = here = self.here
        if self._nearby is None or max(abs(a - b) for a, b in zip(self._nearby[0], here, strict=True)) > 3:
            around = [(row + down, column + across) for down, across in _AROUND]
            self._nearby = here, self.known_map.problem(only=[*around, *self._changed()])
        problem = self._nearby[1]
        values = zip(self.state.scalars, self.domain.scalars, strict=True)
        return problem if all(problem.fits(value, v.type) for value, v in values) else self.problem

    @property
    def here(self) -> Position:
        return self.known_map.position(self.state.here)

    @property
    def version(self) -> int:
        """Goes up with every new cell and every surprise."""
        return len(self.known_map.appearances) + self.surprises

    def at_goal(self) -> bool:
        return self.problem.interpreter.is_goal(self.state)

    def move(self, label: str) -> None:
        """Dead reckoning: the move is run on the remembered map."""
        problem = self.problem if "problem" in vars(self) else self.nearby
        if (turn := take_turn(problem, self.state, label)).refusal:
            turn = take_turn(self.problem, self.state, label)
        self._before, self.state, self.lost = self.state, turn.state, turn.lost
        self._cost_in_units += turn.cost
        self.cost = problem.cost_value(self._cost_in_units)

    def see(self, view: LocalView) -> list[Position]:
        """Takes in a view, and returns the positions that are new."""
        known_map, here = self.known_map, view.travelled or self.here
        self._check_last_move(here)
        heading = self.domain.game.heading
        quarters = self.state.scalars[self.domain.scalars.index(heading)] if heading else 0
        seen: dict[Position, Appearance | None] = {}
        for offset, sight in view.appearances.items():
            down, across = turned(offset, quarters)
            seen[here[0] + down, here[1] + across] = sight
        if not known_map.appearances.get(here):
            seen[here] = self._underfoot  # A view leaves out the agent's own cell.
        fresh = [position for position in seen if position not in known_map.appearances]
        self._make_room([at for at, sight in seen.items() if sight and not known_map.appearances.get(at)])
        self.state = State((known_map.cell(here), *self.state.scalars[1:]), self.state.changes)
        for position, sight in seen.items():
            if sight and (known := known_map.appearances.get(position)):
                self._correct(position, known, sight)
            elif sight or position not in known_map.appearances:
                known_map.enter(position, sight)
                self._forget_problems()
        if self._revises_start:
            self._revise_start()
        return fresh

    def supposing(self, cells: Mapping[Position, Appearance]) -> "Belief":
        """What it would believe if it had seen these cells too."""
        other = copy(self)
        other.known_map = self.known_map.copy()
        other._make_room(list(cells))
        for position, sight in cells.items():
            other.known_map.enter(position, sight)
        other._forget_problems()
        other._revise_start()
        return other

    def _revise_start(self) -> None:
        """A number keeps what the moves have added to it. Any other variable follows only if it is untouched."""
        problem, values = self.problem, list(self.state.scalars)
        starts = zip(self.domain.scalars, self._start_values, problem.initial.scalars, strict=True)
        for number, (variable, old, new) in list(enumerate(starts))[1:]:
            if variable.type.kind == "int" or values[number] == old:
                values[number] += new - old
            if not problem.fits(values[number], variable.type):
                values[number] = new
        self._start_values = problem.initial.scalars
        self.state = State(tuple(values), self.state.changes)

    def _check_last_move(self, here: Position) -> None:
        """A move may fail for a reason that is out of sight, such as a gate that needs every gem to be taken."""
        before, expected = self._before, self.here
        if here != expected:
            self.surprises += 1
            if here == self.known_map.position(before.here):
                self.state = before
                self._barred.add(expected)
                self._forget_problems()
        elif self._barred and self._progress(self.state) != self._progress(before):
            self._barred.clear()
            self._forget_problems()

    def _progress(self, state: State) -> object:
        """All of a state but the pose."""
        return state.changes, self.inventory(state)

    def inventory(self, state: State) -> list[int]:
        values = zip(state.scalars, self.domain.scalars, strict=True)
        return [value for value, variable in values if variable.type.kind not in ("cell", "direction")]

    def _correct(self, position: Position, known: Appearance, sight: Appearance) -> None:
        """Brings a known cell into line with what it looks like now."""
        cell, fields = self.known_map.cell(position), list(known.fields)
        for number, (field, value) in enumerate(zip(self.known_map.fields, sight.fields, strict=True)):
            if value == self.state.changes.get((field, cell), fields[number]):
                continue
            self.surprises += 1
            if field.changes and field not in self.domain.game.hidden:
                changes = {key: old for key, old in self.state.changes.items() if key != (field, cell)}
                changes |= {(field, cell): value} if value != fields[number] else {}
                self.state = State(self.state.scalars, changes)
            else:
                fields[number] = value
        if (now := Appearance(tuple(fields), sight.places, known.things)) != known:
            self.surprises += 1
            self.known_map.enter(position, now)
            self._forget_problems()

    def _changed(self) -> list[Position]:
        """The cells that moves have changed. Even a nearby map keeps them, since ranges may count them."""
        return [self.known_map.position(cell) for variable, cell in self.state.changes if variable.is_field]

    def _forget_problems(self) -> None:
        vars(self).pop("problem", None)
        self._nearby = None

    def _make_room(self, positions: list[Position]) -> None:
        known_map = self.known_map
        top, left, columns = known_map.top, known_map.left, known_map.columns
        if not known_map.make_room(positions):
            return

        def renumbered(value: int, type: Type | None) -> int:
            if type is None or type.kind != "cell" or value in (NONE, PARKED):
                return value
            return known_map.cell((value // columns + top, value % columns + left))

        def all_renumbered(values: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(map(renumbered, values, (variable.type for variable in self.domain.scalars)))

        self._start_values = all_renumbered(self._start_values)
        changes = {
            (variable, renumbered(index, variable.index)): renumbered(value, variable.type)
            for (variable, index), value in self.state.changes.items()
        }
        self.state = State(all_renumbered(self.state.scalars), changes)


def _acts_locally(domain: Domain) -> bool:
    """Whether no move depends on cells far away, through a quantifier or a value worked out from the map."""
    roots = [expr for action in domain.actions for expr in expressions_in(action.body)]
    for symbol in symbols_behind(roots):
        if isinstance(symbol, Given):
            roots += symbol.default or ()
        elif isinstance(symbol, Variable) and symbol.initial:
            roots.append(symbol.initial)
    return not any(root.has_loop() for root in roots)
