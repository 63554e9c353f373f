"""Which variables stand for something that moves, and which of them an action is about."""

from collections.abc import Iterable, Sequence

from planner.analysis.effects import assignments, reads_of, variables_written
from planner.language.domain import Domain
from planner.language.tree import Assign, Block, Expr, For, Let, Op, Variable, expressions_in, statements_in


def moving_variables(bodies: Iterable[Block]) -> list[Variable]:
    """The variables that hold a cell, and whose next value is worked out from their last."""
    found: dict[Variable, None] = {}
    for body in bodies:
        sources: dict[object, set[object]] = {}
        for statement in statements_in(body):
            if isinstance(statement, Let):
                sources[statement.local] = _sources(statement.value, sources)
            elif isinstance(statement, Assign) and statement.variable.is_local:
                sources.setdefault(statement.variable, set()).update(_sources(statement.value, sources))
            elif isinstance(statement, Assign):
                variable = statement.variable
                is_position = variable.type.kind == "cell" and not variable.is_field
                if is_position and variable in _sources(statement.value, sources):
                    found[variable] = None
    return list(found)


def _sources(value: Expr, of_locals: dict[object, set[object]]) -> set[object]:
    symbols: set[object] = {part.ref for part in value.walk() if part.op in (Op.READ, Op.LOCAL)}
    return symbols.union(*(of_locals.get(symbol, ()) for symbol in symbols))


def mover_of(body: Block, moving: Sequence[Variable]) -> Expr | None:
    """The first mover that an action writes, or else reads, as a read whose index is the same in every state."""
    lets = {s.local: s.value for s in statements_in(body) if isinstance(s, Let) and not s.value.args}

    def written_out(part: Expr) -> Expr | None:
        return lets[part.local].rewrite(written_out) if part.op is Op.LOCAL and part.local in lets else None

    uses = [assign.variable.read(assign.at) for assign in assignments(body)]
    uses += [read for expr in expressions_in(body) for read in reads_of(expr)]
    first = next((use for use in uses if use.variable in moving), None)
    if first is None or not first.args:
        return first
    index = first.args[0].rewrite(written_out)
    return None if index.dynamic else first.with_args((index,))


def follows_the_agent(domain: Domain, variable: Variable) -> bool:
    """Whether every action that moves the agent also writes the variable."""
    written = [variables_written(action.body) for action in domain.actions]
    steps = [variables for variables in written if domain.here in variables]
    return bool(steps) and all(variable in variables for variables in steps)


def is_chain(domain: Domain, array: Variable) -> bool:
    """Whether a loop copies entries into each other, as it does for the parts of a snake."""
    loops = (statement for statement in statements_in(domain.all_bodies) if isinstance(statement, For))
    return any(
        assign.variable is array is assign.value.ref and assign.value.args != (assign.at,)
        for loop in loops
        for assign in assignments(loop.body)
    )
