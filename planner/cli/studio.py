"""`planner studio`: edit a world in the browser, play it, and watch the search."""

import asyncio
import subprocess
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from planner.cli import options, output
from planner.cli.parser import option
from planner.cli.values import port
from planner.studio.opening import open_world
from planner.studio.server import serve
from planner.studio.workers import Allowance
from planner.system.files import write_file

EXAMPLE = "planner studio map.txt"
TIME_LIMIT = 60.0  # So that a forgotten tab does not search until the memory is full.


def configure(parser: ArgumentParser) -> None:
    help = "a map, a file with rules and a map, or with --domain a new file"
    parser.add_argument("map", metavar="FILE", help=help)
    options.add_reading_options(parser)
    option(parser, "--port N", "listen here (default: any free port)", port, default=0)
    option(parser, "--no-browser", "only print the address")
    option(parser, "--heuristic H", f"{options.HEURISTICS}, to watch first (default: distance)")
    options.add_limit_options(parser, each="search", expanded=False)


def run(args: Namespace) -> int:
    opened = open_world(args.map, **options.reading_options(args))
    opened = opened._replace(world=opened.world._replace(heuristic=args.heuristic))

    def ready(address: str) -> None:
        output.finish(args.json, {"address": address}, address)
        output.note("the studio is running; Ctrl-C stops it")
        if not args.no_browser:
            _open_browser(_redirect(address, Path(private)))

    allowance = Allowance(args.time_limit or TIME_LIMIT, args.memory_limit)
    with TemporaryDirectory(prefix="planner-") as private:
        asyncio.run(serve(opened, args.port, allowance, ready))
    return output.Exit.OK


def _redirect(address: str, folder: Path) -> str:
    """The URL of a file that leads to the address. Any account can read a command line, so none gets the token."""
    file = folder / "studio.html"
    write_file(file, f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
    return file.as_uri()


def _open_browser(address: str) -> None:
    """In another process, since `webbrowser` waits for some browsers to close, and they wait for the page."""
    # Without `-I`, a `select.py` in the current folder would run in place of Python's own.
    command = [sys.executable, "-I", "-m", webbrowser.__name__, "-t", address]
    subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True)
