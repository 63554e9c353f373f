"""The text between the boards of a collection: titles, stored solutions and comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import zip_longest

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.boards import Board
from planner.maps.lines import Kind, Line, move_pattern, title_of

_TITLE_FIELD = re.compile(r"[ \t;]*title[ \t]*:(.*)", re.IGNORECASE)
_OTHER_FIELD = re.compile(r"[ \t;]*([\w -]{1,20}:|::)")
_PROPERTY = re.compile(r"(?i)[ \t;]*(::|(title|author|collection|comment|copyright|date|game)[\w -]*:)")
_COMMENT_START = re.compile(r"comment:\s*$", re.IGNORECASE)
_COMMENT_END = re.compile(r"comment[-_]end", re.IGNORECASE)
_HEADING = re.compile(r"(?i)[ \t;]*(?:\w+ )?(?:solution|moves|lurd|snapshot|saved? ?game)\b[^:]*:?")
_SNAPSHOT = re.compile(r"(?i)snapshot|saved? ?game")
_GAME = re.compile(r"(?i)[ \t;]*game(?:[ -]?type)?[ \t]*:[ \t]*([a-z][a-z+]{2,30})")
_FIRST_MOVES = re.compile(r"(?i)[a-z]|\(\d*$")
_LAST_MOVES = re.compile(r"(?i)([a-z]|^ *\))[)* ]*( \(\d+\))?$")  # `L1` and `(2)` are titles.
_DIVIDER = re.compile(r"[* ]+|\(\d*\)")  # Its characters are those of moves, and yet it parts two solutions.
_TOTAL = re.compile(r" \(\d+\)\s*$")
_SHORTEST_BARE_SOLUTION = 4


def comment_blocks(paragraphs: list[list[Line]]) -> set[int]:
    """The lines between `Comment:` and `Comment-End:`, which may hold anything."""
    inside: set[int] = set()
    start = None
    for paragraph in paragraphs:
        for number, text, _ in paragraph:
            if _COMMENT_START.match(text):
                start = number
            elif start and _COMMENT_END.match(text):
                inside.update(range(start + 1, number))
                start = None
    return inside


def refuse_other_games(domain: Domain, source: Source, lines: list[Line]) -> None:
    """Sokoban's format also holds its variants, whose boards look the same."""
    for line in lines:
        found = _GAME.match(line.text)
        if found and found[1].lower() != "sokoban" and found[1].lower() not in domain.name.lower():
            hint = f"give rules whose domain is called `{found[1].lower()}`, or remove this line"
            title = f"these levels are for {found[1]}, and not for {domain.name}"
            raise InputError(title, Span(source, line.number), hint=hint)


def titles_and_solutions(domain: Domain, boards: list[Board], lines: list[Line]) -> list[Board]:
    """`lines` are all of the file's."""
    firsts = [board.rows[0].number for board in boards]
    notes: list[list[Line]] = [[] for _ in range(len(boards) + 1)]  # Before each board, and after the last.
    for line in lines:
        after = bisect_right(firsts, line.number)
        if line.kind is not Kind.SPACES and not (after and line.number <= boards[after - 1].rows[-1].number):
            notes[after].append(line)
    moves = move_pattern(domain)
    solutions = []
    for position, board in enumerate(boards, 1):
        found, notes[position] = _solutions(moves, notes[position], board, is_last=position == len(boards))
        solutions.append(found)
    return [
        board._replace(title=title, solutions=tuple(found))
        for board, title, found in zip(boards, _titles(boards, notes), solutions, strict=True)
    ]


def _solutions(
    moves: re.Pattern[str], notes: list[Line], board: Board, is_last: bool
) -> tuple[list[list[Line]], list[Line]]:
    """The solutions among the notes below a board, and the other notes."""
    runs: list[tuple[bool, list[Line]]] = []  # Each says whether it is only a game in progress.
    others: list[Line] = []
    heading: Line | None = None  # It stays among the notes until moves follow, since `Ten moves` is a title.
    bare: set[int] = set()  # Lines of moves alone. Wrapping may leave only a count or a bracket on one.

    def are_moves(text: str, number: int) -> bool:
        ends = number + 1 in bare or _LAST_MOVES.search(text)
        return bool(moves.fullmatch(text) and ends and not _DIVIDER.fullmatch(text))

    for number, text, _ in reversed(notes):
        if are_moves(text.strip(), number):
            bare.add(number)
    for line, after in zip_longest(notes, notes[1:]):
        headed = _HEADING.match(line.text)
        text = " " * headed.end() + line.text[headed.end() :] if headed else line.text
        written, last = text.strip(), runs[-1][1][-1] if runs and not headed else None
        goes_on = last and last.number == line.number - 1 and not _TOTAL.search(last.text)
        # A number on the first line is a title or a total, unless it is as wide as the next line.
        is_count = after and written.isdecimal() and len(written) >= len(after.text.strip())
        is_moves = are_moves(written, line.number) and (goes_on or is_count or _FIRST_MOVES.search(written))
        if headed or not (_OTHER_FIELD.match(text) or is_moves):
            heading = line if headed else None
        if is_moves and goes_on:
            runs[-1][1].append(line)
        elif is_moves and (heading or not _may_be_title(written) or after or is_last):
            if heading and heading in others:
                others.remove(heading)
            elif others and others[-1].number == line.number - 1 > board.rows[-1].number + 1:
                others.pop()  # The solution's own name.
            runs.append((bool(heading and _SNAPSHOT.search(heading.text)), [line._replace(text=text)]))
            heading = None
        else:
            others.append(line)
    return [lines for is_snapshot, lines in runs if not is_snapshot], others


def _may_be_title(text: str) -> bool:
    """As `D` and `Dull` may."""
    return text.istitle() or (len(text) < _SHORTEST_BARE_SOLUTION and len(set(text)) == len(text))


def _titles(boards: list[Board], notes: list[list[Line]]) -> Iterator[str | None]:
    """A title is the last line before its board. Some files put them after, which shows at the file's two ends."""
    fields = [[m[1].strip() for line in lines if (m := _TITLE_FIELD.match(line.text))] for lines in notes]
    names = [
        [line for line in lines if title_of(line) and not _OTHER_FIELD.match(line.text)] for lines in notes
    ]
    names_follow = bool(names[-1]) and not names[0]
    fields_hang = fields[1] and not fields[0] and notes[1][0].number == boards[0].rows[-1].number + 1
    if len(boards) > 1 and not any(fields[1:]) and (names[0] or names_follow):
        fields[0] = []  # The file's only `Title:` is the collection's own.
    for position, board in enumerate(boards):
        titled = fields[position + 1][:1] if fields[-1] or fields_hang else fields[position][-1:]
        near = names[position + 1][:1] if names_follow else names[position][-1:]
        if lines := notes[position]:  # One with a colon is a title if it stands apart, or touches the board.
            last = lines[-1]
            before = lines[-2] if len(lines) > 1 else boards[position - 1].rows[-1] if position else None
            is_apart = not before or before.number < last.number - 1
            touches = last.number == board.rows[0].number - 1
            if (is_apart and not names_follow and not _PROPERTY.match(last.text)) or (touches and not near):
                near = [last] if title_of(last) else near
        yield titled[0] if titled else title_of(near[0]) if near else None
