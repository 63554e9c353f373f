"""Lists what a class has handed in: folders, archives, and the downloads of Moodle and Canvas."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from html.parser import HTMLParser
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from planner.grading import archives
from planner.grading.archives import Quota
from planner.grading.feedback import SIGNATURE
from planner.grading.pairing import words_of
from planner.language.diagnostics import InputError
from planner.loading.inputs import users_files
from planner.maps.text import read_source
from planner.system.files import has_signature

# Moodle names a folder so, or puts that before each file's name. Older releases end it with an underscore.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<rest>.*)")
# Canvas gives the user's number and the upload's. Under anonymous marking it gives a code, and no name.
_CANVAS = re.compile(
    r"(?:(?P<name>[^\sA-Z]+?)_|(?=(?:LATE_)?anon_))(?P<late>LATE_)?(?P<id>[1-9]\d\d+|anon_[A-Za-z0-9]+)_"
    r"(?:[1-9]\d\d+_(?P<rest>.+)|(?P<kind>text|link)\.html)"
)
_LINK = "a link to a folder is followed only if it is named on the command line"
_DEEPEST = 4  # Archives within archives.


class Student(NamedTuple):
    name: str
    id: str | None = None  # In Moodle or Canvas.
    late: bool | None = None  # Only Canvas says.


class HandedFile(NamedTuple):
    path: str  # Where it can be read.
    shown: str  # As the user knows it, which may be inside an archive.
    name: str  # Within the folder that was given, or within the student's work if `student` is known.
    student: Student | None = None  # Known from the names in a download.
    fault: str | None = None  # Why it could not be unpacked.
    is_clutter: bool = False  # A hidden file, a README or an empty folder. Only a program may need it.


def hand_ins(paths: Sequence[str], scratch: str, maps: Sequence[str]) -> list[list[HandedFile]]:
    """The files under each path. Archives are unpacked under `scratch`."""
    quota = Quota(archives.CLASS_MEGABYTES, archives.CLASS_FILES)
    found = [_given(path, scratch, quota) for path in paths]
    names = [file.name for files in found for file in files if not file.is_clutter]
    is_canvas = _is_canvas(names, maps)
    found = [[_attributed(file, scratch, is_canvas) for file in files] for files in found]
    students = {file.student for files in found for file in files if file.student}
    namesakes = Counter(name for name, _ in {(student.name, student.id) for student in students})

    def identified(file: HandedFile) -> HandedFile:
        """Namesakes are told apart, and a student with a late upload is late in all of them."""
        if not file.student:
            return file
        name, id, late = file.student
        late = Student(name, id, True) in students or late
        return file._replace(student=Student(f"{name} ({id})" if namesakes[name] > 1 else name, id, late))

    return [list(map(identified, files)) for files in found]


def in_own_folders(paths: Sequence[str], handed: Sequence[list[HandedFile]]) -> list[list[HandedFile]]:
    """The same files, named as if the folder above the students' had been given."""
    folders = [archives.SUFFIX.sub("", os.path.abspath(path)) for path in paths]
    folders = [os.path.dirname(folder) if os.path.isfile(folder) else folder for folder in folders]
    parents = set(map(os.path.dirname, folders))  # `class/*` may name a loose file too.
    names = ["" if folder in parents else os.path.basename(folder) for folder in folders]
    if len(set(names)) < len(set(folders)):
        common = os.path.commonpath(folders)
        names = [os.path.relpath(folder, common).replace(os.sep, "-") for folder in folders]
    return [
        [file if file.student else file._replace(name=os.path.join(name, file.name)) for file in files]
        or [HandedFile(path, path, name, is_clutter=True)]
        for path, name, files in zip(paths, names, handed, strict=True)
    ]


def unwrapped(
    files: list[HandedFile], is_class: Callable[[list[HandedFile]], bool], warn: Callable[[str], None]
) -> list[HandedFile]:
    """The same files, named from below any lone folders, such as `hw1`, that hold a whole class."""
    inner, wrapper = files, ""
    while not (any(file.student for file in files) or is_class(inner)):
        tops = {file.name.partition(os.sep)[0] + os.sep for file in inner if os.sep in file.name}
        if len(tops) != 1:
            return files
        [top] = tops
        inner, wrapper = [file._replace(name=file.name.removeprefix(top)) for file in inner], wrapper + top
    if wrapper:
        warn(f"`{wrapper}` is taken to hold the class, and not one student's work")
    return inner


def _given(path: str, scratch: str, quota: Quota) -> list[HandedFile]:
    if not os.path.exists(path):
        raise InputError("there is no such file or folder", file=path)
    name = os.path.basename(os.path.abspath(path))
    # One student's part of a download keeps its name, which says whose it is.
    whole = HandedFile(path, path, name if _MOODLE.fullmatch(name) or _CANVAS.fullmatch(name) else "")
    if os.path.isdir(path):
        return list(_under(whole, scratch, quota, 0))
    if not archives.SUFFIX.search(path):
        return [whole._replace(name=name)]
    if whole.name:
        return list(_opened(whole, scratch, quota, 0))
    try:
        files = list(_unpacked(whole, scratch, quota, 0))
    except InputError as error:
        raise InputError(error.message, hint="unpack it yourself, and give the folder", file=path) from None
    tops = {file.name.partition(os.sep)[:2] for file in files if not file.is_clutter}
    if len(tops) == 1 and not _MOODLE.fullmatch(top := "".join(*tops)) and top.endswith(os.sep):
        return [file._replace(name=file.name.removeprefix(top)) for file in files]  # A zipped folder.
    return files


