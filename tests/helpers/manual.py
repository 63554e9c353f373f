"""Reads the pages of the manual, and the examples in them."""

import re
from typing import NamedTuple

from helpers.support import ROOT


class Fence(NamedTuple):
    language: str
    file: str  # After `file=` on the opening line.
    text: str


def page(name):
    """A page under docs/, or `../README.md`."""
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def fences(text):
    found = re.findall(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return [Fence(*parts) for parts in found]


def blocks(name, language=""):
    """The texts of a page's examples in one language."""
    return [fence.text for fence in fences(page(name)) if fence.language == language]


def commands(name):
    """The lines of a page's `sh` examples."""
    return "".join(blocks(name, "sh")).splitlines()
