from .goal import Goal
from .poses import Poses
from .spaces import Space

class Walks(Space):
    def __init__(self, poses: Poses, goal: Goal) -> None: ...
