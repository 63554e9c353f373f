"""A search with its whole tree kept, for watching it step by step."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from planner.containers.costs import shown
from planner.grounding.translation import Translation
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.algorithms._recorder import Recorder
from planner.search.result import INFORMED, Result
from planner.search.solver import Options, Run


class SearchNode(NamedTuple):
    """A state as it was reached. One that is reached again, more cheaply or in a later round, gets a new node."""

    parent: int | None  # A position in `nodes`. Iterative deepening has a root for each round.
    move: str | None
    g: int | float  # For `bfs` and `ids`, the number of moves.
    h: int | float | None  # None for a search without a heuristic. A dead end has infinity.
    packed: bytes  # Equal for the nodes of one state.


class Recording(NamedTuple):
    result: Result
    nodes: Sequence[SearchNode]  # In the order generated.
    expansions: Sequence[int]  # Positions in `nodes`, in the order expanded.
    translation: Translation | None

    def state(self, node: SearchNode) -> State:
        assert self.translation
        return self.translation.unpack(node.packed)


def record_search(problem: Problem, **options: Any) -> Recording:
    """Takes the keywords of `solve`. Give it `max_expanded`, since every node is kept.

    It is always one search, over single moves. For `auto`, the problem is first solved unobserved, and the search
    then starts afresh with the heuristic that this derived.
    """
    recorders: list[Recorder] = []

    def observe(translation: Translation) -> Recorder:
        recorders.append(Recorder(translation.task.layout.words))
        return recorders[0]

    run = Run(problem, Options(**options), observe, as_textbook=True)
    result = run.result()
    if not recorders:
        return Recording(result, [], [], None)
    return Recording(
        result, list(_nodes(run, recorders[0])), recorders[0].expansions.tolist(), run.translation
    )


def _nodes(run: Run, recorder: Recorder) -> Iterator[SearchNode]:
    labels, search = list(run.problem.moves), run.options.search
    unit = run.choice.unit if run.choice else 1 if search in ("bfs", "ids") else run.problem.domain.cost_unit
    for parent, label, cost, estimate, packed in recorder.nodes:
        g, h = shown(cost, unit), shown(estimate, unit) if search in INFORMED else None
        if parent >= 0:
            yield SearchNode(parent, labels[label], g, h, packed)
        else:
            yield SearchNode(None, None, g, h, packed)
