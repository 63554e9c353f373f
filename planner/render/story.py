"""What a picture tells: the states that a plan or a game goes through, as the interpreter gives them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from os.path import basename
from typing import NamedTuple

from planner.language.diagnostics import counted, printable
from planner.language.tree import NONE
from planner.model.changes import changes_between, leap
from planner.model.collisions import why_refused
from planner.model.interpreter import Refusal
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.record import Frame, Record, frames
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
    timed: bool = False  # Whether a step is a time step, in which several move.
    forfeit: str | None = None  # Why the agent lost by no rule of the game.

    @property
    def steps(self) -> int:
        return len(self.frames) - 1

    @property
    def noun(self) -> str:
        """What a step is called."""
        return "turn" if self.is_game else "time step" if self.timed else "move"

    @property
    def path(self) -> list[int]:
        """The agent's cells. With no agent, they are all `NONE`."""
        return [frame.state.here for frame in self.frames]

    @property
    def title(self) -> str:
        problem = self.problem
        source = problem.map.source.name
        name = problem.title or ("" if source.startswith("<") else basename(source))
        name = f"level {name}" if name == problem.title and name.isdigit() else name
        return printable(f"{problem.domain.name}: {name}" if name else problem.domain.name)


def plan_story(
    problem: Problem, moves: Sequence[str] | None, start: State | None = None, *, by_move: bool = False
) -> Story:
    """A plan up to its first bad move, or just the map if there is none.

    If the rules have time steps, there is a frame for each of those, unless `by_move` asks for every move.
    """
    told = [Frame(start or problem.initial, None, None, (), None, 0, "")]
    if moves is None:
        return Story(problem, told, f"{problem.rows} by {problem.columns}")
    refused = []
    for label in moves:
        last = told[-1]
        known = label in problem.moves
        step = problem.interpreter.apply(last.state, label) if known else Refusal("it is not a move", None)
        if isinstance(step, Refusal):
            refused.append(last._replace(move=label[:20], note=why_refused(problem, last.state, label, step)))
            break
        told.append(last._replace(state=step.state, move=label, cost=last.cost + step.cost))
    timed = problem.domain.tick is not None and not by_move
    told = _by_time_step(problem, told + refused) if timed else told + refused
    story = Story(problem, told, "", "invalid", timed=timed)
    if refused:
        caption = f"{story.noun} {story.steps} ({refused[0].move}) fails: {refused[0].note}"
        return story._replace(caption=caption)
    totals = _totals(problem, told, story.noun)
    if problem.interpreter.is_goal(told[-1].state):
        return story._replace(caption=totals, status="valid")
    return story._replace(caption=f"{totals}, but the goal is not reached")


def _by_time_step(problem: Problem, told: list[Frame]) -> list[Frame]:
    steps = problem.time_steps([frame.move or "" for frame in told[1:]], told[0].state)
    ends = zip(accumulate(map(len, steps)), steps, strict=True)
    return [told[0], *(told[end]._replace(move=" ".join(labels)) for end, labels in ends)]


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
    return story._replace(caption=caption, explored=Counter(cell for cell in cells if cell != NONE))


def game_story(problem: Problem, record: Record) -> Story:
    told = frames(problem, record)
    caption = f"{_ENDINGS[record.status]} after {_totals(problem, told, 'turn')}"
    replanned = sorted({turn for turn in record.replanned if 0 <= turn < len(told) - 1})
    if replanned:
        caption += f", {counted(len(replanned), 'replan')}"
    if record.forfeit:
        caption += f": {record.forfeit}"
    return Story(
        problem, told, caption, record.status, is_game=True, replanned=replanned, forfeit=record.forfeit
    )


def cost_text(problem: Problem, cost: int) -> str:
    value = problem.cost_value(cost)
    return f"{value:,}" if isinstance(value, int) else f"{value:,.3f}".rstrip("0").rstrip(".")


def _totals(problem: Problem, told: Sequence[Frame], noun: str) -> str:
    return f"{counted(len(told) - 1, noun)}, cost {cost_text(problem, told[-1].cost)}"


def leaps(story: Story) -> Iterator[tuple[int, int, int]]:
    """The steps at which a field's value, such as a peg, travels in a line, each with its two cells."""
    for step, (before, after) in enumerate(pairwise(story.frames), 1):
        if ends := leap(story.problem, changes_between(story.problem, before.state, after.state)):
            yield step, *ends


def spread(steps: int, most: int) -> list[int]:
    """Step 0, and at most `most` more, evenly spaced and ending with the last."""
    return [*range(0, steps, max(1, math.ceil(steps / most))), steps]
