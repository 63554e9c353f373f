"""The folder that an export goes to. Afterwards it holds one export, and whatever else the user keeps there."""

import csv
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from planner.system.files import OutputFile, PathLike, has_signature, write_together, writing
from planner.system.spreadsheets import header_signature

DOMAIN, PROBLEM, INDEX = "domain.pddl", "problem.pddl", "index.csv"
_ABOUT_THE_MAP = ("file", "level", "title", "domain", "rows", "columns")
INDEX_COLUMNS = ("problem", *_ABOUT_THE_MAP, "cost_scale", "may_overflow", "rounding")
SOLVED_COLUMNS = (*INDEX_COLUMNS, "status", "optimal_cost", "plan")

# What tells our files, from any release, from those that people write.
_COMMENTS = rb"(?:;[^\n]*\s+)*+"
PLAN_SIGNATURE = rb"(?:\([^\n]*\n)*+; cost = \d+ \(general cost\)\s*\Z"
_SIGNATURES = {
    DOMAIN: _COMMENTS + rb"\(define \(domain \S+-domain\).*?\(goal-possible",
    PROBLEM: _COMMENTS
    + rb"\(define \(problem \S+-problem\)\s+\(:domain \S+-domain\).*?\(= \(total-cost\) 0\)",
    INDEX: header_signature(SOLVED_COLUMNS),
}


class ExportFolder:
    """Refuses at once if one of the files `names` may not be written."""

    def __init__(self, folder: PathLike, names: Iterable[str], force: bool) -> None:
        self._folder = folder
        self._files = {name: OutputFile(self.path(name), _signature(name), force=force) for name in names}
        # An earlier export's other problems would not fit the new domain.
        self._earlier = {
            name: OutputFile(self.path(name), _signature(name), force=force)
            for name in {PROBLEM, INDEX, *self._indexed()}
            if has_signature(self.path(name), _signature(name))
        }

    def path(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def write(self, contents: Iterable[tuple[str, str | bytes]]) -> None:
        """Writes all of the files or none. Each is drafted as it comes, so that a set need not fit in memory."""
        stale = {name: os.stat(file.path) for name, file in self._earlier.items()}

        def replacing(name: str) -> OutputFile:
            stale.pop(name, None)
            return self._files[name]

        write_together((replacing(name), content) for name, content in contents)
        for name, status in stale.items():
            with writing(path := self.path(name)):
                # Where case is ignored, it may be a new file now.
                if os.path.samestat(status, os.stat(path)):
                    os.unlink(path)
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):  # It is not empty.
                    os.rmdir(self.path(str(parent)))

    def _indexed(self) -> list[str]:
        if not has_signature(self.path(INDEX), _SIGNATURES[INDEX]):
            return []
        with open(self.path(INDEX), encoding="utf-8-sig", errors="replace", newline="") as file:
            names = [row.get(column) or "" for row in csv.DictReader(file) for column in ("problem", "plan")]
        root = Path(self._folder).resolve()
        return [name for name in names if (root / name).resolve().is_relative_to(root)]


def _signature(name: str) -> bytes:
    return PLAN_SIGNATURE if name.endswith(".plan") else _SIGNATURES.get(name, _SIGNATURES[PROBLEM])
