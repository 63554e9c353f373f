"""Sends a file to the reader of its format. Each reader is imported only when it is needed."""

import os
import re
from collections.abc import Callable, Iterable
from functools import partial

from planner.language.cache import cached
from planner.language.compiler import is_as_written
from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.loading.domains import domain_in, find_domain
from planner.loading.entry import Entry, NamedFiles, entry_for
from planner.loading.overrides import Overrides
from planner.loading.recognition import by_declaration, for_many_agents, needs_domain, unreadable
from planner.maps.formats import FORMATS, MAP_LINE, Bitmap, Format, format_of, lists_agents
from planner.maps.map import Map
from planner.maps.size import check_own_syntax
from planner.maps.sources import read_map_file
from planner.maps.syntax import span_at
from planner.maps.text import only_lines, unindented
from planner.maps.words import holds_numbers, words_in

_STATEMENT = re.compile(r"^(grid$|size \d|layer \w+$|\w[^#\n]*=).*", re.MULTILINE)


def entries_in(
    source: Source, domain: Domain | None, overrides: Overrides, named: NamedFiles
) -> Iterable[Entry]:
    """The levels of a file."""
    format = _format_for(source, domain)
    name, start = format.name, format.start
    overrides.require_use(format, source)
    if name in ("rules", "native"):
        return [_native(unindented(source, start), domain, overrides, has_rules=name == "rules")]
    if name == "scenario" and (overrides.agents or (domain and domain.simultaneous)):
        from planner.loading.scenario import crowd_entry

        return [crowd_entry(for_many_agents(source, domain), source, start, overrides, named)]
    if (domain is None or domain.simultaneous) and lists_agents(source):
        from planner.maps.agents import read_course

        rules = for_many_agents(source, domain)
        return [entry_for(rules, partial(read_course, rules, source), [source.text], overrides)]
    if name == "grid" or (name == "table" and domain):
        from planner.loading.grids import grid_entries

        return grid_entries(source, domain, overrides)
    rules = domain or by_declaration(source, format)
    if name == format.declared != "numbers" and name not in rules.formats:
        raise unreadable(source, rules, format.kind, f"the line `format {name}`")
    if name == "scenario":
        from planner.loading.scenario import scenario_entries

        return scenario_entries(rules, source, start, overrides, named)
    if name in ("slc", "katomic"):
        from planner.loading.grids import board_entries
        from planner.maps.alphabet import own_alphabet
        from planner.maps.grids import read_board
        from planner.maps.katomic import katomic_boards
        from planner.maps.slc import slc_boards

        boards = slc_boards(source, start) if name == "slc" else katomic_boards(rules, source, start)
        return board_entries(rules, boards, partial(read_board, own_alphabet(rules), source), overrides)
    if name == "occupancy":
        return [_robot_map(rules, source, start, overrides, named)]
    read: Callable[[], Map]
    if isinstance(source, Bitmap):
        from planner.maps.pictures import read_picture

        wall, size = overrides.wall_text, overrides.cell_size or 1
        read = partial(read_picture, rules, source, wall, size, overrides.apply)
    elif name == "sepia":
        from planner.maps.sepia import read_sepia

        read = partial(read_sepia, rules, source, start)
    elif name == "movingai":
        from planner.maps.movingai import read_map

        read = partial(read_map, rules, source, start)
    else:
        read = partial(_numbers, rules, source, guessed=domain is None)
    return [entry_for(rules, read, [source.text], overrides)]


def _format_for(source: Source, domain: Domain | None) -> Format:
    """Numbers may follow a layout, be a table or be a grid of digits, so the domain decides."""
    found = format_of(source)
    if found.name not in ("numbers", "grid") or domain is None:
        return found
    if domain.numbers:
        return found if domain.legend else FORMATS["numbers"]
    if found.name == "grid" and not domain.legend:
        raise unreadable(source, domain, found.kind, "a `legend` block")
    return FORMATS["grid"]


def _numbers(domain: Domain, source: Source, guessed: bool) -> Map:
    def read() -> Map:
        from planner.maps.numbers import read_numbers

        return read_numbers(domain, source)

    try:
        return _parsed("numbers", read, domain, source)
    except InputError:
        lines = filter(holds_numbers, source.text[:20_000].split("\n")[:50])
        widths = [len(words_in(line)) for line in lines]
        if guessed and len(set(widths[1:])) == 1 and widths[-1] > 2:  # The first line may be its size.
            raise needs_domain(source, FORMATS["table"]) from None
        raise


def _robot_map(domain: Domain, source: Source, start: int, overrides: Overrides, named: NamedFiles) -> Entry:
    from planner.maps.occupancy import read_occupancy, read_robot_map

    occupancy = read_occupancy(source, start)
    image, folder = occupancy.image, os.path.dirname(source.name)
    if image not in named:  # The path is often that of the robot's own disk.
        paths = os.path.join(folder, image), os.path.join(folder, os.path.basename(image))
        named[image] = next(map(read_map_file, filter(os.path.isfile, paths)), None)
    if not isinstance(picture := named[image], Bitmap):
        title = f"{image!r} is {'not a picture' if picture else 'not there'}"
        raise InputError(title, Span(source, 1), hint="put the map's picture beside this file")
    read = partial(read_robot_map, domain, source, picture, occupancy, overrides.cell_size or 1)
    return entry_for(domain, read, [source.text, picture.text], overrides)


def _native(source: Source, domain: Domain | None, overrides: Overrides, has_rules: bool) -> Entry:
    start = format_of(source).start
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
        hint = "write `map NAME` or `map FILE.rules`"
        raise InputError("the map does not name its domain", span, hint=hint)
    rules = domain or find_domain(named, os.path.dirname(source.name), span)
    body = only_lines(source, header.start())
    check_own_syntax(body)

    def read() -> Map:
        from planner.maps.native import read_native

        return read_native(rules, body, span)

    return entry_for(rules, partial(_parsed, "native", read, rules, source, body), [source.text], overrides)


def _parsed(format: str, read: Callable[[], Map], domain: Domain, *sources: Source) -> Map:
    """A map that takes lark to read. The first source is the whole file, and any others are parts of it."""
    if not is_as_written(domain):
        return read()
    key = (format, domain.source.text, sources[0].name, sources[0].text)
    return cached("map", key, read, shared=(domain, *sources))
