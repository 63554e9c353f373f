"""Whole programs for the core's machine: the moves, a sketch of them, and conditions."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from planner.language.tree import Expr, Op, Variable, const
from planner.lowering.goal import GoalPart
from planner.lowering.transitions import Transition
from planner.maps.map import Table
from planner.model.problem import Problem
from planner.search.translate.assembler import Assembler, Label


class Entry(NamedTuple):
    label: int
    address: int
    loads: Sequence[tuple[int, int]]  # Registers and the values to start them with.


class Program(NamedTuple):
    code: list[int]
    registers: list[int]
    tables: list[tuple[Table, int]]  # Each with its first index.
    entries: list[Entry]
    rows: int
    columns: int
    offsets: tuple[tuple[int, int], ...]
    present: bytes | None


def _program(assembler: Assembler, entries: list[Entry]) -> Program:
    problem, code = assembler.problem, assembler.finish()
    geometry = (problem.rows, problem.columns, problem.domain.offsets, problem.map.present)
    return Program(code, assembler.registers, assembler.tables, entries, *geometry)


def moves_program(
    problem: Problem, families: Mapping[Variable, int], groups: Sequence[Sequence[Transition]]
) -> Program:
    """An entry for each move of each group. A group's transitions are of one action and exclude each other."""
    assembler, entries = Assembler(problem, families), []
    refuse = Label()
    assembler.place(refuse)
    assembler.emit("refuse")
    for group in groups:
        action, address = group[0].action, assembler.place(Label())
        _decide(assembler, group, refuse)
        registers = [assembler.local(parameter) for parameter in action.parameters]
        for number, move in enumerate(problem.domain.moves.values()):
            if move.action is action:
                entries.append(Entry(number, address, list(zip(registers, move.arguments, strict=True))))
    return _program(assembler, entries)


def _decide(assembler: Assembler, transitions: Sequence[Transition], refuse: Label) -> None:
    """Paths through one action agree on each guard until they part, so together they form a decision tree."""
    pending: list[tuple[Label, Sequence[Transition], int, dict[Expr, int]]] = [(Label(), transitions, 0, {})]
    while pending:
        label, group, depth, assembler.known = pending.pop()
        assembler.place(label)
        while depth < len(group[0].guards):
            test = group[0].guards[depth].test
            assert all(transition.guards[depth].test == test for transition in group)
            true = [transition for transition in group if transition.guards[depth].expected]
            false = [transition for transition in group if not transition.guards[depth].expected]
            before, other = dict(assembler.known), Label() if true and false else refuse
            assembler.require(test, bool(true), other, refuse)
            if true and false:
                pending.append(
                    (other, false, depth + 1, before if test.op is Op.DEFINED else dict(assembler.known))
                )
            group, depth = true or false, depth + 1
        _conclude(assembler, group[0], refuse)


def _conclude(assembler: Assembler, transition: Transition, refuse: Label) -> None:
    # Everything is read before anything is written, since a read may suspend the machine.
    cost = assembler.value(transition.cost, refuse)
    writes = [
        (
            variable,
            assembler.value(at, refuse) if at else assembler.constant(0),
            assembler.value(value, refuse),
        )
        for variable, at, value in transition.effects
    ]
    for variable, index, value in writes:
        assembler.emit(
            "write", left=index, right=value, operand=assembler.families[variable], otherwise=refuse
        )
    assembler.emit("accept", left=cost)


def relaxed(transitions: Sequence[Transition], matters: Callable[[Variable], bool]) -> list[list[Transition]]:
    """The transitions with only the effects that matter, and only the guards that read nothing further.

    Whatever the real moves can do to those variables, the sketch can do too, at no greater cost.
    """
    sketches: dict[object, Transition] = {}
    for action, guards, effects, cost in transitions:
        effects = tuple(effect for effect in effects if matters(effect.variable))
        needed = {
            v for _, at, value in effects for term in (at, value) if term for v in _variables_read(term)
        }

        def affordable(term: Expr, needed: set[Variable] = needed) -> bool:
            return all(variable in needed or matters(variable) for variable in _variables_read(term))

        guards = tuple(guard for guard in guards if affordable(guard.test))
        cost = cost if affordable(cost) else const(0, cost.type)
        if effects:
            sketches[action.name, guards, effects, cost] = Transition(action, guards, effects, cost)
    return [[sketch] for sketch in sketches.values()]


def _variables_read(term: Expr) -> list[Variable]:
    return [part.ref for part in term.walk() if part.op is Op.READ]


def condition_program(
    problem: Problem, families: Mapping[Variable, int], part: GoalPart
) -> tuple[Program, list[int]]:
    """One entry, which accepts if the condition holds, and the registers of the part's items."""
    assembler, refuse = Assembler(problem, families), Label()
    entry = Entry(0, assembler.place(Label()), ())
    assembler.require(part.condition, True, refuse, refuse)
    assembler.emit("accept")
    assembler.place(refuse)
    assembler.emit("refuse")
    registers = [assembler.local(item) for item, _ in part.over]
    return _program(assembler, [entry]), registers
