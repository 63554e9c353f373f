"""Pairs plans with maps by their names."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeAlias

Words: TypeAlias = tuple[str | int, ...]
_WORD = re.compile(r"[0-9]+|[^\W\d_]+")
_PLAN_EXTENSION = re.compile(
    r"(?i)\.(te?xt|plan|path|moves|sol|soln|solution|ans|answer|out|output|log|dat|json|[ct]sv|sok|lurd|pddl)$"
)
# Of reports, pictures and source code.
OTHER_EXTENSION = re.compile(
    r"(?i:\.(pdf|docx?|odt|rtf|pages|pptx?|xlsx?|tex|bib|md|html?|png|jpe?g|gif|svg|mp4|ipynb|py[cw]?|java|class"
    r"|jar|[ch](pp)?|cc|cs|o|exe|js|ts|go|rs|rb|hs|kt|m|r|jl|pl|lisp|sh|bat|toml|ya?ml|xml|iml)$)"
)
_FILLER = re.compile(r"(?i)[\W_]*(?<![^\W_])(?:plan|path|solution|answer|output|txt|report|code)s?(?![^\W_])")


def words_of(name: str) -> Words:
    """`Forest_007` and `forest-7` are the same name."""
    words = _WORD.findall(name.casefold())
    return tuple(int(word) if word.isdecimal() else word for word in words)


def stem(path: str) -> str:
    root, suffix = os.path.splitext(path)
    return path if suffix[1:].isdecimal() else root


class Extensions:
    """Tells an extension from the end of a name, as in `j.brown`: it is well known, or most files have it."""

    def __init__(self, names: Iterable[str]) -> None:
        suffixes = Counter(os.path.splitext(name)[1] for name in names if not OTHER_EXTENSION.search(name))
        self._usual = {suffix for suffix, count in suffixes.items() if 2 * count > suffixes.total()}

    def removed(self, name: str) -> str:
        suffix = os.path.splitext(name)[1]
        is_known = _PLAN_EXTENSION.match(suffix) or OTHER_EXTENSION.match(suffix)
        return stem(name) if is_known or suffix in self._usual else name


class MapNames:
    """Each map has one name or several. The longest name that a path holds wins."""

    def __init__(self, names: Iterable[Sequence[str]]) -> None:
        self._maps: dict[Words, set[int]] = {}
        for index, spellings in enumerate(names):
            for words in filter(None, map(words_of, spellings)):
                self._maps.setdefault(words, set()).add(index)

    def match(self, path: str) -> list[int]:
        """The maps whose names a path holds, such as `ada/forest-1` or `forest-1/ada`. It has no extension."""
        words, name = words_of(path), words_of(os.path.basename(path))
        held = [(a, b) for a, b in combinations(range(len(words) + 1), 2) if words[a:b] in self._maps]
        # Of equally long names, one in the file's own name beats one in a folder's.
        rank = {(a, b): (b - a, a >= len(words) - len(name)) for a, b in held}
        best = [words[a:b] for a, b in held if rank[a, b] == max(rank.values())]
        return sorted({index for found in best for index in self._maps[found]})

    def without_map(self, name: str) -> str:
        """What a name holds besides a map's, and besides words such as `plan`. That may be a student."""
        places = list(_WORD.finditer(name))
        words = tuple(words_of(place[0])[0] for place in places)
        held = [(a, b) for a, b in combinations(range(len(words) + 1), 2) if words[a:b] in self._maps]
        if held:
            first, end = max(held, key=lambda span: (span[1] - span[0], span[0]))
            name = name[: places[first].start()].rstrip(" -_./") + name[places[end - 1].end() :]
        return _FILLER.sub("", name).strip(" -_./\\")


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
        likely = [students[named] for named in names.match(stem(files[index]))] or likely
        owners[index] = likely[0] if len(likely) == 1 else None
    return owners
