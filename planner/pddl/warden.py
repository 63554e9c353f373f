"""Ends a run's processes and removes its folder, if the planner is killed before it can do so itself.

It runs as a script beside both, so that it can stop every writer before it removes anything.
"""

import os
import shutil
import signal
import sys
import time
from contextlib import suppress

_ATTEMPTS = 50
_PAUSE_SECONDS = 0.005


def kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # It has already ended.
        os.killpg(group, signal.SIGKILL)


def remove_folder(folder: str) -> None:
    """Tries again, since a killed process still finishes the call that it is in, which may make a file."""
    for _ in range(_ATTEMPTS):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.lexists(folder):
            return
        time.sleep(_PAUSE_SECONDS)


if __name__ == "__main__":
    # The input ends once the planner is gone and each child that it started has named its group.
    for line in sys.stdin.readlines():
        kill_group(int(line))
    remove_folder(sys.argv[1])
