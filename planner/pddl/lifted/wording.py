"""Spells a table's expression for people: in full for a comment, and in a few words for its name."""

import re

from planner.language.domain import Domain
from planner.language.tree import Expr, Op, Type

_SIGNS = {Op.ADD: "+", Op.SUB: "-", Op.MUL: "*", Op.PRODUCT: "*", Op.DIV: "//", Op.RATIO: "/", Op.MOD: "%"}
_INFIX = _SIGNS | {Op.EQ: "==", Op.LT: "<", Op.AND: "and"}
_FIELDS = {Op.ROW: "row", Op.DOWN: "row", Op.COLUMN: "column", Op.ACROSS: "column"}
_MIRRORED = {"<": ">", ">=": "<=", "==": "==", "!=": "!="}
_COMPARISONS = {"==": "is", "!=": "not", "<": "below", ">": "above", "<=": "at-most", ">=": "at-least"}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "//": "div", "/": "over", "%": "mod"}
_WORDS = _COMPARISONS | _ARITHMETIC | {"..": "to"}
_LONGEST = 200


class Wording:
    def __init__(self, domain: Domain) -> None:
        self._ends: dict[Expr, str] = {}  # The ends of ranges are named after the first variable with them.
        for variable in domain.tables:
            for type in filter(None, (variable.type, variable.index)):
                for word, end in zip(("min", "max"), type.bounds or (), strict=False):
                    self._ends.setdefault(end, f"{word}_{variable.name}")

    def comment(self, expr: Expr) -> str:
        text = self._spelled(expr)
        return text if len(text) <= _LONGEST else f"{text[:_LONGEST]} ..."

    def name(self, expr: Expr) -> str:
        text = re.sub(r"\?\w+", "", self._spelled(expr))
        tokens = re.findall(r"\w+|//|[=!<>]=|\.\.|[-+*/%<>]", text)
        return "-".join(_WORDS.get(token, token) for token in tokens)

    def _spelled(self, expr: Expr) -> str:
        op, args = expr.op, expr.args
        if op is Op.CONST:
            return expr.type.spelt(expr.value)
        if op is Op.NOT and args[0].op in (Op.EQ, Op.LT):
            return self._compared(args[0], "!=" if args[0].op is Op.EQ else ">=")
        if op is Op.NOT and args[0].op is Op.DEFINED:
            return f"undefined({self._spelled(args[0].args[0])})"
        if op is Op.NOT:
            return f"not {self._spelled(args[0])}"
        if op in (Op.EQ, Op.LT):
            return self._compared(expr, _INFIX[op])
        if op in _INFIX:
            return f" {_INFIX[op]} ".join(map(self._operand, args))
        if op is Op.IN:
            return f"{self._operand(args[0])} in {_options(expr.options, args[0].type)}"
        if op in _FIELDS or (op in (Op.LOOKUP, Op.READ) and args):
            return f"{self._operand(args[0])}.{_FIELDS.get(op) or expr.variable.name}"
        if op is Op.CALL and not args and expr.function.name == "bound":
            return self._ends.get(expr.function.body, "bound")
        name = self._function(expr)
        return f"{name}({', '.join(map(self._spelled, args))})" if args else name

    def _compared(self, test: Expr, sign: str) -> str:
        """With the side that varies first, so that names read `at-most-3`."""
        left, right = test.args
        if right.free_locals() and not left.free_locals():
            left, right, sign = right, left, _MIRRORED[sign]
        return f"{self._spelled(left)} {sign} {self._spelled(right)}"

    def _operand(self, expr: Expr) -> str:
        return f"({self._spelled(expr)})" if expr.op in (*_INFIX, Op.NOT, Op.IN) else self._spelled(expr)

    def _function(self, expr: Expr) -> str:
        if expr.op is Op.TURN:
            count = len(expr.type.values)
            turns = {1: "right", count // 2: "opposite", count - 1: "left"}
            return turns.get(expr.value, f"right_{expr.value}")
        if expr.op is Op.LENGTH:
            return f"length({expr.given.name})"
        return "next" if expr.op is Op.STEP else str(getattr(expr.ref, "name", expr.op))


def _options(values: tuple[int, ...], type: Type) -> str:
    if type.kind == "int" and len(values) > 2 and values[-1] - values[0] == len(values) - 1:
        return f"{values[0]}..{values[-1]}"
    return f"({', '.join(type.spelt(value) for value in values)})"
