from collections.abc import Iterable

from planner.control._meter import Meter
from planner.language.diagnostics import Span
from planner.machine._variables import Variables
from planner.machine.bytecode import Program

class Machine:
    program: Program
    def __init__(self, program: Program, variables: Variables, meter: Meter) -> None: ...
    def answers(self, register: int, values: Iterable[int]) -> list[int | None]: ...
    @property
    def endless_loop(self) -> Span | None: ...
