"""Shares a large A* out between threads, and runs it beside the builders of heuristics."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from planner.control._meter import Cancelled
from planner.control.explanation import Explanation
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._hash_distributed import HashDistributed
from planner.search.algorithms._search import Search
from planner.search.progress import Progress
from planner.system.capacity import usable_cores

_TOPIC = "hash distribution"


def distributed_if_it_pays(search: BestFirst, progress: Progress) -> BestFirst:
    """For an A* or a uniform-cost search. The number of threads has no say in this."""
    config = progress.config
    if search.is_distributed or progress.observer or not config.uses(_TOPIC):
        return search
    if search.work < config.least_layer_work * search.layers or search.size > config.most_distributed_states:
        return search
    threads = progress.explanation.limits.threads or usable_cores()
    with progress.explanation.timing(_TOPIC):
        distributed = HashDistributed(search, threads, config)
    progress.explanation.note(_TOPIC, f"from {search.size:,} states on, threads may share the search")
    return distributed


def run_beside(search: Search, work: int, progress: Progress, other_work: Callable[[], None]) -> bool:
    """As `progress.run`, followed by the other work unless the search is over. With threads, both go at once.

    The other work must change nothing that the search reads. If it turns out needless, it is stopped, and not counted.
    """
    assert isinstance(search, HashDistributed)
    if search.threads == 1 or not progress.may_overlap:
        is_over = progress.run(search, work)
        if not is_over:
            other_work()
        return is_over
    counts, turn = progress.counts(), _Turn(search, work, progress)
    turn.start()
    try:
        with suppress(Cancelled):
            other_work()
        search.threads += 1
        turn.join()
    except BaseException:
        search.cancel()
        turn.join()
        raise
    finally:
        progress.meter.is_cancelled, search.meter = False, progress.meter
        if turn.is_over:
            progress.restore(counts)
        progress.include(turn.progress)
    if turn.error:
        raise turn.error
    return turn.is_over


class _Turn(Thread):
    """A turn of the search, which keeps its own counts and leaves one thread to the caller."""

    def __init__(self, search: HashDistributed, work: int, outer: Progress) -> None:
        super().__init__(name="planner-search", daemon=True)
        self.progress = Progress(Explanation(outer.explanation.limits), config=outer.config)
        self.progress.expanded_before = outer.expanded
        self.is_over = False
        self.error: BaseException | None = None
        self._search, self._work, self._outer_meter = search, work, outer.meter
        search.meter, search.threads = self.progress.meter, search.threads - 1

    def run(self) -> None:
        try:
            with self.progress.explanation.limits.uninterrupted():
                self.is_over = self._outer_meter.is_cancelled = self.progress.run(self._search, self._work)
        except BaseException as error:
            self.error = error.with_traceback(None)  # Its frames would hold the search's memory.
        finally:
            del self._search
