from planner.control.config import SearchConfig
from planner.search.conflicts._movers import Movers
from planner.search.conflicts._splitting import Splitter

class ConflictSearch:
    splitter: Splitter
    expanded: int
    generated: int
    peak_frontier: int
    found: int
    exhausted: bool
    def __init__(self, movers: Movers, config: SearchConfig, outer: ConflictSearch | None = None) -> None: ...
    def advance(self, expansions: int, work: int) -> None: ...
    def plan(self, node: int) -> list[int]: ...
    def lower_bound(self) -> int: ...
