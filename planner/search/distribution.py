"""Shares a large A* out between threads, and runs it beside the builders of heuristics."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread

from planner.control._meter import Cancelled
from planner.control.explanation import Explanation
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._hash_distributed import HashDistributed
from planner.search.algorithms._search import Search
from planner.search.progress import Progress
from planner.system.capacity import usable_cores

_TOPIC = "hash distribution"
_MOST_BYTES_PER_NODE = 100  # Of its record, and its entries in the table, the queue and the fronts.


def distributed_if_it_pays(search: BestFirst, progress: Progress) -> BestFirst:
    """For an A* or a uniform-cost search. The number of threads has no say in this."""
    config = progress.config
    if search.is_distributed or progress.observer or not config.uses(_TOPIC):
        return search
    if search.successors.layout.width < config.least_distributed_bits:
        return search
    is_cut = search.work >= config.least_layer_work * search.layers
    if search.heuristic is not None and search.heuristic.is_incremental:
        is_cut = False  # A shard would meet few states that are alike.
    if search.size > config.most_distributed_states or (search.heuristic is None and not is_cut):
        return search
    limits = progress.explanation.limits
    if search.size * (2 * len(search.state(0)) + _MOST_BYTES_PER_NODE) > limits.bytes_left:
        return search  # A copy might not fit, where the search itself still has room.
    threads = limits.threads or usable_cores()
    with progress.explanation.timing(_TOPIC):
        distributed = HashDistributed(search, is_cut, threads, config)
    use = "threads may share the search" if is_cut else "the search may have a thread of its own"
    progress.explanation.note(_TOPIC, f"from {search.size:,} states on, {use}")
    return distributed


def run_beside(search: Search, work: int, progress: Progress, other_work: Callable[[], None]) -> bool:
    """As `progress.run`, followed by the other work unless the search is over. With threads, both go at once.

    The other work must change nothing that the search reads. If it turns out needless, it is stopped, and not counted.
    """
    assert isinstance(search, HashDistributed)
    if search.threads > 1 and progress.may_overlap:
        with suppress(_NoThread):
            return _overlap(search, work, progress, other_work)
    is_over = progress.run(search, work)
    if not is_over:
        other_work()
    return is_over


class _NoThread(Exception):
    """The system allows no more threads."""


def _overlap(search: HashDistributed, work: int, progress: Progress, other_work: Callable[[], None]) -> bool:
    before, threads, turn = progress.snapshot(), search.threads, _Turn(search, work, progress)
    search.meter, search.threads = turn.progress.meter, threads - 1
    try:
        turn.begin()
        with suppress(Cancelled):
            other_work()
        search.threads = threads
        turn.has_ended.wait()  # A `join` that Ctrl-C has interrupted would not wait a second time.
    except BaseException as error:
        if not isinstance(error, _NoThread):
            search.cancel()
        raise
    finally:
        if turn.is_alive():
            turn.join()
        progress.meter.is_cancelled, search.meter, search.threads = False, progress.meter, threads
        if turn.is_over:
            progress.restore(before)
        progress.include(turn.progress)
    if turn.errors:
        raise turn.errors.pop()  # Left there, it would hold the search's memory in a cycle through this frame.
    return turn.is_over


class _Turn(Thread):
    """A turn of the search, which keeps its own counts."""

    def __init__(self, search: HashDistributed, work: int, outer: Progress) -> None:
        super().__init__(name="planner-search", daemon=True)
        self.progress = Progress(Explanation(outer.explanation.limits), config=outer.config)
        self.progress.expanded_before = outer.expanded
        self.is_over, self.has_ended = False, Event()
        self.errors: list[BaseException] = []
        self._search, self._work, self._outer_meter = search, work, outer.meter

    def begin(self) -> None:
        try:
            self.start()
        except RuntimeError:
            raise _NoThread from None

    def run(self) -> None:
        try:
            with self.progress.explanation.limits.uninterrupted():
                self.is_over = self._outer_meter.is_cancelled = self.progress.run(self._search, self._work)
        except BaseException as error:
            self.errors.append(error.with_traceback(None))  # Its frames would hold the search's memory.
        finally:
            del self._search
            self.has_ended.set()
