"""Serves the studio's page on 127.0.0.1, and talks to each open tab over a WebSocket."""

import asyncio
import json
import logging
import os
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.ioloop import PeriodicCallback
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from planner.language.diagnostics import InputError
from planner.maps.text import MAX_BYTES
from planner.studio import page
from planner.studio.jobs import JOBS
from planner.studio.workers import Allowance, JobRunner
from planner.studio.world import Opened

HOST = "127.0.0.1"
_WATCH_INTERVAL = 100  # Milliseconds between looks at the files.
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


async def serve(opened: Opened, port: int, allowance: Allowance, ready: Callable[[str], None]) -> None:
    """Calls `ready` with the page's address, and then runs until it is cancelled."""
    try:
        sockets = bind_sockets(port, HOST)
    except OSError as error:
        hint = "`--port 0` takes any free port"
        raise InputError(f"cannot listen on port {port}: {error.strerror}", hint=hint) from None
    port, tabs = sockets[0].getsockname()[1], set[_Tab]()
    token = secrets.token_urlsafe()  # New for each run, since anyone may take the port in between.
    routes: Any = [
        ("/(?:[^/]*/)?", _Asset, {"text": page.html(), "type": "text/html"}),
        ("/[^/]*/studio.js", _Asset, {"text": page.script(), "type": "text/javascript"}),
        ("/[^/]*/socket", _Tab, {"opened": opened, "allowance": allowance, "tabs": tabs}),
    ]
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    logging.getLogger("tornado.access").disabled = True
    application = Application(routes, hosts=hosts, token=token, websocket_max_message_size=4 * MAX_BYTES)
    server = HTTPServer(application, max_buffer_size=4 * MAX_BYTES)
    server.add_sockets(sockets)
    try:
        ready(f"http://{HOST}:{port}/{token}/")
        await asyncio.Event().wait()
    finally:
        server.stop()
        for tab in list(tabs):
            tab.on_close()


class _LocalHandler(RequestHandler):
    """Refuses a request without the token, and a page of another site, even one whose name points here."""

    def prepare(self) -> None:
        host, origin = self.request.headers.get("Host"), self.request.headers.get("Origin")
        if host not in self.settings["hosts"] or origin not in (None, f"http://{host}"):
            raise HTTPError(403)
        if not secrets.compare_digest(
            self.request.path.split("/")[1].encode(), self.settings["token"].encode()
        ):
            raise HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.set_header("Content-Type", "text/plain")
        self.finish("Open the whole address that `planner studio` printed. Each run has a new one.")


class _Asset(_LocalHandler):
    def initialize(self, text: str, type: str) -> None:
        self.text, self.type = text, type

    def get(self) -> None:
        for name, value in {**_HEADERS, "Content-Type": f"{self.type}; charset=utf-8"}.items():
            self.set_header(name, value)
        self.write(self.text)


class _Tab(_LocalHandler, WebSocketHandler):
    """Drawing and searching have a worker each, so that the board answers while a search runs."""

    def initialize(self, opened: Opened, allowance: Allowance, tabs: set["_Tab"]) -> None:
        self.opened, self.tabs = opened, tabs
        self.runners = {name: JobRunner(opened.world, allowance, self._send) for name in ("board", "search")}
        self.versions: dict[str, str] = {}  # Of each file, as this tab last heard of it.
        self.watcher = PeriodicCallback(self._report_changes, _WATCH_INTERVAL)

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self.tabs.add(self)
        world, draft, files = self.opened
        contents = {field: file.read() for field, file in files.items()}
        self.versions = {field: found.version for field, found in contents.items()}
        paths = {"map": world.map_name, "rules": world.rules_name}
        opening = {
            "draft": draft._asdict() | {field: found.text or "" for field, found in contents.items()},
            "names": {field: os.path.basename(path) for field, path in paths.items() if path},
            "versions": self.versions,
        }
        self._send(json.dumps({"opened": opening | page.settings(world.heuristic)}))
        self.watcher.start()

    def on_message(self, message: str | bytes) -> None:
        try:
            request = json.loads(message)
        except ValueError:
            request = None
        match request:
            case {"save": dict(texts), "versions": dict(versions)} if self._are_open(texts):
                self._send(json.dumps(self._save(texts, versions)))
            case {"cancel": str(runner)} if runner in self.runners:
                self.runners[runner].cancel()
            case {"id": int(), "job": str(job), "runner": str(runner)} if (
                job in JOBS and runner in self.runners
            ):
                self.runners[runner].start(request)
            case _:
                self.close(1003, "not a request")

    def on_close(self) -> None:
        self.tabs.discard(self)
        self.watcher.stop()
        for runner in self.runners.values():
            runner.close()

    def _are_open(self, texts: Mapping[str, object]) -> bool:
        return all(field in self.opened.files and isinstance(text, str) for field, text in texts.items())

    def _save(self, texts: Mapping[str, str], versions: Mapping[str, str]) -> dict[str, Any]:
        """Writes nothing if a file is no longer at the version that the page started from."""
        files, saved = self.opened.files, {}
        if newer := [field for field in texts if not files[field].is_at(versions.get(field, ""))]:
            return {"conflict": {field: files[field].read()._asdict() for field in newer}}
        try:
            for field, text in texts.items():
                saved[field] = files[field].write(text)._asdict()
                self.versions[field] = saved[field]["version"]
        except InputError as error:
            return {"saved": saved, "failure": f"{error.file}: {error.message}"}
        return {"saved": saved}

    def _report_changes(self) -> None:
        for field, file in self.opened.files.items():
            # An editor may remove a file for a moment while it saves.
            if (found := file.read()).text is not None and found.version != self.versions[field]:
                self.versions[field] = found.version
                self._send(json.dumps({"changed": {field: found._asdict()}}))

    def _send(self, message: str) -> None:
        with suppress(WebSocketClosedError):
            # The tab may close before this is written, which is no error.
            self.write_message(message).add_done_callback(lambda sent: sent.cancelled() or sent.exception())
