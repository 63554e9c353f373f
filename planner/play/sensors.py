"""Turns the true game into observations."""

from planner.analysis.move_geometry import offset_between
from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.game import Game
from planner.play.observations import (
    Appearance,
    FullView,
    LocalView,
    Observation,
    Position,
    PriorKnowledge,
    SeenThing,
    turned,
    visible_fields,
    window,
)
from planner.play.variants import unchecked


def prior_knowledge(problem: Problem) -> PriorKnowledge:
    domain = problem.domain
    told = [given for given in domain.givens.values() if given.role == "param"]
    names = {symbol.name for symbol in (*told, *domain.scalars) if symbol.type.kind != "cell"}
    heading = domain.game.heading and domain.game.heading.name
    values = {name: value for name, value in problem.map.values.items() if name in names and name != heading}
    return PriorKnowledge(unchecked(domain), values)


class Sensors:
    def __init__(self, game: Game) -> None:
        self._game, self._problem = game, game.problem
        problem, domain = game.problem, game.problem.domain
        self._fields = visible_fields(domain)
        self._places: dict[int, list[str]] = {}
        for name, place in domain.places.items():
            if name != "start" and place is not domain.game.opponent:
                self._places.setdefault(problem.given(place), []).append(name)
        self._things_move = any(t.position and t.position.changes for t in domain.things.values())
        self._things = self._locate_things(problem.initial)

    def observe(self) -> Observation:
        game = self._game
        if game.rules.view is None:
            return FullView(game.hidden.apparent, game.now.state, game.now.opponent, game.now.revealed)
        return self.view()

    def view(self) -> LocalView:
        problem, now = self._problem, self._game.now
        if self._things_move:
            self._things = self._locate_things(now.state)
        cells = self.cells_in_view()
        for cell in now.revealed:  # A bump may throw the agent out of sight of what it hit.
            cells[turned(offset_between(problem, now.state.here, cell), -self._heading(now.state))] = cell
        appearances = {at: None if cell == NONE else self._appearance(cell) for at, cell in cells.items()}
        travelled = offset_between(problem, problem.start, now.state.here)
        return LocalView(appearances, turned(travelled, -self._heading(problem.initial)))

    def cells_in_view(self) -> dict[Position, int]:
        row, column = divmod(self._game.now.state.here, self._problem.columns)
        heading = self._heading(self._game.now.state)
        offsets = ((position, turned(position, heading)) for position in window(self._game.rules.view or 0))
        return {at: self._problem.cell_at(row + down, column + across) for at, (down, across) in offsets}

    def _locate_things(self, state: State) -> dict[int, list[SeenThing]]:
        problem = self._problem
        found: dict[int, list[SeenThing]] = {}
        for kind, thing in problem.domain.things.items():
            shown = {name for name, attribute in thing.attributes.items() if attribute.type.kind != "cell"}
            for number, item in enumerate(problem.map.things.get(kind, ())):
                attributes = tuple(sorted(pair for pair in item.attributes.items() if pair[0] in shown))
                cells = [problem.value(state, thing.position, number)] if thing.position else []
                for cell in problem.cells_of(state, thing.type, number) if thing.piece else cells:
                    found.setdefault(cell, []).append((kind, attributes))
        return found

    def _heading(self, state: State) -> int:
        heading = self._game.rules.heading
        return self._problem.value(state, heading) if heading else 0

    def _appearance(self, cell: int) -> Appearance:
        places, opponent = self._places.get(cell, []), self._game.rules.opponent
        if opponent and cell == self._game.now.opponent:
            places = [*places, opponent.name]
        fields = tuple(self._apparent(field, cell) for field in self._fields)
        return Appearance(fields, tuple(sorted(places)), tuple(sorted(self._things.get(cell, ()))))

    def _apparent(self, field: Variable, cell: int) -> int:
        value = self._game.now.state.changes.get((field, cell))
        return int(self._game.hidden.apparent.table(field)[cell] if value is None else value)
