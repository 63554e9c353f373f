"""Gathers each student's code in a folder of its own."""

import filecmp
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from planner.grading.archives import SUFFIX
from planner.grading.hand_ins import HandedFile, Student, unwrapped
from planner.grading.pairing import Extensions
from planner.language.diagnostics import InputError, listed

# Canvas calls a second upload of `bfs.py` `bfs-1.py`.
_RESUBMITTED = re.compile(r"(?P<stem>[^/\\]+)-(?P<number>\d+)(?P<suffix>\.\w+)")


class Project(NamedTuple):
    student: Student
    shown: str  # The folder or the file that it came as.
    folder: str
    home: str = ""  # The subfolder to run it in.
    fault: str | None = None  # Why it cannot be run.
    is_empty: bool = False


def projects(
    paths: Sequence[str],
    handed: Sequence[list[HandedFile]],
    wanted: Sequence[str],
    scratch: str,
    warn: Callable[[str], None],
) -> list[Project]:
    """`wanted` are the names, or patterns, of the files that will be run. They tell a student from a class."""
    if len(paths) == 1 and _kind(handed[0], wanted) != "student":
        handed = [unwrapped(handed[0], lambda files: _kind(files, wanted) == "class", warn)]
    kinds = [_kind(files, wanted) for files in handed]
    work: dict[Student, list[HandedFile]] = defaultdict(list)
    # Among several paths, one that is plainly a student's makes them all so.
    are_students = "student" in kinds or (len(paths) > 1 and "class" not in kinds)
    names = [SUFFIX.sub("", os.path.basename(os.path.abspath(path))) for path in paths]
    for path, name, files in zip(paths, names, handed, strict=True):
        whole = Student(name if names.count(name) == 1 else path)
        if are_students and not files:
            work[whole] = []
        is_download = any(file.student for file in files)
        extensions = Extensions(file.name for file in files if not file.is_clutter)
        for file in files:
            top, _, rest = file.name.partition(os.sep)
            if file.student:
                work[file.student].append(file)
            elif are_students and not is_download:
                work[whole].append(file)
            elif rest or os.path.isdir(file.path):
                work[Student(top if len(paths) == 1 else f"{whole.name}/{top}")].append(
                    file._replace(name=rest)
                )
            elif any("*" in pattern and fnmatchcase(top, pattern) for pattern in wanted):
                work[Student(extensions.removed(top))].append(file)
            elif not file.is_clutter:
                warn(f"{file.shown}: passed over, since it is in no student's folder")
    if not work:
        raise InputError("there is no student's work here", hint="give each student a folder", file=paths[0])
    students = sorted(work, key=lambda student: student.name)
    return [_gathered(student, work[student], wanted, scratch, warn) for student in students]


def _kind(files: list[HandedFile], wanted: Sequence[str]) -> str | None:
    """Whether these are the files of a `class` or of a `student`, if that is plain."""
    homes = [home for file in files for home in _homes(file.name, wanted)]
    tops = {home.partition(os.sep)[0] for home in homes} - {""}
    are_loose = homes.count("") > 1 and any("*" in pattern for pattern in wanted)
    if len(tops) > 1 or are_loose or any(file.student for file in files):
        return "class"
    return "student" if "" in homes or not any(os.sep in file.name for file in files) else None


def _homes(name: str, wanted: Sequence[str]) -> list[str]:
    """The folders from which a file is one of those wanted. `java Main` wants `Main.class`."""
    parts, homes = name.split(os.sep), []
    for pattern in wanted:
        depth = len(Path(pattern).parts)
        tail = "/".join(parts[-depth:])
        if fnmatchcase(tail, pattern) or tail in (f"{pattern}.class", f"{pattern}.py"):
            homes.append(os.sep.join(parts[:-depth]))
    return homes


def _gathered(
    student: Student,
    files: list[HandedFile],
    wanted: Sequence[str],
    scratch: str,
    warn: Callable[[str], None],
) -> Project:
    folder = mkdtemp(dir=scratch)
    named = {file.name: file for file in files if not file.fault}
    if student.late is not None:  # Only Canvas renames files.
        uploads = filter(None, map(_RESUBMITTED.fullmatch, named))
        for upload in sorted(uploads, key=lambda upload: int(upload["number"])):
            named[upload["stem"] + upload["suffix"]] = named[upload[0]]
    for file in files:
        taken = named.get(file.name, file)
        if taken is file or file.is_clutter:
            continue
        with suppress(OSError):
            if not filecmp.cmp(file.path, taken.path, shallow=False):
                warn(f"{file.shown}: passed over for {taken.shown}")
    for name, file in named.items():
        with suppress(OSError):  # A broken link, say. The program will report it, if it matters.
            target = Path(folder, name)
            (target if os.path.isdir(file.path) else target.parent).mkdir(parents=True, exist_ok=True)
            if os.path.isfile(file.path):
                shutil.copyfile(file.path, target)
                target.chmod(0o700)  # Moodle and Canvas do not keep the right to run a file.
    shown = os.path.commonpath([file.shown for file in files]) if files else student.name
    if files and student.id and student.id not in shown:
        shown = files[0].shown
    is_empty = all(os.path.isdir(file.path) and not file.fault for file in files)
    project = Project(student, shown, folder, is_empty=is_empty)
    homes = {home for name in named for home in _homes(name, wanted)}
    if not homes:
        faults = (f"{os.path.basename(file.shown)}: {file.fault}" for file in files if file.fault)
        home = os.path.commonpath([os.path.dirname(name) for name in named] or [""])
        return project._replace(home=home, fault=next(faults, None))
    least = min(len(Path(home).parts) for home in homes)
    nearest = sorted(home for home in homes if len(Path(home).parts) == least)
    if len(nearest) > 1:
        return project._replace(fault=f"the code is in several folders: {listed(nearest, 'and')}")
    return project._replace(home=nearest[0])
