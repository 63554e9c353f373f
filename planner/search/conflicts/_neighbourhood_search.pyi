from planner.control.config import SearchConfig
from planner.search.conflicts._movers import Movers
from planner.search.conflicts._reservations import ReservationTable

class NeighbourhoodSearch:
    table: ReservationTable
    rounds: int
    def __init__(self, movers: Movers, config: SearchConfig) -> None: ...
    @property
    def cost(self) -> int | None: ...
    def advance(self, work: int, enough: int) -> None: ...
