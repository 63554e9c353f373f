"""Finds the maps and the levels that the paths of a command stand for."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from planner.language.diagnostics import InputError, Source
from planner.loading import Levels, open_levels
from planner.maps.formats import MAP_LINE
from planner.maps.text import path_text, read_source
from planner.model.problem import Problem
from planner.system.files import has_signature

_CLUTTER = re.compile(r"(?i)(readme|licen[cs]e)(\.\w+)?|thumbs\.db|desktop\.ini")
_NOT_A_MAP = re.compile(
    r"(?i)^(readme|licen[cs]e|copying)\b"
    r"|\.(md|pdf|tsv|json|jsonl|log|timetable|plan|pddl|png|jpe?g|svg|gif|html|py|pyc|sh|zip|gz)$"
)
# How the header of each table that `--csv` or an export writes begins.
_OWN_TABLE = rb"(\xef\xbb\xbf)?(file,level|map,level|plan,status|plan,map|problem,file|student,id|line,kind),"
_NAMED_MAP = re.compile(r"[^\s,;/\\]+\.map\b")
_SCENARIO_HEAD = 4096


class MapFiles(NamedTuple):
    files: list[str]
    passed_over: int  # The other files in the folders.


class Level(NamedTuple):
    """A map, or one level of a collection."""

    file: str
    levels: Levels
    number: int

    @property
    def shown_number(self) -> int | None:
        return self.number if len(self.levels) > 1 else None

    def problem(self) -> Problem:
        return self.levels.problem(self.number)


def level_name(file: str, number: int | None) -> str:
    return f"{file}, level {number}" if number else file


def levels_in(file: str, reading: Mapping[str, Any], source: Source | None = None) -> list[Level]:
    """All of a file's levels, or the one that `reading`, the keywords of `load`, picks."""
    keywords = dict(reading)
    chosen = keywords.pop("level", None)
    levels = open_levels(source or file, **keywords)
    return [Level(file, levels, number) for number in ([chosen] if chosen else range(1, len(levels) + 1))]


def find_maps(paths: Sequence[str], outputs: Iterable[str | None] = ()) -> MapFiles:
    """Each file that is named, and the maps in each folder but for the command's `outputs`. None comes twice."""
    found: dict[str, str] = {}  # By absolute path.
    for path in paths:
        if path != "-" and os.path.isdir(path):
            for file in _files_under(path):
                found.setdefault(os.path.abspath(file), file)
        else:
            found[os.path.abspath(path)] = path
    for output in filter(None, outputs):
        if found.get(os.path.abspath(output)) not in paths:
            found.pop(os.path.abspath(output), None)
    queried = {name for file in found.values() if file.endswith(".scen") for name in _maps_named_in(file)}
    named = set(paths)
    files = [file for file in found.values() if file in named or _is_map(file, queried)]
    if not files:
        raise InputError("there are no maps in this folder", file=paths[0])
    return MapFiles(files, len(found) - len(files))


def one_or_several(given: object) -> list[Any]:
    """An argument that may be one value or a collection of them. A text is one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]


def path_list(paths: object) -> list[str]:
    found = list(map(path_text, one_or_several(paths)))
    if not found:
        raise InputError("expected at least one path")
    return found


def users_files(folder: str) -> list[str]:
    """The files under a folder that may be maps or plans, whatever their names end in."""
    return [file for file in _files_under(folder) if not _is_clutter(file)]


def _files_under(folder: str) -> list[str]:
    """Hidden ones aside, with `map2` before `map10`. A folder that cannot be listed is one, to report the error."""
    found: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(error.filename)):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (os.path.join(parent, name) for name in names if not name.startswith("."))
        found.extend(path for path in paths if os.path.isfile(path) or not os.path.exists(path))
    return sorted(found, key=_natural_order)


def _natural_order(path: str) -> tuple[list[list[str | int]], str]:
    parts = [re.split("([0-9]+)", name) for name in path.split(os.sep)]
    return [[int(piece) if index % 2 else piece for index, piece in enumerate(part)] for part in parts], path


def _is_clutter(file: str) -> bool:
    *folders, name = file.split(os.sep)
    return "__MACOSX" in folders or bool(_CLUTTER.fullmatch(name)) or has_signature(file, _OWN_TABLE)


def _is_map(file: str, queried: set[str]) -> bool:
    """A `.map` that queries run on is no problem itself."""
    name = os.path.basename(file)
    if name.endswith(".rules"):
        with suppress(InputError):
            return bool(MAP_LINE.search(read_source(file).text))
    return not (name in queried or _NOT_A_MAP.search(name) or _is_clutter(file))


def _maps_named_in(scenario: str) -> list[str]:
    with suppress(InputError):  # Opening it will report that.
        if os.path.isfile(scenario):
            return _NAMED_MAP.findall(read_source(scenario).text[:_SCENARIO_HEAD])
    return []
