from planner.search.successors._diagram_successors import DiagramSuccessors
from planner.search.translate._diagrams import Diagrams
from planner.search.translate._goal_test import GoalTest
from planner.search.translate._machine import Machine

class BytecodeSuccessors(DiagramSuccessors):
    machine: Machine
    def __init__(self, diagrams: Diagrams, goal: GoalTest, machine: Machine) -> None: ...
