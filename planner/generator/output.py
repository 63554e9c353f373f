"""Writes a draft as a file: in the domain's usual format if that can hold it, else in the project's own."""

import os
from contextlib import suppress

from planner.generator.draft import MapDraft
from planner.language.diagnostics import InputError
from planner.language.domain import Domain, MapCheck
from planner.loading import loads
from planner.loading.domains import bundled_domains, bundled_source
from planner.maps.writing import native_text, usual_text
from planner.model.checks import run_check
from planner.model.problem import Problem


class DraftWriter:
    """Every map can be solved as it stands: unless it will be recognised, its first line names its rules."""

    def __init__(self, domain: Domain, folder: str | None, checks: list[MapCheck]) -> None:
        self._checks = checks
        name, file = domain.name, domain.source.name
        # An edited copy of bundled rules must be named by its file, or the map would get the originals.
        bundled = name in bundled_domains() and bundled_source(name).text == domain.source.text
        self._recognised = bundled and "by_name" not in domain.formats
        if bundled:
            self._heading = f"map {name}"
        elif os.path.isfile(file) and '"' not in os.path.abspath(file):
            self._heading = f'map "{_path_from(folder, file)}"'
        else:
            self._heading = f"{domain.source.text.strip()}\n\nmap"

    def checked(self, draft: MapDraft) -> Problem:
        """Raises `InputError` if the map fails a `check` of the rules, or a `require` of their `generate` block."""
        problem = self.read_back(draft)
        for check in self._checks:
            run_check(problem, check)
        return problem

    def read_back(self, draft: MapDraft) -> Problem:
        """The problem is read from the text, so what is proved is the file itself."""
        cells, width = draft.characters, draft.columns
        starts = range(0, len(cells), width) if draft.domain.legend else ()
        rows = ["".join(cells[start : start + width]) for start in starts]
        if self._recognised and (text := usual_text(rows, draft.map)):
            with suppress(InputError):  # Rows of spaces, say, may not survive as a bare grid.
                problem = loads(text, domain=draft.domain)
                if problem.map.grid is None or list(problem.map.grid.rows) == rows:
                    return problem
        return loads(native_text(self._heading, rows, draft.map), domain=draft.domain)


def _path_from(folder: str | None, file: str) -> str:
    """Relative if it can be, so that the maps and their rules can be handed out together."""
    path = os.path.abspath(file)
    if folder is not None:
        with suppress(ValueError):  # They are on different drives.
            path = os.path.relpath(os.path.realpath(file), os.path.realpath(folder))
    return path.replace(os.sep, "/")
