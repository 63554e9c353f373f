"""Holds a heuristic against the true costs: is it admissible, is it consistent, and how much does it save?"""

from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from planner.containers.costs import INFINITE_COST, shown
from planner.control.explanation import Explanation
from planner.grounding.translator import translate
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._state_space import StateSpace
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.patterns._projection import Projection
from planner.search.heuristics.user import FINE_UNIT
from planner.search.progress import Progress
from planner.search.result import HeuristicFunction, Result
from planner.search.solver import Options, Run
from planner.search.textbook import chosen
from planner.system.limits import LimitReached, Limits

MOST_STATES = 2_000_000  # By default.
_SHARE = 0.4  # Of the time that is left, for each part of the work but the last.
_SPARE_BYTES = 8  # For each state listed.
_SLICE = 20_000  # Work between looks at the clock.


class Counterexample(NamedTuple):
    """A state whose estimate is above the cost of `plan`, or else falls by more than `move` costs."""

    moves: list[str]  # From the start to the state.
    state: State
    estimate: float
    true_cost: float | None  # Infinite for a dead end, and None if it is not known.
    plan: list[str] | None  # From the state to a goal. It is a cheapest one if `true_cost` is known.
    plan_cost: float | None
    move: str | None = None
    move_cost: float | None = None
    next_estimate: float | None = None

    def to_json(self) -> dict[str, Any]:
        """JSON has no infinity."""
        return {
            name: None if value == inf else value for name, value in self._asdict().items() if name != "state"
        }

    def place(self, problem: Problem) -> str:
        return f"after {_moves(problem, self.moves)}" if self.moves else "at the start"

    def fault(self, problem: Problem) -> str:
        estimate = f"the estimate is {_number(self.estimate)}"
        if self.move is not None:
            step = f"the move {self.move} costs {_number(self.move_cost)}"
            return f"{estimate}, but {step} and leads to an estimate of {_number(self.next_estimate)}"
        if not self.plan:
            return f"{estimate}, but the goal holds, so the true cost is 0"
        cost = "the true cost is" if self.true_cost is not None else "a plan costs only"
        return f"{estimate}, but {cost} {_number(self.plan_cost)}, by {_moves(problem, self.plan)}"

    @property
    def shown_moves(self) -> list[str]:
        """What a picture of the state shows besides, as `caption` says."""
        return [self.move] if self.move is not None else self.plan or []

    @property
    def caption(self) -> str:
        if self.move is not None:
            return "that state, and that move"
        return "that state, and that plan" if self.plan else "that state"


def _moves(problem: Problem, moves: list[str]) -> str:
    more = f" and {len(moves) - 200:,} more moves" if len(moves) > 200 else ""
    return problem.domain.plan_text(moves[:200]) + more


def _number(value: float | None) -> str:
    return "infinite" if value == inf else f"{value:.6f}".rstrip("0").rstrip(".")


@dataclass
class Audit:
    """None stands for what is undecided, or for a search that gave up."""

    admissible: bool | None = None
    consistent: bool | None = None
    states: int = 0  # Each of these has had its estimate tested along every move.
    complete: bool = False  # Whether they are all that can be reached.
    overestimated: int | None = None  # How many states are.
    counterexample: Counterexample | None = None
    expanded: int | None = None  # By A* with this heuristic.
    expanded_zero: int | None = None
    expanded_perfect: int | None = None
    cost: float | None = None  # Of the plan that A* finds with this heuristic.
    optimal_cost: float | None = None
    limit: str | None = None  # What kept it from being complete.
    note: str | None = None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"counterexample": self.counterexample and self.counterexample.to_json()}


def audit_heuristic(
    problem: Problem, heuristic: str | HeuristicFunction, limits: Limits, max_expanded: int | None = None
) -> Audit:
    """Consistent means that the estimate is 0 at each goal, and never falls by more than a move costs.

    `max_expanded` bounds the states listed, and each search.
    """
    audit = Audit()
    try:
        with limits.uninterrupted():
            _Auditor(problem, heuristic, limits, max_expanded, audit).run()
    except (LimitReached, MemoryError) as error:
        audit.limit = audit.limit or getattr(error, "limit", "memory")
    return audit


