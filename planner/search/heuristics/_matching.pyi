from collections.abc import Sequence

from .bounds import Heuristic
from .buffers import Meter
from .deadlocks import Deadlocks
from .variables import Layout

class Matching(Heuristic):
    deadlocks: Deadlocks | None
    def __init__(
        self,
        layout: Layout,
        sites: Sequence[tuple[int, int]],
        tokens: int,
        costs: Sequence[Sequence[int | None]],
        width: int,
        meter: Meter,
    ) -> None: ...
