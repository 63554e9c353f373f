"""Runs a command and reports its time and peak memory: `stopwatch.py REPORT SECONDS COMMAND...`.

It is a process of its own because a child's peak memory starts at that of its parent.
"""

import contextlib
import os
import signal
import sys
import time


def main(report: str, seconds: str, *command: str) -> None:
    began = time.perf_counter()
    child = os.posix_spawnp(command[0], command, os.environ, setpgroup=0)

    def stop(*_: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)

    for number in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    signal.setitimer(signal.ITIMER_REAL, float(seconds))
    _, status, usage = os.wait4(child, 0)
    elapsed = time.perf_counter() - began
    signal.setitimer(signal.ITIMER_REAL, 0)  # An alarm would kill this process as it exits.
    kilobytes = usage.ru_maxrss // 1024 if sys.platform == "darwin" else usage.ru_maxrss
    with open(report, "w") as file:
        file.write(f"{os.waitstatus_to_exitcode(status)} {elapsed} {kilobytes / 1024}")


if __name__ == "__main__":
    main(*sys.argv[1:])
