from planner.invariants._symmetries import Symmetries
from planner.successors._generator import SuccessorGenerator

def share_of_orbits(
    successors: SuccessorGenerator, start: bytes, before: Symmetries, after: Symmetries, states: int
) -> float: ...
