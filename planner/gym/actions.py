"""Numbers the moves so that every level of a size has the same actions."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from planner.language.diagnostics import InputError
from planner.language.domain import Action, Domain, Move, symbols_behind
from planner.language.tree import NONE, Given, Op, Type
from planner.machine.stepper import Numbering
from planner.model.problem import Problem

_MOST_ACTIONS = 5_000_000


class _Block(NamedTuple):
    """The actions of one `action`: every combination of its parameters' values, the last changing fastest."""

    first: int
    ranges: list[range]
    strides: list[int]


class ActionNumbers:
    """A cell counts along the rows of the planes. A piece goes by its anchor's cell, other things by number."""

    def __init__(
        self, domain: Domain, shape: tuple[int, int], samples: Sequence[Problem], in_games: bool
    ) -> None:
        self._shape, self._in_games = shape, in_games
        self._blocks: dict[str, _Block] = {}
        self.count = 0
        for action in domain.actions:
            if in_games or not action.games_only:
                self._add(action, [self._range(parameter.type, samples) for parameter in action.parameters])
        if not self.count:
            raise InputError(f"the rules of {domain.name} have no move on maps of this size")

    def moves_of(self, problem: Problem) -> dict[str, Move]:
        return problem.game_moves if self._in_games else problem.moves

    def numbering(self, problem: Problem) -> Numbering:
        width, domain = self._shape[1], problem.domain
        cells = [row * width + column for row in range(problem.rows) for column in range(problem.columns)]
        bases, pieces = [], []
        for label, action, arguments in self.moves_of(problem).values():
            base, ranges, strides = self._blocks[action.name]
            named = []
            for parameter, value, values, stride in zip(
                action.parameters, arguments, ranges, strides, strict=True
            ):
                type = parameter.type
                if value == NONE and type.optional:
                    base += stride * len(values)
                elif type.kind == "thing" and (piece := domain.exclusive_piece(type.name)):
                    named.append((piece.at, value, stride))
                elif type.kind == "cell":
                    base += stride * cells[value]
                elif value in values:
                    base += stride * (value - values.start)
                else:
                    title = f"the move `{label}` of this level has no action"
                    hint = f"`{parameter.name}` has room for {len(values)} values; raise `rows` and `cols`"
                    raise InputError(title, problem.map.span, hint=hint)
            bases.append(base)
            pieces.append(named)
        return Numbering(bases, pieces, cells)

    def _add(self, action: Action, ranges: list[range]) -> None:
        sizes = [len(values) + p.type.optional for p, values in zip(action.parameters, ranges, strict=True)]
        strides = [prod(sizes[position + 1 :]) for position in range(len(sizes))]
        self._blocks[action.name] = _Block(self.count, ranges, strides)
        self.count += prod(sizes)
        if self.count > _MOST_ACTIONS:
            hint = "each cell or thing among the parameters multiplies them by the number of cells"
            raise InputError(f"there would be over {_MOST_ACTIONS:,} actions", action.span, hint=hint)

    def _range(self, type: Type, samples: Sequence[Problem]) -> range:
        cells = prod(self._shape)
        if type.kind == "cell":
            return range(cells)
        seen = [problem.extent(type) for problem in samples]
        if type.kind == "thing":
            seen.append(range(cells))
        elif not self._is_settled(type, samples):
            seen.append(range(cells + 1))  # Most such ranges count something on the map.
        return range(min(values.start for values in seen), max(values.stop for values in seen))

    def _is_settled(self, type: Type, samples: Sequence[Problem]) -> bool:
        """Whether no other level can have a value that the samples lack."""
        if type.fixed_values() is not None or not type.bounds:
            return True
        roles = {s.role if isinstance(s, Given) else "map" for s in symbols_behind(type.bounds)}
        ranges_over_map = any(part.op is Op.EVERY for bound in type.bounds for part in bound.walk())
        is_full = any((problem.rows, problem.columns) == self._shape for problem in samples)
        return is_full and roles <= {"size"} and not ranges_over_map
