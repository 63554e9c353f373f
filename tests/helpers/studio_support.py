"""Starts the studio on a file, for the tests of its server and of its page."""

import signal
import subprocess
from contextlib import contextmanager

from helpers.support import COMMAND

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
