"""Starts the studio on a file, for the tests of its server and of its page."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from helpers.support import COMMAND
from planner.system.processes import Worker

FOREST = "S..T\n....\n"


@contextmanager
def running(path, *arguments):
    """The studio's address, and its process."""
    command = [*COMMAND, "studio", str(path), "--port", "0", "--no-browser", *map(str, arguments)]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), process.stderr.read()
            yield address, process
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


def fork_studios(connection):
    """A worker that runs one studio after another, each a fork that finds the planner imported already.

    It takes a command line and an environment, and gives the address. The next message stops the studio.
    """
    import planner.cli.studio

    for grid in (FOREST, "#@$.#\n"):
        planner.solve(planner.loads(grid))
    while True:
        arguments, environment = connection.recv()
        reading, writing = os.pipe()
        with Worker(_run_studio, arguments, environment, writing, fork=True), open(reading) as output:
            os.close(writing)
            pid, address = int(output.readline()), output.readline().strip()
            connection.send(address)
            connection.recv()
            os.kill(pid, signal.SIGTERM)
            connection.send(output.read())


def _run_studio(_, arguments, environment, output):
    from planner.cli import main

    sys.stdout = sys.stderr = os.fdopen(output, "w")
    os.environ.update(environment)
    print(os.getpid(), flush=True)
    main(["studio", "--no-browser", *arguments])
