"""The checked contents of a rules file."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from planner.language.diagnostics import Source, Span
from planner.language.tree import Block, Expr, Given, Local, Op, Symbol, Type, Variable, expressions_in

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


class Thing(NamedTuple):
    type: Type
    attributes: dict[str, Variable]  # Those that the map gives, in order, then its `var`s.

    @property
    def position(self) -> Variable | None:
        """Its first cell attribute: where the legend puts it and pictures show it."""
        return next((a for a in self.attributes.values() if a.type.kind == "cell" and not a.changes), None)


class Action(NamedTuple):
    name: str
    parameters: tuple[Local, ...]
    body: Block  # With the `after each move` block at its end.
    games_only: bool
    span: Span


class Move(NamedTuple):
    """An action with a value for each parameter."""

    label: str
    action: Action
    arguments: tuple[int, ...]


class Glyph(NamedTuple):
    """What one character of a grid says about its cell."""

    fields: dict[str, int]
    places: tuple[str, ...]
    things: dict[str, dict[str, int]]  # A thing that stands here, and its attributes other than that cell.
    values: dict[str, int]  # Start values of variables, and parameters.
    span: Span


class NumbersItem(NamedTuple):
    """One entry of a `numbers` line. `kind` is value, count or attribute."""

    kind: str
    name: str
    attribute: str | None = None


class Check(NamedTuple):
    condition: Expr
    reason: str | None
    span: Span


class Game(NamedTuple):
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
        self.formats: tuple[str, ...] = ()
        self.numbers: tuple[tuple[NumbersItem, ...], ...] = ()
        self.givens: dict[str, Given] = {}  # `rows`, `columns` and `start` come first.
        self.fields: dict[str, Variable] = {}  # Cell fields.
        self.variables: dict[str, Variable] = {}  # `here`, then each top-level `var`.
        self.things: dict[str, Thing] = {}
        self.values: list[Given | Variable] = []  # All that a map fixes, each after those that it needs.
        self.legend: dict[str, Glyph] = {}
        self.outside: dict[str, Span] = {}  # The characters that a grid may draw for off the map.
        self.actions: list[Action] = []
        self.game_moves: dict[str, Move] = {}  # Every move by label, those for games only included.
        self.cost_unit = 1  # What a cost of 1 is held as: `SCALE` if any cost is fractional.
        self.checks: list[Check] = []
        self.game = Game()
        self.style: tuple[Hint, ...] = ()
        self.recipes: dict[str, tuple[Hint, ...]] = {}  # `generate` blocks; the unnamed one is under "".

    def __repr__(self) -> str:
        return f"<domain {self.name}>"

    @cached_property
    def moves(self) -> dict[str, Move]:
        """The moves that a plan may use, by label."""
        return {label: move for label, move in self.game_moves.items() if not move.action.games_only}

    @cached_property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        """The rows and columns that a step in each direction gains."""
        return tuple(COMPASS[name] for name in self.direction.values)

    @cached_property
    def places(self) -> dict[str, Given]:
        return {name: given for name, given in self.givens.items() if given.role == "place"}

    @cached_property
    def tables(self) -> tuple[Variable, ...]:
        """Every variable, cell field and attribute, whether it changes or not."""
        attributes = [a for thing in self.things.values() for a in thing.attributes.values()]
        return (*self.variables.values(), *self.fields.values(), *attributes)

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

    @cached_property
    def behind_moves(self) -> frozenset[Symbol]:
        """Everything that bears on which moves apply, what they do and what they cost."""
        roots = [expr for action in self.actions for expr in expressions_in(action.body)]
        ranges = [bound for variable in self.tables if variable.changes for bound in _bounds(variable)]
        # A state holds an indexed variable as its differences from the map, so even one never read counts.
        stored = [variable.read() for variable in self.tables if variable.changes and variable.index]
        return symbols_behind(roots + ranges + stored)

    def plan_text(self, labels: Iterable[str]) -> str:
        """A plan on one line: `RRDD`, or `N E NE` if any of the domain's labels is longer than a character."""
        return ("" if all(len(label) == 1 for label in self.game_moves) else " ").join(labels)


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
            if expr.op is Op.CALL and symbol.body not in called:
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
