"""The levels of a file of character grids, and the domain that they belong to."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.entry import Entry, entry_for
from planner.loading.overrides import Overrides
from planner.loading.recognition import as_guess, by_legend, unreadable
from planner.maps.boards import Board, Paragraph, no_grid, only_board, paragraphs_of
from planner.maps.grids import read_board
from planner.maps.map import Map

_BOARDS_TRIED = 20  # A collection is recognised even if its first levels are broken.


def grid_entries(source: Source, domain: Domain | None, overrides: Overrides) -> Iterator[Entry]:
    boards = cache(partial(_boards, source, paragraphs_of(source)))
    rules = domain or by_legend(source, overrides, partial(_readable, source, boards))
    return _entries(source, rules, boards(rules), overrides, guessed=domain is None)


def slc_entries(source: Source, start: int, domain: Domain, overrides: Overrides) -> Iterator[Entry]:
    from planner.maps.slc import slc_boards

    return _entries(source, domain, slc_boards(source, start), overrides, guessed=False)


def _boards(source: Source, paragraphs: list[Paragraph], domain: Domain) -> list[Board]:
    if not domain.legend:
        raise unreadable(source, domain, "a grid of characters", "a `legend` block")
    if "collection" not in domain.formats:
        return [only_board(domain, source, paragraphs)]
    from planner.maps.collections import all_boards

    if found := all_boards(domain, source, paragraphs):
        return found
    raise no_grid(domain, source, paragraphs)


def _readable(source: Source, boards: Callable[[Domain], list[Board]], domain: Domain) -> Iterator[Map]:
    with suppress(InputError):
        for board in boards(domain)[:_BOARDS_TRIED]:
            with suppress(InputError):
                yield read_board(domain, source, board)


def _entries(
    source: Source, domain: Domain, boards: list[Board], overrides: Overrides, guessed: bool
) -> Iterator[Entry]:
    @cache
    def is_doubtful() -> bool:
        return guessed and not any(_readable(source, lambda _: boards, domain))

    def read(board: Board) -> Map:
        try:
            return read_board(domain, source, board)
        except InputError as error:
            if not is_doubtful():
                raise
            raise as_guess(error, domain, [row.text for row in board.rows]) from None

    # Counting the levels of a file that may belong to other rules would only mislead.
    if 1 < len(boards) <= _BOARDS_TRIED and is_doubtful():
        read(boards[0])
    for board in boards:
        yield entry_for(
            domain, partial(read, board), [row.text for row in board.rows], overrides, board.title
        )
