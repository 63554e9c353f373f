from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.successors._diagram_successors import DiagramSuccessors

def count_moves(diagrams: Diagrams) -> tuple[int, float]: ...

class MaskedSuccessors(DiagramSuccessors):
    def __init__(self, diagrams: Diagrams, goal: GoalTest, meter: Meter, delay: int) -> None: ...
