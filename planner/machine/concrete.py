"""Compiles expressions for a program that runs on whole states, where bitboards can do the work over cells."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import prod

from planner.language.diagnostics import InputError
from planner.language.tree import (
    BINDERS,
    CELL,
    INT,
    QUANTIFIERS,
    TRUE,
    Block,
    Expr,
    Function,
    Local,
    Op,
    Type,
    Variable,
    const,
    holds,
    negated,
    operands,
)
from planner.machine.assembler import Assembler
from planner.machine.boards import Boards
from planner.machine.bytecode import WORD, ZERO, Bitboard, Label
from planner.machine.expressions import ExpressionCompiler
from planner.machine.functions import are_alike, arithmetic_of, conjunction, conjuncts, fixed_items, values_of
from planner.machine.loop_shapes import coordinate_bounds, has_base_case, is_recursion_over, needed_flags
from planner.machine.tail_calls import Chain, has_only_tail_calls
from planner.machine.word_loops import attempt, end_of, has_bitboards, scan, take_items
from planner.machine.word_recursion import WordFixpoint, pays_for_one_case
from planner.model.overflow import bounds
from planner.model.tabulation import count_of


class ConcreteCompiler(ExpressionCompiler):
    def __init__(self, assembler: Assembler, arrays: Mapping[Variable, int]) -> None:
        super().__init__(assembler, arrays)
        self.boards = Boards(assembler, arrays)
        self.items: set[Local] = set()  # Those of loops over a whole type, which are never `none`.
        self._sets: list[WordFixpoint] = []  # For one that is filled, `known` has its position here.
        self._rounds: dict[Local, int] = {}  # The most items of each loop.
        self._keys: dict[tuple[int, Type], Local] = {}  # Shared, so that like calls share a table.
        self._types: dict[Expr, Type] = {}  # Of the numbers that loops count, with their bounds.

    def _bitboards(self) -> list[Bitboard]:
        return self.boards.all

    def _has_bitboards(self, items: Expr) -> bool:
        return items.op is Op.EVERY and has_bitboards(self, items.type)

    def _compared_side(self, equality: Expr) -> None:
        return None

    def value(self, expr: Expr, fail: Label) -> int:
        """Each call of a function that is written out has items of its own, so equal quantifiers differ by those."""
        is_new = expr.op in QUANTIFIERS and expr not in self.known
        if is_new and self.assembler.config.uses("common quantifiers"):
            for other, register in self.known.items():
                if other.size == expr.size and are_alike(other, expr, {}):
                    return register
        return super().value(expr, fail)

    def require(self, test: Expr, expected: bool, otherwise: Label, fail: Label) -> None:
        first = test
        while first.op in (Op.AND, Op.OR, Op.NOT):
            first = first.args[0]
        # What is compared first then stays known on every way on.
        if first is not test and first.op is Op.EQ:
            for side in first.args:
                self.value(side, fail)
        # A variable that is never negative is above 0 just if it is set, which its load can test.
        is_above_0 = test.op is Op.LT and test.args[1].op is Op.READ and self.constant(test.args[0]) == 0
        if is_above_0 and self.boards.values_of(test.args[1].variable).start == 0:
            test = test.args[1]
        super().require(test, expected, otherwise, fail)

    def _open_ways(self) -> Bitboard | None:
        """The bitboards that make a step quick, unless they would take long to fill."""
        problem, most = self.assembler.problem, self.assembler.config.most_filtered_items
        is_small = problem.rows * problem.columns <= most
        return self.boards.open_ways if is_small and has_bitboards(self, CELL) else None

    def _operation(self, op: Op, result: int, left: int, right: int, operand: int, fail: Label) -> int:
        if op is Op.STEP and (ways := self._open_ways()):
            return self.emit("neighbour", result, left, right, ways.start, table=ways.stride)
        return self.emit("load" if op is Op.READ else op, result, left, right, operand, fail)

    def _next_on_ray(self, cell: int, direction: int, done: Label) -> None:
        if ways := self._open_ways():
            self.emit("next_cell", cell, cell, direction, ways.start, done, ways.stride)
        else:
            super()._next_on_ray(cell, direction, done)

    def _computed(self, expr: Expr, fail: Label) -> int:
        """Long arithmetic on a few small values becomes a function, whose results are remembered.

        A declaration, which has no arrays, asks for each case only once.
        """
        config = self.assembler.config
        is_asked_often = self.arrays and not self._in_routine
        if is_asked_often and expr.size > config.short_arithmetic and config.uses("arithmetic tables"):
            operations, keys = arithmetic_of(expr)
            cases = prod(len(values_of(self.assembler.problem, self._type_of(key))) for key in keys)
            if operations >= config.short_arithmetic and cases <= config.most_arithmetic_cases:
                return super()._call(self._as_function(expr, keys), self.assembler.register(), fail)
        return super()._computed(expr, fail)

    def _type_of(self, key: Expr) -> Type:
        return self._types.get(key, key.type)

    def _as_function(self, expr: Expr, keys: Sequence[Expr]) -> Expr:
        """A call that stands for an expression, which depends only on some of its parts."""
        types = list(map(self._type_of, keys))
        parameters = {
            key: self._keys.setdefault((position, types[position]), Local("key", types[position]))
            for position, key in enumerate(keys)
        }
        body = expr.rewrite(lambda part: parameters[part].use() if part in parameters else None)
        return Expr(
            Op.CALL, expr.type, tuple(keys), Function("", tuple(parameters.values()), body), expr.span
        )

    def _call(self, call: Expr, result: int, fail: Label) -> int:
        return super()._call(call if self._in_routine else self._without_numbers(call), result, fail)

    def _without_numbers(self, call: Expr) -> Expr:
        """`f(s.size, c)` as a function of `s` and `c`, whose results fit a flat table and need no hashing."""
        numbers = [argument for argument in call.args if argument.type.numeric]
        if not numbers or any(number.op is not Op.LOOKUP or not number.args for number in numbers):
            return call
        keys = list(dict.fromkeys(arg.args[0] if arg.type.numeric else arg for arg in call.args))
        return call if any(key.type.numeric for key in keys) else self._as_function(call, keys)

    def _fixpoint(self, fixpoint: Expr, arguments: list[int], result: int) -> int:
        config = self.assembler.config
        asked = prod(self._rounds.get(local, 1) for local in fixpoint.free_locals())
        if config.uses("tail calls") and asked <= config.most_chains and has_only_tail_calls(fixpoint):
            return Chain(self, fixpoint).follow(arguments, result)
        if pays_for_one_case(self, fixpoint):
            with attempt(self):
                return self.whole_set(fixpoint).ask(arguments, result)
        return super()._fixpoint(fixpoint, arguments, result)

    def whole_set(self, fixpoint: Expr) -> WordFixpoint:
        """Emits the code that fills a recursive function's bitboard, or raises `NoBitboard`."""
        key = fixpoint.with_args(fixpoint.args[:1])
        if key not in self.known:
            words = WordFixpoint(self, fixpoint)
            words.solve()
            self.known[key] = len(self._sets)
            self._sets.append(words)
        return self._sets[self.known[key]]

    def _fill_sets_before(self, item: Local, test: Expr) -> None:
        """A set that a filter asks about at once, and that is the same for all items, is filled before the loop."""
        test = test.args[0] if test.op is Op.NOT else test
        if test.op is Op.FIXPOINT and item not in test.fixed_locals() and pays_for_one_case(self, test):
            with attempt(self):
                self.whole_set(test)

    def _quantified(self, expr: Expr, result: int, fail: Label) -> int:
        items, where, body = expr.args
        if expr.op is Op.ANY:
            expr = expr.with_args((items, conjunction([where, body]), TRUE))
        elif self._has_bitboards(items):
            if expr.op is Op.ALL:
                # Only a counterexample matters, and the first way out must fail for it too.
                parts = dict.fromkeys([operands(Op.OR, body)[0], body])
                self.hints[expr.local] = [negated(holds(part)) for part in parts]
            elif expr.op is Op.SUM and self.constant(body) == 1 and self._population(expr, result):
                return result
        return super()._quantified(expr, result, fail)

    def _population(self, count: Expr, total: int) -> bool:
        """Counts the set bits of each word, if words can do the whole filter."""
        start, tests, done = self.assembler.address, conjuncts(count.args[1]), Label()
        self.emit("move", total, self.assembler.constant(0))
        known = dict(self.known)
        is_of_things = len(tests) == 1 and count.local.type.kind == "thing"
        if is_of_things and (end := end_of(self, count.local, tests[0], done)):
            self.emit("max", total, end, ZERO)  # Things are numbered without gaps.
            self.place(done)
            self.known = known
            return True
        words = scan(self, count.local, tests, done)
        if words.tests != tests:
            self.assembler.take_back(start)
            return False
        self.emit("count_bits", total, words.word, total)
        self.emit("jump", otherwise=words.following)
        self.place(done)
        return True

    def loop(
        self, local: Local, items: Expr, where: Expr, done: Label, fail: Label, body: Block = ()
    ) -> Label:
        """A list of the items that the map lets pass is better if it is short, or if words would do no more."""
        assembler, tests, hints = self.assembler, conjuncts(where), self.hints.pop(local, ())
        listed, count = fixed_items(assembler, local, items, where), count_of(assembler.problem, items)
        self._rounds[local] = len(listed[0]) if listed else count
        if items.op is Op.BETWEEN:
            low, high = (const(bounds(assembler.problem, items.args[end], ())[end], INT) for end in (0, 1))
            self._types[local.use()] = INT._replace(bounds=(low, high))
        if items.op is Op.EVERY:
            self.items.add(local)
            self._require_flags(where, done)
            if not body and tests:
                self._fill_sets_before(local, tests[0])
            self._require_base_cases(local, tests, done)
        if body:  # Only now, since all that comes before the first round may have read the state.
            self.forget_state()
        if self._has_bitboards(items) and self._rounds[local] * WORD > count:
            start = assembler.address
            self.declare(local)
            words = scan(self, local, tests, done, body, [*self._nearness(local, tests), *hints])
            if words.tests and not (listed and _are_fixed(words.tests, local)):
                following = take_items(self, local, words, body)
                self.require(
                    conjunction([t for t in tests if t not in words.tests]), True, following, following
                )
                return following
            assembler.take_back(start)
        return super().loop(local, items, where, done, fail, body)

    def _nearness(self, item: Local, tests: list[Expr]) -> list[Expr]:
        """Words cannot measure a distance, but they can keep to the square round it."""
        with suppress(InputError):  # Written out, the bounds may be too large.
            if item.type.kind == "cell" and self.assembler.config.uses("preconditions"):
                asked = (test for test in tests if not self.boards.can_tabulate(test, item))
                return [bound for test in asked for bound in coordinate_bounds(item, test)]
        return []

    def _require_base_cases(self, item: Local, tests: list[Expr], done: Label) -> None:
        """Most moves push nothing, and then no box need be asked whether another pushes it."""
        is_narrowed = item.type.kind == "cell" and len(tests) > 1  # Few cells may be asked about at all.
        if is_narrowed or not self.assembler.config.uses("preconditions"):
            return
        for test in tests:
            if is_recursion_over(item, test) and test.with_args(test.args[:1]) not in self.known:
                with attempt(self):
                    self.require(has_base_case(test), True, done, done)

    def _require_flags(self, where: Expr, done: Label) -> None:
        """A filter with loops of its own is spared where one word shows that nothing has a flag that it needs."""
        assembler = self.assembler
        if not assembler.config.uses("preconditions"):
            return
        slow = [
            test
            for test in conjuncts(where)
            if sum(part.op in BINDERS for part in test.walk()) >= assembler.config.fewest_guarded_loops
        ]
        for flag in needed_flags(conjunction(slow)):
            assert flag.index
            if flag.index.kind in ("cell", "thing") and len(assembler.problem.keys(flag)) <= WORD:
                start = self.boards.of_variable(flag.read(const(0, flag.index))).start
                held = self.emit("bits_set", assembler.register(), assembler.constant(-1), ZERO, start)
                self.emit("jump_unless", left=held, otherwise=done)


def _are_fixed(tests: Sequence[Expr], item: Local) -> bool:
    return all(not test.dynamic and test.free_locals() == [item] for test in tests)
