from collections.abc import Sequence

from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.machine._variables import Layout

class ParetoFronts:
    pruned: int
    def __init__(
        self, layout: Layout, resources: Sequence[tuple[int, int]], config: SearchConfig, meter: Meter
    ) -> None: ...
    def empty_copy(self, meter: Meter) -> ParetoFronts: ...
