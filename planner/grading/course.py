"""Decides which of a class's files answers which map, and whose it is."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from planner.grading.hand_ins import HandedFile, Student
from planner.grading.marks import COLUMNS, Exercise, Mark
from planner.grading.pairing import OTHER_EXTENSION, Extensions, MapNames, own_maps, stem
from planner.language.diagnostics import InputError, listed
from planner.loading.inputs import Level
from planner.system.files import is_same_file
from planner.validation.sources import plan_sources

# Reports, pictures and source code. One is read as a plan only if there is nothing better.
_BESIDE_PLANS = re.compile(
    r"(?i)(?<![a-z])(report|readme|write-?up|notes|requirements|makefile)(?![a-z])[^/\\]*$"
    rf"|{OTHER_EXTENSION.pattern}"
)


class Submission(NamedTuple):
    """A plan that is missing has no `file`."""

    file: HandedFile | None
    student: str = ""
    folder: str = ""  # The student's own folder or part of a download. It may be named after their map.


class Course:
    """The plans that belong to each map. `strays` are those that belong to none, with the reason."""

    def __init__(
        self, maps: str, levels: Sequence[Level], broken: Sequence[str], files: Sequence[HandedFile]
    ) -> None:
        self._levels, self._broken = levels, broken
        self._names = MapNames([_names(level, maps) for level in levels])
        self._extensions = _extensions(files)
        self.submissions: list[list[Submission]] = [[] for _ in levels]
        self.strays: list[tuple[Submission, str]] = []
        self._folders: dict[str, list[str]] = defaultdict(list)  # The names of the files in each.
        for file in files:
            self._pair(file)
        answering = [{e.folder for e in entries if not _is_beside(e)} - {""} for entries in self.submissions]
        owners = own_maps(answering, [_within(level.file, maps) for level in levels])
        downloaded = {file.student.name: file.student for file in files if file.student}
        # Folders are students only if two of them answer the same map, or if a download says so.
        are_students = bool(owners or downloaded) or any(len(folders) > 1 for folders in answering)
        everyone = set(self._folders) if are_students else set()
        self.has_own_maps = bool(owners)
        self._drop_needless_strays()
        self._refuse_others_maps(owners)
        self._add_missing(set() if owners else everyone)
        names = {e.student for entries in self.submissions for e in entries}
        names |= {e.student for e, _ in self.strays}
        self.strays += [(Submission(None, name, name), "") for name in sorted(everyone - names)]
        self.students = [downloaded.get(name, Student(name)) for name in sorted((names | everyone) - {""})]

    def _drop_needless_strays(self) -> None:
        """A file that fits no map may be a misnamed plan, unless it is a report or its student lacks none."""
        answered = Counter(folder for entries in self.submissions for folder in {e.folder for e in entries})
        needed = 1 if self.has_own_maps else len(self._levels)
        self.strays = [
            (entry, reason)
            for entry, reason in self.strays
            if (entry.file and entry.file.fault)
            or not (_is_beside(entry) or (entry.folder and answered[entry.folder] >= needed))
        ]

    def _refuse_others_maps(self, owners: dict[int, str | None]) -> None:
        for index, owner in owners.items():
            whose = f"{owner}'s" if owner else "not clearly theirs"
            for entry in [e for e in self.submissions[index] if e.folder not in ("", owner)]:
                self.submissions[index].remove(entry)
                if not _is_beside(entry):
                    self.strays.append((entry, f"each student has a map, and this one is {whose}"))

    def _add_missing(self, everyone: set[str]) -> None:
        """Where loose files answer a map each, a map with no plan stands for the student who has none."""
        answers = {(index, e.student) for index, entries in enumerate(self.submissions) for e in entries}
        one_each = len(answers) == len(dict(answers)) == len({student for _, student in answers})
        for level, entries in zip(self._levels, self.submissions, strict=True):
            entries += [
                Submission(None, name, name) for name in sorted(everyone - {e.student for e in entries})
            ]
            if not entries:
                stands_in = one_each and not (self._folders or level.shown_number)
                entries.append(Submission(None, Path(level.file).stem if stands_in else ""))

    def _pair(self, file: HandedFile) -> None:
        if file.is_clutter:
            folder, _, rest = file.name.partition(os.sep)
            if file.student:
                self._folders[file.student.name].append(file.name)
            elif (rest or os.path.isdir(file.path)) and self._names.without_map(folder):
                self._folders[folder] += [rest] if rest else []
            return
        stored = [n for n, level in enumerate(self._levels) if file.name == "" and level.file == file.path]
        for index in stored:
            self.submissions[index].append(Submission(file))
        if stored:
            return
        found, entry = self._read_name(file)
        if entry.folder:
            self._folders[entry.folder].append(os.path.basename(file.name))
        # With one map every plan is for it, unless it is named after a map that could not be read.
        rivals = (
            [stem(os.path.basename(name))] for name in self._broken if not is_same_file(name, file.path)
        )
        if len(found) == 1 or (len(self._levels) == 1 and not MapNames(rivals).match(stem(file.name))):
            self.submissions[found[0] if found else 0].append(entry)
        else:
            fits = "several maps" if found else "no map that can be read"
            self.strays.append((entry, file.fault or f"its name fits {fits}"))

    def _read_name(self, file: HandedFile) -> tuple[list[int], Submission]:
        """The maps that a file's name fits, and whose it is."""
        names, name = self._names, self._extensions.removed(file.name)
        found = names.match(stem(file.name)) or names.match(name)
        if file.student:
            student = file.student.name
            return found or names.match(student), Submission(file, student, student)
        folder, _, rest = name.partition(os.sep)
        besides = names.without_map(name)
        if rest and (names.without_map(folder) or names.match(rest) or not besides):
            return found, Submission(file, folder, folder)
        # As in `ada-forest-7.txt` or `forest-7/ada.txt`. A map of one's own stands for its student.
        student = besides or folder
        return found, Submission(file, student if found or len(self._levels) == 1 else "")

    def has_several_authors(self) -> bool:
        """Whether the plans' names tell students apart. A name that is only a map's does not."""
        entries = (entry for entries in self.submissions for entry in entries if entry.file)
        return len({self._names.without_map(e.student) for e in entries if not _is_beside(e)} - {""}) > 1

    def doubts(self) -> Iterator[str]:
        """A folder whose subfolders answer the same map may be a group of students, or one with two tries."""
        subfolders: dict[tuple[str, int], set[str]] = defaultdict(set)
        for index, entries in enumerate(self.submissions):
            for entry in entries:
                if entry.file and not (entry.file.student or _is_beside(entry)):
                    parent = os.path.dirname(entry.file.name)
                    subfolders[entry.folder, index] |= {parent} - {entry.folder}
        rivals = {folder: names for (folder, _), names in subfolders.items() if folder and len(names) > 1}
        for folder, names in sorted(rivals.items()):
            yield (
                f"`{folder}` is taken for one student, although {listed(sorted(names)[:2], 'and')} answer the "
                "same map; if they are students, give the folders that hold them"
            )

    def marks(self, index: int, exercise: Exercise) -> Iterator[Mark]:
        """For each plan of one map, and for each that is missing."""
        by_student: dict[str, list[Submission]] = defaultdict(list)
        for entry in self.submissions[index]:
            by_student[entry.student].append(entry)
        for student, entries in by_student.items():
            likely = [entry for entry in entries if not _is_beside(entry)]
            marks = [self._mark(entry, exercise) for entry in likely or entries]
            if not likely:
                marks = [mark for mark in marks if mark.row["status"] == "valid"] or marks[:1]
            # Beside a single plan, a text that holds none is a copy of the map, a log or the like.
            plans = [mark for mark in marks if mark.row["status"] != "unreadable"]
            if len(plans) != 1:
                plans = marks
            if others := [os.path.basename(mark.row["plan"]) for mark in marks if mark not in plans]:
                remarks = (plans[0].row["remark"], f"passed over {listed(others, 'and')}")
                plans[0] = plans[0].with_fields(remark="; ".join(filter(None, remarks)))
            yield from (mark.with_fields(student=student or None) for mark in plans)

    def stray_marks(self) -> Iterator[Mark]:
        for (file, student, _), reason in self.strays:
            row = dict.fromkeys(COLUMNS) | {"student": student or None}
            if file:
                yield Mark(row | {"plan": file.shown, "status": "unreadable", "reason": reason})
            else:
                names = listed(self._folders[student][:5], "and")
                reason = f"there is no plan among {names}" if names else "the folder is empty"
                yield Mark(row | {"status": "missing", "reason": reason})

    def _mark(self, entry: Submission, exercise: Exercise) -> Mark:
        file, map = entry.file, exercise.problem.map
        if file is None or (is_same_file(file.path, map.source.name) and not map.solutions):
            mark = Mark(exercise.row(status="missing", reason="there is no plan for this map"))
        elif file.fault:
            mark = exercise.failure("unreadable", file.fault)
        else:
            try:
                mark = exercise.mark(plan_sources(Path(file.path), exercise.problem))
            except InputError as error:
                mark = exercise.failure("unreadable", error.message)
        return mark.with_fields(plan=file and file.shown)


