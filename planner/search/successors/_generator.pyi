from .buffers import Meter
from .diagrams import Diagrams
from .goal import Goal
from .machine import Machine

class SuccessorGenerator:
    def successors(self, state: bytes) -> list[tuple[int, int, bytes]]: ...

class DiagramSuccessors(SuccessorGenerator):
    def __init__(self, diagrams: Diagrams, goal: Goal, meter: Meter) -> None: ...

class BytecodeSuccessors(SuccessorGenerator):
    def __init__(self, machine: Machine, goal: Goal) -> None: ...
