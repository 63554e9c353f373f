"""Working variables, in which a move keeps its local variables and the writes that wait for a `together` to end.

Like registers, they are at rest between moves, so that a state has only one form.
"""

from planner.language import tree
from planner.language.constructors import values_of
from planner.language.diagnostics import Span
from planner.language.domain import Action
from planner.language.tree import BOOL, FALSE, TRUE, Assign, Block, Expr, Local, Op, Type, Variable, negated
from planner.pddl.lowering.constructors import equal, is_none
from planner.pddl.lowering.registers import rest_value
from planner.pddl.lowering.terms import opaque


def working_variable(name: str, type: Type, index: Type | None, span: Span | None) -> Variable:
    """Its `initial` is its value at rest."""
    variable = Variable(name, type.or_none(), span, index=index, changes=True)
    variable.initial = opaque(type.bounds[0]) if type.bounds else rest_value(variable)
    return variable


def put_to_rest(variable: Variable, at: Expr | None, span: Span) -> Assign:
    assert variable.initial
    return Assign(variable, at, variable.initial, span)


class WorkingVariables:
    """Rewrites actions so that they have neither local variables nor `together`."""

    def __init__(self) -> None:
        self._held: dict[Variable, Variable] = {}  # For a local variable, or for a value that waits.
        self._written: dict[Variable, Variable] = {}  # Whether a value waits.

    @property
    def variables(self) -> list[Variable]:
        return [*self._held.values(), *self._written.values()]

    def action(self, action: Action) -> Action:
        body = self._block(tree.rewritten(action.body, self._read), ())
        rests = (put_to_rest(self._holder(v), None, action.span) for v in tree.local_variables(action.body))
        return action._replace(body=(*body, *rests))

    def _holder(self, variable: Variable) -> Variable:
        if variable not in self._held:
            name = f"{'held' if variable.is_local else 'next'}-{variable.name}"
            self._held[variable] = working_variable(name, variable.type, variable.index, variable.span)
        return self._held[variable]

    def _read(self, expr: Expr) -> Expr | None:
        if expr.op is Op.READ and expr.variable.is_local:
            return Expr(Op.READ, expr.type, (), self._holder(expr.variable), expr.span)
        return None

    def _block(self, block: Block, waiting: tuple[Variable, ...]) -> Block:
        statements: list[tree.Statement] = []
        for statement in block:
            match statement:
                case Assign(variable) if variable.is_local or variable in waiting:
                    statements += self._assign(statement)
                case tree.Together(variables, body, span):
                    for variable in variables:
                        flag = working_variable(
                            f"written-{variable.name}", BOOL, variable.index, variable.span
                        )
                        self._written.setdefault(variable, flag)
                    statements += self._block(body, variables)
                    statements += (self._commit(variable, span) for variable in variables)
                case _:
                    statements.append(tree.with_blocks(statement, lambda inner: self._block(inner, waiting)))
        return tuple(statements)

    def _assign(self, assign: Assign) -> Block:
        variable, at, value, span = assign
        holder, new = self._holder(variable), Local(variable.name, value.type, span)
        steps: list[tree.Statement] = [tree.Let(new, value, span)]
        if variable.type.nullable and not variable.type.optional:
            steps.append(tree.Require(negated(is_none(new.use())), None, span))
        if variable.is_local:
            return (*steps, Assign(holder, None, new.use(), span))
        if at:
            key = Local("key", at.type, span)
            steps.append(tree.Let(key, at, span))
            at = key.use()
        written = self._written[variable]
        assert holder.initial
        # The second `Require` always holds. Saying so spares a ground action for each old value.
        agrees, is_at_rest = (
            tree.Require(equal(holder.read(at), old), None, span) for old in (new.use(), holder.initial)
        )
        hold = (is_at_rest, Assign(holder, at, new.use(), span), Assign(written, at, TRUE, span))
        return (*steps, tree.If(written.read(at), (agrees,), hold, span))

    def _commit(self, variable: Variable, span: Span) -> tree.Statement:
        holder, written = self._holder(variable), self._written[variable]
        key = variable.index and Local("key", variable.index._replace(bounds=None), span)
        at = key.use() if key else None
        value = Expr(Op.READ, variable.type, (at,) if at else (), holder)
        body = (
            Assign(variable, at, value, span),
            put_to_rest(holder, at, span),
            Assign(written, at, FALSE, span),
        )
        if key and variable.index:
            return tree.For(key, values_of(variable.index), written.read(at), body, span)
        return tree.If(written.read(), body, (), span)
