from collections.abc import Callable, Iterable, Sequence

from .machine import Machine
from .variables import Layout

class Goal:
    facts: dict[int, list[int]]
    rest: Machine | None
    def __init__(self, layout: Layout, facts: dict[int, list[int]], rest: Machine | None) -> None: ...

def gather_facts(
    machine: Machine,
    entry: int,
    loops: Sequence[tuple[int, Callable[[], Iterable[int]]]],
    facts: dict[int, list[int]],
) -> bool: ...
