"""Sends a file to the reader of its format. Each reader is imported only when it is needed."""

import os
import re
from collections.abc import Iterable
from functools import partial

from planner.language.cache import cached
from planner.language.compiler import is_as_written
from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.loading.domains import domain_in, find_domain
from planner.loading.entry import Entry, NamedFiles
from planner.loading.overrides import Overrides
from planner.loading.recognition import by_declaration, for_many_agents, unreadable
from planner.maps.formats import FORMATS, MAP_LINE, Bitmap, Format, Matrix, format_of, lists_agents
from planner.maps.map import Map
from planner.maps.size import check_own_syntax
from planner.maps.sources import read_map_file
from planner.maps.syntax import span_at
from planner.maps.text import only_lines, unindented

_STATEMENT = re.compile(r"^(grid$|size \d|layer \w+$|\w[^#\n]*=).*", re.MULTILINE)


def entries_in(
    source: Source, domain: Domain | None, overrides: Overrides, named: NamedFiles
) -> Iterable[Entry]:
    """The levels of a file."""
    format = _format_for(source, domain)
    name, start = format.name, format.start
    overrides.require_use(format, source)
    if name in ("rules", "native"):
        return [_native(unindented(source, start), domain, has_rules=name == "rules")]
    if name == "scenario" and (overrides.agents or (domain and domain.simultaneous)):
        from planner.loading.scenario import crowd_entry

        return [crowd_entry(for_many_agents(source, domain), source, start, overrides.agents, named)]
    if name == "agents":
        domain = for_many_agents(source, domain)
    if name != "grid":  # A grid's rules may still be told by its characters.
        domain = domain or by_declaration(source, format)
    if domain and name == format.declared != "numbers" and name not in domain.formats:
        raise unreadable(source, domain, format.kind, f"the line `format {name}`")
    if domain is None or name in ("grid", "table", "slc", "katomic"):
        from planner.loading.grids import grid_entries

        return grid_entries(source, format, domain, overrides)
    if name == "scenario":
        from planner.loading.scenario import scenario_entries

        return scenario_entries(domain, source, start, overrides, named)
    size = overrides.cell_size or 1
    if name == "occupancy":
        return [_robot_map(domain, source, size, start, named)]
    if isinstance(source, Bitmap):
        from planner.maps.pictures import read_picture

        read = partial(read_picture, domain, source, overrides.wall_text, size, overrides.apply)
    else:
        read = partial(format.reader.read_map, domain, source, start)
    return [Entry(domain, read, (source.text,))]


def _format_for(source: Source, domain: Domain | None) -> Format:
    """Numbers may follow a layout, be a table or be a grid of digits, so the domain decides."""
    found = format_of(source)
    if found.name not in ("numbers", "table", "grid") or isinstance(source, Matrix):
        return found
    if (domain is None or domain.simultaneous) and lists_agents(source):
        return FORMATS["agents"]
    if domain is None:
        return found
    if domain.numbers and not (domain.legend and found.name == "grid"):
        return FORMATS["numbers"]
    if found.name == "grid" and not domain.legend:
        raise unreadable(source, domain, found.kind, "a `legend` block")
    return FORMATS["grid"]


def _robot_map(domain: Domain, source: Source, size: int, start: int, named: NamedFiles) -> Entry:
    from planner.maps.occupancy import read_occupancy, read_robot_map

    occupancy = read_occupancy(source, start)
    image, folder = occupancy.image, os.path.dirname(source.name)
    if image not in named:  # The path is often that of the robot's own disk.
        paths = os.path.join(folder, image), os.path.join(folder, os.path.basename(image))
        named[image] = next(map(read_map_file, filter(os.path.isfile, paths)), None)
    if not isinstance(picture := named[image], Bitmap):
        title = f"{image!r} is {'not a picture' if picture else 'not there'}"
        raise InputError(title, Span(source, 1), hint="put the map's picture beside this file")
    read = partial(read_robot_map, domain, source, picture, occupancy, size)
    return Entry(domain, read, (f"{source.text}\n{picture.text}",))


def _native(source: Source, domain: Domain | None, has_rules: bool) -> Entry:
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

    # The cache spares a second run the import of lark.
    remembered = partial(
        cached, "map", (rules.source.text, source.name, source.text), read, (rules, source, body)
    )
    return Entry(rules, remembered if is_as_written(rules) else read, (source.text,))
