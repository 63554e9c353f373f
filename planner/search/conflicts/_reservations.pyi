class ReservationTable:
    collisions: int
    cost: int
    def plan(self) -> list[int]: ...