def is_a_student_each(maps: str, levels: Sequence[Level], handed: Sequence[list[HandedFile]]) -> bool:
    """Whether each path is a student's: two of them answer one map, under names that tell no students apart."""
    names = MapNames([_names(level, maps) for level in levels])
    bare = _extensions([file for files in handed for file in files]).removed
    folders = defaultdict(set)
    for files in handed:
        answers = {
            (names.without_map(bare(file.name)), index): file.shown.removesuffix(file.name)
            for file in files
            if not (file.student or file.is_clutter or _BESIDE_PLANS.search(file.name))
            for index in (names.match(bare(file.name)) if len(levels) > 1 else [0])
        }
        is_uniform = len({author for author, _ in answers}) == 1  # As when all lie in `out/`.
        for (author, index), folder in answers.items():
            if is_uniform or not author:
                folders[author, index].add(folder)
    return any(len(found) > 1 for found in folders.values())


def _extensions(files: Sequence[HandedFile]) -> Extensions:
    return Extensions(file.name for file in files if not file.is_clutter)


def _is_beside(entry: Submission) -> bool:
    return bool(entry.file and _BESIDE_PLANS.search(entry.file.name))


def _names(level: Level, maps: str) -> list[str]:
    names = [stem(_within(level.file, maps)), stem(os.path.basename(level.file))]
    if len(level.levels) == 1:
        return names
    title, number = level.levels.title(level.number), level.number
    names = [f"{name} {word} {number}" for name in names for word in ("", "level")]
    return [*names, str(number), f"level {number}", *([title] if title and not title.isdecimal() else [])]


def _within(file: str, root: str) -> str:
    return os.path.relpath(file, root) if os.path.isdir(root) else os.path.basename(file)
