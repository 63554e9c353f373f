"""A person as the agent: single keys at a terminal, or a list of moves from anywhere else."""

import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from string import ascii_lowercase

from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.language.domain import Domain
from planner.language.tree import Op, expressions_in
from planner.model.interpreter import Step
from planner.play.explorer.effects import may_run, writes
from planner.play.observations import FullView, Observation

_ARROWS = {(-1, 0): "↑", (0, 1): "→", (1, 0): "↓", (0, -1): "←"}
_ESCAPED = dict(zip("ACBD", _ARROWS.values(), strict=True))  # The last byte of each arrow key's sequence.
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)
_QUIT = ("\x1b", "\x04")


def key_bindings(domain: Domain) -> dict[str, list[str]]:
    """The moves of each key. An arrow may stand for several, such as walking and pushing that way."""
    keys: dict[str, list[str]] = {}
    for label, action, arguments in domain.game_moves.values():
        if [parameter.type.kind for parameter in action.parameters] == ["direction"]:
            down, across = offset = domain.offsets[arguments[0]]
            if offset in _ARROWS:
                keys.setdefault(_ARROWS[offset], []).append(label)
            if len(label) > 1 or len(domain.offsets) == 8:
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
        if may_run([action.body], writes(domain.here)):
            if any(part.op is Op.STEP and part.args[1].op is Op.READ for part in parts):
                yield "↑", label
        elif turns := [part.ref % count for part in parts if part.op is Op.TURN and 2 * part.ref % count]:
            yield "→" if 2 * turns[0] < count else "←", label


class Human:
    def __init__(self, domain: Domain) -> None:
        self.replanned: list[int] = []
        self.domain = domain
        self.at_terminal = sys.stdin is not None and sys.stdin.isatty() and os.name == "posix"
        self._keys = key_bindings(domain)
        self._typed: deque[str] = deque()

    def help(self) -> str:
        keys_of: dict[str, list[str]] = {}
        for key, labels in self._keys.items():
            for label in labels:
                keys_of.setdefault(label, []).append(key)
        named = [
            f"{label}: {' '.join(k for k in keys if k != label) or label}" for label, keys in keys_of.items()
        ]
        return "   ".join([*named, "give up: Esc"])

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Keys count as soon as they are pressed. The terminal is put back on every way out."""
        if not self.at_terminal:
            yield
            return
        import termios
        import tty

        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)

    def act(self, observation: Observation) -> str | None:
        if not self.at_terminal:
            return self._next_written()
        while (key := self._next_key()) not in _QUIT:
            if labels := self._keys.get(_ESCAPED.get(key[-1], "") if len(key) > 1 else key):
                return _first_that_applies(labels, observation)
        return None

    def _next_key(self) -> str:
        if not self._typed:
            self._typed += _KEY.findall(os.read(sys.stdin.fileno(), 1024).decode(errors="replace")) or _QUIT
        return self._typed.popleft()

    def _next_written(self) -> str | None:
        moves = self.domain.game_moves
        spellings = {label.lower(): label for label in moves} | {label.upper(): label for label in moves}
        spellings |= {label: label for label in moves}
        while not self._typed:
            if not (line := sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""):
                return None
            self._typed += re.findall(
                r"[^\s,]" if all(len(label) == 1 for label in moves) else r"[^\s,]+", line
            )
        if (word := self._typed.popleft()) not in spellings:
            hint = did_you_mean(word, moves, f"the moves are {listed(moves, 'and')}")
            raise InputError(f"{word[:40]!r} is not a move", hint=hint, file="standard input")
        return spellings[word]


def _first_that_applies(labels: list[str], observation: Observation) -> str:
    if isinstance(observation, FullView):
        for label in labels:
            if isinstance(observation.problem.interpreter.apply(observation.state, label), Step):
                return label
    return labels[0]
