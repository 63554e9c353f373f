"""Marks a class's plans, programs, heuristics or agents against their maps."""

import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

from planner.grading import feedback as pages
from planner.grading import gradebook as book
from planner.grading.course import Course, is_a_student_each
from planner.grading.examiners import AgentExaminer, Examiner, HeuristicExaminer, ProgramExaminer
from planner.grading.hand_ins import HandedFile, Student, hand_ins, in_own_folders, unwrapped
from planner.grading.marks import COLUMNS, Exercise, Mark, Row
from planner.grading.projects import Project, projects
from planner.language.diagnostics import InputError, listed
from planner.loading.inputs import Level, level_name, levels_in, path_list, users_files
from planner.maps.text import path_text
from planner.search import solve
from planner.system.capacity import free_bytes, usable_cores
from planner.system.files import OutputFile, PathLike, write_together
from planner.system.limits import MEGABYTE, require_positive
from planner.system.parallel import in_parallel
from planner.system.spreadsheets import Spreadsheet

SECONDS, TIMEOUT = 60.0, 10.0
_MOST_MEGABYTES = 2048  # For a run, by default.


def grade(
    maps: PathLike,
    plans: PathLike | Iterable[PathLike],
    *,
    run: str | None = None,
    heuristic: str | None = None,
    agent: str | None = None,
    opponent: str | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    as_game: bool = False,
    notation: str | None = None,
    csv: PathLike | None = None,
    gradebook: PathLike | None = None,
    feedback: PathLike | None = None,
    force: bool = False,
    time_limit: float | None = SECONDS,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
    progress: Callable[[str], None] | None = None,
    on_row: Callable[[Row], None] | None = None,
    warn: Callable[[str], None] = warnings.warn,
    **reading: Any,
) -> list[Row]:
    """The rows of `planner grade`. `plans` are files, folders or archives. Other keywords are those of `load`.

    With one of `run`, `heuristic` and `agent`, they hold each student's code, which runs with your rights.
    """
    maps, paths, tell = path_text(maps), path_list(plans), progress or (lambda _: None)
    kind, written = _code_to_run(run=run, heuristic=heuristic, agent=agent)
    require_positive(timeout=timeout, jobs=jobs)
    if (timeout or jobs) and not kind:
        raise InputError("`--timeout` and `--jobs` go with `--run`, `--heuristic` or `--agent`")
    if opponent and not agent:
        raise InputError("`--opponent` goes with `--agent`")
    if csv and gradebook and os.path.realpath(csv) == os.path.realpath(gradebook):
        raise InputError("`--csv` and `--gradebook` name the same file", file=os.fspath(csv))
    inputs = [maps, *paths]
    sheet = None if csv is None else Spreadsheet(csv, COLUMNS, inputs, force)
    totals = None if gradebook is None else Spreadsheet(gradebook, book.COLUMNS, inputs, force)
    levels, broken = _read_maps(maps, reading)

    def exercise(number: int) -> Exercise:
        level = levels[number]
        tell(f"solving {level_name(level.file, level.shown_number)}, {number + 1} of {len(levels)}")
        problem = level.problem()
        best = solve(problem, time_limit=time_limit, memory_limit=memory_limit, max_expanded=max_expanded)
        return Exercise(level, problem, best, as_game, notation, draws=feedback is not None)

    with TemporaryDirectory(prefix="planner-", ignore_cleanup_errors=True) as scratch:
        tell("reading the submissions")
        handed = hand_ins(paths, scratch, [level.file for level in levels])
        if kind:
            jobs = jobs or usable_cores()
            megabytes = memory_limit or min(_MOST_MEGABYTES, free_bytes() * 0.8 / MEGABYTE / jobs)
            examiner = {"run": ProgramExaminer, "heuristic": HeuristicExaminer, "agent": AgentExaminer}[kind](
                written, timeout or TIMEOUT, megabytes, time_limit, max_expanded, opponent
            )
            work = projects(
                paths, [_without_maps(files, levels) for files in handed], examiner.wanted(), scratch, warn
            )
            students, has_own_maps = [project.student for project in work], False
            coming = _code_marks(examiner, work, len(levels), exercise, broken, jobs, tell)
        else:
            course = _course(maps, levels, broken, paths, handed, warn)
            students, has_own_maps = course.students, course.has_own_maps
            coming = _plan_marks(course, levels, exercise, broken)
        names = () if feedback is None else pages.page_names(student.name for student in students)
        files = [
            OutputFile(os.path.join(feedback or "", name), pages.SIGNATURE, inputs, force) for name in names
        ]
        marks = []
        with closing(coming):
            for mark in coming:
                marks.append(mark)
                if on_row:
                    on_row(mark.row)
    rows = [mark.row for mark in marks]
    if sheet:
        sheet.write_rows(rows)
    _write_for_students(students, marks, has_own_maps, totals, files)
    answers = {row["plan"] for row in rows} - {row["map"] for row in rows}
    for error in broken:
        if error.file not in answers:  # Plans may lie beside their maps.
            warn(f"{error.file}: not read as a map: {error.message}")
    return rows


