"""The checked contents of a rules file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import product
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source, Span
from planner.language.tree import (
    NONE,
    TRUE,
    Block,
    Expr,
    Function,
    Given,
    Let,
    Local,
    Meaning,
    Op,
    Symbol,
    Type,
    Variable,
    expressions_in,
    operands,
    statements_in,
)

COMPASS = {
    "north": (-1, 0),
    "northeast": (-1, 1),
    "east": (0, 1),
    "southeast": (1, 1),
    "south": (1, 0),
    "southwest": (1, -1),
    "west": (0, -1),
    "northwest": (-1, -1),
}
# In text, hexagons stand in every other column, so that each row can be shifted by half a cell.
HEXAGONS = {
    "northeast": (-1, 1),
    "east": (0, 2),
    "southeast": (1, 1),
    "southwest": (1, -1),
    "west": (0, -2),
    "northwest": (-1, -1),
}
DIRECTIONS = {"4": tuple(COMPASS)[::2], "6": tuple(HEXAGONS), "8": tuple(COMPASS)}


def offsets_of(direction: Type) -> tuple[tuple[int, int], ...]:
    """The rows and columns that a step in each direction gains."""
    steps = HEXAGONS if direction.values == DIRECTIONS["6"] else COMPASS
    return tuple(steps[name] for name in direction.values)


class Piece(NamedTuple):
    """What a kind of thing has if it takes up cells. Only `at` and `occupied` change, and only together."""

    joined: bool  # Whether neighbouring cells with one character make one piece.
    at: Variable  # Its anchor: the first of its cells in reading order.
    occupied: Variable  # For each cell, whether a piece of this kind is on it.
    letter: Variable  # The code of its character, or 0.
    size: Variable
    height: Variable
    width: Variable
    shape: Variable  # Where its cells start in the two lists. Equal shapes start at the same position.
    downs: Given  # The cells of all shapes, as rows and columns from the anchor.
    acrosses: Given
    part: Function  # (anchor, position in the lists) -> cell
    covers: Function  # (shape, size, anchor, cell) -> bool

    @property
    def tables(self) -> tuple[Variable, ...]:
        """Those that are not among the thing's attributes."""
        return self.occupied, self.letter, self.size, self.height, self.width, self.shape


class Thing(NamedTuple):
    type: Type
    attributes: dict[str, Variable]  # A piece's `at`, those that the map gives, in order, then its `var`s.
    piece: Piece | None = None

    @property
    def all_attributes(self) -> dict[str, Variable]:
        """With those that every piece has."""
        built_in = self.piece.tables if self.piece else ()
        return self.attributes | {table.name: table for table in built_in if not table.hidden}

    @property
    def cell_attributes(self) -> list[Variable]:
        return [attribute for attribute in self.attributes.values() if attribute.type.kind == "cell"]

    @property
    def moving_cell(self) -> Variable | None:
        """The attribute that `move` changes: the first cell that can change."""
        return next((attribute for attribute in self.cell_attributes if attribute.changes), None)

    @property
    def position(self) -> Variable | None:
        """Where the legend puts it: a piece's `at`, else its first fixed cell, else its first cell `var`."""
        return next(iter(self.cell_attributes), None)


class Action(NamedTuple):
    name: str
    parameters: tuple[Local, ...]
    body: Block  # With the `after each move` block at its end.
    games_only: bool
    span: Span
    labels: tuple[str, ...] | None = None  # Of its moves, if they are the same on every map.
    spelling: tuple[str | Expr, ...] = ()  # The parts of each label, from `as (...)`.

    def cases(self, ranges: Iterable[Iterable[int] | None] = ()) -> Iterable[tuple[int, ...]]:
        """Each move's arguments, given the parameters' values on a map. `none` comes after those."""
        ranges = ranges or [parameter.type.fixed_values() for parameter in self.parameters]
        nones = ([NONE] if parameter.type.optional else [] for parameter in self.parameters)
        return product(*([*(values or ()), *none] for values, none in zip(ranges, nones, strict=True)))


class Move(NamedTuple):
    """An action with a value for each parameter."""

    label: str
    action: Action
    arguments: tuple[int, ...]


class Simultaneous(NamedTuple):
    """The things that each make one move in a time step, and the variables that keep their turns."""

    kind: Type
    position: Variable
    turn: Variable
    parked: Variable  # Whether it is done for good.
    following: Variable  # Whose turn is next.
    holder: Variable  # For each cell, the last to have entered of those that are on it.
    barred: Variable  # The cell of origin of one that has entered its cell in this time step.
    span: Span
    bodies: Mapping[str, Block] = {}  # Of the actions, as they were written.
    goal: Expr = TRUE  # As it was written.
    park: str = ""  # The action that was added.

    def actor(self, action: Action) -> Local:
        """The parameter that says whose move it is."""
        return next(parameter for parameter in action.parameters if parameter.type == self.kind)

    def names_for_actor(self, action: Action) -> set[Expr]:
        """That parameter, and the locals that stand for it, such as a procedure's."""
        names = {self.actor(action).use()}
        for statement in statements_in(action.body):
            if isinstance(statement, Let) and statement.value in names:
                names.add(statement.local.use())
        return names

    def parking_conditions(self, goal: Expr) -> list[Expr]:
        """The goal's parts of the form `all r: robot`, which must hold of a mover for it to park."""
        return [
            part
            for part in operands(Op.AND, goal)
            if part.op is Op.ALL and part.args[0].op is Op.EVERY and part.local.type == self.kind
        ]

    def mover_of(self, move: Move) -> int:
        return move.arguments[move.action.parameters.index(self.actor(move.action))]


