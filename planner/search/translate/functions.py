"""Decides which parts of the rules the machine works out once and remembers, and which it writes out in place."""

from planner.language.tree import QUANTIFIERS, Expr, Function, Local, Op
from planner.model.problem import Problem

_SHORT_BODY = 24  # Parts. A shorter one is quicker to run than to look up.
_MOST_CASES = 1 << 19
_CASES_OF_A_NUMBER = 16


def is_remembered(problem: Problem, function: Function) -> bool:
    """A function with too many cases is written out, and the functions that it calls may then be remembered."""
    if any(part.op in QUANTIFIERS for part in function.body.walk()):
        return True
    cases = 1
    for parameter in function.parameters:
        cases *= _CASES_OF_A_NUMBER if parameter.type.numeric else len(problem.extent(parameter.type))
    return function.body.size >= _SHORT_BODY and cases <= _MOST_CASES


def is_plain(expr: Expr) -> bool:
    """Whether it always has a value, and costs next to nothing, so that it can stand wherever it is used."""
    return expr.op in (Op.CONST, Op.GIVEN, Op.LOCAL, Op.READ) and not expr.args


def as_call(quantifier: Expr) -> Expr | None:
    """A quantifier as a function of its locals and variables, unless it reads indexed variables."""
    reads = list(dict.fromkeys(part for part in quantifier.walk() if part.op is Op.READ))
    if any(read.args for read in reads):
        return None
    arguments = [*(local.use() for local in quantifier.free_locals()), *reads]
    parameters = {argument: Local("argument", argument.type) for argument in arguments}
    body = quantifier.rewrite(lambda part: parameters[part].use() if part in parameters else None)
    function = Function(quantifier.op, tuple(parameters.values()), body)
    return Expr(Op.CALL, quantifier.type, tuple(arguments), function, quantifier.span)
