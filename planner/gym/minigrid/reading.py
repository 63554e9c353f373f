"""Reads a live MiniGrid environment as a problem and a state of the `minigrid` rules."""

from typing import Any, NamedTuple

from planner.gym.minigrid.missions import Mission, position, refusal
from planner.language.diagnostics import Source, Span
from planner.language.domain import Domain
from planner.language.tree import NONE
from planner.maps.map import Item, Map, new_table
from planner.model.problem import Problem
from planner.model.state import State

_GROUNDS = {"Wall": "wall", "Floor": "floor", "Lava": "lava", "Goal": "exit"}
_ITEMS = ("Key", "Ball", "Box")
_SPAN = Span(Source("the MiniGrid environment", ""), 1)


class Scenery(NamedTuple):
    """All that no action changes, with values as the rules encode them."""

    rows: int
    columns: int
    layers: dict[str, list[int]]
    items: list[dict[str, int]]
    parameters: dict[str, int]


class Reading:
    """One look at an environment. `known` are the items of an earlier look, which keep their numbers."""

    def __init__(self, env: Any, mission: Mission, domain: Domain, known: list[Any]) -> None:
        self._env, self._mission, self._domain = env, mission, domain
        cells = env.grid.width * env.grid.height
        self._layers = {name: [0] * cells for name in ("ground", "paint", "marked")}
        self._doors: dict[int, Any] = {}
        self._lying: dict[int, Any] = {}
        for cell, thing in enumerate(env.grid.grid):
            if thing is not None:
                self._place(cell, thing)
        for pair, ground in mission.grounds:
            self._layers["ground"][self._cell(pair)] = self._code("ground", ground)
        for pair in mission.marks:
            self._layers["marked"][self._cell(pair)] = 1
        present = [item for outer in (*self._lying.values(), env.carrying) for item in self._nested(outer)]
        self.items = known if all(item in known for item in present) else present

    def scenery(self) -> Scenery:
        mission, grid = self._mission, self._env.grid
        items = []
        for item in self.items:
            looks = {"kind": self._code("kind", item.type), "hue": self._code("hue", item.color)}
            items.append(looks | {"holds": self._number(item.contains), "wanted": item in mission.targets})
        earlier = next((cell for cell, door in self._doors.items() if door is mission.earlier_door), NONE)
        name = self._domain.givens["mission"].type.values.index(mission.name)
        parameters = {"mission": name, "strict": mission.strict, "earlier_door": earlier}
        return Scenery(grid.height, grid.width, self._layers, items, parameters)

    def problem(self) -> Problem:
        """The problem that starts from what is seen now."""
        rows, columns, layers, items, parameters = self.scenery()
        map, doors = Map(self._domain, rows, columns, _SPAN), self._door_states()
        map.layers = {name: new_table(values) for name, values in layers.items()}
        map.layers["door"] = new_table([doors.get(cell, NONE) for cell in range(rows * columns)])
        places = zip(items, self._item_cells(), strict=True)
        map.things["item"] = [Item({**attributes, "at": cell}, _SPAN) for attributes, cell in places]
        map.values = {**parameters, **self._scalars()}
        map.values["start"] = map.values.pop("here")
        return Problem(map)

    def state(self, problem: Problem) -> State:
        """For a problem with the same scenery."""
        door, at = self._domain.fields["door"], self._domain.things["item"].attributes["at"]
        values = {(door, cell): state for cell, state in self._door_states().items()}
        values |= {(at, number): cell for number, cell in enumerate(self._item_cells())}
        changes = {key: value for key, value in values.items() if value != problem.table(key[0])[key[1]]}
        scalars = self._scalars()
        return State(tuple(scalars[variable.name] for variable in self._domain.scalars), changes)

    def ending(self) -> bool | None:
        """True if the episode has been won, and False if lost, as far as the environment shows it."""
        env, mission = self._env, self._mission
        ground = self._domain.fields["ground"].type.values[self._layers["ground"][self._cell(env.agent_pos)]]
        if ground in ("exit", "lava"):
            return ground == "exit"
        if env.step_count == 0:
            return None
        if mission.name == "face_mark" and position(env.front_pos) in mission.marks:
            return True
        is_wanted = env.carrying in mission.targets
        if mission.name == "fetch_item" and env.carrying and (is_wanted or mission.strict):
            return is_wanted
        if mission.name == "open_door" and any(door.is_open for door in mission.targets):
            return mission.earlier_door is None or bool(mission.earlier_door.is_open)
        return None

    def _place(self, cell: int, thing: Any) -> None:
        kind = type(thing).__name__
        if kind == "Door":
            self._doors[cell] = thing
            self._layers["paint"][cell] = self._code("paint", thing.color)
            self._layers["marked"][cell] = thing in self._mission.targets
        elif kind in _GROUNDS or self._mission.fixed_items:
            self._layers["ground"][cell] = self._code("ground", _GROUNDS.get(kind, "wall"))
        else:
            self._lying[cell] = thing

    def _nested(self, item: Any) -> list[Any]:
        """An item, and whatever is boxed in it."""
        if item is None:
            return []
        if (kind := type(item).__name__) not in _ITEMS:
            raise refusal(self._env, f"it has a `{kind}` where a key, a ball or a box could be")
        return [item, *self._nested(item.contains)]

    def _scalars(self) -> dict[str, int]:
        env = self._env
        return {
            "here": self._cell(env.agent_pos),
            "facing": (int(env.agent_dir) + 1) % 4,  # MiniGrid counts from east.
            "carrying": self._number(env.carrying),
            "won": int(self.ending() is True),
        }

    def _door_states(self) -> dict[int, int]:
        return {
            cell: self._code("door", "open" if door.is_open else "locked" if door.is_locked else "closed")
            for cell, door in self._doors.items()
        }

    def _item_cells(self) -> list[int]:
        cells = {item: cell for cell, item in self._lying.items()}
        return [cells.get(item, NONE) for item in self.items]

    def _number(self, item: Any) -> int:
        return NONE if item is None else self.items.index(item)

    def _cell(self, pair: Any) -> int:
        x, y = position(pair)
        return y * int(self._env.grid.width) + x

    def _code(self, name: str, value: str) -> int:
        """The number of an enumeration's value, for a cell field or an item's attribute."""
        variable = self._domain.fields.get(name) or self._domain.things["item"].attributes[name]
        if value not in variable.type.values:
            raise refusal(self._env, f"the rules know no `{value}`")
        return variable.type.values.index(value)
