"""Finds the moments of a story that are worth marking, from what changed between its states."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from planner.analysis.move_geometry import geometry_of, named_by, offset_between
from planner.language.diagnostics import printable
from planner.language.domain import Domain, Move, symbols_behind
from planner.language.tree import NONE, Variable
from planner.model.changes import Change, changes_between
from planner.render import phrases
from planner.render.story import Story
from planner.render.style.letters import Letters
from planner.render.style.looks import words
from planner.render.style.movers import DrawnMover, movers_of

_RARE = 4  # A variable that changes this many times at most is never routine.


class Event(NamedTuple):
    first: int  # The step, counting from 1.
    last: int  # Later than `first` if the same thing happens several steps in a row.
    cell: int  # `NONE` if it happens nowhere in particular.
    text: str
    failed: bool = False
    is_move: bool = False  # Whether it is the move itself that is told, and not what came of it.

    @property
    def when(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"


def events_of(story: Story) -> list[Event]:
    found = _Finder(story)
    events = list(found.happenings())
    if story.timed:
        events += found.waits()
    elif not any(found.notable):
        events += found.moves()
    turns = story.replanned if len(story.replanned) <= _RARE else ()  # More would bury the other events.
    replans = [Event(turn + 1, turn + 1, story.frames[turn].state.here, "replans") for turn in turns]
    return sorted([*replans, *events], key=lambda event: event.last)


class _Finder:
    def __init__(self, story: Story) -> None:
        self.story, self.problem = story, story.problem
        problem, domain = self.problem, self.problem.domain
        self.movers = {(m.variable, m.key): m for m in movers_of(problem) if not m.follows}
        self.letters = Letters(problem).fields
        self.steps = [
            [change for change in changes_between(problem, a.state, b.state) if not change.variable.hidden]
            for a, b in pairwise(story.frames)
        ]
        routine = self._routine()
        self.notable = [self._notable(step, routine) for step in range(1, len(self.steps) + 1)]
        # A counter that changes only when something else happens is part of that event.
        quiet = (changes for changes, notable in zip(self.steps, self.notable, strict=True) if not notable)
        ticking = {change.variable for changes in quiet for change in changes}
        self.tallies = {variable for variable in domain.scalars if variable.type.numeric} - ticking

    def happenings(self) -> list[Event]:
        events, shifted_to = list[Event](), NONE
        for step, notable in enumerate(self.notable, 1):
            shift = _shift(notable)
            for event in self._at(step, shift):
                goes_on = bool(events) and events[-1].last == step - 1 and not event.is_move
                if goes_on and (events[-1][2:] == event[2:] or (shift and shift[0].key == shifted_to)):
                    event = event._replace(first=events.pop().first)
                events.append(event)
                shifted_to = shift[1].key if shift else NONE
        return events

    def moves(self) -> Iterator[Event]:
        """Where several take turns and nothing else happens, the order of their moves is the story."""
        if len(self.movers) + self.problem.domain.has_agent < 2:
            return
        stretches: list[tuple[str, int, list[int]]] = []  # Who moves, from which step, over which cells.
        for step in range(1, len(self.steps) + 1):
            for name, source, target in self._moved(step)[:1]:
                who, first, cells = stretches[-1] if stretches else ("", 0, [])
                goes_on = who == name and first + len(cells) - 1 == step and cells[-1] == source
                if goes_on and self._is_step(source, target) and self._is_step(*cells[-2:]):
                    cells.append(target)
                else:
                    stretches.append((name, step, [source, target]))
        for name, first, cells in stretches:
            text = f"{name} {phrases.travelled(cells, self.problem)}"
            yield Event(first, first + len(cells) - 2, cells[-1], text, is_move=True)

    def waits(self) -> Iterator[Event]:
        """The time steps that a mover sits out before it moves on. To turn or to load is not to wait."""
        busy = [{(c.variable.index, c.key) for c in changes} for changes in self.steps]
        for mover in self.movers.values():
            cells = [self._cell_of(mover, step) for step in range(len(self.story.frames))]
            moved = [step for step in range(1, len(cells)) if cells[step] != cells[step - 1]]
            if self.problem.domain.simultaneous:
                active = [
                    n for n, owners in enumerate(busy, 1) if (mover.variable.index, mover.key) in owners
                ]
                moved = [step for step in active if step <= max(moved, default=0)]
            for before, after in pairwise([0, *moved]):
                if after > before + 1 and cells[before] != NONE:
                    yield Event(before + 1, after - 1, cells[before], f"{mover.name} waits")

    def _at(self, step: int, shift: tuple[Change, Change] | None) -> Iterator[Event]:
        problem, frame = self.problem, self.story.frames[step]
        changes, notable = self.steps[step - 1], self.notable[step - 1]
        move, moved = problem.game_moves.get(frame.move or ""), self._moved(step)
        cells = {change.key for change in notable if change.variable.is_field}
        if frame.note:
            cell = frame.revealed[0] if frame.revealed else self._place(step)
            yield Event(step, step, cell, printable(frame.note), failed=True)
        elif move and len(cells) > 1 and _acts_afar(problem.domain, move, bool(moved)):
            named = (cell for _, cell in named_by(move, "cell"))
            yield Event(step, step, next(named, min(cells)), phrases.played(move), is_move=True)
        elif shift:
            text = f"{words(shift[1].variable.name)} to {divmod(shift[1].key, problem.columns)}"
            yield Event(step, step, shift[1].key, text)
        elif notable and self.story.timed:
            for change in notable:
                yield self._told(step, [change])
        elif notable:
            yield self._told(step, [c for c in changes if c in notable or c.variable in self.tallies])
        elif not any(self._is_pose(change) for change in changes) and not (
            self.story.timed or problem.domain.simultaneous
        ):
            changed = [change.key for change in changes if change.variable.is_field]
            if move and changed and not problem.domain.has_agent:
                yield Event(step, step, min(changed), phrases.played(move), is_move=True)
            else:
                yield Event(step, step, self._place(step), f"stays put: {printable(frame.move or '')}")

    def _told(self, step: int, changes: list[Change]) -> Event:
        cells = {change.key for change in changes if change.variable.is_field}
        # A mover that has left the map is marked where it last was.
        owners = (m for m in self.movers.values() for c in changes if _is_about(c, m))
        places = (self._cell_of(mover, at) for mover in owners for at in (step, step - 1))
        cell = cells.pop() if len(cells) == 1 else next((c for c in places if c != NONE), self._place(step))
        values = {field: self.problem.table(field)[cell] for field in self.letters if cell != NONE}
        here = {n: self.letters[field][n] for field, n in values.items() if n in self.letters[field]}
        return Event(step, step, cell, phrases.described(self.problem, changes, here))

    def _moved(self, step: int) -> list[tuple[str, int, int]]:
        """Who moved at a step, from where and to where. The agent comes first."""
        moved: list[tuple[str, int, int]] = []
        for change in self.steps[step - 1]:
            variable, key, old, new = change
            if variable is self.problem.domain.here:
                moved.insert(0, ("agent", old, new))
            elif (variable, key) in self.movers and change.is_motion:
                moved.append((self.movers[variable, key].name, old, new))
        return moved

    def _place(self, step: int) -> int:
        """Where a step's move was made: by whoever moved, else by whatever it names, else by the agent."""
        if moved := self._moved(step):
            return moved[0][2]
        frame = self.story.frames[step]
        move = self.problem.game_moves.get(frame.move or "")
        if move is None:
            return frame.state.here
        return next(iter(geometry_of(self.problem, frame.state, move).subject), NONE)

    def _cell_of(self, mover: DrawnMover, step: int) -> int:
        return self.problem.value(self.story.frames[step].state, mover.variable, mover.key)

    def _is_step(self, source: int, target: int) -> bool:
        return all(abs(gain) <= 1 for gain in offset_between(self.problem, source, target))

    def _is_pose(self, change: Change) -> bool:
        variable = change.variable
        is_mover = variable is self.problem.domain.here or (variable, change.key) in self.movers
        follows = variable.type.kind == "cell" and not self.problem.domain.has_agent
        return is_mover or follows or variable.type.kind == "direction"

    def _notable(self, step: int, routine: set[Variable]) -> list[Change]:
        changes = [change for change in self.steps[step - 1] if self._is_notable(change, routine)]
        # A flag that goes where a mover goes only records that it is there.
        shift, ways = _shift(changes), [ends for _, *ends in self._moved(step)]
        return [] if shift and [shift[0].key, shift[1].key] in ways else changes

    def _is_notable(self, change: Change, routine: set[Variable]) -> bool:
        variable, index = change.variable, change.variable.index
        if variable in routine or (variable.type.kind in ("cell", "direction") and index is None):
            return False
        if variable.type.kind == "cell" and not change.variable.is_field:
            return NONE in (change.old, change.new)  # It comes or goes. A mere move shows in its route.
        return not (index is None and variable.type.numeric and change.new < change.old)

    def _routine(self) -> set[Variable]:
        """The variables that tick along with the moves. A counter matters only if it is rarely topped up."""
        steps, changes = len(self.steps), [change for step in self.steps for change in step]
        times = Counter(change.variable for change in changes)
        rises = Counter(change.variable for change in changes if change.new > change.old)
        counters = {v for v in times if v.type.numeric and v.index is None}
        constant = {v for v in times if times[v] > _RARE and times[v] > steps / 2 and v.index is None}
        topped_up = {v for v in counters if 3 * rises[v] >= times[v]}
        return (constant - counters) | topped_up | self._underfoot(times, rises)

    def _underfoot(self, times: Counter[Variable], rises: Counter[Variable]) -> set[Variable]:
        """The flags that change only where a mover leaves or arrives, and often: a trail, or dug earth."""
        beneath = Counter[Variable]()
        for step, changes in enumerate(self.steps, 1):
            cells = {cell for _, *ends in self._moved(step) for cell in ends}
            flags = (c for c in changes if c.variable.is_field and c.variable.type.kind == "bool")
            beneath.update(change.variable for change in flags if change.key in cells)
        in_goal, steps = symbols_behind([self.problem.domain.goal]), len(self.steps)
        trails = {v for v in rises if rises[v] == times[v] > max(_RARE, steps * 0.75)}
        dug = {v for v in beneath if beneath[v] == times[v] > max(_RARE, steps / (2 if v in in_goal else 3))}
        return trails | dug


def _acts_afar(domain: Domain, move: Move, moved: bool) -> bool:
    """Whether a move works on cells of its own choosing, so that its label tells more than its effects."""
    kinds = {parameter.type.kind for parameter in move.action.parameters}
    return bool(kinds & {"cell", "int"}) or not (moved or domain.has_agent)


def _is_about(change: Change, mover: DrawnMover) -> bool:
    return change.variable.index == mover.variable.index is not None and change.key == mover.key


def _shift(changes: list[Change]) -> tuple[Change, Change] | None:
    """The two halves of a flag that left one cell for another, if that is all that happened."""
    if len(changes) != 2 or changes[0].variable is not changes[1].variable:
        return None
    left, entered = sorted(changes, key=lambda change: change.new)
    is_flag = left.variable.type.kind == "bool" and left.variable.is_field
    return (left, entered) if is_flag and left.new != entered.new else None
