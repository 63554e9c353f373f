"""Serves the studio's page on 127.0.0.1, to whoever has its token, and a WebSocket to each open tab."""

import asyncio
import json
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from planner.language.diagnostics import InputError
from planner.maps.text import MAX_BYTES
from planner.studio import page
from planner.studio.opening import Opened
from planner.studio.recovery import Backups
from planner.studio.tab import Tab
from planner.studio.workers import Allowance

HOST = "127.0.0.1"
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
    port, tabs = sockets[0].getsockname()[1], set[Tab]()
    token = secrets.token_urlsafe()  # New for each run, since anyone may take the port in between.
    backups = Backups(*(file.path for file in opened.files.values()))
    routes: Any = [
        ("/(?:[^/]*/)?", _Asset, {"text": page.html(), "type": "text/html"}),
        ("/[^/]*/studio.js", _Asset, {"text": page.script(), "type": "text/javascript"}),
        ("/[^/]*/socket", _Socket, {"new_tab": partial(Tab, opened, allowance, backups), "tabs": tabs}),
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
        for tab in tabs:
            tab.close()


class _GuardedHandler(RequestHandler):
    """Refuses a request without the token, and a page of another site, even one whose name points here."""

    def prepare(self) -> None:
        host, origin = self.request.headers.get("Host"), self.request.headers.get("Origin")
        token = self.request.path.partition("/")[2].partition("/")[0]
        is_local = host in self.settings["hosts"] and origin in (None, f"http://{host}")
        if not (is_local and secrets.compare_digest(token.encode(), self.settings["token"].encode())):
            raise HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.set_header("Content-Type", "text/plain")
        self.finish("Open the whole address that `planner studio` printed. Each run has a new one.")


class _Asset(_GuardedHandler):
    def initialize(self, text: str, type: str) -> None:
        self.text, self.type = text, type

    def get(self) -> None:
        for name, value in {**_HEADERS, "Content-Type": f"{self.type}; charset=utf-8"}.items():
            self.set_header(name, value)
        self.write(self.text)


class _Socket(_GuardedHandler, WebSocketHandler):
    def initialize(self, new_tab: Callable[[str, Callable[[str], None]], Tab], tabs: set[Tab]) -> None:
        self.new_tab, self.tabs = new_tab, tabs

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self.tab = self.new_tab(self.get_query_argument("tab", ""), self._send)
        self.tabs.add(self.tab)

    def on_message(self, message: str | bytes) -> None:
        try:
            request = json.loads(message)
        except ValueError:
            request = None
        if not self.tab.handle(request):
            self.close(1003, "not a request")

    def on_close(self) -> None:
        self.tabs.discard(self.tab)
        self.tab.close()

    def _send(self, message: str) -> None:
        with suppress(WebSocketClosedError):
            # The tab may close before this is written, which is no error.
            self.write_message(message).add_done_callback(lambda sent: sent.cancelled() or sent.exception())
