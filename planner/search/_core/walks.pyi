from .goal import Goal
from .poses import Poses
from .spaces import Moves

class Walks(Moves):
    def __init__(self, poses: Poses, goal: Goal) -> None: ...
