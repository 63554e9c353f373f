"""Compiles statements to a control-flow graph. It is built backwards: each part is given what follows it."""

from collections import Counter
from functools import partial
from typing import assert_never

from planner.language import tree
from planner.language.domain import Action, Domain
from planner.language.tree import TRUE, Block, Expr, Op, Statement, const, expressions_in, statements_in
from planner.pddl.lowering.expressions import ExpressionLowerer
from planner.pddl.lowering.flow import Bind, Branch, Finish, FlowGraph, Next, Stage, Store
from planner.pddl.lowering.pieces import named_move


def graph_of(domain: Domain, action: Action, cost: int) -> FlowGraph:
    """The graph of an action that costs `cost` unless it says otherwise."""
    body = action.body
    bound = Counter([*action.parameters, *(s.local for s in statements_in(body) if isinstance(s, tree.Let))])
    graph = FlowGraph(domain, {local for local, times in bound.items() if times > 1})
    first = _StatementLowerer(graph).action(body)
    graph.entry = Bind(graph.cost, const(cost, graph.cost.type), first)
    return graph


class _StatementLowerer:
    def __init__(self, graph: FlowGraph) -> None:
        self._graph, self._domain, self._cost = graph, graph.domain, graph.cost
        self._expressions = ExpressionLowerer(graph, self.block)

    def action(self, body: Block) -> Next:
        """Which flags there are to clear at its end is known only once the rest has been compiled."""
        if not any(part.op is Op.FIXPOINT for expr in expressions_in(body) for part in expr.walk()):
            return self.block(body, Finish())
        end = Branch(TRUE, None, None)
        first, tables = self.block(body, end), self._expressions.tables
        end.yes = self.block(tuple(statement for table in tables for statement in table.clear()), Finish())
        self._graph.working = [table.flags for table in tables]
        return first

    def block(self, block: Block, after: Next) -> Next:
        for statement in reversed(block):
            after = self._statement(statement, after)
        return after

    def _statement(self, statement: Statement, after: Next) -> Next:
        expressions = self._expressions
        match statement:
            case tree.Let():
                return expressions.bind(statement.local, statement.value, after, None)
            case tree.Assign():
                store = partial(Store, statement.variable, next=after)
                if statement.at is None:
                    return expressions.evaluate([statement.value], partial(store, None), None)
                return expressions.evaluate([statement.at, statement.value], store, None)
            case tree.Require():
                return expressions.test(statement.condition, after, None, None)
            case tree.If():
                then, otherwise = self.block(statement.then, after), self.block(statement.otherwise, after)
                return expressions.test(statement.condition, then, otherwise, None)
            case tree.Cost():
                total = statement.value
                if statement.adds:
                    total = Expr(Op.ADD, self._cost.type, (self._cost.use(), total), span=statement.span)
                return expressions.bind(self._cost, total, after, None)
            case tree.Lose():
                return None
            case tree.For():
                return self._for(statement, after)
            case tree.While():
                head = Stage(statement.span)
                test = expressions.test(statement.condition, head, after, None)
                head.next = self.block(statement.body, test)
                return test
            case tree.MovePiece():
                return self.block(named_move(self._domain, statement), after)
            case tree.Together():
                raise AssertionError("`WorkingVariables` has written it out")
            case _:
                assert_never(statement)

    def _for(self, loop: tree.For, after: Next) -> Next:
        inner = list(statements_in((loop,)))
        changing: set[object] = {s.local for s in inner if isinstance(s, tree.Let | tree.For)}
        changing |= {s.variable for s in inner if isinstance(s, tree.Assign)}
        changing |= {x for e in expressions_in((loop,)) for part in e.walk() for x in part.bound_locals}
        fills: list[Statement] = []
        (plainer,) = tree.rewritten((loop,), partial(self._expressions.hoisted, changing, fills))
        assert isinstance(plainer, tree.For)
        return self.block(tuple(fills), self._plain_for(plainer, after))

    def _plain_for(self, loop: tree.For, after: Next) -> Next:
        def visit(onward: Next) -> Next:
            return self._expressions.test(loop.where, self.block(loop.body, onward), onward, onward)

        return self._expressions.each((loop.local, loop.items, loop.where, loop.span), visit, after, None)
