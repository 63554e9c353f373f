"""The studio's page: the replay page, with the parts in `assets` added."""

import re
from functools import partial
from typing import Any

from planner.language.grammars import grammar_text
from planner.render.page import document
from planner.search.result import HEURISTICS, INFORMED, SEARCHES

_asset = partial(document.asset, package="planner.studio.assets")
_PARTS = ("toolbar", "tools", "status", "panels")
_SCRIPTS = (
    "connection",
    "messages",
    "drafts",
    "files",
    "editor",
    "palette",
    "edit",
    "play",
    "watch",
    "analysis",
    "main",
)


def html() -> str:
    parts = {name: _asset(f"{name}.html") for name in _PARTS}
    ending = _asset("dialog.html") + '<script src="studio.js"></script>'
    return document.page("Studio", ending, _asset("studio.css"), **parts)


def script() -> str:
    return "\n".join([document.shared_script(), *(_asset(f"{name}.js") for name in _SCRIPTS)])


def settings(heuristic: str | None) -> dict[str, Any]:
    """What the page would otherwise have to know about the planner."""
    keywords = sorted(set(re.findall(r'"([a-z]{2,})"', grammar_text("rules"))))
    heuristics = list(dict.fromkeys([heuristic or "distance", *HEURISTICS]))
    return {"searches": SEARCHES, "informed": INFORMED, "heuristics": heuristics, "keywords": keywords}
