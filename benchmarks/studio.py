"""How long the studio takes from an edit to its drawn answer, on each bundled example. The aim is 200 ms.

Run `python -m benchmarks.studio`. Each edit changes the rules, so nothing that was compiled can be used again.
The browser's own drawing is not counted. The second figure is the CPU time of the studio and its workers.
"""

import asyncio
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import psutil
from tornado.websocket import WebSocketClientConnection, websocket_connect

DOMAINS = Path(__file__).parent.parent / "domains"
EDITS = 9


async def finished(socket: WebSocketClientConnection, runner: str, job: str, draft: dict[str, Any]) -> None:
    await socket.write_message(json.dumps({"id": 1, "runner": runner, "job": job, "draft": draft}))
    while "done" not in (reply := json.loads(await socket.read_message() or "")):
        if "error" in reply:
            raise RuntimeError(reply["error"]["message"])


def cpu_seconds(studio: psutil.Process) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in (studio, *studio.children())))


async def milliseconds(address: str, studio: psutil.Process) -> tuple[float, float]:
    """The median time of an edit, and its mean CPU time. The first answer, on opening, is left out."""
    socket = await websocket_connect(f"ws{address.removeprefix('http')}socket")
    draft = json.loads(await socket.read_message() or "")["opened"]["draft"]
    times, used = [], []
    for edit in range(EDITS + 1):
        edited, began = draft | {"rules": f"{draft['rules']}# {edit}\n"}, time.perf_counter()
        await finished(socket, "board", "draw", edited)
        await finished(socket, "search", "answer", edited)
        times.append(time.perf_counter() - began)
        used.append(cpu_seconds(studio))
    socket.close()
    return 1000 * median(times[1:]), 1000 * (used[-1] - used[0]) / EDITS


def main() -> None:
    for path in sorted([*DOMAINS.glob("*/example.txt"), *DOMAINS.glob("*/example.map.scen")]):
        name = path.parent.name
        command = [sys.executable, "-m", "planner", "studio", str(path), "--domain", name, "--no-browser"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as studio:
            assert studio.stdout
            try:
                address = studio.stdout.readline().strip()
                elapsed, cpu = asyncio.run(milliseconds(address, psutil.Process(studio.pid)))
                print(f"{name:<12}{elapsed:6.0f} ms{cpu:6.0f} ms of CPU")
            except RuntimeError as error:
                print(f"{name:<12}{error}")
            finally:
                studio.terminate()


if __name__ == "__main__":
    main()
