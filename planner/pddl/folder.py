"""The folder that an export goes to. Afterwards it holds one export, and whatever else the user keeps there."""

import csv
import os
from collections.abc import Iterable

from planner.system.files import OutputFile, PathLike, has_signature, write_together, writing
from planner.system.spreadsheets import header_signature

DOMAIN, PROBLEM, INDEX = "domain.pddl", "problem.pddl", "index.csv"
_ABOUT_THE_MAP = ("file", "level", "title", "domain", "rows", "columns")
INDEX_COLUMNS = ("problem", *_ABOUT_THE_MAP, "cost_scale", "may_overflow", "rounding")

# What tells our files, from any release, from those that people write.
_COMMENTS = rb"(?:;[^\n]*\s+)*+"
_SIGNATURES = {
    DOMAIN: _COMMENTS + rb"\(define \(domain \S+-domain\).*?\(goal-possible",
    PROBLEM: _COMMENTS
    + rb"\(define \(problem \S+-problem\)\s+\(:domain \S+-domain\).*?\(= \(total-cost\) 0\)",
    INDEX: b"(?:%b|%b)" % (header_signature(INDEX_COLUMNS), header_signature(INDEX_COLUMNS[:-1])),
}


class ExportFolder:
    """Refuses at once if one of the files `names` may not be written."""

    def __init__(self, folder: PathLike, names: Iterable[str], force: bool) -> None:
        self._folder = folder
        self._files = {name: OutputFile(self.path(name), _signature(name), force=force) for name in names}
        # An earlier export's other problems would not fit the new domain.
        self._stale = [
            OutputFile(self.path(name), _signature(name), force=force)
            for name in {PROBLEM, INDEX, *self._indexed()} - self._files.keys()
            if has_signature(self.path(name), _signature(name))
        ]

    def path(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def write(self, contents: Iterable[tuple[str, str | bytes]]) -> None:
        """Writes all of the files or none. Each is drafted as it comes, so that a set need not fit in memory."""
        earlier = {file.path: os.stat(file.path) for file in self._stale}
        write_together((self._files[name], content) for name, content in contents)
        for path, status in earlier.items():
            with writing(path):
                if os.path.samestat(
                    status, os.stat(path)
                ):  # Where case is ignored, it may be a new file now.
                    os.unlink(path)

    def _indexed(self) -> list[str]:
        if not has_signature(self.path(INDEX), _SIGNATURES[INDEX]):
            return []
        with open(self.path(INDEX), encoding="utf-8-sig", errors="replace", newline="") as file:
            return [os.path.basename(row["problem"]) for row in csv.DictReader(file)]


def _signature(name: str) -> bytes:
    return _SIGNATURES.get(name, _SIGNATURES[PROBLEM])
