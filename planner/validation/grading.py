"""Marks a folder of plans against a folder or a collection of maps."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from planner.language.diagnostics import InputError
from planner.loading.inputs import Level, levels_in, users_files
from planner.model.problem import Problem
from planner.search.result import Result
from planner.system.files import is_same_file
from planner.validation.judge import unreadable
from planner.validation.pairing import MapNames, own_maps, stem
from planner.validation.reader import PlanReader
from planner.validation.replay import graded
from planner.validation.sources import plan_sources

COLUMNS = (
    *("plan", "map", "status", "cost", "optimal_cost", "reason"),
    *("excess", "length", "step", "code", "level", "student", "limit", "remark"),
)
Solver: TypeAlias = Callable[[Problem], Result]


class Submission(NamedTuple):
    """`student` is the plan's folder, where each student has one. A plan that is missing has no `file`."""

    file: str | None
    student: str = ""
    folder: str = ""  # The same, even if it is named after the map.


class Course:
    """The maps, and the plans that belong to each. `strays` are the plans that belong to none, with the reason."""

    def __init__(self, maps: str, plans: Sequence[str], reading: Mapping[str, Any]) -> None:
        self.passed_over: list[InputError] = []
        self.exercises = list(self._exercises(maps, reading))
        if not self.exercises:
            raise next(iter(self.passed_over), InputError("there are no maps in this folder", file=maps))
        self.submissions: list[list[Submission]] = [[] for _ in self.exercises]
        self.strays: list[tuple[str | None, str]] = []
        self._pair(maps, plans)
        answering = [{entry.folder for entry in entries} - {""} for entries in self.submissions]
        owners = own_maps(answering, [_within(exercise.file, maps) for exercise in self.exercises])
        # Folders are students only if two of them answer the same map.
        shared = not owners and any(len(folders) > 1 for folders in answering)
        students = {entry.student for entries in self.submissions for entry in entries if shared} - {""}
        for index, entries in enumerate(self.submissions):
            for entry in [e for e in entries if e.folder and owners.get(index, e.folder) != e.folder]:
                entries.remove(entry)
                whose = f"{owners[index]}'s" if owners[index] else "not clearly theirs"
                self.strays.append((entry.file, f"each student has a map, and this one is {whose}"))
            entries += [Submission(None, name) for name in sorted(students - {e.student for e in entries})]
            if not entries:
                entries.append(Submission(None))

    def _exercises(self, maps: str, reading: Mapping[str, Any]) -> Iterator[Level]:
        for file in _files(maps):
            try:
                levels = levels_in(file, reading)
                if len(levels) == 1:
                    levels[0].problem()
                yield from levels
            except InputError as error:
                self.passed_over.append(error)

    def _pair(self, maps: str, plans: Sequence[str]) -> None:
        broken = [error.file or "" for error in self.passed_over]
        names = MapNames([_names(exercise, maps) for exercise in self.exercises])
        map_files = {os.path.realpath(exercise.file) for exercise in self.exercises}
        for path in plans:
            if os.path.realpath(path) in map_files:  # Its stored solutions.
                for exercise, entries in zip(self.exercises, self.submissions, strict=True):
                    if is_same_file(path, exercise.file):
                        entries.append(Submission(path))
                continue
            for file in _files(path):
                if os.path.realpath(file) in map_files:
                    continue
                found = names.match(within := _within(file, path))
                folder, rest = within.split(os.sep, 1) if os.sep in within else ("", "")
                student = folder if found and found == names.match(rest) else ""
                # With one map every plan is for it, unless it is named after a map that could not be read.
                rivals = ([stem(os.path.basename(name))] for name in broken if not is_same_file(name, file))
                if len(found) == 1 or (len(self.exercises) == 1 and not MapNames(rivals).match(file)):
                    self.submissions[found[0] if found else 0].append(Submission(file, student, folder))
                else:
                    fits = "several maps" if found else "no map that can be read"
                    self.strays.append((file, f"its name fits {fits}"))

    def rows(self, solve: Solver, as_game: bool, notation: str | None) -> Iterator[dict[str, Any]]:
        """A row for each plan, and for each that is missing. Each map is solved once."""
        for exercise, entries in zip(self.exercises, self.submissions, strict=True):
            known = dict.fromkeys(COLUMNS) | {"map": exercise.file, "level": exercise.shown_number}
            try:
                problem = exercise.problem()
                best = solve(problem)
            except InputError as error:
                self.passed_over.append(error)
                fault = {"status": "unreadable", "reason": f"the map cannot be read: {error.message}"}
                yield from (known | fault | {"plan": entry.file} for entry in entries)
                continue
            reader = PlanReader(problem, as_game=as_game, notation=notation)
            for file, student, _ in entries:
                row = known | {"plan": file, "student": student or None, "limit": best.limit}
                row["optimal_cost"] = best.cost if best.optimal else None
                yield row | _mark(problem, reader, file, best)
        for file, reason in self.strays:
            yield dict.fromkeys(COLUMNS) | {"plan": file, "status": "unreadable", "reason": reason}


def _mark(problem: Problem, reader: PlanReader, file: str | None, best: Result) -> dict[str, Any]:
    if file is None or (is_same_file(file, problem.map.source.name) and not problem.map.solutions):
        return {"status": "missing", "reason": "there is no plan for this map"}
    try:
        moves, validation, _, slip = reader.read(*plan_sources(Path(file), problem))
        if not moves and validation.code == "goal-not-reached":
            validation = unreadable("it holds no moves")
        # A strange word may be a slip of the finger or another notation, and only a person can tell.
        validation = graded(problem, validation if slip is None else slip, best)
    except InputError as error:
        validation = unreadable(error.message, error.diagnostic.span)
    if validation.status == "unreadable":
        line = f"line {validation._place.line}: " if validation._place else ""
        unsolvable = "; no plan exists for this map" if best.status == "unsolvable" else ""
        return {"status": "unreadable", "reason": f"{line}{validation.reason}{unsolvable}"}
    # The cost of a plan that fails could be taken for a good mark.
    return validation.to_json() | ({} if validation else {"cost": None})


def _names(exercise: Level, maps: str) -> list[str]:
    names = [stem(_within(exercise.file, maps)), stem(os.path.basename(exercise.file))]
    if len(exercise.levels) == 1:
        return names
    title, level = exercise.levels.title(exercise.number), exercise.number
    names = [f"{name} {word} {level}" for name in names for word in ("", "level")]
    return [*names, str(level), f"level {level}", *([title] if title and not title.isdecimal() else [])]


def _files(path: str) -> list[str]:
    if not os.path.exists(path):
        raise InputError("there is no such file or folder", file=path)
    return users_files(path) if os.path.isdir(path) else [path]


def _within(file: str, root: str) -> str:
    return os.path.relpath(file, root) if os.path.isdir(root) else os.path.basename(file)
