"""Pairs plans with maps by their names."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Words: TypeAlias = tuple[str | int, ...]


class NameMatch(NamedTuple):
    """The maps whose names a plan's path holds, and the rest of that path, which says whose plan it is."""

    maps: list[int]
    owner: str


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
            return NameMatch([], "")
        longest = max(end - start for start, end in held)
        held = [(start, end) for start, end in held if end - start == longest]
        in_name = [span for span in held if span[0] >= len(words) - len(words_of(name))]
        held = in_name or held
        maps = sorted({index for start, end in held for index in self._maps[words[start:end]]})
        return NameMatch(maps, folders[0] if folders and held[0][0] >= len(words_of(folders[0])) else "")
