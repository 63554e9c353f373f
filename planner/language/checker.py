"""Checks a whole rules file."""

from itertools import product
from math import prod

from lark import Token

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import COMPASS, Action, Check, Domain, Move
from planner.language.expressions import Expressions
from planner.language.game import check_game
from planner.language.hints import check_hints
from planner.language.legend import check_formats, check_legend, check_numbers
from planner.language.parser import Node, parse, span_of, text_of
from planner.language.scope import Scope
from planner.language.statements import Statements, with_fractional_costs
from planner.language.symbols import Symbols
from planner.language.tree import (
    BOOL,
    CELL,
    INT,
    NUMBER,
    SCALE,
    Block,
    Given,
    Local,
    Op,
    Type,
    Variable,
    const,
    joined,
    too_deep,
)

MAX_MOVES = 1000


def compile_rules(source: Source) -> Domain:
    """Parses and checks a rules file, or raises `InputError` at its first mistake."""
    tree = parse(source)
    try:
        return _Checker(source, tree).domain
    except RecursionError:  # Declarations that are each shallow enough can still nest through each other.
        raise too_deep(Span(source, 1)) from None


class _Checker:
    def __init__(self, source: Source, tree: Node) -> None:
        self.tree = tree
        self.domain = domain = Domain(str(tree.children[0]), source)
        self.scope = scope = Scope(domain)
        self._declare_built_ins()
        self.expressions = expressions = Expressions(scope)
        Symbols(expressions, tree).resolve_all()
        for node in self._all("format"):
            check_formats(scope, *node.children)
        if numbers := self._only("numbers"):
            check_numbers(scope, numbers)
        check_legend(expressions, self._lines("legend"))
        self._check_actions()
        self._check_goal()
        for node in self._all("check"):
            condition, reason = node.children
            checked = expressions.check_static(condition, BOOL)
            domain.checks.append(Check(checked, text_of(reason) if reason else None, scope.span(node)))
        check_game(scope, self._lines("game"))
        domain.style = check_hints(expressions, "style", self._lines("style"))
        for name, *lines in (node.children for node in self._all("generate")):
            hints = check_hints(expressions, "generate", lines)
            domain.recipes[str(name or "")] = domain.recipes.get(name or "", ()) + hints

    def _all(self, kind: str) -> list[Node]:
        return [node for node in self.tree.children[1:] if node.data == kind]

    def _lines(self, kind: str) -> list[Node]:
        return [line for node in self._all(kind) for line in node.children]

    def _only(self, kind: str) -> Node | None:
        nodes = self._all(kind)
        if len(nodes) > 1:
            raise self.scope.error(f"`{kind}` is declared twice", nodes[1], hint="keep one of them")
        return nodes[0] if nodes else None

    def _declare_built_ins(self) -> None:
        domain, scope = self.domain, self.scope
        node = self._only("directions")
        if node and node.children[0] not in ("4", "8"):
            raise scope.error("a grid has 4 or 8 directions", node.children[0], hint="8 adds the diagonals")
        stride = 1 if node and node.children[0] == "8" else 2
        domain.direction = Type("direction", "direction", tuple(COMPASS)[::stride])
        for type in (BOOL, INT, NUMBER, CELL, domain.direction):
            scope.built_in(type.name, type)
        for position, name in enumerate(domain.direction.values):
            scope.built_in(name, const(position, domain.direction))
        for name, type in (("rows", INT), ("columns", INT), ("start", CELL)):
            given = domain.givens[name] = Given(name, type)
            given.role = "place" if type is CELL else "size"
            scope.built_in(name, given)
        domain.this = Local("this", CELL)
        domain.here = domain.variables["here"] = Variable("here", CELL)
        domain.here.changes = True
        domain.values += [*domain.givens.values(), domain.here]
        scope.built_in("here", domain.here)

    def _check_actions(self) -> None:
        domain, statements = self.domain, Statements(self.expressions)
        ending = tuple(s for node in self._all("after") for s in statements.block(*node.children))
        actions = [(self._action(statements, ending, *node.children), node) for node in self._all("action")]
        if statements.fractional_costs:
            domain.cost_unit = SCALE
            actions = [(action._replace(body=with_fractional_costs(action.body)), n) for action, n in actions]
        for action, node in actions:
            if any(action.name == other.name for other in domain.actions):
                raise InputError(f"`{action.name}` is declared twice", action.span, hint="rename one of them")
            domain.actions.append(action)
            self._add_moves(action, node.children[2])
        if all(action.games_only for action in domain.actions):
            hint = "add one, such as `action step(d: direction)` with the line `move d` indented under it"
            raise self.scope.error("the rules have no action", self.tree.children[0], hint=hint)

    def _action(
        self,
        statements: Statements,
        ending: Block,
        name: Token,
        written: Node,
        _: Node,
        games: Node,
        body: Node,
    ) -> Action:
        parameters = []
        with self.scope.nested():
            for parameter, node in (node.children for node in written.children):
                type = self.expressions.type(node)
                if type.optional or type.fixed_values() is None:
                    hint = "use `direction`, an enumeration or a range such as `1..3`; find cells and things with `let`"
                    title = "an action's parameter must have the same values on every map"
                    raise self.scope.error(title, node, hint=hint)
                parameters.append(self.scope.bind(parameter, type))
            block = statements.block(body) + ending
        return Action(str(name), tuple(parameters), block, games is not None, self.scope.span(name))

    def _add_moves(self, action: Action, written: Node | None) -> None:
        moves = self.domain.game_moves
        ranges = [parameter.type.fixed_values() or range(0) for parameter in action.parameters]
        if len(moves) + prod(map(len, ranges)) > MAX_MOVES:
            raise InputError(
                f"the rules have more than {MAX_MOVES} moves", action.span, hint="narrow the ranges"
            )
        cases = list(product(*ranges))
        names = ["-".join(map(_value_name, action.parameters, case)) for case in cases]
        labels = [(f"{action.name}-{name}" if name else action.name, action.span) for name in names]
        if written:
            labels = [
                (text_of(t) if t.type == "STRING" else str(t), self.scope.span(t)) for t in written.children
            ]
            if len(labels) != len(cases):
                hint = f"give one for each of: {', '.join(names[:12])}" if action.parameters else "give one"
                title = f"`{action.name}` needs {len(cases)} label{'s' * (len(cases) > 1)}, not {len(labels)}"
                raise self.scope.error(title, written, hint=hint)
        for (label, span), case in zip(labels, cases, strict=True):
            if label in moves:
                raise InputError(f"two moves are labelled `{label}`", span, hint="a label names one move")
            if not label or any(c.isspace() or c in ",;#" for c in label):
                raise InputError("a plan could not spell this label", span, hint="leave out spaces and `,;#`")
            moves[label] = Move(label, action, case)

    def _check_goal(self) -> None:
        goals = [self.expressions.check(node.children[0], BOOL) for node in self._all("goal")]
        if not goals:
            hint = "add a line that says when the agent has won, such as `goal here == exit`"
            raise InputError(
                "the rules have no goal", span_of(self.domain.source, self.tree.children[0]), hint=hint
            )
        self.domain.goal = joined(Op.AND, goals, goals[0].span)


def _value_name(parameter: Local, value: int) -> str:
    type = parameter.type
    return (type.values or ("false", "true"))[value] if type.kind != "int" else str(value)
