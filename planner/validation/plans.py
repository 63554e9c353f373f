"""Reads a plan from text, from a file, or from what `planner solve --json` printed."""

import os
import re
from itertools import islice

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.syntax import span_at
from planner.maps.text import clean_source, read_source

_LOOKS_LIKE_PATH = re.compile(r"[/\\]|^~|\.[A-Za-z]\w{0,7}$")
_LIST_PUNCTUATION = "[]()'\"\u2018\u2019\u201c\u201d"  # Programs often print a plan as a list.
_ASSIGNMENT = re.compile(r"\A\s*\w+[ \t]*=(?=[ \t]*[\[(])")  # As in `plan = [`.
_ITEM = re.compile(
    r"^[ \t]*((?:step[ \t]*|\()?(\d{1,9})[.):]|[-*\u2022](?=[ \t]))", re.IGNORECASE | re.MULTILINE
)
_HEADING = re.compile(r"\A.*[:=\[(]")


class Spelling:
    """How a domain's labels may be written."""

    def __init__(self, domain: Domain) -> None:
        self.labels = labels = domain.game_moves
        folded = {label.casefold(): label for label in labels}
        self._folded = folded if len(folded) == len(labels) else {}
        separators = ",;" + "".join(c for c in _LIST_PUNCTUATION if not any(c in label for label in labels))
        part = rf"[^\s{re.escape(separators)}]"
        self.word = re.compile(f"{part}+")
        self.move = re.compile(part) if all(len(label) == 1 for label in labels) else self.word

    def label(self, written: str) -> str:
        """The label that is meant, or else the text as it was written."""
        written = written.strip()
        return written if written in self.labels else self._folded.get(written.casefold(), written)

    def known(self, text: str) -> list[bool]:
        return [self.label(move) in self.labels for move in self.move.findall(text)]

    def opens_json(self, text: str) -> bool:
        return text.lstrip().startswith("{") and not any("{" in label for label in self.labels)


class Plan:
    """The moves that a text spells. Words that are no move stay among them, for the replay to name."""

    def __init__(self, source: Source, domain: Domain) -> None:
        self.source = source
        self.title: str | None = None
        self._spelling = spelling = Spelling(domain)
        # What is not a move is blanked, so that the moves keep their offsets.
        text = re.sub("#.*", _blank, source.text)
        if not spelling.opens_json(text):
            text = self._without_title(_ASSIGNMENT.sub(_blank, text))
        if spelling.opens_json(text):
            self._text, written = "", _moves_in_json(source, text.index("{"))
        else:
            self._text = self._without_numbering(text)
            written = spelling.move.findall(self._text)
        meant = {word: spelling.label(word) for word in set(written)}
        self.moves: list[str] = [meant[word] for word in written]

    def span(self, step: int) -> Span | None:
        """Where a move stands in the text, counting from 1."""
        match = next(islice(self._spelling.move.finditer(self._text), step - 1, None), None)
        return match and span_at(self.source, match.start(), len(match[0]))

    def _without_title(self, text: str) -> str:
        """Drops a first line that is plainly prose. One that might be a plan with a mistake in it stays."""
        lines = list(islice(re.finditer(r"\S.*", text), 2))
        if len(lines) < 2:
            return text
        spelling, first, second = self._spelling, lines[0][0].strip(), lines[1][0]
        words, known = spelling.word.findall(first), spelling.known(first)
        if _ITEM.match(first) and _ITEM.match(second):
            return text
        headed = first.endswith(":") or first.lower().startswith("title:")
        one_move_a_line = len(words) == 1 and len(spelling.known(second)) == 1
        has_run_of_moves = any(len(run) > 3 and all(run) for run in map(spelling.known, words))
        # As in `Moves: R R` or `10 R`.
        rest = spelling.known(re.sub(r"[\d.]", " ", _HEADING.sub("", first)))
        may_be_moves = one_move_a_line or has_run_of_moves or (rest and all(rest))
        prose = 2 * sum(known) < len(known) and len(first) > 3 and not may_be_moves
        if all(known) or not (headed or prose):
            return text
        self.title = first
        return text[: lines[0].start()] + _blank(lines[0]) + text[lines[0].end() :]

    def _without_numbering(self, text: str) -> str:
        """Blanks a list's numbers or bullets. The numbers must count up, or they may mean something else."""
        last = None

        def blanked(item: re.Match[str]) -> str:
            nonlocal last
            if all(self._spelling.known(item[1])):  # These rules have such labels.
                return item[0]
            if item[2]:
                wanted = min(int(item[2]), 1) if last is None else last + 1
                if (last := int(item[2])) != wanted:
                    span = span_at(self.source, item.start(1), len(item[1]))
                    raise InputError("the list's numbers do not count up", span, f"expected {wanted}")
            return _blank(item)

        return _ITEM.sub(blanked, text)


def open_plan(plan: str | os.PathLike[str], domain: Domain) -> Plan:
    """The plan that a command's argument gives: a file if there is one, `-` for standard input, else text."""
    if not isinstance(plan, str) or plan == "-" or names_a_file(plan, domain):
        return Plan(read_source(plan), domain)
    return Plan(clean_source(plan, "<plan>"), domain)


def read_plan(plan: str | os.PathLike[str], domain: Domain) -> list[str]:
    """The moves of `open_plan`. They are not checked: `validate` does that."""
    return open_plan(plan, domain).moves


def names_a_file(argument: str, domain: Domain) -> bool:
    """Whether an argument is meant as a path. A misspelt path must not be graded as a bad plan."""
    spells_moves = all(Spelling(domain).known(argument))
    if os.path.exists(argument):
        return not (spells_moves and os.path.isdir(argument))
    is_text = spells_moves or "\n" in argument or argument.lstrip().startswith("{")
    return not is_text and bool(_LOOKS_LIKE_PATH.search(argument))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _moves_in_json(source: Source, start: int) -> list[str]:
    import json

    try:
        moves = json.loads(source.text[start:]).get("moves")
    except json.JSONDecodeError as error:
        span = span_at(source, start + error.pos)
        raise InputError("this plan is not one JSON object", span, error.msg.lower()) from None
    except (RecursionError, ValueError):
        raise InputError("this JSON is too deeply nested or too large to read", file=source.name) from None
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        hint = "`moves` must be a list of labels, as `planner solve --json` prints when it finds a plan"
        raise InputError("this JSON holds no plan", hint=hint, file=source.name)
    return moves
