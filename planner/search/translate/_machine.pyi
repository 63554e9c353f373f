from planner.search.translate.programs import Program

from .buffers import Meter
from .variables import Variables

OPCODES: list[str]

class Machine:
    def __init__(self, program: Program, variables: Variables, meter: Meter) -> None: ...