def _code_to_run(**options: str | None) -> tuple[str, str]:
    given = {name: value for name, value in options.items() if value is not None}
    if len(given) > 1:
        raise InputError(f"choose one of {listed((f'--{name}' for name in given), 'and')}")
    for name, value in given.items():
        if not isinstance(value, str):
            raise InputError(f"`{name}` is a text that names what to run in each student's folder")
    return next(iter(given.items()), ("", ""))


def _read_maps(maps: str, reading: Mapping[str, Any]) -> tuple[list[Level], list[InputError]]:
    """The levels, and why each other file is no map."""
    if not os.path.exists(maps):
        raise InputError("there is no such file or folder", file=maps)
    levels, broken = [], []
    for file in users_files(maps) if os.path.isdir(maps) else [maps]:
        try:
            found = levels_in(file, reading)
            if len(found) == 1:
                found[0].problem()
            levels += found
        except InputError as error:
            broken.append(error)
    if not levels:
        raise next(iter(broken), InputError("there are no maps in this folder", file=maps))
    return levels, broken


def _without_maps(files: list[HandedFile], levels: list[Level]) -> list[HandedFile]:
    maps = set(map(os.path.realpath, {level.file for level in levels}))
    return [file for file in files if os.path.realpath(file.path) not in maps]


def _course(
    maps: str,
    levels: list[Level],
    broken: list[InputError],
    paths: list[str],
    handed: list[list[HandedFile]],
    warn: Callable[[str], None],
) -> Course:
    course_of = partial(Course, maps, levels, [error.file or "" for error in broken])
    if len(paths) > 1 and is_a_student_each(maps, levels, handed):
        handed = in_own_folders(paths, handed)
    files = _plan_files(paths, handed, levels)
    if len(paths) == 1:
        files = unwrapped(files, lambda inner: course_of(inner).has_several_authors(), warn)
    course = course_of(files)
    for doubt in course.doubts():
        warn(doubt)
    return course


def _plan_files(paths: list[str], handed: list[list[HandedFile]], levels: list[Level]) -> list[HandedFile]:
    """A map is no plan. Given by name, it stands for its stored solutions, and has no `name`."""
    maps = {os.path.realpath(level.file): level.file for level in levels}
    files = []
    for path, found in zip(paths, handed, strict=True):
        if own := maps.get(os.path.realpath(path)):
            files.append(HandedFile(own, path, ""))
        else:
            files += _without_maps(found, levels)
    return files


def _plan_marks(
    course: Course, levels: list[Level], exercise: Callable[[int], Exercise], broken: list[InputError]
) -> Generator[Mark, None, None]:
    for number, level in enumerate(levels):
        try:
            solved = exercise(number)
        except InputError as error:
            broken.append(error)
            row = dict.fromkeys(COLUMNS) | {"map": level.file, "level": level.shown_number}
            row |= {"status": "unreadable", "reason": f"the map cannot be read: {error.message}"}
            for file, student, _ in course.submissions[number]:
                yield Mark(row | {"plan": file and file.shown, "student": student or None})
        else:
            yield from course.marks(number, solved)
    yield from course.stray_marks()


def _code_marks(
    examiner: Examiner,
    work: list[Project],
    count: int,
    exercise: Callable[[int], Exercise],
    broken: list[InputError],
    jobs: int,
    tell: Callable[[str], None],
) -> Generator[Mark, None, None]:
    exercises = []
    for number in range(count):
        try:
            exercises.append(exercise(number))
        except InputError as error:
            broken.append(error)
        else:
            examiner.check(exercises[-1])
    if not exercises:
        raise broken[-1]
    runs = [(solved, project) for solved in exercises for project in work]
    with closing(in_parallel(examiner, runs, jobs)) as outcomes:
        for done, ((solved, project), outcome) in enumerate(zip(runs, outcomes, strict=True), 1):
            if isinstance(outcome, ChildProcessError):
                outcome = solved.failure("crashed", f"the process that ran it ended: {outcome}")
            yield outcome.with_fields(plan=project.shown, student=project.student.name)
            tell(f"{done:,} of {len(runs):,} runs")


def _write_for_students(
    students: Sequence[Student],
    marks: list[Mark],
    has_own_maps: bool,
    gradebook: Spreadsheet | None,
    feedback: list[OutputFile],
) -> None:
    by_student, answering = defaultdict(list), defaultdict(set)
    for mark in marks:
        by_student[mark.row["student"]].append(mark)
        if mark.row["map"]:
            answering[mark.row["map"], mark.row["level"]].add(mark.row["student"])
    shared = sum(len(names) > 1 for names in answering.values())
    set_for_all = list(answering) if not has_own_maps and 2 * shared >= len(answering) else []
    rows = [book.gradebook_row(s, [mark.row for mark in by_student[s.name]], set_for_all) for s in students]
    if gradebook:
        gradebook.write_rows(rows)
    write_together(
        (file, pages.page(row, by_student[row["student"]])) for file, row in zip(feedback, rows, strict=False)
    )
