"""Every link in the README and the docs leads to a file, and to a heading in it."""

import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from helpers.support import ROOT
from markdown_it import MarkdownIt

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them: no punctuation, a dash for a space, and a number on a repeated heading."""
    found, parsed = set(), tokens(page)
    for before, token in pairwise(parsed):
        if before.type == "heading_open":
            text = "".join(child.content for child in token.children)
            name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            found.add(next(n for n in (name, *(f"{name}-{k}" for k in range(1, 99))) if n not in found))
    return found


def broken_links(page):
    for token in (part for block in tokens(page) for part in block.children or [block]):
        links = [token.attrs[name] for name in ("href", "src") if name in token.attrs]
        if token.type.startswith("html"):
            links += re.findall(r'(?:href|src)="([^"]*)"', token.content)
        for link in links:
            parts = urlsplit(link)
            target = page.parent / unquote(parts.path) if parts.path else page
            if not parts.scheme and not (
                target.exists() and (not parts.fragment or unquote(parts.fragment) in anchors(target))
            ):
                yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_is_broken(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        '# A `b`, c\n[1](#a-b-c) [2](page.md#d) ![3](gone.png) <img src="lost.png"> `[4](code)`\n'
    )
    assert list(broken_links(page)) == ["page.md#d", "gone.png", "lost.png"]
