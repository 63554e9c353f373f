"""Reads the cells of simultaneous movers, written a line for each mover or a line for each time step."""

import re
from itertools import pairwise

from planner.analysis.move_geometry import named_by
from planner.language.domain import Simultaneous
from planner.model.collisions import SoloMoves, mover_name
from planner.model.interpreter import Step
from planner.model.state import State
from planner.validation.cells import Cells, notations_for, path_in, stopped
from planner.validation.judge import Judge, Verdict, progress
from planner.validation.readings import WrittenMove
from planner.validation.tokens import CELL, PlanToken, cell_token

_LINE = re.compile(r"(?:(?![)\]]\s*\]).)+(?:[)\]]\s*\])?")  # A list of lists has a line for each inner one.
_SUMMARY = re.compile(r"\s*(starts|goals)\b", re.IGNORECASE)  # Solvers print these above the plan.
_BROKEN_CELL = re.compile(r"[(\[]\s*\d[^()\[\]]*|\d\s*[)\]]")
_FOR_MOVER = re.compile(r"\W*(agent|robot|path)", re.IGNORECASE)


def in_paths(judge: Judge, movers: Simultaneous, text: str) -> Verdict | None:
    """None if the text has no cells, or has labels. A path belongs to the mover on whose start it begins."""
    lines = [line for line in _LINE.finditer(text) if CELL.search(line[0]) and not _SUMMARY.match(line[0])]
    if not lines or any(map(judge.spelling.label, set(judge.spelling.word.findall(text)))):
        return None
    rows = [list(map(cell_token, CELL.finditer(text, *line.span()))) for line in lines]
    for row in rows:
        for before, after in pairwise(row):
            if stray := _BROKEN_CELL.search(text, before.end, after.start):
                return judge.unreadable("this is not a cell", PlanToken("unknown", *stray.span()))
    layouts = [rows]
    if len(set(map(len, rows))) == 1 and not _FOR_MOVER.match(lines[0][0]):
        layouts.append([list(column) for column in zip(*rows, strict=True)])
    problem, numbers = judge.problem, judge.problem.extent(movers.kind)
    starts = [divmod(problem.value(judge.start, movers.position, n), problem.columns) for n in numbers]
    found: dict[str, Verdict] = {}
    for name in notations_for(judge):
        for layout in layouts:
            paths = {path[0][0]: path for row in layout if (path := path_in(row, name))}
            if len(layout) == len(starts) and paths.keys() == set(starts):
                verdict = _Follower(judge, movers, [paths[start] for start in starts]).verdict()
                found[name] = max(found.get(name, verdict), verdict, key=progress)
        if name in found and found[name].validation:
            return judge.agreed({name: found[name]})
    if found:
        name = next(iter(found))
        return judge.agreed({name: found[name]})
    hint = f"write a line for each {movers.kind.name} or for each time step, from 0"
    return judge.unreadable(f"the paths do not begin on the starts; {hint}", rows[0][0])


class _Follower:
    """Finds each mover's moves. One that stays on its last cell parks there, as soon as it may."""

    def __init__(self, judge: Judge, movers: Simultaneous, paths: list[Cells]) -> None:
        self.judge, self.problem, self.movers, self.paths = judge, judge.problem, movers, paths
        self.solo = SoloMoves(self.problem, movers)
        self.labels: list[list[str]] = [[] for _ in paths]
        self.parks = [""] * len(paths)
        for label, move in self.problem.moves.items():
            if move.action.name == movers.park:
                self.parks[movers.mover_of(move)] = label
            else:
                self.labels[movers.mover_of(move)].append(label)
        self.arrivals = [
            max((time for time in range(1, len(path)) if path[time][0] != path[time - 1][0]), default=0)
            for path in paths
        ]
        self.steps: list[WrittenMove] = []

    def verdict(self) -> Verdict:
        interpreter, state = self.problem.interpreter, self.judge.start
        for time in range(1, max(map(len, self.paths))):
            if time > max(self.arrivals) and interpreter.is_goal(state):
                break
            for mover in range(self.problem.value(state, self.movers.turn), len(self.paths)):
                _, token = self._stop(mover, time)
                label = self.parks[mover]
                step = interpreter.apply(state, label) if time > self.arrivals[mover] else None
                if step is None or not (isinstance(step, Step) or step.span == self.movers.span):
                    choice = self._move(state, mover, time)
                    if isinstance(choice, Verdict):
                        return choice
                    label, step = choice, interpreter.apply(state, choice)
                self.steps.append(WrittenMove((label,), token.start, token.end))
                if not isinstance(step, Step):
                    return self.judge.judged(self.steps)
                state = step.state
        return self.judge.judged(self.steps)

    def _stop(self, mover: int, time: int) -> tuple[tuple[int, int], PlanToken]:
        return self.paths[mover][min(time, len(self.paths[mover]) - 1)]

    def _move(self, state: State, mover: int, time: int) -> str | Verdict:
        """The cheapest move to a mover's next cell, or one that tries to get there, or else the verdict."""
        problem = self.problem
        (origin, _), (cell, token) = self._stop(mover, time - 1), self._stop(mover, time)
        arriving = {
            label: step
            for label in self.labels[mover]
            if (step := self.solo.apply(state, label))
            and divmod(problem.value(step.state, self.movers.position, mover), problem.columns) == cell
        }
        name = mover_name(problem, self.movers, mover)
        first, *others = [step.state for step in arriving.values()] or [state]
        if any(other != first for other in others):
            reason = f"several moves take {name} from {origin} to {cell}; in this world, write the moves"
            return self.judge.unreadable(reason, token)
        if arriving:
            return min(arriving, key=lambda label: arriving[label].cost)
        offset, offsets = (cell[0] - origin[0], cell[1] - origin[1]), problem.domain.offsets
        for label in self.labels[mover] if offset in offsets else ():
            ways = [way for _, way in named_by(problem.moves[label], "direction")]
            if ways == [offsets.index(offset)] and not self.solo.apply(state, label):
                return label  # The replay says which rule refuses it.
        reason = f"in time step {time}, no move takes {name} from {origin} to {cell}"
        return stopped(self.judge, self.steps, reason, token)
