"""Works out the whole set of a recursive function of one cell or thing, as a bitboard.

The set starts empty. A sweep adds the items for which the body is true, a word at a time, and the next sweep goes
over the words that lie near a change. A sweep that adds nothing leaves the least fixpoint.
"""

from math import prod

from planner.language.tree import QUANTIFIERS, Expr, Op
from planner.machine.boards import NoBitboard
from planner.machine.bytecode import STATES, WORD, ZERO, Bitboard, Label
from planner.machine.scratch import ScratchArray
from planner.machine.word_loops import has_bitboards, only_word
from planner.machine.words import ConcreteScalars, Truth, WordCompiler


def pays_for_one_case(scalars: ConcreteScalars, fixpoint: Expr) -> bool:
    """Recursion that follows a single chain is better off trying only the cases on it, and so is any on a large map."""
    body, assembler = fixpoint.args[0], scalars.assembler
    calls = _calls(fixpoint, body)
    branches = len(calls) > 1 or any(_calls(fixpoint, part) for part in body.walk() if part.op in QUANTIFIERS)
    cases = prod(len(assembler.problem.extent(parameter.type)) for parameter in fixpoint.recursion.parameters)
    return branches and cases <= assembler.config.most_items_for_one_case


def _calls(fixpoint: Expr, within: Expr) -> list[Expr]:
    relation = fixpoint.recursion.relation
    return [part for part in within.walk() if part.op is Op.RECUR and part.args[0].ref is relation]


class _BodyCompiler(WordCompiler):
    """Leaves the long parts of a body that do not depend on the set to a preheader, which runs once for a word."""

    def __init__(self, scalars: ConcreteScalars, fixpoint: Expr, position: int) -> None:
        super().__init__(scalars, fixpoint.recursion.parameters[0], position)
        self.preheader = Label()
        self._invariant_locals = {self.item, *fixpoint.fixed_locals()}
        self._hoisted: dict[Expr, Truth] = {}

    def truth(self, expr: Expr, care: int) -> Truth:
        if care == ZERO or not self._is_worth_hoisting(expr):
            return super().truth(expr, care)
        register = self.assembler.register
        words = self._hoisted.setdefault(expr, Truth(register(), register()))
        return Truth(*(self._emit("word_and", care, word) for word in words))

    def _is_worth_hoisting(self, expr: Expr) -> bool:
        config = self.assembler.config
        if expr.size < config.least_hoisted_parts or not config.uses("code motion"):
            return False
        used = expr.free_locals()
        is_invariant = self.item in used and self._invariant_locals.issuperset(used)
        return is_invariant and not self.boards.can_tabulate(expr, self.item)

    def emit_preheader(self, items: int, loop: Label) -> None:
        scalars, known = self.scalars, dict(self.scalars.known)
        compiler = WordCompiler(scalars, self.item, self.position)
        self.assembler.place(self.preheader)
        for expr, words in self._hoisted.items():
            for register, word in zip(words, compiler.truth(expr, items), strict=True):
                self.assembler.emit("move", register, word)
        self.assembler.emit("jump", otherwise=loop)
        scalars.known = known


