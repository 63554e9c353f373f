from .goal import Goal
from .poses import Poses
from .spaces import DiagramSuccessors

class MacroMoves(DiagramSuccessors):
    def __init__(self, poses: Poses, goal: Goal) -> None: ...
