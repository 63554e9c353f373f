"""The text between the boards of a collection: titles, stored solutions and comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from planner.language.domain import Domain
from planner.maps.boards import Board, Paragraph
from planner.maps.lines import Kind, Line, title_of

_TITLE_FIELD = re.compile(r"[ \t;]*title[ \t]*:(.*)", re.IGNORECASE)
_OTHER_FIELD = re.compile(r"[ \t;]*([\w -]{1,20}:|::)")
_COMMENT_START = re.compile(r"comment:\s*$", re.IGNORECASE)
_COMMENT_END = re.compile(r"comment[-_]end", re.IGNORECASE)
_HEADING = re.compile(r"(?i)[ \t;]*(?:\w+ )?(?:solution|moves|lurd|snapshot|saved? ?game)\b[^:]*:?")
_SNAPSHOT = re.compile(r"(?i)snapshot|saved? ?game")
_SHORTEST_BARE_SOLUTION = 4


def comment_blocks(paragraphs: list[Paragraph]) -> set[int]:
    """The lines between `Comment:` and `Comment-End:`, which may hold anything."""
    inside: set[int] = set()
    start = None
    for paragraph in paragraphs:
        for number, text in enumerate(paragraph.texts, paragraph.line):
            if _COMMENT_START.match(text):
                start = number
            elif start and _COMMENT_END.match(text):
                inside.update(range(start + 1, number))
                start = None
    return inside


def move_pattern(domain: Domain) -> re.Pattern[str]:
    """Matches a line of one-letter moves, in either case, with or without run lengths."""
    labels = () if domain.moves_depend_on_map else domain.game_moves
    letters = "".join(label for label in labels if len(label) == 1 and label.isalpha())
    return re.compile(rf"(?i)(?=.*[{letters}])[{letters}\d() ]+(?<!\d)" if letters else r"(?!)")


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
    for line in notes:
        headed = _HEADING.match(line.text)
        text = " " * headed.end() + line.text[headed.end() :] if headed else line.text
        if headed or not (_OTHER_FIELD.match(text) or moves.fullmatch(text.strip())):
            heading = line if headed else None
        if not moves.fullmatch(text.strip()):
            others.append(line)
        elif runs and not headed and runs[-1][1][-1].number == line.number - 1:
            runs[-1][1].append(line)
        elif heading or not _may_be_title(text.strip()) or line is not notes[-1] or is_last:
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
    """Whether titles precede or follow their boards shows at the two ends of the file."""
    fields = [[m[1].strip() for line in lines if (m := _TITLE_FIELD.match(line.text))] for lines in notes]
    names = [
        [line for line in lines if title_of(line) and not _OTHER_FIELD.match(line.text)] for lines in notes
    ]
    names_follow = bool(names[-1]) and not names[0]
    for position, board in enumerate(boards):
        titled = fields[position + 1][:1] if fields[-1] else fields[position][-1:]
        near = names[position + 1][:1] if names_follow else names[position]
        near = near or [line for line in notes[position] if line.number == board.rows[0].number - 1]
        if position == 0 and not names_follow:
            near = near[-1:]  # The lines above it may describe the whole collection.
        yield titled[0] if titled else " ".join(title_of(line) or "" for line in near[-2:]) or None
