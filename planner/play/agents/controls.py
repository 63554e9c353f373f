"""Turns keys into moves: a key for each move where there are few, and a prompt where there are many."""

from collections.abc import Callable, Iterator, Mapping
from string import ascii_lowercase
from typing import TypeAlias

from planner.analysis.effects import variables_written
from planner.analysis.move_geometry import direction_of, named_by
from planner.language.domain import Domain, Move
from planner.language.tree import NONE, Op, expressions_in
from planner.model.labels import label_word
from planner.model.problem import Problem
from planner.play.agents.keyboard import ARROWS

Applies: TypeAlias = Callable[[str], bool]
_MOST_LISTED = 12


def controls_for(problem: Problem) -> "Shortcuts | Prompt":
    domain = problem.domain
    if domain.moves_depend_on_map or any(len(action.parameters) > 1 for action in domain.actions):
        return Prompt(problem)
    keys = key_bindings(domain)
    is_complete = {label for labels in keys.values() for label in labels} == set(domain.game_moves)
    return Shortcuts(keys) if is_complete else Prompt(problem)


class Shortcuts:
    def __init__(self, keys: Mapping[str, list[str]]) -> None:
        self._keys = keys

    def help(self, applies: Applies) -> str:
        keys_of: dict[str, list[str]] = {}
        for key, labels in self._keys.items():
            for label in labels:
                keys_of.setdefault(label, []).append(key)
        named = [
            f"{label}: {' '.join(k for k in keys if k != label) or label}" for label, keys in keys_of.items()
        ]
        return "   ".join([*named, "give up: Esc"])

    def press(self, key: str, applies: Applies) -> str | None:
        labels = self._keys.get(key)
        return next(filter(applies, labels), labels[0]) if labels else None


class Prompt:
    """The player types a move and Enter, or names what is to move and then steers it with the arrows."""

    def __init__(self, problem: Problem) -> None:
        moves = problem.game_moves
        self._subjects = {label: _subject(problem, move) for label, move in moves.items()}
        self._arrows = {label: ARROWS.get(_offset(problem.domain, move)) for label, move in moves.items()}
        self._text = ""
        self._is_chosen = False  # Then the next character begins a new name.

    def help(self, applies: Applies) -> str:
        open_moves = list(filter(applies, self._matches()))
        shown = " ".join(open_moves[:_MOST_LISTED]) + (" ..." if len(open_moves) > _MOST_LISTED else "")
        keys = "play: a move and Enter   choose: a name, or Tab   steer: arrows   give up: Esc"
        return f"{keys}\nmoves: {shown or 'none'}\n> {self._text}"

    def press(self, key: str, applies: Applies) -> str | None:
        if key in ARROWS.values():
            self._is_chosen = True
            steered = [label for label in self._matches() if self._arrows[label] == key]
            return next(filter(applies, steered), None)
        if key in ("\r", "\n"):
            return self._entered(applies)
        if key == "\t":
            self._choose_next(applies)
        elif key in ("\x7f", "\b"):
            self._text, self._is_chosen = self._text[:-1], False
        elif key.strip() and key.isprintable():
            self._text, self._is_chosen = key if self._is_chosen else self._text + key, False
        return None

    def _matches(self) -> list[str]:
        """The moves of what the text names, else those that begin with it. Case counts only where it must."""
        for spelt in (str, str.lower):
            text = spelt(self._text)
            named = [label for label, subject in self._subjects.items() if text and spelt(subject) == text]
            if found := named or [label for label in self._subjects if spelt(label).startswith(text)]:
                return found
        return []

    def _entered(self, applies: Applies) -> str | None:
        whole = [label for label in self._matches() if label.lower() == self._text.lower()]
        found = whole or list(filter(applies, self._matches()))
        if len(found) != 1:
            return None
        self._text = ""
        return found[0]

    def _choose_next(self, applies: Applies) -> None:
        movable = list(dict.fromkeys(s for label, s in self._subjects.items() if s and applies(label)))
        if movable:
            after = movable.index(self._text) + 1 if self._text in movable else 0
            self._text, self._is_chosen = movable[after % len(movable)], True


def _subject(problem: Problem, move: Move) -> str:
    """The name of the first thing, cell or enumeration value that a move is about."""
    named = named_by(move, "thing", "cell", "enum")
    return next((label_word(problem, value, type) for type, value in named), "")


def _offset(domain: Domain, move: Move) -> tuple[int, int]:
    direction = direction_of(move)
    down, across = (0, 0) if direction == NONE else domain.offsets[direction]
    return down, max(-1, min(across, 1))  # A hexagon's neighbour in its row is two columns away.


def key_bindings(domain: Domain) -> dict[str, list[str]]:
    """The moves of each key. An arrow may stand for several, such as walking and pushing that way."""
    keys: dict[str, list[str]] = {}
    for label, move in domain.game_moves.items():
        down, across = offset = _offset(domain, move)
        if offset in ARROWS:
            keys.setdefault(ARROWS[offset], []).append(label)
        if (down or across) and (len(label) > 1 or len(domain.offsets) > 4):
            keys.setdefault(str(5 - 3 * down + across), []).append(label)  # As on a numeric keypad.
    for arrow, label in _steering(domain):
        keys.setdefault(arrow, [label])
    keys |= {label: [label] for label in domain.game_moves if len(label) == 1}
    for label in domain.game_moves:
        if len(label) == 1:
            keys.setdefault(label.swapcase(), [label])
        elif not any(label in labels for labels in keys.values()):
            free = [key for key in label.lower() + ascii_lowercase if key not in keys]
            keys |= {key: [label] for key in free[:1]}
    return keys


def _steering(domain: Domain) -> Iterator[tuple[str, str]]:
    """Arrows for an agent with a heading: up goes on, left and right turn."""
    count = len(domain.offsets)
    for label, action, arguments in domain.moves.values():
        parts = [] if arguments else [part for expr in expressions_in(action.body) for part in expr.walk()]
        if domain.here in variables_written(action.body):
            if any(part.op is Op.STEP and part.args[1].op is Op.READ for part in parts):
                yield "↑", label
        elif turns := [part.value % count for part in parts if part.op is Op.TURN and 2 * part.value % count]:
            yield "→" if 2 * turns[0] < count else "←", label
