"""What `analyse` has found out about a level, as data and in words."""

import math
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any

from planner.language.diagnostics import counted


@dataclass(frozen=True)
class MutantReport:
    """`status` is solved, unsolvable, gave-up, or refused if the map does not fit the changed rules."""

    line: int
    kind: str
    change: str
    status: str = "gave-up"
    cost: int | float | None = None
    needed: bool | None = None  # Whether the answer differs from the level's.


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """What a limit has left unknown is None. `status` is solved, unsolvable or gave-up."""

    domain: str
    status: str = "gave-up"
    cost: int | float | None = None
    optimal_plans: int | float | None = None  # `math.inf` if a cycle that costs nothing lies on one.
    plans: list[list[str]] = field(default_factory=list)
    states: int | None = None
    dead_ends: int | None = None
    complete: bool = False  # Whether no limit has cut it short.
    limit: str | None = None
    mutants: list[MutantReport] | None = None

    def to_json(self) -> dict[str, Any]:
        """The fields that `planner analyse --json` prints. JSON has no number for infinity."""
        return asdict(self) | ({"optimal_plans": "infinite"} if self.optimal_plans == math.inf else {})

    def facts(self) -> list[str]:
        """A line on the plans, and one on the states."""
        if self.status != "solved":
            plans = "no plan exists" if self.status == "unsolvable" else "the optimum is not known"
        elif self.optimal_plans is None:
            plans = f"cost {_cost(self.cost)}; the optimal plans have not been counted"
        elif isinstance(self.optimal_plans, float):
            plans = f"cost {_cost(self.cost)}, infinitely many optimal plans: some moves go round for free"
        else:
            count = Decimal(self.optimal_plans)  # Python refuses to print a very long `int`.
            plans = f"cost {_cost(self.cost)}, {count:,} optimal {'plan' if count == 1 else 'plans'}"
        if self.states is None or self.dead_ends is None:
            return [plans, "the states have not all been counted"]
        dead_ends = f"{counted(self.dead_ends, 'dead end')} ({self.dead_ends / self.states:.1%})"
        return [plans, f"{counted(self.states, 'state')}, {dead_ends}"]

    def groups(self) -> dict[str, list[MutantReport]]:
        """The mutants under their headings. Those that the map does not fit say nothing about the level."""
        headings = {True: "changes that matter", False: "changes that make no difference", None: "not known"}
        fitting = [mutant for mutant in self.mutants or () if mutant.status != "refused"]
        groups = {heading: [m for m in fitting if m.needed is needed] for needed, heading in headings.items()}
        return {heading: mutants for heading, mutants in groups.items() if mutants}

    def sentence(self, mutant: MutantReport) -> str:
        return f"{mutant.change}: {self._effect(mutant)}" if mutant.needed else mutant.change

    def _effect(self, mutant: MutantReport) -> str:
        if mutant.kind == "visited":
            return "it finds no plan" if mutant.cost is None else f"its plan costs {_cost(mutant.cost)}"
        if mutant.cost is None:
            return "no plan is left"
        if self.cost is None:
            return f"there is a plan, of cost {_cost(mutant.cost)}"
        verb = "falls" if mutant.cost < self.cost else "rises"
        return f"the optimum {verb} from {_cost(self.cost)} to {_cost(mutant.cost)}"


def _cost(cost: float | None) -> str:
    return f"{cost:.10g}" if isinstance(cost, float) else str(cost)
