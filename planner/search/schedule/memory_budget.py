"""What a search may still take once memory has run out."""

from math import inf
from typing import NamedTuple

from planner.search.progress import Progress
from planner.system.limits import MEGABYTE, LimitReached


class MemoryBudget(NamedTuple):
    table_bytes: int
    free_bytes: float  # Of which the table has its share.
    last_work: float  # On the meter. A table that is far too small could keep a run going for years.


def smaller_budget(last: MemoryBudget | None, progress: Progress, weight: float | None) -> MemoryBudget:
    """Raises `LimitReached` if the search cannot go on. Each budget is less than the last, so that ends too."""
    config, share = progress.config, progress.config.transposition_share
    free = min(progress.explanation.limits.bytes_left, share * last.free_bytes if last else inf)
    if free < MEGABYTE or weight != 1 or progress.observer or not config.uses("bounded memory"):
        raise LimitReached("memory")
    table_bytes = int(min(share * free, config.most_transposition_bytes))
    progress.explanation.note(
        "bounded memory", f"memory ran out, so IDA* went on with a table of {table_bytes:,} bytes"
    )
    last_work = inf if progress.has_deadline else config.bounded_growth * progress.meter.work
    return MemoryBudget(table_bytes, free, last.last_work if last else last_work)