class Glyph(NamedTuple):
    """What one character of a grid says about its cell."""

    fields: dict[str, int]
    places: tuple[str, ...]
    things: dict[str, dict[str, int]]  # A thing that stands here, and its attributes other than that cell.
    values: dict[str, int]  # Start values of variables, and parameters.
    span: Span


class Notation(NamedTuple):
    """Another way to write the legend's characters."""

    cells: dict[str, str]  # The character for each way to write a cell.
    shapes: dict[str, str]  # For a shape such as `^/v`, the letters that its pieces take in turn.


class NumbersItem(NamedTuple):
    """One entry of a `numbers` line. `kind` is value, count or attribute."""

    kind: str
    name: str
    attribute: str | None = None


class MapCheck(NamedTuple):
    condition: Expr
    reason: str | None
    span: Span


class GameSettings(NamedTuple):
    """What the `game` block says. Planning ignores it."""

    view: int | None = None  # How many cells the agent sees to each side.
    heading: Variable | None = None  # The view turns with this variable.
    hidden: tuple[Variable, ...] = ()  # Cell fields that look like their default until bumped into.
    retreat: int = 0  # How far back along its trail a bump throws the agent.
    penalty: int = 1  # What a bump costs.
    opponent: Given | None = None  # A place that moves.
    scarce: tuple[Variable, ...] = ()
    limit: int = 10_000


class Choice(NamedTuple):
    """A value, or the range `low..high` if they differ. Both read only the map."""

    low: Expr
    high: Expr


class Hint(NamedTuple):
    """A line of a `style` or `generate` block.

    `kind` says what `subject` is: a legend `character`, the name of a `place`, `thing`, cell `variable` or
    `part` of the picture, or a condition on `cells`, in which `Domain.this` is the cell.
    """

    kind: str
    subject: str | Expr
    text: dict[str, str]
    choices: dict[str, tuple[Choice, ...]]  # Empty for a setting that is a bare word.
    span: Span
    wording: str  # The subject as it was written.


