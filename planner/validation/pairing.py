"""Pairs plans with maps by their names."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Words: TypeAlias = tuple[str | int, ...]


class NameMatch(NamedTuple):
    """The maps whose names a plan's path holds. Its first `folder` is a `student`'s, unless it names the map."""

    maps: list[int]
    student: str = ""
    folder: str = ""


def words_of(name: str) -> Words:
    """`Forest_007` and `forest-7` are the same name."""
    words = re.findall(r"[0-9]+|[^\W\d_]+", name.casefold())
    return tuple(int(word) if word.isdecimal() else word for word in words)


def stem(path: str) -> str:
    root, suffix = os.path.splitext(path)
    return path if suffix[1:].isdecimal() else root


class MapNames:
    """Each map has one name or several. The longest name that a path holds wins."""

    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        self._maps: dict[Words, set[int]] = {}
        for index, spellings in enumerate(names):
            for words in filter(None, map(words_of, spellings)):
                self._maps.setdefault(words, set()).add(index)

    def match(self, path: str) -> NameMatch:
        """`path` leads from the folder of plans, as in `ada/forest-1.txt` or `forest-1/ada.txt`."""
        *folders, name = stem(path).split(os.sep)
        words = words_of(stem(path))
        spans = [(start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
        held = [(start, end) for start, end in spans if words[start:end] in self._maps]
        if not held:
            return NameMatch([])
        longest = max(end - start for start, end in held)
        held = [(start, end) for start, end in held if end - start == longest]
        in_name = [span for span in held if span[0] >= len(words) - len(words_of(name))]
        held = in_name or held
        maps = sorted({index for start, end in held for index in self._maps[words[start:end]]})
        folder = folders[0] if folders else ""
        return NameMatch(maps, folder if held[0][0] >= len(words_of(folder)) else "", folder)


def own_maps(answering: list[set[str]], files: list[str]) -> dict[int, str | None]:
    """Whose each map is, or None if that is not clear, given the folders that answer each.

    There are no owners unless most students answer a map alone, and most maps are answered so.
    """
    answered = Counter(folder for folders in answering for folder in folders)
    alone = Counter(folder for folders in answering if len(folders) == 1 for folder in folders)
    if 2 * len(alone) <= len(answered) or 2 * alone.total() <= sum(map(bool, answering)):
        return {}
    one_each = 2 * sum(count == 1 for count in answered.values()) > len(answered)
    students = list(answered)
    names = MapNames([[student] if not student.isdecimal() else [] for student in students])
    owners: dict[int, str | None] = {}
    for index, folders in enumerate(answering):
        if len(folders) > 2 and 2 * len(folders) > len(students):
            continue  # A map for the whole class, besides their own.
        fewest = min((answered[folder] for folder in folders), default=0)
        likely = [f for f in folders if answered[f] == fewest and not (one_each and alone[f] > 1)]
        likely = [students[named] for named in names.match(files[index]).maps] or likely
        owners[index] = likely[0] if len(likely) == 1 else None
    return owners
