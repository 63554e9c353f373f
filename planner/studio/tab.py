"""The server's side of one open tab: it runs the tab's jobs, saves its texts, and tells it of changed files."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from tornado.ioloop import PeriodicCallback

from planner.language.diagnostics import InputError
from planner.studio import page
from planner.studio.jobs import JOBS
from planner.studio.opening import Opened
from planner.studio.recovery import Backup, Backups
from planner.studio.textfile import Contents
from planner.studio.workers import Allowance, JobRunner

# A worker each, so that a slow drawing or search holds up no edit.
_RUNNERS = ("text", "board", "search", "analysis")
_WATCH_INTERVAL = 100  # Milliseconds between looks at the files.


class Tab:
    def __init__(
        self,
        opened: Opened,
        allowance: Allowance,
        backups: Backups,
        earlier: str,
        send: Callable[[str], None],
    ) -> None:
        """`earlier` is the name that the tab had before it was reloaded."""
        world, draft, self._files = opened
        self._backups, self._send = backups, send
        self._runners = {name: JobRunner(world, allowance, send) for name in _RUNNERS}
        self._name, resumed = backups.open(earlier)
        self._reported = self._seen = self._read()
        paths = {"map": world.map_name, "rules": world.rules_name}
        texts = {field: text for field, (text, _) in self._seen.items() if text and text.strip()}
        opening = {
            "tab": self._name,
            "draft": draft._asdict() | texts,
            "names": {field: os.path.basename(path) for field, path in paths.items() if path},
            "files": {field: found._asdict() for field, found in self._seen.items()},
            "resumed": resumed,
            "abandoned": backups.abandoned(),
        }
        self._tell(opened=opening | page.settings(world.heuristic))
        self._watcher = PeriodicCallback(self._watch, _WATCH_INTERVAL)
        self._watcher.start()

    def handle(self, request: Any) -> bool:
        """Whether it was a request."""
        match request:
            case {"id": int(id), "job": "save", "texts": dict(texts), "versions": dict(versions)} if all(
                field in self._files and isinstance(text, str) for field, text in texts.items()
            ):
                self._tell(id=id, done=True, **self._save(texts, versions))
            case {"id": int(), "job": str(job), "runner": str(runner)} if job in JOBS and runner in _RUNNERS:
                self._runners[runner].start(request)
            case {"cancel": str(runner)} if runner in _RUNNERS:
                self._runners[runner].cancel()
            case {"keep": dict(backup), "unsaved": bool(is_unsaved)}:
                self._keep(backup, is_unsaved)
            case {"discard": str(name)} if name.isalnum():
                self._backups.discard(name)
            case _:
                return False
        return True

    def close(self) -> None:
        self._backups.close(self._name)
        self._watcher.stop()
        for runner in self._runners.values():
            runner.close()

    def _save(self, texts: Mapping[str, str], versions: Mapping[str, str]) -> dict[str, Any]:
        """Writes nothing if a file is no longer at the version that the page has merged."""
        reply: dict[str, Any] = {"saved": []}
        try:
            if all(self._files[field].is_at(versions.get(field, "")) for field in texts):
                for field, text in texts.items():
                    self._files[field].write(text)
                    reply["saved"].append(field)
        except InputError as error:
            reply["error"] = {"message": f"{error.file}: {error.message}"}
        self._report(self._read())
        return reply

    def _keep(self, backup: Backup, is_unsaved: bool) -> None:
        try:
            self._backups.keep(self._name, backup, is_unsaved)
        except InputError as error:
            self._tell(unkept=f"{error.file}: {error.message}")

    def _watch(self) -> None:
        """Waits until the files hold still, since an editor may empty or remove one while it saves."""
        before, self._seen = self._seen, self._read()
        if before == self._seen != self._reported:
            self._report(self._seen)

    def _read(self) -> dict[str, Contents]:
        return {field: file.read() for field, file in self._files.items()}

    def _report(self, files: dict[str, Contents]) -> None:
        self._reported = files
        self._tell(files={field: found._asdict() for field, found in files.items()})

    def _tell(self, **fields: object) -> None:
        self._send(json.dumps(fields))