class Domain:
    """A world's rules. The checker fills it in, and nothing changes it afterwards."""

    direction: Type
    here: Variable
    this: Local
    goal: Expr

    def __init__(self, name: str, source: Source) -> None:
        self.name = name
        self.source = source
        self.names: dict[str, Meaning] = {}  # All global names, for expressions and views from outside.
        self.has_agent = True  # If not, the rules never use `here`, and it is `none`.
        self.walls: tuple[Variable, Variable] | None = None  # On a cell's east side and on its south side.
        self.formats: tuple[str, ...] = ()
        self.numbers: tuple[tuple[NumbersItem, ...], ...] = ()
        self.givens: dict[str, Given] = {}  # `rows`, `columns` and `start` come first.
        self.fields: dict[str, Variable] = {}  # Cell fields.
        self.variables: dict[str, Variable] = {}  # `here`, then each top-level `var`.
        self.things: dict[str, Thing] = {}
        self.values: list[Given | Variable] = []  # All that a map fixes, each after those that it needs.
        self.legend: dict[str, Glyph] = {}
        self.outside: dict[str, Span] = {}  # The characters that a grid may draw for off the map.
        self.notations: list[Notation] = []
        self.actions: list[Action] = []
        self.cost_unit = 1  # What a cost of 1 is held as: `SCALE` if any cost is fractional.
        self.checks: list[MapCheck] = []
        self.tick: Expr | None = None  # Holds after each move that ends a time step.
        self.simultaneous: Simultaneous | None = None
        self.game = GameSettings()
        self.style: tuple[Hint, ...] = ()
        self.recipes: dict[str, tuple[Hint, ...]] = {}  # `generate` blocks; the unnamed one is under "".
        self.recipe_checks: dict[str, list[MapCheck]] = {}  # Their `require` lines.

    def __repr__(self) -> str:
        return f"<domain {self.name}>"

    def __copy__(self) -> Domain:
        """A domain that may be changed. A deep copy, like a pickle, gives the same domain back."""
        other = Domain(self.name, self.source)
        vars(other).update(vars(self))
        return other

    @cached_property
    def summary(self) -> str:
        """The first sentence of the comment that opens the rules."""
        comment = []
        for line in self.source.text.lstrip().split("\n"):
            if not line.startswith("#"):
                break
            comment.append(line.lstrip("# "))
        sentence, stop, _ = f"{' '.join(comment)} ".partition(". ")
        return (sentence + stop).strip()

    @cached_property
    def moves_depend_on_map(self) -> bool:
        return any(action.labels is None for action in self.actions)

    @cached_property
    def game_moves(self) -> dict[str, Move]:
        """Every move by label, those for games only included."""
        if self.moves_depend_on_map:
            raise InputError(f"the moves of {self.name} depend on the map", hint="use `problem.moves`")
        return {
            label: Move(label, action, case)
            for action in self.actions
            for label, case in zip(action.labels or (), action.cases(), strict=True)
        }

    @cached_property
    def moves(self) -> dict[str, Move]:
        """The moves that a plan may use, by label."""
        return {label: move for label, move in self.game_moves.items() if not move.action.games_only}

    @cached_property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        return offsets_of(self.direction)

    @property
    def is_hexagonal(self) -> bool:
        return self.direction.values == DIRECTIONS["6"]

    @cached_property
    def places(self) -> dict[str, Given]:
        """`start` is one only if the rules have a use for it."""
        places = {name: given for name, given in self.givens.items() if given.role == "place"}
        return {name: given for name, given in places.items() if name != "start" or not given.type.optional}

    @cached_property
    def tables(self) -> tuple[Variable, ...]:
        """Every variable, cell field and attribute, whether it changes or not."""
        attributes = [a for thing in self.things.values() for a in thing.attributes.values()]
        built_in = [table for thing in self.things.values() if thing.piece for table in thing.piece.tables]
        if movers := self.simultaneous:
            built_in += [movers.following, movers.holder, movers.barred]
        return (*self.variables.values(), *self.fields.values(), *attributes, *built_in)

    @cached_property
    def scalars(self) -> tuple[Variable, ...]:
        """The variables with no index, `here` first."""
        return tuple(variable for variable in self.variables.values() if variable.index is None)

    @cached_property
    def goal_place(self) -> Given | None:
        """The place that `--goal` sets: the only one, `start` aside, that the goal names."""
        named = symbols_behind([self.goal])
        places = [place for name, place in self.places.items() if place in named and name != "start"]
        return places[0] if len(places) == 1 else None

    @property
    def all_bodies(self) -> Block:
        """The statements of every action, as one block."""
        return tuple(statement for action in self.actions for statement in action.body)

    @cached_property
    def behind_moves(self) -> frozenset[Symbol]:
        """Everything that bears on which moves apply, what they do and what they cost."""
        roots = list(expressions_in(self.all_bodies))
        ranges = [bound for variable in self.tables if variable.changes for bound in _bounds(variable)]
        for action in self.actions:
            roots += [part for part in action.spelling if isinstance(part, Expr)]
            ranges += [bound for parameter in action.parameters for bound in _bounds(parameter)]
        # A state holds an indexed variable as its differences from the map, so even one never read counts.
        stored = [variable.read() for variable in self.tables if variable.changes and variable.index]
        return symbols_behind(roots + ranges + stored)

    @cached_property
    def heading(self) -> Variable | None:
        """The variable that says which way the agent faces."""
        return self.game.heading or next((v for v in self.scalars if v.type.kind == "direction"), None)

    def declared(self, name: str) -> Given | Variable:
        """A place, a parameter, a variable or a cell field."""
        return self.givens.get(name) or self.variables.get(name) or self.fields[name]

    def exclusive_piece(self, kind: str) -> Piece | None:
        """Of a kind whose pieces never share a cell. Simultaneous ones may, in the middle of a time step."""
        is_simultaneous = self.simultaneous and self.simultaneous.kind.name == kind
        return None if is_simultaneous else self.things[kind].piece

    def characters_of(self, name: str) -> list[str]:
        """The legend's characters that put a place or a thing on their cell."""
        return [mark for mark, glyph in self.legend.items() if name in glyph.places or name in glyph.things]

    def plan_text(self, labels: Iterable[str]) -> str:
        """A plan on one line: `RRDD`, or `N E NE` if any of the domain's labels is longer than a character."""
        spaced = self.moves_depend_on_map or any(len(label) > 1 for label in self.game_moves)
        return (" " if spaced else "").join(labels)


def _bounds(symbol: Symbol) -> tuple[Expr, ...]:
    index = symbol.index if isinstance(symbol, Variable) else None
    return (*(symbol.type.bounds or ()), *((index.bounds or ()) if index else ()))


def symbols_behind(roots: Iterable[Expr]) -> frozenset[Symbol]:
    """The givens and variables that some expressions depend on, however indirectly."""
    found: set[Symbol] = set()
    called: set[Expr] = set()
    pending = list(roots)
    while pending:
        for expr in pending.pop().walk():
            symbol = expr.ref
            if isinstance(symbol, Function) and symbol.body not in called:
                called.add(symbol.body)
                pending.append(symbol.body)
            elif isinstance(symbol, Given | Variable) and symbol not in found:
                found.add(symbol)
                pending += _bounds(symbol)
                if isinstance(symbol, Given):
                    pending += symbol.default or ()
                elif symbol.initial:
                    pending.append(symbol.initial)
    return frozenset(found)
