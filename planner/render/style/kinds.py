"""Sorts the cells of a state into kinds, a kind being the layers that hold there.

A map's kinds are one string with a character a cell, so that even a million cells need no object each, and
`str.translate` and regular expressions can do the drawing.
"""

from collections.abc import Mapping, Sequence
from itertools import count, islice
from typing import NamedTuple

from planner.language.tree import Expr, Op, Variable
from planner.model.changes import changes_between
from planner.model.frames import Frame, or_false
from planner.model.problem import Problem
from planner.model.state import State
from planner.render.style.layers import CellLayer, is_category, is_mark, layers_of, shown_number
from planner.render.style.letters import Letters
from planner.system.limits import interruptible

OFF_MAP = "\0"
_HEAT_LEVELS = 16
_LONGEST_NUMBER = 3


class CellKind(NamedTuple):
    layers: tuple[int, ...] = ()
    number: str = ""
    heat: float = 0  # Where the number lies between the least and the greatest.
    letters: tuple[str, ...] = ()  # For each layer, the letter that its field holds, if any.


class CellKinds:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.letters = Letters(problem)
        self.layers = layers_of(problem, self.letters.fields)
        self.number = shown_number(problem, self.letters.fields)
        self.range: tuple[int, int] | None = None  # Of the number, if it is drawn as a gradient.
        if self.number and not is_mark(problem, self.number) and not is_category(problem, self.number):
            values = set(interruptible(problem.table(self.number)))
            self.range = min(values), max(values)
        self.all = [CellKind()]  # By the code of their character. The first stands for `OFF_MAP`.
        self._codes: dict[CellKind, str] = {}
        evaluator = problem.evaluator
        self._this = evaluator.slot(problem.domain.this)
        self._tests = [or_false(evaluator.compile(layer.condition)) for layer in self.layers]
        outside = [self._outside(layer) for layer in self.layers]
        # A layer that reads only the cell's own fields is tested once for each combination of them.
        this = problem.domain.this.use()
        self._positional = [test for test, parts in zip(self._tests, outside, strict=True) if this in parts]
        fields = [field for layer in self.layers for field in layer.fields]
        self._fields = list(dict.fromkeys([*fields, self.number] if self.number else fields))
        self._context = {part.ref for parts in outside for part in parts if part.op is Op.READ}
        self._latest: tuple[State, str] | None = None

    def of_map(self, state: State) -> str:
        if self._latest and self._same_context(self._latest[0], state):
            text, done, parts = self._latest[1], 0, []
            for cell, code in sorted(self.changed(self._latest[0], state).items()):
                parts += [text[done:cell], code]
                done = cell + 1
            text = "".join([*parts, text[done:]])
        else:
            text = self._sort_all(state)
        self._latest = state, text
        return text

    def changed(self, before: State, after: State) -> dict[int, str]:
        """The new kind of each cell that may look different."""
        if self._same_context(before, after):
            changes = changes_between(self.problem, before, after)
            cells = sorted({change.key for change in changes if change.variable in self._fields})
            frame = self.problem.evaluator.frame(after) if cells else []
            return {cell: self._code(after, frame, cell) for cell in cells}
        pairs = enumerate(zip(self.of_map(before), self.of_map(after), strict=True))
        return {cell: new for cell, (old, new) in pairs if old != new}

    def kind_of(self, holding: Sequence[int], values: Mapping[Variable, int]) -> CellKind:
        """The kind of a cell where some layers hold, and whose fields have some values. Hints hide defaults."""
        layers = self.layers
        hinted = {field for n in holding if layers[n].replaces_defaults for field in layers[n].fields}
        shown = tuple(n for n in holding if layers[n].hint or layers[n].fields[0] not in hinted)
        letters = {field: known.get(values.get(field, 0), "") for field, known in self.letters.fields.items()}
        of_layers = ("".join(letters.get(field, "") for field in layers[n].fields) for n in shown)
        return CellKind(shown, letters=tuple(of_layers))

    def _sort_all(self, state: State) -> str:
        problem = self.problem
        frame, size = problem.evaluator.frame(state), problem.rows * problem.columns
        columns: list[Sequence[int]] = [problem.table_in(state, field) for field in self._fields]
        for test in self._positional:
            mask = bytearray(size)
            for frame[self._this] in range(size):
                mask[frame[self._this]] = bool(test(frame))
            columns.append(mask)
        columns.append(problem.map.present or b"\1" * size)
        examples = dict(zip(interruptible(zip(*columns, strict=True)), count()))
        codes = {key: self._code(state, frame, at) if key[-1] else OFF_MAP for key, at in examples.items()}
        cells = map(codes.__getitem__, zip(*columns, strict=True))
        return "".join("".join(islice(cells, problem.columns)) for _ in range(problem.rows))

    def _code(self, state: State, frame: Frame, cell: int) -> str:
        frame[self._this] = cell
        holding = [n for n, test in enumerate(self._tests) if test(frame)]
        values = {field: self.problem.value(state, field, cell) for field in self.letters.fields}
        kind = self.kind_of(holding, values)
        if self.number:
            kind = self._numbered(kind, self.number, self.problem.value(state, self.number, cell))
        if kind not in self._codes:
            self._codes[kind] = chr(len(self.all))
            self.all.append(kind)
        return self._codes[kind]

    def _numbered(self, kind: CellKind, field: Variable, value: int) -> CellKind:
        text = f"{self.problem.plain(value, field.type):g}"
        kind = kind._replace(number=text if len(text) <= _LONGEST_NUMBER and (value or self.range) else "")
        if self.range is None:
            return kind
        low, high = self.range
        share = min(1, max(0, (value - low) / max(1, high - low)))
        return kind._replace(heat=round(share * _HEAT_LEVELS) / _HEAT_LEVELS)

    def _outside(self, layer: CellLayer) -> list[Expr]:
        """The parts of a condition that are not the present value of one of the cell's fields."""
        own = {field.read(self.problem.domain.this.use()) for field in layer.fields}
        parts, pending = [], [layer.condition]
        while pending:
            if (part := pending.pop()) not in own:
                parts.append(part)
                pending += part.args
        return parts

    def _same_context(self, one: State, other: State) -> bool:
        """Whether two states agree on all that the layers read beyond each cell's own fields."""
        changes = changes_between(self.problem, one, other) if self._context else []
        return not any(change.variable in self._context for change in changes)
