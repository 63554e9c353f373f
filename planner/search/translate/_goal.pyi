from collections.abc import Callable, Iterable, Sequence

from .machine import Machine
from .variables import Layout

class Goal:
    facts: dict[int, list[int]]
    options: dict[int, list[int]]
    rest: Machine | None
    def __init__(
        self,
        layout: Layout,
        facts: dict[int, list[int]],
        rest: Machine | None,
        options: dict[int, list[int]] | None = None,
        quota: int = 0,
    ) -> None: ...

def gather_facts(
    machine: Machine,
    loops: Sequence[tuple[int, Callable[[], Iterable[int]]]],
    facts: dict[int, list[int]],
) -> bool: ...
