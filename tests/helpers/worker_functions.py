"""What the workers run in test_processes.py. A new process must be able to import them."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path


def multiply(connection, factor):
    os.write(1, b"multiplying\n")
    connection.send(factor * connection.recv())


def exit_with(connection, code):
    sys.exit(code)


def run_a_program(connection, **options):
    Path(tempfile.gettempdir(), "output").touch()
    program = subprocess.Popen(
        [sys.executable, "-c", "import time; time.sleep(600)"], close_fds=False, **options
    )
    connection.send(program.pid)
    program.wait()


def run_a_program_in_its_own_session(connection):
    run_a_program(connection, start_new_session=True)


def scribble(connection):
    connection.send("ready")
    for number in itertools.count():
        with suppress(OSError):
            Path(tempfile.gettempdir(), str(number % 500)).touch()
        time.sleep(0.001)
