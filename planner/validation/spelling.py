"""The words that stand for a problem's moves: its labels, its actions' names and the directions' names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, product
from typing import TypeAlias

from planner.language.domain import COMPASS, Move
from planner.language.tree import NONE, Type
from planner.model.problem import Problem

Choices: TypeAlias = tuple[str, ...]  # The labels that a word may mean. The state decides among several.

_LIST_PUNCTUATION = ",;[]()'\"\u2018\u2019\u201c\u201d"  # Programs often print a plan as a list.
_FILLERS = "go move moves step steps times then to by and start goal end direction action actions gap blank"
_INITIALS = re.compile("[nesw]+|[urdl]+", re.IGNORECASE)
_ON_SCREEN = {"north": "up", "east": "right", "south": "down", "west": "left"}
_ARROWS = dict(zip(COMPASS, ("↑⬆", "↗", "→➡", "↘", "↓⬇", "↙", "←⬅", "↖"), strict=True))
_REMEMBERED = 1024
WORD_NOTATIONS = ("labels", "gap", "directions", "compass", "pieces", "action-numbers")


class Spelling:
    """What each word means in one of `WORD_NOTATIONS`."""

    def __init__(self, problem: Problem, notation: str = "labels") -> None:
        self._problem, self.notation = problem, notation
        self.moves = moves = problem.game_moves
        self.numbered = notation in ("pieces", "action-numbers")  # Then a number is a move, not a count.
        folded = {label.casefold(): label for label in moves}
        self._folded = folded if len(folded) == len(moves) else {}
        self.characters = frozenset("".join(moves))
        separators = "".join(c for c in _LIST_PUNCTUATION if c not in self.characters)
        self.word = re.compile(rf"[^\s{re.escape(separators)}]+")
        self.phrased = notation == "labels" and problem.domain.moves_depend_on_map  # As in `A right 2`.
        kinds, actions = problem.domain.things, [action.name for action in problem.domain.actions]
        self.fillers = {*_FILLERS.split(), "piece", "deque", *kinds, *(actions if len(actions) == 1 else ())}
        self.joined = all(len(label) == 1 for label in moves)  # Then labels need no separator.
        pieces = [item for kind, items in problem.map.things.items() if kinds[kind].piece for item in items]
        self.pieces = {piece.character for piece in pieces if piece.character.isalpha()}
        # A program's debugging output repeats a few words many thousands of times.
        self.read, self.labels = lru_cache(_REMEMBERED)(self._read), lru_cache(_REMEMBERED)(self._labels)
        self._has_gap = sum(len(piece.cells) or 1 for piece in pieces) == problem.rows * problem.columns - 1

    def other_notations(self) -> list[str]:
        """Those that a plan is tried in without being asked for."""
        names = ["gap", "directions", "pieces"] if self._has_gap else ["directions", "compass"]
        return [*names, "action-numbers"] if "action_numbers" in self._problem.domain.formats else names

    def label(self, written: str) -> str | None:
        return written if written in self.moves else self._folded.get(written.casefold())

    def _labels(self, word: str) -> list[str]:
        """The labels that a word is made of. There are none if it holds anything else."""
        parts: Sequence[str] = word if self.joined else [word]
        if word.count("-") > 1 and not self.label(word) and not self.joined:
            parts = ["-".join(pair) for pair in pairwise(word.split("-"))]  # `a1-c1-c3` is two jumps.
        meant = {part: label for part in set(parts) if (label := self.label(part))}
        return [meant[part] for part in parts] if len(meant) == len(set(parts)) else []

    def _read(self, word: str) -> list[Choices]:
        """The moves of a label, a run of labels or of initials, or a name such as `Right` or `turn left`."""
        if self.notation == "labels" and (labels := self.labels(word)):
            return [(label,) for label in labels]
        if named := self._names.get(word.casefold()) or self._names.get(_key(word)):
            return [named]
        # With diagonals, `SEE` may be two moves or three.
        is_run = len(self._problem.domain.offsets) == 4 and (word.isupper() or word.islower())
        if is_run and self.notation in ("gap", "directions", "compass") and _INITIALS.fullmatch(word):
            return [self._names[c] for c in word.lower()] if set(word.lower()) <= self._names.keys() else []
        return []

    @cached_property
    def capitals(self) -> dict[str, Choices]:
        """For a small label, its capital, if that is another action in the same direction, as a push is."""
        small = (move for move in self.moves.values() if move.label.islower() and move.arguments)
        pairs = ((move, self.moves.get(move.label.upper())) for move in small)
        return {move.label: (big.label,) for move, big in pairs if big and big.arguments == move.arguments}

    def taking(self, kind: str) -> dict[int, Choices]:
        """The moves whose one argument is of this kind, by its value."""
        found: dict[int, Choices] = defaultdict(tuple)
        for label, action, arguments in self.moves.values():
            if [parameter.type.kind for parameter in action.parameters] == [kind]:
                found[arguments[0]] += (label,)
        return found

    @cached_property
    def _names(self) -> dict[str, Choices]:
        if self.notation == "action-numbers":
            return {str(number): (label,) for number, label in enumerate(self._problem.moves)}
        names: dict[str, Choices] = defaultdict(tuple)
        last_words: dict[str, Choices] = defaultdict(tuple)  # As `left` for `turn_left`.
        for label, move in self.moves.items():
            for word in set(self._words_for(move)):
                names[word] += (label,)
            if not move.arguments:
                last_words[_key(move.action.name.rpartition("_")[2])] += (label,)
        return {**{word: labels for word, labels in last_words.items() if len(labels) == 1}, **names}

    def _words_for(self, move: Move) -> Iterator[str]:
        action, types = _key(move.action.name), [parameter.type for parameter in move.action.parameters]
        kinds, values = [type.kind for type in types], list(move.arguments)
        slides = self._has_gap and kinds == ["thing", "direction"] and NONE not in values
        if slides and self.notation == "gap":
            values[1] = (values[1] + len(types[1].values) // 2) % len(types[1].values)  # The opposite way.
        words = list(map(self._value_words, values, types))
        if not kinds:
            yield action
        elif kinds == ["direction"]:
            own = {"directions": "urdl", "compass": "nesw"}.get(self.notation, "")  # They are never mixed.
            yield from (word for word in words[0] if word[0] in own or not _INITIALS.fullmatch(word))
            yield from (action + word for word in words[0] if not _INITIALS.fullmatch(word))
        elif self.phrased and "thing" in kinds:
            yield from (
                _key("".join(phrase)) for phrase in product(*words) if not "".join(phrase).isdecimal()
            )
            if kinds == ["thing", "direction", "int"] and NONE not in values:  # As `A+2`.
                sign = "+" if sum(self._problem.domain.offsets[values[1]]) > 0 else "-"
                yield from (f"{thing}{sign}{values[2]}".casefold() for thing in words[0])
        elif self.phrased and "-" in move.label:
            yield _key(move.label)  # As `d2 to d4`.
        elif slides:  # With one gap, the piece settles the direction, and the direction the piece.
            yield from map(_key, words[0] if self.notation == "pieces" else words[1])

    def _value_words(self, value: int, type: Type) -> list[str]:
        if value == NONE and type.nullable:
            return ["wait"]
        if type.kind == "direction":
            compass = re.findall("north|south|east|west", type.values[value])
            names = compass, [_ON_SCREEN[part] for part in compass]
            initials = ["".join(part[0] for part in parts) for parts in names]
            return [*map("".join, names), *initials, *_ARROWS[type.values[value]]]
        if type.kind != "thing":
            return [self._problem.show(value, type)]
        name = self._problem.name_of(type, value)
        return [name, str(self._problem.map.things[type.name][value].attributes.get("number", name))]


def _key(name: str) -> str:
    return re.sub("[ _-]", "", name.casefold())
