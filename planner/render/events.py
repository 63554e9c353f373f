"""Finds the moments of a story that are worth marking, from what changed between its states."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.render.story import Story
from planner.render.style.looks import printable, words

_RARE = 4  # A variable that changes this many times at most is never routine.


class Event(NamedTuple):
    first: int  # The move, counting from 1.
    last: int  # Later than `first` if the same thing happens several moves in a row.
    cell: int
    text: str
    failed: bool = False

    @property
    def when(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"


class Change(NamedTuple):
    variable: Variable
    key: int
    old: int
    new: int


def events_of(story: Story) -> list[Event]:
    problem, events = story.problem, list[Event]()
    steps = [changes_between(problem, a.state, b.state) for a, b in pairwise(story.frames)]
    routine, shifted_to = _routine(steps), NONE
    # A counter that changes only when something else happens is part of that event.
    quiet = (changes for changes in steps if not any(_is_notable(change, routine) for change in changes))
    tallies = {v for v in problem.domain.scalars if v.type.numeric} - {c.variable for cs in quiet for c in cs}
    for step, (changes, frame) in enumerate(zip(steps, story.frames[1:], strict=True), 1):
        notable = [change for change in changes if _is_notable(change, routine)]
        shift = _shift(notable)
        if frame.note:
            cell = frame.revealed[0] if frame.revealed else frame.state.here
            event = Event(step, step, cell, printable(frame.note), failed=True)
        elif shift:
            text = f"{words(shift[1].variable.name)} to {divmod(shift[1].key, problem.columns)}"
            event = Event(step, step, shift[1].key, text)
        elif notable:
            cells = {c.key for c in notable if c.variable.index and c.variable.index.kind == "cell"}
            cell = cells.pop() if len(cells) == 1 else frame.state.here
            told = [change for change in changes if change in notable or change.variable in tallies]
            event = Event(step, step, cell, _described(problem, told))
        elif not any(_is_pose(problem, change.variable) for change in changes):
            event = Event(step, step, frame.state.here, f"stays put: {printable(frame.move or '')}")
        else:
            continue
        goes_on = bool(events) and events[-1].last == step - 1
        if goes_on and (events[-1][2:] == event[2:] or (shift and shift[0].key == shifted_to)):
            event = event._replace(first=events.pop().first)
        events.append(event)
        shifted_to = shift[1].key if shift else NONE
    return sorted([*_replans(story), *events], key=lambda event: event.last)


def _replans(story: Story) -> list[Event]:
    return [Event(turn + 1, turn + 1, story.frames[turn].state.here, "replans") for turn in story.replanned]


def changes_between(problem: Problem, before: State, after: State) -> list[Change]:
    scalars = zip(problem.domain.scalars, before.scalars, after.scalars, strict=True)
    keys = {key for key, _ in before.changes.items() ^ after.changes.items()}
    indexed = [
        Change(*key, problem.value(before, *key), problem.value(after, *key))
        for key in sorted(keys, key=lambda key: (key[0].name, key[1]))
    ]
    return indexed + [Change(variable, 0, old, new) for variable, old, new in scalars if old != new]


def _routine(steps: list[list[Change]]) -> set[Variable]:
    """The variables that tick along with the moves. A counter matters only if it is rarely topped up."""
    changes = [change for step in steps for change in step]
    times = Counter(change.variable for change in changes)
    rises = Counter(change.variable for change in changes if change.new > change.old)
    counters = {v for v in times if v.type.numeric and v.index is None}
    constant = {v for v in times if times[v] > _RARE and times[v] > len(steps) / 2 and v.index is None}
    trails = {v for v in rises if rises[v] > _RARE and rises[v] == times[v] > len(steps) * 0.75}
    return (constant - counters) | trails | {v for v in counters if 3 * rises[v] >= times[v]}


def _is_notable(change: Change, routine: set[Variable]) -> bool:
    variable = change.variable
    if variable in routine or (variable.index is None and variable.type.kind in ("cell", "direction")):
        return False
    return not (variable.index is None and variable.type.numeric and change.new < change.old)


def _is_pose(problem: Problem, variable: Variable) -> bool:
    return variable is problem.domain.here or variable.type.kind == "direction"


def _shift(changes: list[Change]) -> tuple[Change, Change] | None:
    """The two halves of a flag that left one cell for another, if that is all that happened."""
    if len(changes) != 2 or changes[0].variable is not changes[1].variable:
        return None
    cleared, set = sorted(changes, key=lambda change: change.new)
    index = set.variable.index
    is_flag = set.variable.type.kind == "bool" and index and index.kind == "cell"
    return (cleared, set) if is_flag and cleared.new != set.new else None


def _described(problem: Problem, changes: list[Change]) -> str:
    """Emptying something, or keeping track of things, is told only if nothing else happened."""

    def is_minor(change: Change) -> bool:
        type, index = change.variable.type, change.variable.index
        return (type.nullable and change.new == NONE) or bool(type.kind == "thing" and index)

    told = [change for change in changes if not is_minor(change)] or changes
    return ", ".join(dict.fromkeys(_phrase(problem, change) for change in told))


def _phrase(problem: Problem, change: Change) -> str:
    variable, key, old, new = change
    name, type, index = words(variable.name), variable.type, variable.index
    was, now = (words(problem.show(value, type)) for value in (old, new))
    on_cell = index is not None and index.kind == "cell"
    if on_cell and type.values:
        was = f"{was} {name}" if type.optional else was
        return (
            f"{was} gone"
            if new == problem.default(type)
            else f"{now} {name}"
            if old == NONE
            else f"{was} becomes {now}"
        )
    owner = f"{words(problem.show(key, index))} " if index and index.kind == "thing" else ""
    if index and not owner and not on_cell:
        name = f"{name} {words(problem.show(key, index))}"
    if type.kind != "bool":
        return f"{owner}{name}: {now}"
    return f"{owner}{name}" if new else f"{name} gone" if on_cell else f"{owner}no longer {name}"
