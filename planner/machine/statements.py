"""Compiles actions to bytecode, statement by statement. Writes go to the machine's overlay."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import NamedTuple, assert_never

from planner.analysis.effects import assignments
from planner.analysis.preconditions import (
    arguments_behind_failure,
    arguments_read,
    joinable,
    leading_tests,
    regressed_tests,
)
from planner.control.config import DEFAULT_CONFIG, SearchConfig
from planner.language.domain import Action
from planner.language.tree import (
    NONE,
    Assign,
    Block,
    Cost,
    Expr,
    For,
    If,
    Let,
    Local,
    Lose,
    MovePiece,
    Require,
    Statement,
    Together,
    Variable,
    While,
    expressions_in,
    local_variables,
    statements_in,
)
from planner.machine.assembler import Assembler
from planner.machine.bytecode import SINK, ZERO, Label, Program
from planner.machine.expressions import ExpressionCompiler
from planner.machine.functions import conjunction
from planner.machine.idle_rounds import filter_and_hints
from planner.machine.loop_shapes import leading_for
from planner.machine.queries import MoveQuery
from planner.machine.recursion import needing_write_counts
from planner.machine.scratch import WaitingWrites
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.model.tabulation import work_of


class GroundMove(NamedTuple):
    label: int  # Its position in `Problem.moves`.
    action: Action
    arguments: tuple[int, ...]


def compiler_for(assembler: Assembler, arrays: Mapping[Variable, int]) -> ExpressionCompiler:
    if not assembler.is_concrete:
        return ExpressionCompiler(assembler, arrays)
    from planner.machine.concrete import ConcreteCompiler  # Most small problems never need it.

    return ConcreteCompiler(assembler, arrays)


def moves_program(
    problem: Problem,
    arrays: Mapping[Variable, int],
    bodies: Mapping[str, Block],
    moves: Iterable[GroundMove],
    config: SearchConfig = DEFAULT_CONFIG,
    *,
    is_concrete: bool = False,
) -> Program:
    """An entry for each move, in order. `bodies` has the statements to run, by the action's name.

    A concrete program may leave out the moves that the map alone refuses.
    """
    assembler = Assembler(problem, config, is_concrete=is_concrete)
    compiler = _ActionCompiler(compiler_for(assembler, arrays))
    for name, group in groupby(moves, key=lambda move: move.action.name):
        compiler.add_moves(list(group), bodies[name])
    return compiler.expressions.program()


def _passes(test: Callable[..., int], arguments: tuple[int, ...]) -> bool:
    try:
        return bool(test(*arguments))
    except Undefined:
        return False


class _CompiledAction(NamedTuple):
    address: int
    registers: list[int]  # Of its parameters.
    may_apply: Callable[..., int] | None  # A test that their values must pass.
    query: MoveQuery | None  # If there is one, the code leaves the preconditions to it.


class _ActionCompiler:
    def __init__(self, expressions: ExpressionCompiler) -> None:
        self.expressions, self.assembler = expressions, expressions.assembler
        self.emit, self.place = self.assembler.emit, self.assembler.place
        self.cost = self.assembler.register()
        self._waiting: dict[Variable, WaitingWrites] = {}  # Inside a `together`.
        self._deferred: tuple[Variable, ...] = ()  # The same, where the machine itself keeps the writes.
        self._has_run: dict[Local, int] = {}  # By the item of a `for`: a register to set in each round.
        self._ends_action = False  # Whether a `together` is the last statement.
        self._compiled: dict[str, _CompiledAction] = {}  # By the action's name.
        self.refuse = Label()  # Where the statement that is being compiled goes if it fails.

    def add_moves(self, moves: list[GroundMove], body: Block) -> None:
        """Of one action."""
        assembler, action = self.assembler, moves[0].action
        if action.name not in self._compiled:
            with assembler.at(action.span):
                self._compiled[action.name] = self._action(action, body, len(moves))
        address, registers, may_apply, query = self._compiled[action.name]
        entries: dict[tuple[int, ...], int] = {}
        for label, _, arguments in moves:
            if may_apply is None or _passes(may_apply, arguments):
                entries[arguments] = assembler.add_entry(
                    label, address, zip(registers, arguments, strict=True)
                )
        if query and entries:
            with assembler.at(action.span):
                address = query.emit(self.expressions, entries)
            assembler.queries.append((min(entries.values()), max(entries.values()) + 1, address))

    def _action(self, action: Action, body: Block, moves: int) -> _CompiledAction:
        assembler, address = self.assembler, self.assembler.address
        registers = [self.expressions.declare(parameter) for parameter in action.parameters]
        self.expressions.known = {}
        self.expressions.write_counts = {
            variable: self.emit("move", assembler.register(), ZERO)
            for variable in needing_write_counts(body, assembler.is_concrete)
        }
        refusals = [Label() for _ in range(1 + len(registers))]  # By how many arguments have settled it.
        settling = len(registers)  # How many of them the statements so far have read, filters aside.
        may_apply = query = None
        if assembler.is_concrete and assembler.config.uses("preconditions"):
            is_lifted = moves >= assembler.config.many_moves and assembler.config.uses("lifted moves")
            leading, rest = leading_tests(body)
            tests = joinable([*leading, *(regressed_tests(body) if is_lifted else ())])
            may_apply, query = self._preconditions(action, tests, refusals, is_lifted)
            self._require_all(action, [test for test in leading if test not in tests], refusals)
            body, settling = rest, 0
        cost = assembler.constant(assembler.problem.domain.cost_unit)
        if any(isinstance(statement, Cost) for statement in statements_in(body)):
            cost = self.emit("move", self.cost, cost)
        for position, statement in enumerate(body, 1):
            self.refuse = refusals[max(settling, arguments_behind_failure(action, statement))]
            if not isinstance(statement, Require):
                settling = max(settling, arguments_read(action, expressions_in((statement,))))
            self._ends_action = position == len(body) and isinstance(statement, Together)
            self._block((statement,))
        self.emit("jump_less", left=cost, right=ZERO, otherwise=refusals[settling])
        self.emit("accept", left=cost)
        for arguments, refusal in enumerate(refusals):
            self.place(refusal)
            self.emit("refuse", left=assembler.constant(1 + arguments))
        return _CompiledAction(address, registers, may_apply, query)

    def _preconditions(
        self, action: Action, tests: list[Expr], refusals: list[Label], is_lifted: bool
    ) -> tuple[Callable[..., int] | None, MoveQuery | None]:
        """Short tests of the map are left to a function. The others go to a query, or are emitted here."""
        problem, most = self.assembler.problem, self.assembler.config.short_function
        fixed = [test for test in tests if not test.dynamic and work_of(problem, test) < most]
        may_apply = problem.evaluator.function(conjunction(fixed), action.parameters) if fixed else None
        if is_lifted and (query := MoveQuery(self.assembler, action.parameters, tests)).pays:
            return may_apply, query
        self._require_all(action, [test for test in tests if test not in fixed], refusals)
        return may_apply, None

    def _require_all(self, action: Action, tests: list[Expr], refusals: list[Label]) -> None:
        """Those whose failure passes over the most moves come first."""
        read = {test: arguments_behind_failure(action, test) for test in tests}
        for test in sorted(read, key=read.__getitem__):
            with self.assembler.at(test.span):
                self.expressions.require(test, True, refusals[read[test]], refusals[read[test]])

    def _block(self, block: Block) -> None:
        for statement in block:
            with self.assembler.at(statement.span):
                self._statement(statement)

    def _statement(self, statement: Statement) -> None:
        expressions, refuse = self.expressions, self.refuse
        match statement:
            case Let(local, value):
                expressions.locals[local] = expressions.value(value, refuse)
            case Require(condition):
                expressions.require(condition, True, refuse, refuse)
            case Cost(value, adds):
                self.emit(
                    "add_cost", self.cost, expressions.value(value, refuse), self.cost if adds else ZERO
                )
            case Lose():
                self.emit("jump", otherwise=refuse)
            case Assign():
                self._assign(statement)
            case If():
                self._if(statement)
            case For():
                self._for(statement)
            case While():
                self._while(statement)
            case Together():
                self._together(statement)
            case MovePiece():
                self._block(statement.body)
            case _:
                assert_never(statement)

    def _assign(self, assign: Assign) -> None:
        expressions = self.expressions
        index = expressions.value(assign.at, self.refuse) if assign.at else ZERO
        value = expressions.value(assign.value, self.refuse)
        if assign.variable in self._deferred:
            self.emit("defer", SINK, index, value, expressions.arrays[assign.variable], self.refuse)
            return
        if assign.variable in self._waiting:
            self._waiting[assign.variable].add(index, value, self.refuse)
            return
        self._write(assign.variable, index, value)
        if assign.at is None:
            expressions.known[assign.variable.read()] = value

    def _write(self, variable: Variable, index: int, value: int) -> None:
        expressions, constant = self.expressions, self.assembler.constant
        if variable.is_local:
            allowed = self.assembler.problem.extent(variable.type)
            low = NONE if variable.type.optional else allowed.start
            self.emit("jump_less", left=value, right=constant(low), otherwise=self.refuse)
            self.emit("jump_not_less", left=value, right=constant(allowed.stop), otherwise=self.refuse)
            self.emit("move", expressions.variables[variable], value)
        else:
            opcode = "store" if self.assembler.is_concrete else "write"
            self.emit(
                opcode, left=index, right=value, operand=expressions.arrays[variable], otherwise=self.refuse
            )
        self._note_change(variable)

    def _note_change(self, *variables: Variable) -> None:
        for variable in variables:
            if count := self.expressions.write_counts.get(variable):
                self.emit("add", count, count, self.assembler.constant(1))
        self.expressions.forget_state()

    def _together(self, together: Together) -> None:
        if self.assembler.is_concrete:
            self._deferred = together.variables
            self._block(together.body)
            if not self._ends_action:  # Else its writes go straight into the successor.
                self.emit("commit")
            self._note_change(*together.variables)
            self._deferred = ()
            return
        self._waiting = {variable: WaitingWrites(self.assembler, variable) for variable in together.variables}
        self._block(together.body)
        for variable, writes in self._waiting.items():
            following, done = self.place(Label()), Label()
            self._write(variable, *writes.take(done))
            self.emit("jump", otherwise=following)
            self.place(done)
        self._waiting = {}

    def _if(self, branch: If) -> None:
        expressions = self.expressions
        other, end, before = Label(), Label(), dict(expressions.known)
        expressions.require(branch.condition, True, other, self.refuse)
        self._block(branch.then)
        after_then, expressions.known = expressions.known, before
        if branch.otherwise:
            self.emit("jump", otherwise=end)
        self.place(other)
        self._block(branch.otherwise)
        self.place(end)
        expressions.known = dict(expressions.known.items() & after_then.items())

    def _for(self, loop: For) -> None:
        expressions, done = self.expressions, Label()
        known = {expr: register for expr, register in expressions.known.items() if not expr.dynamic}
        at_once = tuple(
            assign
            for assign in assignments(loop.body)
            if assign.variable not in (*self._waiting, *self._deferred)
        )
        following = expressions.loop(loop.local, loop.items, self._filter(loop), done, self.refuse, at_once)
        if loop.local in self._has_run:
            self.emit("move", self._has_run.pop(loop.local), self.assembler.constant(1))
        self._block(loop.body)
        self.emit("jump", otherwise=following)
        self.place(done)
        expressions.known = known

    def _filter(self, loop: For) -> Expr:
        """It also passes over items that the map leaves nothing to do. A fused loop must still meet those."""
        if loop.local in self._has_run or not self.assembler.config.uses("preconditions"):
            return loop.where
        is_together = bool(self._waiting or self._deferred)
        where, self.expressions.hints[loop.local] = filter_and_hints(loop, is_together=is_together)
        return where

    def _while(self, loop: While) -> None:
        expressions, assembler, done = self.expressions, self.assembler, Label()
        rounds = self.emit("move", assembler.register(), ZERO)
        snapshot = self.emit("move", assembler.register(), ZERO)
        own = [expressions.variables[variable] for variable in local_variables(loop.body)]
        saved = {register: self.emit("move", assembler.register(), ZERO) for register in own}
        due = self.emit("move", assembler.register(), assembler.constant(1)) if own else ZERO
        head, body = self.place(Label()), Label()
        expressions.forget_state()
        known = dict(expressions.known)
        rest = self._test_of(loop, done)
        self.emit("add", rounds, rounds, assembler.constant(1))
        if own:
            self._compare_locals(saved, rounds, due, body)
        assembler.loops[assembler.address] = loop.span
        self.emit("repeat", snapshot, rounds, snapshot, otherwise=self.refuse)
        self.place(body)
        self._block(rest)
        self.emit("jump", otherwise=head)
        self.place(done)
        expressions.known = known

    def _test_of(self, loop: While, done: Label) -> Block:
        """Goes to `done` unless a round begins. Returns what is left of that round."""
        assembler = self.assembler
        if assembler.is_concrete and assembler.config.uses("loop fusion") and (first := leading_for(loop)):
            has_run = self._has_run[first.local] = self.emit("move", assembler.register(), ZERO)
            self._block(loop.body[:1])
            self.emit("jump_unless", left=has_run, otherwise=done)
            return loop.body[1:]
        self.expressions.require(loop.condition, True, done, self.refuse)
        return loop.body

    def _compare_locals(self, saved: dict[int, int], rounds: int, due: int, differ: Label) -> None:
        """`repeat` knows only the state. So local variables are saved when that is, at each power of two."""
        compare = Label()
        self.emit("jump_unequal", left=rounds, right=due, otherwise=compare)
        self.emit("add", due, due, due)
        for register, copy in saved.items():
            self.emit("move", copy, register)
        self.place(compare)
        for register, copy in saved.items():
            self.emit("jump_unequal", left=register, right=copy, otherwise=differ)
