"""The words that stand for a problem's moves: its labels, its actions' names and the directions' names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import TypeAlias

from planner.language.domain import COMPASS, Move
from planner.language.tree import NONE, Type
from planner.model.problem import Problem

Choices: TypeAlias = tuple[str, ...]  # The labels that a word may mean. The state decides among several.

_LIST_PUNCTUATION = ",;[]()'\"\u2018\u2019\u201c\u201d"  # Programs often print a plan as a list.
INITIALS = ("nesw", "urdl")
_ON_SCREEN = {"north": "up", "east": "right", "south": "down", "west": "left"}
_ARROWS = dict(zip(COMPASS, ("↑⬆", "↗", "→➡", "↘", "↓⬇", "↙", "←⬅", "↖"), strict=True))


class Spelling:
    """With `initials`, one of `INITIALS`, those letters are read as the directions, in place of the labels."""

    def __init__(self, problem: Problem, initials: str = "") -> None:
        self._problem = problem
        self.moves = moves = problem.game_moves
        self._initials = initials
        folded = {label.casefold(): label for label in moves}
        self._folded = folded if len(folded) == len(moves) else {}
        self.characters = frozenset("".join(moves))
        separators = "".join(c for c in _LIST_PUNCTUATION if c not in self.characters)
        self.word = re.compile(rf"[^\s{re.escape(separators)}]+")
        parameters = [parameter for action in problem.domain.actions for parameter in action.parameters]
        self.names_things = any(parameter.type.kind == "thing" for parameter in parameters)
        self.joined = all(len(label) == 1 for label in moves)  # Then labels need no separator.

    def label(self, written: str) -> str | None:
        return written if written in self.moves else self._folded.get(written.casefold())

    def labels(self, word: str) -> list[str]:
        """The labels that a word is made of. There are none if it holds anything else."""
        parts = word if self.joined else [word]
        meant = {part: label for part in set(parts) if (label := self.label(part))}
        return [meant[part] for part in parts] if len(meant) == len(set(parts)) else []

    def read(self, word: str) -> list[Choices] | None:
        """The moves of a label, a run of labels, or a name such as `Right` or `turn left`."""
        if not self._initials and (labels := self.labels(word)):
            return [(label,) for label in labels]
        if named := self._names.get(_key(word)):
            return [named]
        letters = word.lower()
        # With diagonals, `SEE` may be two moves or three.
        is_run = len(self.by_direction) == 4 and (word.isupper() or word.islower())
        if is_run and set(letters) <= set(self._initials) & self._names.keys():
            return [self._names[letter] for letter in letters]
        return None

    def either_case(self, label: str) -> Choices:
        """A small letter, and its capital if that is another action in the same direction, as a push is."""
        other = self.moves.get(label.upper())
        twins = (
            other and label.islower() and other.arguments and other.arguments == self.moves[label].arguments
        )
        return (label, label.upper()) if twins else (label,)

    @cached_property
    def by_direction(self) -> dict[str, Choices]:
        """The moves that take a direction and nothing else."""
        found: dict[str, Choices] = defaultdict(tuple)
        for label, move in self.moves.items():
            if direction := _direction(move):
                found[direction] += (label,)
        return dict(found)

    @cached_property
    def by_cell(self) -> dict[int, Choices]:
        """The moves that take a cell and nothing else."""
        found: dict[int, Choices] = defaultdict(tuple)
        for label, move in self.moves.items():
            if [parameter.type.kind for parameter in move.action.parameters] == ["cell"]:
                found[move.arguments[0]] += (label,)
        return dict(found)

    @cached_property
    def _names(self) -> dict[str, Choices]:
        names: dict[str, Choices] = defaultdict(tuple)
        last_words: dict[str, Choices] = defaultdict(tuple)  # As `left` for `turn_left`.
        for label, move in self.moves.items():
            action = move.action.name
            if not move.arguments:
                names[_key(action)] += (label,)
                last_words[_key(action.rpartition("_")[2])] += (label,)
            elif direction := _direction(move):
                for word in self._direction_words(direction):
                    names[word] += (label,)
                    if len(word) > 2:
                        names[_key(action) + word] += (label,)
            elif any(parameter.type.kind == "thing" for parameter in move.action.parameters):
                types = [parameter.type for parameter in move.action.parameters]
                for words in product(*map(self._value_words, move.arguments, types)):
                    names[_key("".join(words))] += (label,)  # As `A right 2`.
        return {**{word: labels for word, labels in last_words.items() if len(labels) == 1}, **names}

    def _value_words(self, value: int, type: Type) -> list[str]:
        if value == NONE and type.nullable:
            return ["wait"]
        if type.kind == "direction":
            words = list(self._direction_words(type.values[value]))
            return [*words, words[-1][0]] if type.values[value] in _ON_SCREEN else words
        return [
            self._problem.name_of(type, value) if type.kind == "thing" else self._problem.show(value, type)
        ]

    def _direction_words(self, direction: str) -> Iterator[str]:
        compass = re.findall("north|south|east|west", direction)
        yield from _ARROWS[direction]
        for parts in (compass, [_ON_SCREEN[part] for part in compass]):
            yield "".join(parts)
            if parts[0][0] in self._initials:
                yield "".join(part[0] for part in parts)


def _direction(move: Move) -> str | None:
    parameters = move.action.parameters
    if len(parameters) == 1 and parameters[0].type.kind == "direction" and move.arguments[0] >= 0:
        return parameters[0].type.values[move.arguments[0]]
    return None


def _key(name: str) -> str:
    return re.sub("[ _-]", "", name.casefold())
