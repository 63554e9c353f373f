"""The levels of a file of grids or tables, and the domain that they belong to."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.entry import Entry
from planner.loading.overrides import Overrides
from planner.loading.recognition import as_guess, by_legend
from planner.maps.alphabet import Alphabet
from planner.maps.boards import Board, only_board
from planner.maps.formats import Matrix
from planner.maps.grids import read_board
from planner.maps.lines import Kind, Line, alphabet_of, paragraphs_of
from planner.maps.map import Map
from planner.maps.size import check_paragraphs

_BOARDS_TRIED = 20  # A collection is recognised even if its first levels are broken.


def grid_entries(source: Source, domain: Domain | None, overrides: Overrides) -> list[Entry]:
    @cache
    def found(rules: Domain) -> tuple[Alphabet, list[Board]]:
        alphabet = alphabet_of(rules, source, overrides.wall_text)
        return alphabet, _boards(alphabet, source)

    def readable(rules: Domain) -> Iterator[Map]:
        with suppress(InputError):
            alphabet, boards = found(rules)
            for board in boards[:_BOARDS_TRIED]:
                with suppress(InputError):
                    yield read_board(alphabet, source, board)

    @cache
    def is_doubtful() -> bool:
        return domain is None and not any(readable(alphabet.domain))

    def read(board: Board) -> Map:
        try:
            return read_board(alphabet, source, board)
        except InputError as error:
            raise (as_guess(error, alphabet, board.texts) if is_doubtful() else error) from None

    check_paragraphs(source)
    alphabet, boards = found(domain or by_legend(source, overrides, readable))
    # Counting the levels of a file that may belong to other rules would only mislead.
    if 1 < len(boards) <= _BOARDS_TRIED and is_doubtful():
        read(boards[0])
    return board_entries(alphabet.domain, boards, read)


def board_entries(domain: Domain, boards: list[Board], read: Callable[[Board], Map]) -> list[Entry]:
    return [Entry(domain, partial(read, board), ("\n".join(board.texts),), board.title) for board in boards]


def _boards(alphabet: Alphabet, source: Source) -> list[Board]:
    if isinstance(source, Matrix):
        rows = [Line(number, text, Kind.ROW) for number, text in enumerate(source.text.split("\n"), 1)]
        return [Board(rows, sized=True)]
    if "collection" not in alphabet.domain.formats:
        return [only_board(alphabet, source, paragraphs_of(alphabet, source))]
    from planner.maps.collections import all_boards

    return all_boards(alphabet, source, paragraphs_of(alphabet, source))
