"""The memory and the processors that this process can really use: the machine's, within every control group's."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

_MEMBERSHIP, _CGROUPS = "/proc/self/cgroup", "/sys/fs/cgroup"
# A limit's file, its usage's file, and the prefix of the fields in memory.stat. Version 2 comes first, then 1.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.high", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
_UNLIMITED = 1 << 62  # Version 1 writes "no limit" as a number above this.


def resident_bytes() -> int:
    """The memory that this process holds. Importing psutil would slow every small solve on Linux."""
    if sys.platform == "linux":
        with suppress(OSError), open("/proc/self/statm", "rb", buffering=0) as file:
            return int(file.read(100).split()[1]) * os.sysconf("SC_PAGE_SIZE")
    import psutil

    return int(psutil.Process().memory_info().rss)


def free_bytes() -> int:
    """The memory that this process can still get."""
    try:
        free = _field(_words("/proc/meminfo"), "MemAvailable:") * 1024
    except ValueError:
        import psutil

        free = psutil.virtual_memory().available
    for group in _control_groups("memory"):
        for limit_file, usage_file, prefix in _MEMORY_FILES:
            with suppress(ValueError):  # There is no such file, or it says "max".
                (limit,) = map(int, _words(group, limit_file))
                if limit < _UNLIMITED:
                    free = min(free, limit - _used_bytes(group, usage_file, prefix))
    return max(0, free)


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _control_groups("cpu"):
        version_1 = _words(group, "cpu.cfs_quota_us") + _words(group, "cpu.cfs_period_us")
        with suppress(ValueError):  # There is no such file, or it says "max".
            quota, period = map(int, _words(group, "cpu.max") or version_1)
            if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


def _used_bytes(group: str, usage_file: str, prefix: str) -> int:
    """What all of a group's processes hold. Cached files do not count, since they give way."""
    try:
        (usage,), statistics = map(int, _words(group, usage_file)), _words(group, "memory.stat")
        return usage - sum(_field(statistics, f"{prefix}{kind}_file") for kind in ("active", "inactive"))
    except ValueError:
        return resident_bytes()


def _control_groups(controller: str) -> Iterator[str]:
    """The folders of this process's group and of those above it, since the limits of each one bind."""
    for line in _text(_MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # Version 2 names none.
            names, top = path.split("/")[1:], os.path.join(_CGROUPS, controllers)
            while names and not os.path.isdir(os.path.join(top, *names)):
                del names[0]  # A container sees only its own part of the tree.
            yield from (os.path.join(top, *names[:depth]) for depth in range(len(names) + 1))


def _field(words: list[str], name: str) -> int:
    return int(words[words.index(name) + 1])


def _words(*path: str) -> list[str]:
    return _text(os.path.join(*path)).split()


def _text(path: str) -> str:
    """Empty if there is no such file, as on other systems than Linux."""
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return os.fsdecode(file.read())
    return ""
