"""The front of the native back end: options in, a replayed and checked `Result` out."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isfinite
from operator import sub
from typing import TYPE_CHECKING, Any, NamedTuple

from planner.containers.costs import MAX_COST
from planner.control.config import DEFAULT_CONFIG, SearchConfig
from planner.control.explanation import Explanation
from planner.grounding.translation import Translation
from planner.grounding.translator import translate
from planner.language.diagnostics import Diagnostic, InputError, did_you_mean, listed
from planner.model.problem import Problem, require_problem
from planner.model.state import State
from planner.search.algorithms._search import Observer
from planner.search.dispatch import run_search
from planner.search.probe import Probes, Settled
from planner.search.progress import Progress
from planner.search.result import INFORMED, SEARCHES, HeuristicFunction, Result
from planner.system import limits as run_limits
from planner.system.limits import LimitReached

if TYPE_CHECKING:
    from planner.search.textbook import ChosenHeuristic

DEFAULT_WEIGHT = 2.0


class Options(NamedTuple):
    """The keywords of `solve`."""

    search: str = "astar"
    weight: float | None = None
    time_limit: float | None = None
    memory_limit: float | None = None
    max_expanded: int | None = None
    start: State | None = None
    heuristic: str | HeuristicFunction = "auto"
    without: str | Iterable[str] = ()
    config: SearchConfig | None = None
    threads: int | None = None


def solve(
    problem: Problem,
    *,
    search: str = "astar",
    weight: float | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
    start: State | None = None,
    heuristic: str | HeuristicFunction = "auto",
    without: str | Iterable[str] = (),
    config: SearchConfig | None = None,
    threads: int | None = None,
) -> Result:
    """Finds a plan from `start`, by default the problem's own, or proves that there is none.

    `weight` is for `wastar`. `time_limit` is in seconds and `memory_limit` in megabytes. At a limit, the
    status is `gave-up`, with the best plan found if any and a proved lower bound.

    `heuristic` is `auto`, `zero`, `distance`, an expression of the rules, `FILE.py:FUNCTION`, or a function of
    `problem.view(state)`. With any but `auto`, the search takes single moves and prunes nothing.

    `without` switches techniques off, by their names in the explanation. `config` has the thresholds too.

    A large search uses up to `threads`, by default one for each usable core. The plan does not depend on them.
    """
    options = Options(
        search, weight, time_limit, memory_limit, max_expanded, start, heuristic, without, config, threads
    )
    return Run(problem, options).result()


def trace(problem: Problem, **options: Any) -> tuple[Result, Sequence[int]]:
    """Like `solve`, with the cell of the agent, or else of the first mover, in each state that was expanded."""
    from planner.search.algorithms._trail import Trail

    trails: list[Trail] = []

    def observe(translation: Translation) -> Trail:
        task, domain = translation.task, problem.domain
        cells = [v for v in range(task.variables.count) if task.array_of(v).kind == "cell"]
        followed = [v for v in cells if translation.declaration(v) is domain.here or not domain.has_agent]
        trails.append(Trail(task.variables, task.layout, min(followed, default=None), translation.start.here))
        return trails[-1]

    result = Run(problem, Options(**options), observe).result()
    return result, array("i", b"".join(trail.values.tobytes() for trail in trails))


class Run:
    """One call of `solve`. With `as_textbook`, even `auto` gives one search over single moves."""

    def __init__(
        self,
        problem: Problem,
        options: Options,
        observe: Callable[[Translation], Observer] | None = None,
        *,
        as_textbook: bool = False,
    ) -> None:
        require_problem(problem)
        search, start, heuristic = options.search, options.start, options.heuristic
        check_options(
            search,
            options.weight,
            options.threads,
            time_limit=options.time_limit,
            memory_limit=options.memory_limit,
            max_expanded=options.max_expanded,
        )
        check_heuristic(search, heuristic)
        if start is not None:
            problem.require_own(start)
        self.problem, self.options, self.start = problem, options, start or problem.initial
        self.config = (options.config or DEFAULT_CONFIG).switching_off(options.without)
        self.translation: Translation | None = None
        self.choice: ChosenHeuristic | None = None
        self._observe = observe
        self._is_textbook = search in INFORMED and (as_textbook or heuristic != "auto")

    def result(self) -> Result:
        options, earlier = self.options, self.problem.instructions_by_line[:]
        with run_limits.applying(options.time_limit, options.memory_limit, options.threads) as limits:
            limit, progress = None, Progress(Explanation(limits), options.max_expanded, self.config)
            try:
                self._search(progress)
            except LimitReached as reached:
                limit = reached.limit
            except MemoryError:
                limit = "memory"
            progress.explanation.note("search", f"{options.search}, {progress.expanded:,} states expanded")
            instructions = map(sub, self.problem.instructions_by_line, earlier)
            progress.explanation.note_lines(self.problem.loading_seconds, instructions)
            result = conclude(
                self.problem, self.start, progress, limit, proves=options.search not in ("bfs", "ids")
            )
        return replace(result, note=result.note or self.choice.note) if self.choice else result

    def _search(self, progress: Progress) -> None:
        search, weight = self.options.search, self.options.weight or DEFAULT_WEIGHT
        if (
            self.problem.domain.simultaneous
            and search in INFORMED
            and not (self._is_textbook or self._observe)
        ):
            from planner.search.conflicts.crowd import search_crowd

            if search_crowd(search, weight, self.problem, self.start, progress, self._search_states):
                return
        is_default = search == "astar" and not (self._is_textbook or self._observe)
        with suppress(Settled):
            if is_default and self.config.uses("probing"):
                Probes(self.problem, self.start, progress).arrange()
            self._search_states(progress)

    def _search_states(self, progress: Progress) -> None:
        search, weight = self.options.search, self.options.weight or DEFAULT_WEIGHT
        if search in INFORMED and not (self._is_textbook or self._observe) and _may_simplify(self.problem):
            from planner.search.simplified import search_simplified

            if search_simplified(search, weight, self.problem, self.start, progress):
                return
        with progress.explanation.limits.enforced():  # The core checks the limits itself, but this is Python.
            translation = translate(
                self.problem,
                self.start,
                progress.meter,
                progress.explanation,
                self.config,
                progress.interlude,
            )
        self.translation = translation
        progress.observer = self._observe(translation) if self._observe else None
        if not self._is_textbook:
            run_search(search, weight, translation, progress)
            return
        from planner.search.textbook import chosen, textbook_search

        self.choice = chosen(self.options.heuristic, translation, progress)
        textbook_search(search, weight, self.choice, translation.task, progress)


def _may_simplify(problem: Problem) -> bool:
    """Only counters, flags and variables that hold things leave room for it."""
    changing = (variable for variable in problem.domain.tables if variable.changes)
    return any(
        v.type.numeric or v.type.kind == "thing" or (v.type.kind == "bool" and not v.index) for v in changing
    )


def check_heuristic(search: str, heuristic: object) -> None:
    if not (isinstance(heuristic, str) or callable(heuristic)):
        raise InputError(f"a heuristic is a text or a function, not {heuristic!r}")
    if search not in INFORMED and heuristic not in ("auto", "zero"):
        raise InputError(f"`{search}` takes no heuristic", hint=f"a heuristic goes with {listed(INFORMED)}")


def check_options(
    search: str, weight: float | None, threads: int | None = None, **limits: float | None
) -> None:
    if search not in SEARCHES:
        hint = did_you_mean(str(search), SEARCHES, f"choose {listed(SEARCHES)}")
        raise InputError(f"there is no search called `{search}`", hint=hint)
    if weight is not None and search != "wastar":
        raise InputError(f"`{search}` takes no weight", hint="a weight goes with the search `wastar`")
    if weight is not None and not (isfinite(weight) and weight >= 1):
        raise InputError(f"the weight must be 1 or more, not {weight}")
    if threads is not None and not (isinstance(threads, int) and threads > 0):
        raise InputError(f"`threads` must be a whole number above 0, not `{threads!r}`")
    for name, limit in limits.items():
        if limit is not None and not limit >= 0:
            raise InputError(f"`{name}` must be 0 or more, not {limit}")


def conclude(
    problem: Problem, start: State, progress: Progress, limit: str | None, *, proves: bool
) -> Result:
    """Replays the plan on the interpreter, which runs no bytecode and no diagram, before anything is claimed."""
    moves = cost = note = None
    if progress.plan is not None:
        labels = list(problem.moves)
        moves = [labels[number] for number in progress.plan]
        state, cost, _, _ = problem.interpreter.replay(moves, start)
        if state is None or not problem.interpreter.is_goal(state):
            raise RuntimeError("the search returned a plan that the rules reject")
        if cost > MAX_COST:
            hint = "a plan may cost up to 5e17 in whole numbers, or 5e7 if any cost is fractional"
            raise InputError(
                "the costs are too large to add up exactly", hint=hint, file=problem.map.source.name
            )
        if cost < progress.lower_bound or (progress.is_proved and cost != progress.lower_bound):
            raise RuntimeError("the search and the rules disagree on the cost of a plan")
    elif progress.endless_loop and not limit:
        title = "this loop may never end, and a move in which it does not end does not apply"
        note = Diagnostic(title, progress.endless_loop).render()
    optimal = progress.is_proved or (proves and not limit and cost == progress.lower_bound)
    return Result(
        status="gave-up" if limit else "unsolvable" if moves is None else "solved",
        domain=problem.domain.name,
        moves=moves,
        cost=None if cost is None else problem.cost_value(cost),
        optimal=moves is not None and optimal,
        lower_bound=problem.cost_value(progress.lower_bound) if limit or moves is not None else None,
        expanded=progress.expanded,
        generated=progress.generated,
        seconds=progress.explanation.elapsed,
        limit=limit,
        note=note,
        peak_frontier=progress.peak_frontier,
        work=progress.meter.done,
        states_by_part={part: count for part, count in progress.explanation.states.items() if count},
        explanation=progress.explanation.lines(),
        _problem=problem,
        _start=start,
    )