class WordFixpoint:
    """The code for one `FIXPOINT`. Raises `NoBitboard` if words cannot do it."""

    def __init__(self, scalars: ConcreteScalars, expr: Expr) -> None:
        self._scalars, self._expr, self._assembler = scalars, expr, scalars.assembler
        if len(expr.recursion.parameters) != 1:
            raise NoBitboard
        self._item = expr.recursion.parameters[0]
        if self._item.type.optional or not has_bitboards(scalars, self._item.type):
            raise NoBitboard
        self._size = len(self._assembler.problem.extent(self._item.type))
        self.board: Bitboard = scalars.boards.new(self._size)

    def ask(self, arguments: list[int], result: int) -> int:
        """Whether one item is in the set so far. The bit before a board is clear, which serves for `none`."""
        one = self._assembler.constant(1)
        return self._assembler.emit("bits_set", result, one, arguments[0], self.board.start)

    def solve(self) -> None:
        """The board is kept while what the body reads stays the same, so the moves from one state share it."""
        scalars, assembler, emit = self._scalars, self._assembler, self._assembler.emit
        stale, end, fixed = Label(), Label(), self._expr.fixed_locals()
        is_dynamic, is_nested = self._expr.args[0].dynamic, not scalars.fixpoints.keys().isdisjoint(fixed)
        writes = scalars.writes_to(self._expr.args[0])
        inputs = [
            *(scalars.locals[local] for local in fixed),
            *([STATES, writes] if is_dynamic else []),
        ]
        keys = [(register, assembler.register()) for register in inputs]
        is_whole, is_of_this_move = assembler.register(), ScratchArray(assembler, 1)
        emit("jump_unless", left=is_whole, otherwise=stale)
        for register, key in keys:
            emit("jump_unequal", left=register, right=key, otherwise=stale)
        if not is_nested:  # Until a move writes, it reads what every other move does.
            emit("jump_unless", left=writes, otherwise=end)
        emit("jump_if", left=is_of_this_move.get(), otherwise=end)
        assembler.place(stale)
        emit("move", is_whole, ZERO)  # A limit may stop the machine in the middle.
        if self._size <= WORD:
            self._fill_word()
        else:
            self._clear()
            self._sweep()
        for register, key in keys:
            emit("move", key, register)
        emit("move", is_whole, assembler.constant(1))
        if is_dynamic or is_nested:
            is_of_this_move.set(is_whole)
        assembler.place(end)

    def _fill_word(self) -> None:
        assembler, emit, again, done = self._assembler, self._assembler.emit, Label(), Label()
        items, clock = only_word(self._scalars, self._item.type), assembler.register()
        held = emit("move", assembler.register(), ZERO)
        body = _BodyCompiler(self._scalars, self._expr, ZERO)
        emit("jump", otherwise=body.preheader)
        assembler.place(again)
        emit("set_bits", left=held, right=ZERO, operand=self.board.start)
        emit("add", clock, clock, assembler.constant(1))
        found = self._found(body, emit("word_xor", assembler.register(), items, held), clock)
        emit("jump_unless", left=found, otherwise=done)
        emit("word_or", held, held, found)
        emit("jump", otherwise=again)
        body.emit_preheader(items, again)
        assembler.place(done)

    def _next_word(self, position: int, limit: int, done: Label) -> int:
        present = self._scalars.boards.present(self._item.type)
        return self._assembler.emit(
            "next_word", self._assembler.register(), position, limit, present.start, done
        )

    def _clear(self) -> None:
        assembler, done = self._assembler, Label()
        position = assembler.emit("move", assembler.register(), assembler.constant(-WORD))
        following = assembler.place(Label())
        self._next_word(position, assembler.constant(self._size), done)
        assembler.emit("set_bits", left=ZERO, right=position, operand=self.board.start)
        assembler.emit("jump", otherwise=following)
        assembler.place(done)

    def _sweep(self) -> None:
        assembler, emit, constant = self._assembler, self._assembler.emit, self._assembler.constant
        position, limit, first, last, clock = (assembler.register() for _ in range(5))
        sweep, following, again, swept, done = (Label() for _ in range(5))
        beyond = constant(self._reach() + WORD)
        # The clock stands for the set in the eyes of a recursion within this one.
        emit("add", clock, clock, constant(1))
        emit("move", position, constant(-WORD))
        emit("move", limit, constant(self._size))
        assembler.place(sweep)
        emit("move", first, limit)
        emit("move", last, constant(-1))
        assembler.place(following)
        items = self._next_word(position, limit, swept)
        body = _BodyCompiler(self._scalars, self._expr, position)
        emit("jump", otherwise=body.preheader)
        assembler.place(again)
        missing = emit("bits_clear", assembler.register(), items, position, self.board.start)
        found = self._found(body, missing, clock)
        emit("jump_unless", left=found, otherwise=following)
        held = emit("word_xor", assembler.register(), items, missing)
        emit("set_bits", left=emit("word_or", held, held, found), right=position, operand=self.board.start)
        emit("add", clock, clock, constant(1))
        emit("min", first, first, position)
        emit("move", last, position)
        emit("max", limit, limit, emit("add", assembler.register(), position, beyond))
        emit("min", limit, limit, constant(self._size))
        emit("jump", otherwise=again)
        body.emit_preheader(items, again)
        assembler.place(swept)
        # The words from the last change on have seen every change, so only those before it are swept again.
        emit("jump_not_less", left=ZERO, right=last, otherwise=done)
        emit("max", position, emit("sub", position, first, beyond), constant(-WORD))
        emit("move", limit, last)
        emit("jump", otherwise=sweep)
        assembler.place(done)

    def _found(self, body: _BodyCompiler, care: int, clock: int) -> int:
        scalars, relation = self._scalars, self._expr.recursion.relation
        known, scalars.locals[relation], scalars.fixpoints[relation] = dict(scalars.known), clock, self
        try:
            return body.truth(self._expr.args[0], care).true
        finally:
            del scalars.fixpoints[relation]
            scalars.known = known

    def _reach(self) -> int:
        """How far from an item those may lie that it depends on, rounded up to whole words."""
        problem, reach = self._assembler.problem, 0
        longest = max(abs(down * problem.columns + across) for down, across in problem.domain.offsets)
        for call in _calls(self._expr, self._expr.args[0]):
            argument, steps = call.args[1], 0
            while argument.op is Op.STEP:
                argument, steps = argument.args[0], steps + 1
            reach = max(reach, steps * longest if argument.ref is self._item else self._size)
        return (reach // WORD + 1) * WORD
