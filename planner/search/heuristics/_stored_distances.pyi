from planner.machine._variables import Layout

class Projector:
    def __init__(self, layout: Layout, work: int = 1) -> None: ...
