from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.machine._machine import Machine
from planner.successors._diagram_successors import DiagramSuccessors

class BytecodeSuccessors(DiagramSuccessors):
    machine: Machine
    def __init__(self, diagrams: Diagrams, goal: GoalTest, machine: Machine) -> None: ...
