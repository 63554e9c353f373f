"""Solves a problem natively and with external planners, and replays each plan on the other side."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from planner import search
from planner.crosscheck.answers import Answer
from planner.crosscheck.engines import DEFAULT_ENGINE, consult, require_engine
from planner.model.problem import Problem
from planner.pddl.instance.costs import MAX_TOTAL
from planner.pddl.instance.translation import PddlInstance, require_small_map
from planner.pddl.simulator import Simulator
from planner.pddl.strips import GroundAction
from planner.search.result import Result
from planner.search.solver import check_options
from planner.system.limits import LimitReached, Limits, applying

Verdict = Literal["agree", "disagree", "gave-up"]
_TOLERANCE = 1e-4  # Rounding that could hide a plan cheaper by more than this share settles nothing.


@dataclass(frozen=True)
class External:
    """One engine's result. `cost` is the plan's true cost, from the interpreter."""

    engine: str
    status: Literal["solved", "unsolvable", "gave-up"]
    verdict: Verdict = "gave-up"
    moves: list[str] | None = None
    cost: int | float | None = None
    optimal: bool = False  # True only when proved, so never where costs were rounded.
    lower_bound: int | float | None = None  # Proved.
    seconds: float = 0.0
    limit: str | None = None
    reason: str | None = None  # For any verdict but `agree`.

    @property
    def length(self) -> int | None:
        return None if self.moves is None else len(self.moves)

    def to_json(self) -> dict[str, Any]:
        names = ("engine", "status", "verdict", "moves", "length", "cost", "optimal", "lower_bound", "reason")
        fields = {name: getattr(self, name) for name in names} | {"seconds": round(self.seconds, 6)}
        return fields | {"limit": self.limit} if self.limit else fields


@dataclass(frozen=True, kw_only=True)
class Check:
    """The outcome of `check`. It is `agree` only if every engine agrees."""

    status: Verdict
    native: Result
    external: list[External]
    reason: str | None = None
    limit: str | None = None

    def to_json(self) -> dict[str, Any]:
        """The fields that `planner check --json` prints."""
        sides = {"native": self.native.to_json(), "external": [result.to_json() for result in self.external]}
        fields = {"status": self.status, **sides, "reason": self.reason}
        return fields | {"limit": self.limit} if self.limit else fields


def check(
    problem: Problem,
    *,
    engines: str | Iterable[str] | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
) -> Check:
    """Compares the native result with each engine's: by default, Fast Downward's. The limits bound all of it."""
    names = list(dict.fromkeys([engines] if isinstance(engines, str) else engines or ())) or [DEFAULT_ENGINE]
    check_options("astar", None, time_limit=time_limit, memory_limit=memory_limit, max_expanded=max_expanded)
    for name in names:
        require_engine(name)
    require_small_map(problem)
    native: Result | None = None
    external: list[External] = []
    try:
        with applying(time_limit, memory_limit) as limits:
            native = search.solve(problem, max_expanded=max_expanded)
            limits.check()
            with limits.enforced():
                comparison = _Comparison(problem, native, limits)
            external.extend(map(comparison.with_engine, names))
    except LimitReached as reached:
        native = native or Result(status="gave-up", domain=problem.domain.name, limit=reached.limit)
        external += [_stopped(name, Answer(limit=reached.limit)) for name in names[len(external) :]]
    worst = min(external, key=lambda result: ("disagree", "gave-up", "agree").index(result.verdict))
    limit = worst.limit or native.limit if worst.verdict == "gave-up" else None
    return Check(status=worst.verdict, native=native, external=external, reason=worst.reason, limit=limit)


def _stopped(engine: str, answer: Answer) -> External:
    reason = f"{engine} reached the {answer.limit} limit" if answer.limit else f"{engine}: {answer.reason}"
    return External(engine, "gave-up", seconds=answer.seconds, limit=answer.limit, reason=reason)


def _disagreeing(result: External, reason: str) -> External:
    return replace(result, verdict="disagree", reason=reason)


class _Comparison:
    """Costs are in the domain's `cost_unit`, so that equal ones compare equal."""

    def __init__(self, problem: Problem, native: Result, limits: Limits) -> None:
        self.problem, self.native, self.limits = problem, native, limits
        self.cost = None if native.moves is None else problem.interpreter.replay(native.moves).cost
        self.translation = translation = PddlInstance(problem, self.cost)
        self.plan: list[GroundAction] | None = None
        self.fault: str | None = None  # What PDDL has against the native plan.
        self.scaled: int | None = None  # What it costs there.
        self.validated = False
        if native.moves is not None:
            self.plan, self.fault = Simulator(translation).spell(native.moves)
            unscaled, self.scaled = translation.costs(self.plan)
            if not self.fault and unscaled != self.cost:
                self.fault = f"there it costs {problem.cost_value(unscaled)}, not {native.cost}"

    def _fits(self, cost: int) -> bool:
        """Whether an engine can add up every path that it must look at to prove a plan of this cost optimal."""
        return self.translation.scale.scaled(cost + self.translation.dearest) < MAX_TOTAL

    def with_engine(self, engine: str) -> External:
        fits = self._fits(self.cost or 0)
        self.limits.status = f"running {engine}"
        unchecked = None if self.fault or self.validated else self.plan
        validation, answer = consult(self.translation.task, engine if fits else None, unchecked, self.limits)
        if validation:
            self.validated, self.fault = True, validation.fault
            if not self.fault and validation.cost != self.scaled:
                self.fault = f"the validator makes its cost {validation.cost}, not {self.scaled}"
        if not fits:
            answer = Answer(reason=f"total costs of {MAX_TOTAL:,} or more overflow in external planners")
        result = self._judged(engine, answer)
        return _disagreeing(result, f"the native plan fails in PDDL: {self.fault}") if self.fault else result

    def _judged(self, engine: str, answer: Answer) -> External:
        if answer.plan is not None:
            return self._replayed(engine, answer, answer.plan)
        if not answer.proved:
            return _stopped(engine, answer)
        result = External(engine, "unsolvable", seconds=answer.seconds)
        if self.native.moves is not None:
            return _disagreeing(result, f"{engine} proves that there is no plan")
        if self.native.status == "unsolvable":
            return replace(result, verdict="agree")
        return replace(result, reason="the native search gave up")

    def _replayed(self, engine: str, answer: Answer, plan: list[GroundAction]) -> External:
        problem, translation, scale = self.problem, self.translation, self.translation.scale
        moves = translation.moves(plan)
        result = External(engine, "solved", moves=moves, seconds=answer.seconds)
        if unknown := next((move for move in moves if move not in problem.moves), None):
            return _disagreeing(result, f"{engine}'s plan has {unknown}, which is no move")
        end, cost, steps, refusal = problem.interpreter.replay(moves)
        if end is None or not problem.interpreter.is_goal(end):
            why = f"at step {steps + 1}, {refusal.reason}" if refusal else "it does not reach the goal"
            return _disagreeing(result, f"{engine}'s plan breaks the rules: {why}")
        result = replace(result, cost=problem.cost_value(cost))
        unscaled, scaled = translation.costs(plan)
        if unscaled != cost:
            reason = f"{engine}'s plan costs {problem.cost_value(unscaled)} in PDDL, not {result.cost}"
            return _disagreeing(result, reason)
        if answer.proved and self._fits(cost):
            bound = problem.cost_value(int(scale.least_cost(scaled)))
            result = replace(result, optimal=not scale.rounding, lower_bound=bound)
        verdict, why_not = self._verdict(result, cost, scaled)
        return replace(result, verdict=verdict, reason=why_not)

    def _verdict(self, result: External, cost: int, scaled: int) -> tuple[Verdict, str | None]:
        """For a valid plan, given its true cost and its cost in PDDL."""
        native, engine = self.native, result.engine
        if native.status == "unsolvable":
            return "disagree", f"{engine} has a valid plan, but the native search proves that there is none"
        if native.optimal and self.cost is not None:
            beaten = cost < self.cost
        else:
            beaten = self.problem.cost_value(cost) < (native.lower_bound or 0)
        if beaten:
            return "disagree", f"{engine} has a valid plan that is cheaper than the native search allows"
        if result.lower_bound is None:
            return "gave-up", f"{engine} does not promise that its plan is optimal"
        # The engine's proof is about PDDL's costs, so only those can refute it.
        if self.scaled is not None and self.scaled < scaled:
            return "disagree", f"{engine} calls its plan optimal, but the native plan is cheaper"
        if not native.optimal:
            return "gave-up", "the native search gave up"
        # The optimum lies between the bound and the engine's true cost, which must therefore be close.
        is_close = result.lower_bound >= (1 - _TOLERANCE) * self.problem.cost_value(cost)
        if self.translation.scale.is_material or not is_close:
            return "gave-up", "the costs are too uneven to survive rounding to whole numbers"
        return "agree", None
