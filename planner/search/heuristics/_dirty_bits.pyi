from collections.abc import Sequence

from .buffers import Meter
from .diagrams import Diagrams
from .goal import Goal
from .spaces import DiagramSuccessors
from .variables import Layout

class DirtyBitSuccessors(DiagramSuccessors):
    def __init__(
        self,
        diagrams: Diagrams,
        goal: Goal,
        meter: Meter,
        whole: Layout,
        start: bytes,
        groups: Sequence[Sequence[int]],
    ) -> None: ...