class _Auditor:
    """Writes each finding into the audit at once, so that a limit loses nothing."""

    def __init__(
        self,
        problem: Problem,
        heuristic: str | HeuristicFunction,
        limits: Limits,
        max_expanded: int | None,
        audit: Audit,
    ) -> None:
        self.problem, self.written, self.limits, self.audit = problem, heuristic, limits, audit
        self.max_expanded = max_expanded
        self.progress = progress = Progress(Explanation(limits), max_expanded)
        with limits.enforced():
            self.translation = translate(
                problem, problem.initial, progress.meter, progress.explanation, progress.config
            )
        self.task = self.translation.task
        self.choice = chosen(heuristic, self.translation, progress)
        self.tolerance = self.choice.unit // FINE_UNIT
        self.perfect: Heuristic | None = None

    def run(self) -> None:
        audit = self.audit
        suspects = self._list_states()
        audit.note = self.choice.note
        if self.perfect is None:
            self._follow_plans([[], *suspects])
        found = self._solve(heuristic=self.written)
        audit.expanded, audit.cost = None if found.limit else found.expanded, found.cost
        blind = self._solve(heuristic="zero", share=1)
        audit.expanded_zero = None if blind.limit else blind.expanded

    def _list_states(self) -> list[list[str]]:
        """Returns the ways to the states where consistency fails, since an overestimate is likeliest there."""
        audit, choice = self.audit, self.choice
        space = StateSpace(choice.successors, choice.heuristic, self.task.start, self.tolerance)
        try:
            self._explore(space)
            audit.complete = audit.consistent = True
            self.perfect = Projection(choice.successors, self.task.start).heuristic(self.progress.meter)
        except LimitReached as reached:
            audit.limit = reached.limit
        audit.states = space.expanded
        if max(space.inconsistent, space.overestimated_goal) >= 0:
            audit.consistent = False
        suspects = []
        if space.inconsistent >= 0:
            suspects.append(self._labels(space.plan(space.inconsistent)))
            self._inconsistent(suspects[0], self.task.labels[space.label])
        if space.overestimated_goal >= 0:
            self._overestimated(self._labels(space.plan(space.overestimated_goal)), [], True)
        if self.perfect:
            first, audit.overestimated = space.overestimated(self.perfect)
            audit.admissible = first < 0
            if first >= 0:
                plan, _ = self._perfect_search(space.state(first))
                self._overestimated(self._labels(space.plan(first)), plan or [], True)
            plan, audit.expanded_perfect = self._perfect_search(self.task.start)
            audit.optimal_cost = None if plan is None else self._cost(plan, self.problem.initial)
        return suspects

    def _explore(self, space: StateSpace) -> None:
        """Stops early enough to leave time and memory for the rest."""
        limits = self.limits
        reserve = limits.seconds_left and limits.seconds_left * (1 - _SHARE)
        most = INFINITE_COST if self.max_expanded is None else self.max_expanded
        while not space.exhausted:
            if space.expanded >= most:
                raise LimitReached("expanded")
            if reserve and (limits.seconds_left or 0) < reserve:
                raise LimitReached("time")
            limits.check(_SPARE_BYTES * space.size)
            space.advance(most - space.expanded, _SLICE)
            limits.status = f"{space.expanded:,} states checked"

    def _follow_plans(self, ways: list[list[str]]) -> None:
        """Without the whole space, the true costs are known only along the plans that the planner finds."""
        for way in ways:
            result = self._solve(start=self._after(way))
            if not way and (result.optimal or result.status == "unsolvable"):
                self.audit.optimal_cost, self.audit.expanded_perfect = result.cost, result.length or 0
            if result.moves is not None:
                self._follow(way, result.moves, result.optimal)
            if self.audit.admissible is False:
                return

    def _follow(self, way: list[str], plan: list[str], is_optimal: bool) -> None:
        replay, state = self.problem.interpreter.replay, self._after(way)
        left, scale = replay(plan, state).cost, self.choice.unit // self.problem.domain.cost_unit
        for position in range(len(plan) + 1):
            if self._estimate(state) > left * scale + self.tolerance:
                self._overestimated(way + plan[:position], plan[position:], is_optimal)
                return
            left -= replay(plan[position : position + 1], state).cost
            state = self._after(plan[position : position + 1], state)

    def _overestimated(self, moves: list[str], plan: list[str], is_optimal: bool) -> None:
        audit, state = self.audit, self._after(moves)
        cost, known = self._cost(plan, state), audit.counterexample
        audit.admissible = audit.consistent = False
        if not known or known.move or len(moves) <= len(known.moves):
            estimate = shown(self._estimate(state), self.choice.unit)
            audit.counterexample = Counterexample(
                moves, state, estimate, cost if is_optimal else None, plan, cost
            )

    def _inconsistent(self, moves: list[str], move: str) -> None:
        state = self._after(moves)
        before, after = (
            shown(self._estimate(s), self.choice.unit) for s in (state, self._after([move], state))
        )
        plan = self._perfect_search(self.translation.pack(state))[0] if self.perfect else None
        cost = None if plan is None else self._cost(plan, state)
        true_cost = inf if self.perfect and plan is None else cost
        self.audit.counterexample = Counterexample(
            moves, state, before, true_cost, plan, cost, move, self._cost([move], state), after
        )

    def _perfect_search(self, start: bytes) -> tuple[list[str] | None, int]:
        progress = Progress(self.progress.explanation)
        progress.run_to_end(BestFirst(self.choice.successors, self.perfect, start))
        return None if progress.plan is None else self._labels(progress.plan), progress.expanded

    def _solve(self, share: float = _SHARE, **options: Any) -> Result:
        seconds = self.limits.seconds_left and self.limits.seconds_left * share
        settings = Options(time_limit=seconds, max_expanded=self.max_expanded, **options)
        return Run(self.problem, settings, as_textbook="heuristic" in options).result()

    def _estimate(self, state: State) -> int:
        estimate = self.choice.heuristic.at(self.translation.pack(state))
        return INFINITE_COST if estimate is None else estimate

    def _after(self, moves: list[str], start: State | None = None) -> State:
        state = self.problem.interpreter.replay(moves, start).state
        if state is None:
            raise RuntimeError("the search made a move that the rules reject")
        return state

    def _cost(self, moves: list[str], start: State) -> float:
        return self.problem.cost_value(self.problem.interpreter.replay(moves, start).cost)

    def _labels(self, numbers: list[int]) -> list[str]:
        return [self.task.labels[number] for number in numbers]
