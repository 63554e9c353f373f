from planner.successors._generator import SuccessorGenerator

class ScaledCosts(SuccessorGenerator):
    def __init__(self, moves: SuccessorGenerator, scale: int) -> None: ...
