"""The successor generator whose edges are the task's own moves."""

from planner.control._meter import Meter
from planner.grounding.goal import goal_test
from planner.grounding.task import GroundTask
from planner.language.diagnostics import Span
from planner.machine._machine import Machine
from planner.successors._bytecode_successors import BytecodeSuccessors
from planner.successors._diagram_successors import DiagramSuccessors
from planner.successors._generator import SuccessorGenerator


def single_moves(task: GroundTask, meter: Meter) -> SuccessorGenerator:
    goal = goal_test(task.goal, task.layout, task.variables, meter)
    diagrams, config = task.diagrams, task.config
    if task.bytecode is not None:
        return BytecodeSuccessors(diagrams, goal, Machine(task.bytecode, task.variables, meter))
    if config.uses("move masks") and len(task.labels) >= config.fewest_masked_moves:
        from planner.successors._masked_successors import MaskedSuccessors, count_moves

        in_all, in_a_state = count_moves(diagrams)
        if in_a_state >= config.fewest_masked_moves and in_all <= config.most_masked_moves:
            delay = int(config.mask_delay * diagrams.bytes / in_a_state)
            return MaskedSuccessors(diagrams, goal, meter, delay)
    return DiagramSuccessors(diagrams, goal, meter)


def endless_loop_met_by(successors: SuccessorGenerator) -> Span | None:
    return successors.machine.endless_loop if isinstance(successors, BytecodeSuccessors) else None
