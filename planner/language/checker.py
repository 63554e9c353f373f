"""Checks a whole rules file."""

from lark import Token

from planner.language.actions import check_actions
from planner.language.diagnostics import Source, Span
from planner.language.domain import DIRECTIONS, Domain, MapCheck
from planner.language.expressions import Expressions
from planner.language.game import check_game
from planner.language.hexagons import declare_gaps
from planner.language.hints import check_hints
from planner.language.legend import check_formats, check_legend, check_letters, check_notation, check_numbers
from planner.language.parser import Node, parse, text_of
from planner.language.scope import Scope
from planner.language.symbols import Symbols
from planner.language.tree import (
    BOOL,
    CELL,
    INT,
    NUMBER,
    Given,
    Local,
    Op,
    Type,
    Variable,
    const,
    joined,
    too_deep,
)


def check_rules(source: Source) -> Domain:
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
        self._only("walls")
        Symbols(expressions, tree).resolve_all()
        for node in self._all("format"):
            check_formats(scope, *node.children)
        if numbers := self._only("numbers"):
            check_numbers(scope, numbers)
        check_legend(expressions, self._lines("legend"))
        if domain.is_hexagonal:
            declare_gaps(domain, scope.span(self._all("directions")[0]))
        domain.notations = [check_notation(scope, node) for node in self._all("notation")]
        if simultaneous := self._only("simultaneous"):
            from planner.language.simultaneous import declare_movers, write_as_turns

            declare_movers(scope, simultaneous)
        check_actions(expressions, self._all("action"), self._all("after"))
        if all(action.games_only for action in domain.actions):
            hint = "add one, such as `action step(d: direction)` with the line `move d` indented under it"
            raise scope.error("the rules have no action", tree.children[0], hint=hint)
        self._check_goal()
        if simultaneous:
            write_as_turns(domain)
        domain.checks += map(self._map_check, self._all("check"))
        if tick := self._only("tick"):
            if simultaneous:
                raise scope.error(
                    "`simultaneous` already says when a time step ends", tick, hint="remove this"
                )
            domain.tick = expressions.check(tick.children[0], BOOL)
        check_game(scope, self._lines("game"))
        domain.style = check_hints(expressions, "style", self._lines("style"))
        for name, *lines in (node.children for node in self._all("generate")):
            variant = str(name or "")
            hints = check_hints(expressions, "generate", [line for line in lines if line.data == "hint"])
            domain.recipes[variant] = domain.recipes.get(variant, ()) + hints
            required = [self._map_check(line) for line in lines if line.data == "require"]
            domain.recipe_checks.setdefault(variant, []).extend(required)
        check_letters(scope)
        domain.names = {name: meaning for name in scope.names() if (meaning := scope.find(name))}
        if domain.simultaneous:
            domain.names[domain.simultaneous.turn.name] = domain.simultaneous.turn
        for variable in domain.tables:
            variable.domain = domain

    def _map_check(self, node: Node) -> MapCheck:
        condition, reason = node.children
        checked = self.expressions.check_static(condition, BOOL)
        return MapCheck(checked, text_of(reason) if reason else None, self.scope.span(node))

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
        if node and node.children[0] not in DIRECTIONS:
            hint = "6 is for hexagons, and 8 adds the diagonals"
            raise scope.error("a grid has 4, 6 or 8 directions", node.children[0], hint=hint)
        domain.direction = Type("direction", "direction", DIRECTIONS[node.children[0] if node else "4"])
        for type in (BOOL, INT, NUMBER, CELL, domain.direction):
            scope.built_in(type.name, type)
        for position, name in enumerate(domain.direction.values):
            scope.built_in(name, const(position, domain.direction))
        domain.has_agent = any(map(_uses_agent, self.tree.iter_subtrees_topdown()))
        starts = domain.has_agent or "start" in self.tree.scan_values(lambda word: isinstance(word, Token))
        for name, type in (("rows", INT), ("columns", INT), ("start", CELL.or_none(not starts))):
            domain.givens[name] = Given(name, type, role="place" if name == "start" else "size")
            scope.built_in(name, domain.givens[name])
        domain.this = Local("this", CELL)
        domain.here = Variable("here", CELL.or_none(not domain.has_agent), changes=True)
        domain.variables["here"] = domain.here
        domain.values += [*domain.givens.values(), domain.here]
        scope.built_in("here", domain.here)

    def _check_goal(self) -> None:
        goals = [self.expressions.check(node.children[0], BOOL) for node in self._all("goal")]
        if not goals:
            hint = "add a line that says when the agent has won, such as `goal here == exit`"
            raise self.scope.error("the rules have no goal", self.tree.children[0], hint=hint)
        self.domain.goal = joined(Op.AND, goals, goals[0].span)


def _uses_agent(node: Node) -> bool:
    if node.data in ("move", "jump"):
        return node.data == "move" or node.children[0] is None
    return node.data == "name" and node.children[0] == "here"
