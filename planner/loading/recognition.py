"""Works out which bundled domain a map belongs to, from the rules files alone."""

import re
from collections.abc import Callable, Iterable

from planner.language.diagnostics import InputError, Source, Span, listed
from planner.language.domain import Domain
from planner.loading.domains import bundled_domains, bundled_source, domain_in
from planner.loading.overrides import Overrides
from planner.maps.alphabet import Alphabet
from planner.maps.formats import Format
from planner.maps.map import Map

_SAMPLE = 20_000
_BY_NAME = re.compile(r"^format\b[^#\n]*\bby_name\b", re.MULTILINE)
_CHOOSE = "choose one with `--domain NAME`"


def declaring(pattern: str, by_name: bool = False) -> list[Source]:
    """The bundled rules files with a line like this. Compiling them all would slow every start."""
    sources = (r for r in map(bundled_source, bundled_domains()) if by_name or not _BY_NAME.search(r.text))
    return [source for source in sources if re.search(f"^{pattern}", source.text, re.MULTILINE)]


def only_fit(source: Source, domains: list[Domain]) -> Domain:
    if len(domains) > 1:
        names = listed([domain.name for domain in domains], "and")
        raise InputError(f"the map fits more than one domain: {names}", Span(source, 1), hint=_CHOOSE)
    return domains[0]


def unrecognised(source: Source, span: Span | None = None) -> InputError:
    hint = "name its rules with `--domain NAME` or `--domain FILE.rules`; `planner domains` lists the bundled ones"
    line = source.text.count("\n", 0, len(source.text) - len(source.text.lstrip())) + 1
    title = "this is not a map of any bundled domain that is known by its contents"
    return InputError(title, span or Span(source, line), hint=hint)


def unreadable(source: Source, domain: Domain, kind: str, missing: str) -> InputError:
    hint = f"its rules would need {missing}; a map that starts with `map {domain.name}` suits any rules"
    return InputError(f"{domain.name} cannot read {kind}", Span(source, 1), hint=hint)


def as_guess(error: InputError, alphabet: Alphabet, rows: list[str]) -> InputError:
    """The error in a board of a guessed domain, allowing that it may belong to other rules altogether."""
    span, hint = error.diagnostic.span, error.diagnostic.hint
    domain, characters = alphabet.domain, set().union(*rows)
    unknown = {c for c in characters if alphabet.strangers.match(c) and not c.isspace()}
    if not unknown:
        return error
    marked = {place for c in characters & domain.legend.keys() for place in domain.legend[c].places}
    letters = unknown - set(",;")
    widespread = sum(not letters.isdisjoint(row) for row in rows) > 1  # A typing mistake is in one row.
    if span and len(letters) > 1 and (widespread or "start" not in marked):
        return unrecognised(span.source, span)
    advice = f"{domain.name} is only a guess; name the rules with `--domain NAME` or `--domain FILE.rules`"
    return error.amended(hint=f"{hint} ({advice})" if hint else advice)


def by_declaration(source: Source, format: Format) -> Domain:
    """The domain that declares a format."""
    found = declaring(rf"(format\b.*\b)?{format.declared}\b") if format.declared else []
    if not found:
        ends = "" if format.declared else ", with `--start` and `--goal`"
        hint = f"pass `--domain NAME` or `--domain FILE.rules`{ends}"
        raise InputError(f"{format.kind} does not say which rules it is for", hint=hint, file=source.name)
    return only_fit(source, list(map(domain_in, found)))


def for_many_agents(source: Source, domain: Domain | None) -> Domain:
    """Rules with simultaneous movers: those given, or else the bundled ones."""
    domain = domain or only_fit(source, list(map(domain_in, declaring("simultaneous ", by_name=True))))
    if not domain.simultaneous:
        title = f"{domain.name} has no agents that move at the same time"
        hint = "its rules would need a line such as `simultaneous robot`"
        raise InputError(title, hint=hint, file=source.name)
    return domain


def by_legend(source: Source, overrides: Overrides, maps: Callable[[Domain], Iterable[Map]]) -> Domain:
    """The domain whose legend reads a grid and finds its places in it, or else the one that comes nearest.

    `maps` gives those of the file's first boards that a domain can read.
    """
    headed = declaring(r"format\b.*\bmovingai\b")  # Their maps are known by the header.
    candidates = [rules for rules in declaring(r"legend\b") if rules not in headed]
    sample = source.text[:_SAMPLE]
    lines = [set(line) for line in sample.split("\n") if line.strip()]
    likely = [rules for rules in candidates if _spells_any(rules, lines)]
    for group in (likely, [rules for rules in candidates if rules not in likely]):
        domains = map(domain_in, group)
        if fits := [d for d in domains if any(not _lacking(found, overrides) for found in maps(d))]:
            # A domain for which a character is a cell fits better than one for which it is off the map.
            return only_fit(source, [d for d in fits if not any(map(sample.count, d.outside))] or fits)
    nearest = max(map(domain_in, candidates), key=lambda domain: _likeness(domain, sample))
    if _likeness(nearest, sample)[0] == 0:
        raise unrecognised(source)
    return nearest


def _spells_any(rules: Source, lines: list[set[str]]) -> bool:
    characters = set(re.findall(r'"\\?(.)"', rules.text))
    return any(line <= characters for line in lines)


def _lacking(map: Map, overrides: Overrides) -> bool:
    if overrides.goal is not None and map.domain.goal_place is None:
        return True
    given = map.values.keys() | overrides.names(map.domain)
    return any(not place.type.optional and name not in given for name, place in map.domain.places.items())


def _likeness(domain: Domain, sample: str) -> tuple[int, int]:
    """How many characters of the lines that look like rows the legend knows, then how many places it finds."""
    known = 0
    for line in sample.split("\n"):
        visible = "".join(line.split())
        count = sum(character in domain.legend for character in visible)
        known += count if 2 * count >= len(visible) else 0
    return known, sum(1 for character, glyph in domain.legend.items() if glyph.places and character in sample)
