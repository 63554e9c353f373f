"""What a picture tells: the states that a plan or a game goes through, as the interpreter gives them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from os.path import basename
from typing import NamedTuple

from planner.language.diagnostics import counted
from planner.model.interpreter import Refusal
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.record import Frame, Record, frames
from planner.render.style.looks import printable
from planner.search.result import Result

_ENDINGS = {"won": "won", "lost": "lost", "stuck": "stuck", "move-limit": "out of moves"}


class Story(NamedTuple):
    problem: Problem
    frames: Sequence[Frame]  # The first is before any move.
    caption: str
    status: str | None = None  # As the JSON of `solve`, `validate` or `play` has it. None for a bare map.
    is_game: bool = False
    explored: Mapping[int, int] | None = None  # How many states a search expanded on each cell.
    replanned: Sequence[int] = ()  # The turns, from 0, on which the agent made a new plan.

    @property
    def steps(self) -> int:
        return len(self.frames) - 1

    @property
    def path(self) -> list[int]:
        return [frame.state.here for frame in self.frames]

    @property
    def title(self) -> str:
        problem = self.problem
        source = problem.map.source.name
        name = problem.title or ("" if source.startswith("<") else basename(source))
        name = f"level {name}" if name == problem.title and name.isdigit() else name
        return printable(f"{problem.domain.name}: {name}" if name else problem.domain.name)


def plan_story(problem: Problem, moves: Sequence[str] | None, start: State | None = None) -> Story:
    """A plan up to its first bad move, or just the map if there is none."""
    told = [Frame(start or problem.initial, None, None, (), None, 0, "")]
    if moves is None:
        return Story(problem, told, f"{problem.rows} by {problem.columns}")
    for label in moves:
        last = told[-1]
        known = label in problem.moves
        step = problem.interpreter.apply(last.state, label) if known else Refusal("it is not a move", None)
        if isinstance(step, Refusal):
            told.append(last._replace(move=label[:20], note=step.reason))
            return Story(
                problem, told, f"move {len(told) - 1} ({label[:20]}) fails: {step.reason}", "invalid"
            )
        told.append(last._replace(state=step.state, move=label, cost=last.cost + step.cost))
    totals = _totals(problem, told, "move")
    if problem.interpreter.is_goal(told[-1].state):
        return Story(problem, told, totals, "valid")
    return Story(problem, told, f"{totals}, but the goal is not reached", "invalid")


def with_verdict(story: Story, result: Result) -> Story:
    """The story of a result's plan, captioned with what the search proved."""
    if result.moves is not None:
        caption = f"{story.caption}, {'optimal' if result.optimal else 'not proved optimal'}"
    elif result.status == "unsolvable":
        caption = "no plan exists"
    else:
        caption = "the search gave up before it found a plan"
    return story._replace(caption=caption, status=result.status)


def search_story(problem: Problem, result: Result, search: str, cells: Iterable[int] | None = None) -> Story:
    """What a search found and, given the cell of each state that it expanded, where it looked."""
    story = with_verdict(plan_story(problem, result.moves), result)
    if cells is None:
        return story
    caption = f"{story.caption}; {search} expanded {counted(result.expanded, 'state')}"
    return story._replace(caption=caption, explored=Counter(cells))


def game_story(problem: Problem, record: Record) -> Story:
    told = frames(problem, record)
    caption = f"{_ENDINGS[record.status]} after {_totals(problem, told, 'turn')}"
    replanned = sorted({turn for turn in record.replanned if 0 <= turn < len(told) - 1})
    if replanned:
        caption += f", {counted(len(replanned), 'replan')}"
    return Story(problem, told, caption, record.status, is_game=True, replanned=replanned)


def cost_text(problem: Problem, cost: int) -> str:
    value = problem.cost_value(cost)
    return f"{value:,}" if isinstance(value, int) else f"{value:,.3f}".rstrip("0").rstrip(".")


def _totals(problem: Problem, told: Sequence[Frame], noun: str) -> str:
    return f"{counted(len(told) - 1, noun)}, cost {cost_text(problem, told[-1].cost)}"
