from collections.abc import Sequence

from .bounds import Bound
from .buffers import Meter
from .variables import Layout

class Matching(Bound):
    def __init__(
        self,
        layout: Layout,
        sites: Sequence[tuple[int, int]],
        costs: Sequence[Sequence[int | None]],
        meter: Meter,
    ) -> None: ...