def _under(folder: HandedFile, scratch: str, quota: Quota, depth: int) -> Iterator[HandedFile]:
    wanted = dict.fromkeys(users_files(folder.path), False)
    for parent, folders, names in os.walk(folder.path):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        empty = [] if folders or names or parent == folder.path else [parent]
        for name in folders:
            if parent == folder.path and os.path.islink(os.path.join(parent, name)):
                link = _within(folder, name)  # It may be a student's folder, so it must not go unnoticed.
                yield link._replace(name=os.path.join(link.name, name), fault=_LINK)
        for path in empty + [os.path.join(parent, name) for name in names]:
            wanted.setdefault(path, True)
    for path, is_clutter in wanted.items():
        file = _within(folder, os.path.relpath(path, folder.path))._replace(is_clutter=is_clutter)
        if archives.SUFFIX.search(path) and not is_clutter:
            yield from _opened(file, scratch, quota, depth)
        elif not (path.endswith(".html") and has_signature(path, SIGNATURE)):
            yield file


def _opened(archive: HandedFile, scratch: str, quota: Quota, depth: int) -> Iterator[HandedFile]:
    """A student's archive stands for a folder of its name. If it is bad, that is their fault alone."""
    folder = archive._replace(name=archives.SUFFIX.sub("", archive.name))
    own = Quota(archives.STUDENT_MEGABYTES, archives.STUDENT_FILES, quota)
    try:
        if depth >= _DEEPEST:
            raise InputError("the archive lies inside too many others")
        yield from _unpacked(folder, scratch, own, depth + 1)
    except InputError as error:
        yield folder._replace(
            name=os.path.join(folder.name, os.path.basename(archive.name)), fault=error.message
        )


def _unpacked(archive: HandedFile, scratch: str, quota: Quota, depth: int) -> Iterator[HandedFile]:
    folder = archive._replace(path=mkdtemp(dir=scratch))
    left_out = archives.unpack(archive.path, folder.path, quota)
    yield from _under(folder, scratch, quota, depth)
    yield from (_within(folder, name)._replace(fault=reason) for name, reason in left_out.items())


def _within(folder: HandedFile, name: str) -> HandedFile:
    path, shown, inner = (os.path.join(part, name) for part in (folder.path, folder.shown, folder.name))
    return HandedFile(path, shown, inner)


def _is_canvas(names: list[str], maps: Sequence[str]) -> bool:
    """Other names may have two numbers too, as `maze_100_100_ada.txt` has, so one file does not decide."""
    beginnings = {words_of(os.path.basename(map))[:2] for map in maps}
    matches = (next(filter(None, map(_CANVAS.fullmatch, name.split(os.sep))), None) for name in names)
    return 2 * sum(words_of(found[0])[:2] not in beginnings for found in matches if found) > len(names)


def _attributed(file: HandedFile, scratch: str, is_canvas: bool) -> HandedFile:
    """With its student, and the name that the student gave it, if it is part of a download."""
    parts = file.name.split(os.sep)
    for index, part in enumerate(parts):
        if found := _MOODLE.fullmatch(part):
            student = Student(found["name"], found["id"])
        elif is_canvas and (found := _CANVAS.fullmatch(part)):
            student = Student(found["name"] or found["id"], found["id"], bool(found["late"]))
        else:
            continue
        name = os.path.join(found["rest"] or "", *parts[index + 1 :]) or part
        file = file._replace(name=name, student=student)
        if found["kind"] in ("onlinetext", "text") and name.endswith(".html") and not file.fault:
            return _as_text(file, scratch)
        break
    return file


def _as_text(page: HandedFile, scratch: str) -> HandedFile:
    """An answer that was typed into the site comes as a web page."""
    reader, path = _PageText(), Path(mkdtemp(dir=scratch), "text.txt")
    try:
        reader.feed(read_source(page.path).text)
    except InputError as error:
        return page._replace(fault=error.message)
    reader.close()
    path.write_text("".join(reader.pieces), encoding="utf-8")
    return page._replace(path=str(path), name=path.name)


class _PageText(HTMLParser):
    _SKIPPED = ("title", "style", "script", "h1")  # Canvas's heading names the assignment and the student.
    _BLOCKS = ("p", "br", "div", "li", "pre", "tr")

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_skipping = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_skipping |= tag in self._SKIPPED
        if tag in self._BLOCKS:
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._is_skipping &= tag not in self._SKIPPED

    def handle_data(self, data: str) -> None:
        if not self._is_skipping:
            self.pieces.append(data)
