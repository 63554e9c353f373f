from planner.language.diagnostics import Span
from planner.search.containers._meter import Meter
from planner.search.translate._variables import Variables
from planner.search.translate.bytecode import Program

class Machine:
    program: Program
    count: int
    def __init__(self, program: Program, variables: Variables, meter: Meter) -> None: ...
    @property
    def endless_loop(self) -> Span | None: ...
