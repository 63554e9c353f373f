from planner.control._meter import Meter
from planner.grounding._operator_table import OperatorTable
from planner.machine._variables import Layout
from planner.successors._generator import SuccessorGenerator

class Achievers:
    def __init__(
        self, operators: OperatorTable, layout: Layout, groups: dict[int, list[list[int]]]
    ) -> None: ...

class Predecessors(SuccessorGenerator):
    def __init__(self, table: Achievers, meter: Meter) -> None: ...
