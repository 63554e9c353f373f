"""The studio's server, as a page or another program on this machine meets it."""

import asyncio
import json
import os
import signal
import subprocess
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
from helpers.command_line import ENDLESS, SLOW_TO_BUILD, run
from helpers.studio_support import FOREST, running
from helpers.support import COMMAND
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    path = tmp_path_factory.mktemp("studio") / "map.txt"
    path.write_text(FOREST)
    with running(path, "--time-limit", 0.1) as (address, process):
        yield address, process, path


class Tab:
    @classmethod
    async def open(cls, address, **headers):
        tab = cls()
        tab.socket = await websocket_connect(HTTPRequest(f"ws{address[4:]}socket", headers=headers))
        tab.opened = await tab.next("opened")
        return tab

    async def next(self, field):
        while field not in (message := json.loads(await asyncio.wait_for(self.socket.read_message(), 60))):
            pass
        return message[field]

    async def ask(self, field, **request):
        await self.socket.write_message(json.dumps(request))
        return await self.next(field)

    async def job(self, field, job, **draft):
        runner = "board" if job == "draw" else "search"
        return await self.ask(field, id=1, runner=runner, job=job, draft=self.opened["draft"] | draft)


def status(address, **headers):
    return fetch(address, **headers).status


def fetch(address, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("GET", urlsplit(address).path, headers=headers)
    with connection.getresponse() as response:
        return response


def test_it_listens_on_the_loopback_address_only(studio):
    listening = [c.laddr.ip for c in psutil.Process(studio[1].pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


def test_other_hosts_and_origins_are_refused(studio):
    address, port = studio[0], urlsplit(studio[0]).port
    assert status(address) == status(address, Host=f"localhost:{port}") == 200
    assert status(address, Host=f"other.example:{port}") == status(address, Origin="null") == 403
    assert status(f"{address}map.txt") == 404
    for headers in (
        {"Origin": "http://other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
    ):
        with pytest.raises(HTTPClientError, match="403"):
            asyncio.run(Tab.open(address, **headers))


def test_nothing_is_served_without_the_token(studio):
    address, root = studio[0], f"http://{urlsplit(studio[0]).netloc}/"
    assert len(urlsplit(address).path) > 40 and fetch(address).headers["Referrer-Policy"] == "no-referrer"
    for wrong in (root, f"{root}/", f"{address[:-2]}/", f"{root}%C3%A9/"):
        assert status(wrong) == 403 and status(f"{wrong}studio.js") in (403, 404)
        with pytest.raises(HTTPClientError, match=r"40[34]"):
            asyncio.run(Tab.open(wrong))


@pytest.mark.skipif(os.name != "posix", reason="the browser is a shell script")
def test_the_browser_gets_the_token_from_a_private_file_and_not_from_its_command_line(studio, tmp_path):
    browser, pipe = tmp_path / "browser", tmp_path / "pipe"
    os.mkfifo(pipe)
    browser.write_text(f'#!/bin/sh\necho "$@" > "{pipe}"\n')
    browser.chmod(0o700)
    command = [*COMMAND, "studio", studio[2]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"BROWSER": browser}) as process:
        try:
            address, argument = process.stdout.readline().decode().strip(), pipe.read_text().strip()
            opened = Path(url2pathname(urlsplit(argument).path))
            assert urlsplit(address).path not in argument
            assert address in opened.read_text() and opened.parent.stat().st_mode & 0o077 == 0
        finally:
            process.terminate()


def test_a_newer_file_is_overwritten_only_by_one_who_has_seen_it(studio):
    address, _, path = studio

    async def session():
        tab = await Tab.open(address)
        path.write_text("S.T\n")
        save = partial(tab.ask, id=1, job="save", texts={"map": FOREST})
        files = await save("files", versions={"map": tab.opened["files"]["map"]["version"]})
        assert (await tab.next("saved"), files["map"]["text"], path.read_text()) == ([], "S.T\n", "S.T\n")
        assert await save("saved", versions={"map": files["map"]["version"]}) == ["map"]
        tab.socket.close()

    asyncio.run(session())
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("map.txt", FOREST)]


@pytest.mark.parametrize(
    "message",
    [
        "{",
        "[]",
        '{"id": 1, "job": "save", "texts": {"rules": "x"}, "versions": {}}',
        '{"discard": "../x"}',
        '{"id": 1, "job": "x"}',
    ],
)
def test_what_is_no_request_closes_only_its_own_connection(studio, message):
    async def session():
        tab = await Tab.open(studio[0])
        await tab.socket.write_message(message)
        assert await asyncio.wait_for(tab.socket.read_message(), 60) is None

    asyncio.run(session())
    assert status(studio[0]) == 200


def test_slow_work_is_cancelled_and_no_worker_outlives_the_studio(tmp_path):
    (tmp_path / "lamps.txt").write_text(ENDLESS)
    small = ENDLESS.replace("size 8, 8", "size 1, 2")

    async def session(address, process):
        tab = await Tab.open(address)
        await tab.job("progress", "draw", map=SLOW_TO_BUILD)
        (slow,) = psutil.Process(process.pid).children()
        assert await tab.job("caption", "draw", map=small) == "1 by 2"
        assert not slow.is_running()
        await tab.job("progress", "answer", map=SLOW_TO_BUILD)
        workers = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert len(workers) == 2 and not any(worker.is_running() for worker in workers)

    with running(tmp_path / "lamps.txt") as started:
        asyncio.run(session(*started))


def test_slow_rules_stop_at_the_limit(studio):
    rules, _, map = SLOW_TO_BUILD.partition("map\n")

    async def session():
        return await (await Tab.open(studio[0])).job("error", "draw", rules=rules, map=f"map forest\n{map}")

    assert asyncio.run(session())["message"] == "stopped at the time limit"


def test_what_cannot_be_opened_is_bad_input(studio, tmp_path):
    (tmp_path / "lost.txt").write_text("map nowhere.rules\ngrid\n    S.T\n")
    cases = {
        "needs a file": ["-"],
        "`--domain NAME` starts a new map": [tmp_path / "missing.txt"],
        "no rules file": [tmp_path / "lost.txt"],
        "cannot listen": [studio[2], "--port", urlsplit(studio[0]).port],
    }
    for reason, arguments in cases.items():
        outcome = run("studio", *arguments, "--no-browser")
        assert (outcome.code, outcome.out, reason in outcome.err) == (2, "", True)
