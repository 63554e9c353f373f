"""Sends a file to the reader of its format. Each reader is imported only when it is needed."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.loading.domains import domain_in, find_domain
from planner.loading.entry import Entry
from planner.loading.overrides import Overrides
from planner.loading.recognition import as_guess, by_declaration, by_legend, declaring, only_fit
from planner.maps.formats import MAP_LINE, Format, format_of
from planner.maps.map import Map
from planner.maps.syntax import span_at
from planner.maps.text import only_lines, unindented
from planner.model.problem import Problem

_STATEMENT = re.compile(r"^(grid$|size \d|layer \w+$|\w[^#\n]*=).*", re.MULTILINE)
_BOARDS_TRIED = 20  # A collection is recognised even if its first levels are broken.


def entries_in(
    source: Source, domain: Domain | None, overrides: Overrides, named: dict[str, Source | InputError | None]
) -> Iterator[Entry]:
    """The levels of a file. `named` keeps the other files that its queries name."""
    name, start = format_for(source, domain)
    if name == "grid":
        return _grids(source, domain, overrides)
    if name == "scenario":
        from planner.loading.scenario import scenario_entries

        domain = domain or only_fit(source, [domain_in(rules) for rules in declaring(_format("movingai"))])
        return scenario_entries(domain, source, start, overrides, named)
    if name in ("rules", "native"):
        source = unindented(source, start)
        domain, read = _native(source, format_of(source).start, domain, has_rules=name == "rules")
    else:
        domain, read = foreign_reader(source, start, name, domain)
    return iter([_entry(domain, partial(read, domain), [source.text], overrides)])


def format_for(source: Source, domain: Domain | None) -> Format:
    """Numbers and a grid of digits look alike, so a domain that reads only one of them decides."""
    found = format_of(source)
    if found.name in ("numbers", "grid") and domain and bool(domain.numbers) != bool(domain.legend):
        return found._replace(name="numbers" if domain.numbers else "grid")
    return found


def foreign_reader(
    source: Source, start: int, name: str, domain: Domain | None
) -> tuple[Domain, Callable[[Domain], Map]]:
    read = _foreign(source, start, name, domain)
    return domain or by_declaration(source, r"numbers\b" if name == "numbers" else _format(name), read), read


def _format(name: str) -> str:
    return rf"format\b.*\b{name}\b"


def _entry(
    domain: Domain,
    read: Callable[[], Map],
    texts: list[str],
    overrides: Overrides,
    title: str | None = None,
) -> Entry:
    def problem() -> Problem:
        return Problem(overrides.apply(read()))

    return Entry(domain, problem, lambda: ("\n".join(texts),), title)


def _foreign(source: Source, start: int, name: str, domain: Domain | None) -> Callable[[Domain], Map]:
    if name == "numbers":
        from planner.maps.numbers import read_numbers

        if domain and not domain.numbers:
            raise _unreadable(source, domain, "a file of numbers", "a `numbers` block")
        return partial(read_numbers, source=source)
    if domain and name not in domain.formats:
        kind = "SEPIA's XML" if name == "sepia" else "a Moving AI map"
        raise _unreadable(source, domain, kind, f"the line `format {name}`")
    if name == "sepia":
        from planner.maps.sepia import read_sepia

        return partial(read_sepia, source=source, start=start)
    from planner.maps.movingai import read_map

    return partial(read_map, source=source, start=start)


def _unreadable(source: Source, domain: Domain, kind: str, missing: str) -> InputError:
    hint = f"its rules would need {missing}; a map that starts with `map {domain.name}` suits any rules"
    return InputError(f"{domain.name} cannot read {kind}", Span(source, 1), hint=hint)


def _native(
    source: Source, start: int, domain: Domain | None, has_rules: bool
) -> tuple[Domain, Callable[[Domain], Map]]:
    from planner.maps.native import read_native

    header = MAP_LINE.search(source.text, start)
    if header is None and has_rules:
        domain_in(source)  # A mistake in the rules is the more useful thing to hear of.
        hint = "give a map, and these rules with `--domain`; or add a map below them, starting with `map`"
        raise InputError("this file has rules, but no map", span_at(source, start), hint=hint)
    if header is None:
        raise InputError("the `map` line must not be indented", span_at(source, start))
    if not has_rules and (stray := _STATEMENT.search(source.text, 0, start)):
        span = span_at(source, stray.start(), len(stray[0]))
        raise InputError("this stands above the `map` line", span, hint="move it below")
    named, span = (header[1] or "").strip('"'), span_at(source, header.start(), len(header[0].rstrip()))
    if domain is None and has_rules:
        domain = domain_in(source)
        if named not in ("", domain.name):
            hint = f"write `map {domain.name}`, or just `map`"
            raise InputError("this map names other rules than those above it", span, hint=hint)
    elif domain is None and not named:
        raise InputError(
            "the map does not name its domain", span, hint="write `map NAME` or `map FILE.rules`"
        )
    domain = domain or find_domain(named, os.path.dirname(source.name), span)
    return domain, partial(read_native, source=only_lines(source, header.start()), span=span)


def _grids(source: Source, domain: Domain | None, overrides: Overrides) -> Iterator[Entry]:
    from planner.maps import grids
    from planner.maps.legend import strangers

    paragraphs = grids.paragraphs_of(source)

    def boards(domain: Domain, among: list[grids.Paragraph]) -> list[grids.Board]:
        if "collection" not in domain.formats:
            return [grids.only_board(domain, source, among)]
        from planner.maps.collections import all_boards

        if found := all_boards(domain, among):
            return found
        raise grids.no_grid(domain, source, among)

    def readable(domain: Domain) -> Iterator[Map]:
        try:
            found = boards(domain, paragraphs[: 10 * _BOARDS_TRIED])
        except InputError:
            return
        for board in islice(found, _BOARDS_TRIED):
            try:
                yield grids.read_board(domain, source, board)
            except InputError:
                continue

    def read_guessed(domain: Domain, board: grids.Board) -> Map:
        try:
            return grids.read_board(domain, source, board)
        except InputError as error:
            if not any(strangers(domain).search(row.text) for row in board.rows):
                raise
            raise as_guess(error, domain) from None

    guessed = domain is None
    domain = domain or by_legend(source, overrides, readable)
    if not domain.legend:
        raise _unreadable(source, domain, "a grid of characters", "a `legend` block")
    for board in boards(domain, paragraphs):
        read = (
            partial(read_guessed, domain, board)
            if guessed
            else partial(grids.read_board, domain, source, board)
        )
        yield _entry(domain, read, [row.text for row in board.rows], overrides, board.title)
