"""What an engine and unified-planning's validator say, before any of it is checked."""

from typing import NamedTuple

from planner.pddl.strips import GroundAction

NO_PLAN_FOUND = "it found no plan, but does not claim that there is none"


class Answer(NamedTuple):
    plan: list[GroundAction] | None = None
    proved: bool = False  # That the plan is the cheapest, or that there is none.
    seconds: float = 0.0
    limit: str | None = None
    reason: str | None = None  # Why it has neither a plan nor a proof.


class LibraryVerdict(NamedTuple):
    fault: str | None
    cost: int | None


def failure(log: str) -> str:
    """A reason that ends with the last line of an engine's log."""
    return ": ".join(["it failed", *log.strip().splitlines()[-1:]])
