from .buffers import Ints, Meter

class Diagrams:
    least_cost: int
    most_cost: int
    strides: dict[tuple[int, int], int]
    @property
    def bytes(self) -> int: ...
    def writers(self, meter: Meter) -> tuple[Ints, list[Ints]]: ...
    def paths(
        self, cell: int, meter: Meter
    ) -> list[tuple[dict[int, list[int]], dict[int, int], int, int]]: ...
