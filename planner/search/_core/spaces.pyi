from .buffers import Meter
from .diagrams import Diagrams
from .goal import Goal
from .machine import Machine

class Space:
    def successors(self, state: bytes) -> list[tuple[int, int, bytes]]: ...

class Moves(Space):
    def __init__(self, diagrams: Diagrams, goal: Goal, meter: Meter) -> None: ...

class Runs(Space):
    def __init__(self, machine: Machine, goal: Goal) -> None: ...
