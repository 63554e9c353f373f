"""Keeps each tab's draft and its history: in memory for a reload, and on disk for the studio's next run."""

import hashlib
import json
import os
import secrets
from contextlib import suppress
from typing import Any, TypeAlias

from platformdirs import user_state_path

from planner.system.files import write_file, writing

Backup: TypeAlias = dict[str, Any]  # Only the page knows what it holds.


class Backups:
    def __init__(self, *paths: str) -> None:
        """`paths` are the open files. A later run finds the backups by them."""
        key = b"\0".join(os.fsencode(os.path.realpath(path)) for path in paths)
        self._folder = (
            user_state_path("grid-planner", False) / "drafts" / hashlib.sha256(key).hexdigest()[:32]
        )
        self._latest: dict[str, Backup] = {}  # By the tab's name.
        self._open: set[str] = set()

    def open(self, earlier: str) -> tuple[str, Backup | None]:
        """A tab's name, and its backup if it had the name `earlier` before it was reloaded or duplicated."""
        is_reloaded = earlier in self._latest and earlier not in self._open
        name = earlier if is_reloaded else secrets.token_hex(8)
        self._open.add(name)
        return name, self._latest.get(earlier)

    def close(self, name: str) -> None:
        self._open.discard(name)

    def keep(self, name: str, backup: Backup, is_unsaved: bool) -> None:
        self._latest[name] = backup
        if not is_unsaved:
            self.discard(name)
            return
        with writing(self._folder):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        write_file(self._folder / f"{name}.json", json.dumps(backup))

    def abandoned(self) -> tuple[str, Backup] | None:
        """The newest unsaved backup whose tab is gone, and that tab's name."""
        with suppress(OSError):
            for file in sorted(self._folder.glob("*.json"), key=os.path.getmtime, reverse=True):
                with suppress(ValueError):
                    if file.stem not in self._open:
                        return file.stem, json.loads(file.read_bytes())
        return None

    def discard(self, name: str) -> None:
        with suppress(OSError):
            (self._folder / f"{name}.json").unlink()
