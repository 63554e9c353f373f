"""Checks actions: their parameters, and the labels of their moves."""

from math import inf, prod

from lark import Token

from planner.language.diagnostics import InputError, counted
from planner.language.domain import Action
from planner.language.expressions import Expressions
from planner.language.labels import check_label, value_name
from planner.language.parser import Node, text_of
from planner.language.statements import Statements, with_fractional_costs
from planner.language.tree import SCALE, Block, Expr, Local

MAX_FIXED_MOVES = 1000


def check_actions(expressions: Expressions, actions: list[Node], afters: list[Node]) -> None:
    domain, statements = expressions.scope.domain, Statements(expressions)
    after = tuple(statement for node in afters for statement in statements.block(*node.children))
    checked = [_action(statements, after, node) for node in actions]
    statements.check_unused_procedures()
    if statements.fractional_costs:
        domain.cost_unit = SCALE
        checked = [action._replace(body=with_fractional_costs(action.body)) for action in checked]
    taken: set[str] = set()
    for action, node in zip(checked, actions, strict=True):
        if any(action.name == other.name for other in domain.actions):
            raise InputError(f"`{action.name}` is declared twice", action.span, hint="rename one of them")
        written = node.children[2]
        if not action.spelling and _can_list(action, MAX_FIXED_MOVES - len(taken)):
            action = action._replace(labels=_labels(expressions, action, written, taken))
        elif written and not action.spelling:
            hint = f"say how a label is made, as in `as ({', '.join(p.name for p in action.parameters)})`"
            why = f"are over {MAX_FIXED_MOVES:,}" if _can_list(action, inf) else "depend on the map"
            title = f"these moves {why}, so their labels cannot be listed"
            raise expressions.scope.error(title, written, hint=hint)
        domain.actions.append(action)


def _can_list(action: Action, room: float) -> bool:
    """Whether its moves are the same on every map, and few. The others are worked out when a map is read."""
    types = [parameter.type for parameter in action.parameters]
    if any(type.fixed_values() is None for type in types):
        return False
    return prod(len(type.fixed_values() or ()) + type.optional for type in types) <= room


def _action(statements: Statements, after: Block, node: Node) -> Action:
    expressions, scope = statements.expressions, statements.scope
    name, written, labels, games, body = node.children
    with scope.nested():
        parameters = tuple(_parameter(expressions, *parameter.children) for parameter in written.children)
        parts = labels.children if labels and labels.data == "spelling" else ()
        spelling = tuple(_part(expressions, part) for part in parts)
        block = statements.block(body) + after
    return Action(str(name), parameters, block, games is not None, scope.span(name), None, spelling)


def _parameter(expressions: Expressions, name: Token, node: Node) -> Local:
    type = expressions.type(node)
    if type.numeric and not type.bounds:
        hint = "give it a range, such as `1..3` or `1..columns`"
        title = "an action's parameter must have a limited set of values"
        raise expressions.scope.error(title, node, hint=hint)
    if any(bound.free_locals() for bound in type.bounds or ()):
        hint = "give it the widest range, and narrow that with a `require`"
        title = "a parameter's range cannot depend on another parameter"
        raise expressions.scope.error(title, node, hint=hint)
    return expressions.scope.bind(name, type)


def _part(expressions: Expressions, node: Node | Token) -> str | Expr:
    if isinstance(node, Token):
        check_label(text_of(node), expressions.scope.span(node), ())
        return text_of(node)
    part = expressions.check(node)
    if part.dynamic:
        hint = "a label may use the parameters, and what the map fixes"
        raise expressions.scope.error("a label cannot depend on what changes", node, hint=hint)
    return part


def _labels(
    expressions: Expressions, action: Action, written: Node | None, taken: set[str]
) -> tuple[str, ...]:
    scope = expressions.scope
    types = [parameter.type for parameter in action.parameters]
    names = ["-".join(map(value_name, case, types)) for case in action.cases()]
    labels = [(f"{action.name}-{name}" if name else action.name, action.span) for name in names]
    if written:
        labels = [(text_of(t) if t.type == "STRING" else str(t), scope.span(t)) for t in written.children]
        if len(labels) != len(names):
            hint = f"give one for each of: {', '.join(names[:12])}" if action.parameters else "give one"
            title = f"`{action.name}` needs {counted(len(names), 'label')}, not {len(labels)}"
            raise scope.error(title, written, hint=hint)
    for label, span in labels:
        check_label(label, span, taken)
        taken.add(label)
    return tuple(label for label, _ in labels)
