"""Finds and compiles rules files."""

import os
import re
from functools import cache

from planner.language.cache import package_folder
from planner.language.compiler import compile_rules
from planner.language.diagnostics import InputError, Source, Span, did_you_mean, listed
from planner.language.domain import Domain
from planner.language.grammars import grammar_text
from planner.maps.formats import MAP_LINE
from planner.maps.text import only_lines, path_text, read_source, unindented

_DOMAIN_LINE = re.compile(r"^([ \t]*)domain[ \t]+\w+[ \t]*(#.*)?$", re.MULTILINE)


def bundled_domains() -> list[str]:
    """The names of the domains that come with the planner."""
    folder = package_folder("planner.domains")
    return sorted(name for name in os.listdir(folder) if os.path.isfile(bundled_path(name)))


def bundled_path(name: str) -> str:
    return os.path.join(package_folder("planner.domains"), name, f"{name}.rules")


@cache
def bundled_source(name: str) -> Source:
    return Source(f"{name}.rules", read_source(bundled_path(name)).text)


def load_domain(name_or_path: str | os.PathLike[str] | Domain) -> Domain:
    """A bundled domain by name, or the domain of a rules file."""
    if isinstance(name_or_path, Domain):
        return name_or_path
    return find_domain(path_text(name_or_path, "a domain's name or the path of its rules"), "", None)


def find_domain(name: str, folder: str, span: Span | None) -> Domain:
    """A bundled domain, else the file of that name in the folder, with or without `.rules`."""
    bundled = bundled_domains()
    if name in bundled:
        return domain_in(bundled_source(name))
    path = os.path.join(folder, name)
    beside = [os.path.join(folder, os.path.basename(name))] if span else []  # A map's path may be stale.
    for candidate in (path, f"{path}.rules", *beside):
        # A map may not name a pipe or a device, which could keep the reader waiting for ever.
        is_stream = os.path.exists(candidate) and not os.path.isdir(candidate)
        if os.path.isfile(candidate) or (is_stream and not span):
            return domain_in(read_source(candidate))
    if not name.isidentifier():
        raise InputError(f"there is no rules file at {path!r}", span, file=path)
    hint = did_you_mean(name, bundled, f"name a rules file, or one of {listed(bundled)}")
    raise InputError(f"there is no domain called `{name[:40]}`", span, hint=hint)


def domain_in(source: Source) -> Domain:
    """The domain of a rules file. A map may follow the rules, and a title may stand above them."""
    opening = _DOMAIN_LINE.search(source.text)
    if opening and opening[1]:
        return domain_in(unindented(source, opening.end(1)))
    ending = MAP_LINE.search(source.text, opening.end()) if opening else None
    start = opening.start() if opening and _is_title(source.text[: opening.start()]) else 0
    return compile_rules(only_lines(source, start, ending.start() if ending else None))


def _is_title(text: str) -> bool:
    """Whether some lines above the rules are not comments, and yet none is a misplaced declaration."""
    words = set(re.findall(r"^[ \t]*([^\s#]+)", text, re.MULTILINE))
    return bool(words) and words.isdisjoint(re.findall(r'^\w+: "(\w+)"', grammar_text("rules"), re.MULTILINE))
