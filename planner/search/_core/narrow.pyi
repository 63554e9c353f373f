from .best_first import BestFirst
from .bounds import Bound
from .spaces import Space
from .variables import Layout

class Narrow(BestFirst):
    def __init__(
        self,
        space: Space,
        bound: Bound | None,
        start: bytes,
        weight: float | None,
        outline: Layout,
        quota: int,
    ) -> None: ...
