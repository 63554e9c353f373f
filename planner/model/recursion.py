"""The meaning of recursive functions."""

from planner.language.tree import Expr, Op
from planner.model.frames import CHANGES, Code, Compiler, Frame, or_false


class _Cases:
    """The cases of a function that have been asked about in one state, and those among them that hold."""

    def __init__(self) -> None:
        self.asked: list[tuple[int, ...]] = []
        self.holds: dict[tuple[int, ...], bool] = {}

    def ask(self, case: tuple[int, ...]) -> bool:
        """Whether it is known to hold so far."""
        if case not in self.holds:
            self.holds[case] = False
            self.asked.append(case)
        return self.holds[case]


def compile_fixpoint(evaluator: Compiler, expr: Expr) -> Code:
    """Starts from false, and tries the cases that the answer depends on until no more come true."""
    recursion, fits = expr.recursion, evaluator.problem.fits
    body, arguments = or_false(evaluator.compile(expr.args[0])), [evaluator.compile(a) for a in expr.args[1:]]
    relation, slots = evaluator.slot(recursion.relation), [evaluator.slot(p) for p in recursion.parameters]
    types = [parameter.type for parameter in recursion.parameters]
    reads = {part.variable for part in expr.args[0].walk() if part.op is Op.READ}
    inputs = [evaluator.slot(symbol) for symbol in (*expr.fixed_locals(), *(v for v in reads if not v.index))]
    reads_arrays = any(variable.index for variable in reads)
    # Inside another recursion, what it reads of that one is still growing.
    is_nested = any(part.op is Op.RECUR and part.args[0].ref in expr.fixed_locals() for part in expr.walk())
    latest: list[tuple[list[int], object, _Cases]] = []

    def comes_true(frame: Frame, cases: _Cases, case: tuple[int, ...]) -> bool:
        if cases.holds[case] or not all(map(fits, case, types)):
            return False
        for slot, value in zip(slots, case, strict=True):
            frame[slot] = value
        cases.holds[case] = bool(body(frame))
        return cases.holds[case]

    def settle(frame: Frame, cases: _Cases, first: int) -> None:
        while True:
            has_grown, position = False, first
            while position < len(cases.asked):
                has_grown |= comes_true(frame, cases, cases.asked[position])
                position += 1
            if not has_grown:
                return
            for case in reversed(cases.asked[first:]):  # A case is asked after those that need it.
                comes_true(frame, cases, case)

    def fixpoint(frame: Frame) -> int:
        case = tuple([argument(frame) for argument in arguments])
        values, changes = [frame[slot] for slot in inputs], frame[CHANGES] if reads_arrays else {}
        known = latest.pop() if latest else None  # It is put back only once it is whole.
        if known is None or is_nested or known[:2] != (values, changes):
            known = values, dict(changes), _Cases()
        cases = frame[relation] = known[2]
        first = len(cases.asked)
        cases.ask(case)
        settle(frame, cases, first)
        latest.append(known)
        return cases.holds[case]

    return fixpoint


def compile_recursive_call(cases: Code, *arguments: Code) -> Code:
    def call(frame: Frame) -> int:
        known = cases(frame)
        assert isinstance(known, _Cases)
        return known.ask(tuple([argument(frame) for argument in arguments]))

    return call
