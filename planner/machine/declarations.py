"""Runs declarations on the machine, for maps on which the evaluator would be slow."""

from collections.abc import Sequence

from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.language.diagnostics import InputError
from planner.language.tree import Expr, Local
from planner.machine._machine import Machine
from planner.machine._variables import Variables
from planner.machine.assembler import Assembler
from planner.machine.bytecode import Label
from planner.machine.concrete import ConcreteCompiler
from planner.model.instance import Instance
from planner.model.overflow import refuse_overflow
from planner.system import limits


def answers(
    problem: Instance, expr: Expr, local: Local, values: Sequence[int], config: SearchConfig
) -> list[int | None] | None:
    """See `planner.model.tabulation.in_core`. The machine never watches for overflow, so that is ruled out first."""
    try:
        refuse_overflow(problem, [], [expr])
    except InputError:
        return None
    assembler, undefined = Assembler(problem, config, is_concrete=True), Label()
    compiler = ConcreteCompiler(assembler, {})
    compiler.folds_quantifiers = bool(expr.free_locals())  # Else folding would only ask for this again.
    register = compiler.declare(local)
    assembler.add_entry(0, assembler.address, ())
    assembler.emit("accept", left=compiler.value(expr, undefined))
    assembler.place(undefined)
    assembler.emit("refuse")
    return Machine(compiler.program(), Variables([]), Meter(limits.current())).answers(register, values)
