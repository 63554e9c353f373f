"""The successor generator whose edges are the task's own moves."""

from planner.control._meter import Meter
from planner.grounding.goal import goal_test
from planner.grounding.task import GroundTask
from planner.language.diagnostics import Span
from planner.machine._machine import Machine
from planner.search.successors._bytecode_successors import BytecodeSuccessors
from planner.search.successors._diagram_successors import DiagramSuccessors
from planner.search.successors._generator import SuccessorGenerator


def single_moves(task: GroundTask, meter: Meter) -> SuccessorGenerator:
    goal = goal_test(task.goal, task.layout, task.variables, meter)
    if task.bytecode is None:
        return DiagramSuccessors(task.diagrams, goal, meter)
    return BytecodeSuccessors(task.diagrams, goal, Machine(task.bytecode, task.variables, meter))


def endless_loop_met_by(successors: SuccessorGenerator) -> Span | None:
    return successors.machine.endless_loop if isinstance(successors, BytecodeSuccessors) else None
