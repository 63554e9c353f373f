class Splitter:
    targets: int
    corridor_splits: int
    barriers: int
