"""Sends a file to the reader of its format. Each reader is imported only when it is needed."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.domains import domain_in, find_domain
from planner.loading.entry import Entry, entry_for
from planner.loading.overrides import Overrides
from planner.loading.recognition import by_declaration, declaring, needs_domain, only_fit, unreadable
from planner.maps.formats import MAP_LINE, Bitmap, Format, format_of
from planner.maps.map import Map
from planner.maps.size import check_own_syntax
from planner.maps.syntax import span_at
from planner.maps.text import only_lines, unindented

_STATEMENT = re.compile(r"^(grid$|size \d|layer \w+$|\w[^#\n]*=).*", re.MULTILINE)


def entries_in(
    source: Source, domain: Domain | None, overrides: Overrides, named: dict[str, Source | InputError | None]
) -> Iterator[Entry]:
    """The levels of a file. `named` keeps the other files that its queries name."""
    name, start = _format_for(source, domain)
    if name == "grid":
        from planner.loading.boards import grid_entries

        return grid_entries(source, domain, overrides)
    if name == "slc":
        from planner.loading.boards import slc_entries

        return slc_entries(source, start, domain or _declared(source, "collection"), overrides)
    if name == "scenario":
        from planner.loading.scenario import scenario_entries

        return scenario_entries(domain or _declared(source, "movingai"), source, start, overrides, named)
    if name in ("rules", "native"):
        source = unindented(source, start)
        domain, read = _native(source, format_of(source).start, domain, has_rules=name == "rules")
    else:
        read = _foreign(source, start, name, domain)
        domain = domain or by_declaration(source, r"numbers\b" if name == "numbers" else _format(name), read)
    return iter([entry_for(domain, partial(read, domain), [source.text], overrides)])


def _format_for(source: Source, domain: Domain | None) -> Format:
    """Numbers may follow a layout, be a table or be a grid of digits, so the domain decides."""
    found = format_of(source)
    if found.name not in ("numbers", "grid") or domain is None:
        return found
    if domain.numbers:
        return found if domain.legend else found._replace(name="numbers")
    if found.name == "grid":
        return found
    from planner.maps.tables import holds_table

    return found._replace(name="table" if holds_table(domain, source) else "grid")


def _format(name: str) -> str:
    return rf"format\b.*\b{name}\b"


def _declared(source: Source, format: str) -> Domain:
    return only_fit(source, [domain_in(rules) for rules in declaring(_format(format))])


def _foreign(source: Source, start: int, name: str, domain: Domain | None) -> Callable[[Domain], Map]:
    if name in ("bitmap", "table") and domain is None:
        raise needs_domain(source, "a picture" if name == "bitmap" else "a table of numbers")
    if isinstance(source, Bitmap):
        from planner.maps.pictures import read_bitmap

        return partial(read_bitmap, source=source)
    if name == "table":
        from planner.maps.tables import read_table

        return partial(read_table, source=source)
    if name == "numbers":
        return partial(_numbers, source=source, guessed=domain is None)
    if domain and name not in domain.formats:
        kind = "SEPIA's XML" if name == "sepia" else "a Moving AI map"
        raise unreadable(source, domain, kind, f"the line `format {name}`")
    if name == "sepia":
        from planner.maps.sepia import read_sepia

        return partial(read_sepia, source=source, start=start)
    from planner.maps.movingai import read_map

    return partial(read_map, source=source, start=start)


def _numbers(domain: Domain, source: Source, guessed: bool) -> Map:
    from planner.maps.numbers import read_numbers

    try:
        return read_numbers(domain, source)
    except InputError:
        from planner.maps.tables import looks_like_table

        if guessed and looks_like_table(source):
            raise needs_domain(source, "a table of numbers") from None
        raise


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
    source = only_lines(source, header.start())
    check_own_syntax(source)
    return domain, partial(read_native, source=source, span=span)
