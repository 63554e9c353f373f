"""Finds the move that a key, a tap or a drag means, from what the rules' moves name and do."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from planner.analysis.move_geometry import offset_between, tried_point
from planner.language.tree import NONE
from planner.model.collisions import why_refused
from planner.model.interpreter import Refusal, Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.studio.options import SAME_WAY, Option, angle
from planner.studio.turns import labels_in_turn

_FEW_MOVES = 16  # So few that each gets a button, even while it does not apply.
_MOST_BUTTONS = 300
_ARROWS = {"ArrowUp": (-1, 0), "ArrowRight": (0, 1), "ArrowDown": (1, 0), "ArrowLeft": (0, -1)}


class Selection(NamedTuple):
    """The moves that a gesture may mean, the likeliest first, and the cell that is then selected."""

    options: Sequence[Option] = ()
    selected: int | None = None


class Position:
    """A state, and the cell of the thing that the player has selected in it."""

    def __init__(self, problem: Problem, state: State, selected: int | None) -> None:
        self.problem, self.state, self.selected = problem, state, selected
        self.is_won = problem.interpreter.is_goal(state)
        labels = [] if self.is_won else labels_in_turn(problem, state)
        self.options = [Option(problem, state, label) for label in labels]

    def of_cell(self, cell: int | None) -> list[Option]:
        named = (option for option in self.options if not option.geometry.is_agents)
        return [option for option in named if cell in option.geometry.subject]

    @cached_property
    def at_hand(self) -> list[Option]:
        """The moves of what is selected, or else those that need no selection."""
        if self.problem.domain.simultaneous:
            return self.options
        own = self.of_cell(self.selected) or [option for option in self.options if option.geometry.is_agents]
        return own or [option for option in self.options if self.is_steered and option.applies]

    @cached_property
    def is_steered(self) -> bool:
        """Whether a direction alone says what to move, as with sliding tiles, or movers that take turns."""
        directions = (
            o.geometry.direction for o in self.options if o.geometry.direction != NONE and o.applies
        )
        found = list(islice(directions, len(self.problem.domain.offsets) + 1))
        return len(set(found)) == len(found) > 0

    def after(self, option: Option) -> "Position":
        """What has moved stays selected, if the next move may need a selection."""
        assert isinstance(option.outcome, Step)
        position = Position(self.problem, option.outcome.state, None)
        if not (option.geometry.is_agents or position.is_steered or self.problem.domain.tick):
            position.selected = (option.travel or option.geometry.subject)[-1]
        return position

    def choose(self, gesture: Mapping[str, Any]) -> Selection:
        match gesture:
            case {"label": label}:
                return Selection([option for option in self.options if option.label == label], self.selected)
            case {"tap": cell}:
                return self._tap(cell)
            case {"drag": [source, target]}:
                own = self.of_cell(source)
                named = [option for option in own if option.geometry.target == target]
                way = offset_between(self.problem, source, target)
                return Selection(
                    named or _towards(own or self.at_hand, way), source if own else self.selected
                )
            case {"key": key}:
                return self._key(key)
        return Selection((), self.selected)

    def offer(self) -> dict[str, Any]:
        """What the page shows: a button for each move, the selection, and where it can go."""
        own = self.options if self.problem.domain.simultaneous else self.of_cell(self.selected)
        if len(self.options) <= _FEW_MOVES:
            listed = self.options
        else:
            listed = list(islice((option for option in own or self.options if option.applies), _MOST_BUTTONS))
        directed = (option.geometry for option in self.options if option.geometry.direction != NONE)
        return {
            "buttons": [(option.label, option.applies) for option in listed],
            "selection": own[0].geometry.subject if own else (),
            "movable": sorted({cell for move in directed for cell in move.subject}),
            "landings": sorted({cell for option in own if option.applies for cell in option.landing}),
        }

    def refusal(self, options: Sequence[Option]) -> dict[str, Any]:
        """Why none of the moves that were meant applies. Several actions may each have a reason."""
        reasons: dict[str, tuple[str, Refusal]] = {}
        for option in options:
            if isinstance(option.outcome, Refusal):
                reasons.setdefault(option.move.action.name, (option.label, option.outcome))
        lines = [
            f"{label} {'would lose' if refusal.lost else 'is refused'}: "
            + why_refused(self.problem, self.state, label, refusal)
            for label, refusal in reasons.values()
        ]
        return {"text": "\n".join(lines), "point": tried_point(self.problem, options[0].geometry)}

    def _tap(self, cell: int) -> Selection:
        own = self.of_cell(cell)
        landing = [option for option in self.at_hand if option.applies and cell in option.landing]
        if landing and not (own and landing[0].geometry.is_agents):
            return Selection(
                sorted(landing, key=lambda option: math.hypot(*option.offset or ())), self.selected
            )
        if len(own) == 1 and own[0].geometry.direction == NONE:
            return Selection(own, cell)
        if own:
            possible = [option for option in own if option.applies]
            again = self.selected in own[0].geometry.subject
            if len(possible) == 1 and (again or self.is_steered):
                return Selection(possible, cell)
            return Selection((), None if again else cell)
        origins = (option.geometry.subject or option.travel for option in self.at_hand)
        origin = next(filter(None, origins), (cell,))[0]
        return Selection(_towards(self.at_hand, offset_between(self.problem, origin, cell)), self.selected)

    def _key(self, key: str) -> Selection:
        if key in _ARROWS:
            if any(option.offset for option in self.at_hand):
                return Selection(_towards(self.at_hand, _ARROWS[key]), self.selected)
            if self.selected is None:
                return self._select_next(1)
            (row, column), (down, across) = divmod(self.selected, self.problem.columns), _ARROWS[key]
            cell = self.problem.cell_at(row + down, column + across)
            return Selection((), self.selected if cell == NONE else cell)
        if key in ("[", "]"):
            return self._select_next(1 if key == "]" else -1)
        if key == "Enter" and self.selected is not None:
            return self._tap(self.selected)
        typed = [option for text in (key, key.swapcase()) for option in self.options if option.label == text]
        if self.problem.domain.simultaneous:  # The turn says who moves, so the rest of the label is enough.
            typed = [option for option in self.options if option.label.endswith(key)]
        if not typed and (cells := self._named(key) or self._named(key.swapcase())):
            return Selection((), cells[0])
        return Selection(typed, None if key == "Escape" else self.selected)

    def _named(self, name: str) -> list[int]:
        for thing in self.problem.domain.things.values():
            for number in self.problem.extent(thing.type):
                if self.problem.name_of(thing.type, number) == name:
                    return self.problem.cells_of(self.state, thing.type, number)
        return []

    def _select_next(self, way: int) -> Selection:
        """Goes through what can move, in reading order if `way` is 1, and backwards if it is -1."""
        movable = sorted(
            {o.geometry.subject for o in self.options if not o.geometry.is_agents and o.applies}
        )[::way]
        now = next((n for n, cells in enumerate(movable) if self.selected in cells), -1)
        return Selection((), movable[(now + 1) % len(movable)][0] if movable else None)


def extended(problem: Problem, moves: Sequence[str], option: Option) -> list[str]:
    """The moves with one more. If it goes on with a slide that the rules can make in one move, they are joined."""
    joined = _joined(problem, moves, option) if moves and not problem.domain.simultaneous else None
    return [*moves[:-1], joined] if joined else [*moves, option.label]


def _joined(problem: Problem, moves: Sequence[str], option: Option) -> str | None:
    """One move that does, for less, what the last and the next do, if those differ only in their numbers."""
    last, outcome = problem.moves[moves[-1]], option.outcome
    if last.action is not option.move.action or not isinstance(outcome, Step):
        return None
    fixed = [n for n, parameter in enumerate(last.action.parameters) if not parameter.type.numeric]
    if len(fixed) == len(last.arguments) or any(last.arguments[n] != option.move.arguments[n] for n in fixed):
        return None
    before = problem.interpreter.replay(moves[:-1]).state
    assert before
    apart = problem.interpreter.replay([last.label, option.label], before).cost
    for label, step in problem.interpreter.successors(before):
        if step.state == outcome.state and step.cost < apart and problem.moves[label].action is last.action:
            return label
    return None


def _towards(options: Sequence[Option], way: tuple[int, int]) -> list[Option]:
    """The moves nearest to a direction, those nearest in length first. To go backwards, an agent first turns."""
    if way == (0, 0):
        return []
    angles = {option: angle(offset, way) for option in options if (offset := option.offset)}
    least = min(angles.values(), default=math.pi)
    near = [o for o, off in angles.items() if off < least + 1e-6 and (off < SAME_WAY or o.turns_to != NONE)]
    return sorted(near, key=lambda option: abs(math.hypot(*option.offset or ()) - math.hypot(*way)))
