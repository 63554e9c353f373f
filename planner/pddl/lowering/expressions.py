"""Compiles expressions to a control-flow graph, with short-circuit jumps and a loop for each quantifier.

Each method is given the nodes to go on to, among them one for an expression that is undefined.
"""

from collections.abc import Callable, Sequence
from functools import partial

from planner.language import tree
from planner.language.constructors import ONE, none_of
from planner.language.diagnostics import Span
from planner.language.tree import BOOL, FALSE, TRUE, Block, Expr, Local, Op, Statement, const, fixed_items
from planner.pddl.lowering.flow import Accumulator, Bind, Branch, Choose, FlowGraph, Next, Stage
from planner.pddl.lowering.loops import cursor_over
from planner.pddl.lowering.quantified import branches, needs_loop, substituted
from planner.pddl.lowering.recursion import CaseTable

Loop = tuple[Local, Expr, Expr, Span | None]  # Its item, its range, its filter and its place.
_MOST_UNROLLED = 4  # Items, as for the directions. A loop takes fewer actions, but more steps of a plan.
_COMBINED = {Op.SUM: Op.ADD, Op.LEAST: Op.MIN, Op.GREATEST: Op.MAX}


class ExpressionLowerer:
    def __init__(self, graph: FlowGraph, block: Callable[[Block, Next], Next]) -> None:
        """`block` compiles statements."""
        self._graph, self._block = graph, block
        self.tables: list[CaseTable] = []
        self._cursors: dict[Local, Local] = {}  # For each loop's item, what steps through the range.

    def test(self, condition: Expr, yes: Next, no: Next, undefined: Next) -> Next:
        op, args = condition.op, condition.args
        if op is Op.CONST:
            return yes if condition.value else no
        if op is Op.NOT:
            return self.test(args[0], no, yes, undefined)
        if op is Op.AND:
            return self.test(args[0], self.test(args[1], yes, no, undefined), no, undefined)
        if op is Op.OR:
            return self.test(args[0], yes, self.test(args[1], yes, no, undefined), undefined)
        if op is Op.IF:
            then, otherwise = (self.test(arg, yes, no, undefined) for arg in args[1:])
            return self.test(args[0], then, otherwise, undefined)
        if op is Op.DEFINED:
            return self.bind(Local("value", args[0].type), args[0], yes, no)
        if op is Op.FIXPOINT and needs_loop(condition):
            table = self._new_table(condition)
            return self._block(table.fill(), self.test(table.holds(args[1:]), yes, no, undefined))
        if op in (Op.ALL, Op.ANY) and needs_loop(condition):
            condition, fills = self._hoisted(condition)
            return self._block(fills, self._all_or_any(condition, yes, no, undefined))
        return self.evaluate([condition], lambda plain: Branch(plain, yes, no, undefined), undefined)

    def bind(self, local: Local, value: Expr, after: Next, undefined: Next) -> Next:
        if not branches(value):
            return self.evaluate([value], lambda plain: Bind(local, plain, after, undefined), undefined)
        if value.op is Op.IF:
            then, otherwise = (self.bind(local, arg, after, undefined) for arg in value.args[1:])
            return self.test(value.args[0], then, otherwise, undefined)
        if value.op in (Op.FIRST, Op.THE, *_COMBINED):
            value, fills = self._hoisted(value)
            loop = self._aggregate if value.op in _COMBINED else self._first_or_the
            return self._block(fills, loop(local, value, after, undefined))
        return self.test(value, Bind(local, TRUE, after), Bind(local, FALSE, after), undefined)

    def evaluate(self, exprs: Sequence[Expr], use: Callable[..., Next], undefined: Next) -> Next:
        """Works out the parts that branch into locals, and hands the straight-line rest to `use`."""
        temporaries: dict[Expr, Local] = {}

        def hoisted(part: Expr) -> Expr | None:
            if branches(part):
                name = part.local.name if part.op in (Op.FIRST, Op.THE) else "value"
                return temporaries.setdefault(part, Local(name, part.type)).use(part.span)
            return part if part.op in tree.BINDERS else None

        node = use(*[expr.rewrite(hoisted) for expr in exprs])
        for part, local in reversed(temporaries.items()):
            node = self.bind(local, part, node, undefined)
        return node

    def each(self, loop: Loop, visit: Callable[[Next], Next], done: Next, undefined: Next) -> Next:
        """`visit` makes the loop's body, given the way to the next item."""
        item, items, where, span = loop
        head = Stage(span)

        def over(*args: Expr) -> Next:
            cursor = cursor_over(self._graph, item, items.with_args(args), where, head, done, undefined)
            self._cursors[item] = cursor.local
            body = visit(cursor.advance)
            head.next = Bind(item, cursor.item, body) if cursor.item else body
            return cursor.start

        return self.evaluate(items.args, over, undefined)

    def hoisted(self, changing: set[object], fills: list[Statement], expr: Expr) -> Expr | None:
        """Takes out of a loop a recursion that is the same in all of its rounds, and adds its filling to `fills`.

        `changing` has the locals that the loop binds, and the variables that it assigns.
        """
        if expr.op is not Op.FIXPOINT or not needs_loop(expr):
            return None
        inputs = {*expr.fixed_locals(), *(part.ref for part in expr.args[0].walk() if part.op is Op.READ)}
        if not inputs.isdisjoint(changing):
            return None
        table = self._new_table(expr)
        fills += table.fill()
        return table.holds(
            tuple(arg.rewrite(partial(self.hoisted, changing, fills)) for arg in expr.args[1:])
        )

    def _new_table(self, fixpoint: Expr) -> CaseTable:
        self.tables.append(CaseTable(self._graph.domain, fixpoint))
        return self.tables[-1]

    def _hoisted(self, quantifier: Expr) -> tuple[Expr, Block]:
        items: set[object] = {local for part in quantifier.walk() for local in part.bound_locals}
        fills: list[Statement] = []
        return quantifier.rewrite(partial(self.hoisted, items, fills)), tuple(fills)

    def _quantify(
        self, quantifier: Expr, visit: Callable[[Expr, Expr, Next], Next], done: Next, undefined: Next
    ) -> Next:
        """Goes through the items that pass the filter. `visit` gets the item, the body and the way onward."""
        items = quantifier.args[0]

        def filtered(item: Expr, onward: Next) -> Next:
            where, body = (substituted(part, quantifier.local, item) for part in quantifier.args[1:])
            return self.test(where, visit(item, body, onward), onward, onward)

        if (values := _unrolled(quantifier)) is not None:
            for value in reversed(values):
                done = filtered(const(value, quantifier.local.type), done)
            return done
        # A function's quantifier is written out at each call, so every copy needs a local of its own.
        item = Local(quantifier.local.name, quantifier.local.type)
        where = substituted(quantifier.args[1], quantifier.local, item.use())
        loop = item, items, where, quantifier.span
        return self.each(loop, partial(filtered, item.use()), done, undefined)

    def _all_or_any(self, quantifier: Expr, yes: Next, no: Next, undefined: Next) -> Next:
        is_any = quantifier.op is Op.ANY
        settled, exhausted = (yes, no) if is_any else (no, yes)
        if is_any and no is None and quantifier.args[0].op is Op.EVERY:
            # Only a witness lets the move go on, so the planner may as well choose one.
            item = Local(quantifier.local.name, quantifier.local.type)
            witness = substituted(Expr(Op.AND, BOOL, quantifier.args[1:]), quantifier.local, item.use())
            return Choose(item, self.test(witness, yes, None, None))

        def visit(_: Expr, body: Expr, onward: Next) -> Next:
            if is_any:
                return self.test(body, settled, onward, onward)
            return self.test(body, onward, settled, settled)

        return self._quantify(quantifier, visit, exhausted, undefined)

    def _first_or_the(self, result: Local, quantifier: Expr, after: Next, undefined: Next) -> Next:
        type = quantifier.type
        nothing = Bind(result, none_of(type), after) if type.nullable else undefined
        if quantifier.op is Op.FIRST:
            return self._quantify(quantifier, lambda item, *_: Bind(result, item, after), nothing, undefined)
        seen, found = Local("seen", BOOL), Local(quantifier.local.name, type)

        def visit(item: Expr, _: Expr, onward: Next) -> Next:
            return Branch(seen.use(), undefined, Bind(found, item, Bind(seen, TRUE, onward)))

        done = Branch(seen.use(), Bind(result, found.use(), after), nothing)
        loop = self._quantify(quantifier, visit, done, undefined)
        return Bind(seen, FALSE, Bind(found, none_of(type) if type.nullable else const(0, type), loop))

    def _aggregate(self, result: Local, quantifier: Expr, after: Next, undefined: Next) -> Next:
        op, type = quantifier.op, quantifier.type._replace(bounds=None)
        total, addend, seen = Local(op.value, type), Local("term", type), Local("seen", BOOL)
        counts = op is Op.SUM and quantifier.args[2] == ONE

        def visit(item: Expr, body: Expr, onward: Next) -> Next:
            step: Next = Bind(total, Expr(_COMBINED[op], type, (total.use(), addend.use())), onward)
            if op is not Op.SUM:
                step = Branch(seen.use(), step, Bind(total, addend.use(), Bind(seen, TRUE, onward)))
            elif item.op is Op.LOCAL:
                cursor = self._cursors[item.local]
                self._graph.induction[total] = Accumulator(None if counts else addend, cursor)
                if not counts:  # A stage keeps the addend in a variable, whose values bound the total's.
                    step = Stage(quantifier.span, step)
            return self.bind(addend, body, step, undefined)

        loop = self._quantify(quantifier, visit, Bind(result, total.use(), after), undefined)
        return Bind(seen, FALSE, Bind(total, const(0, type), loop))


def _unrolled(quantifier: Expr) -> range | None:
    """A quantifier's items, if it is better written out than as a loop."""
    values = fixed_items(quantifier.args[0])
    nested = any(needs_loop(part) for arg in quantifier.args for part in arg.walk())
    return values if values is not None and len(values) <= _MOST_UNROLLED and not nested else None
