"""The agents by name."""

from planner.language.diagnostics import InputError
from planner.model.problem import Problem
from planner.play.agents.human import Human
from planner.play.agents.patient import Patient
from planner.play.agents.replanners import Always, Danger
from planner.play.explorer.agent import Explorer
from planner.play.observations import Agent
from planner.play.searching import Searcher
from planner.play.sensors import prior_knowledge

AGENTS = ("explorer", "patient", "danger", "always", "human")


def default_agent(problem: Problem) -> str:
    return "patient" if problem.domain.game.view is None else "explorer"


def make_agent(
    problem: Problem,
    name: str | None = None,
    searcher: Searcher | None = None,
    *,
    explore: str = "frontier",
    **danger: int,
) -> Agent:
    """The problem only settles which agents can play, and what they know beforehand."""
    name, domain = name or default_agent(problem), problem.domain
    if name == "human":
        return Human(problem)
    if (name == "explorer") != (domain.game.view is not None):
        needs = "rules with a `view`" if name == "explorer" else "the whole map in sight"
        hint = f"{domain.name} is played by `{default_agent(problem)}`, which is the default"
        raise InputError(f"the agent `{name}` needs {needs}", hint=hint)
    searcher = searcher or Searcher()
    if name == "explorer":
        return Explorer(prior_knowledge(problem), searcher, spiral=explore == "spiral")
    if name == "danger":
        return Danger(searcher, **danger)
    return Always(searcher) if name == "always" else Patient(searcher)
