"""Default limits respect every control group that the process is in."""

import os

import pytest
from helpers.command_line import written

from planner.system import capacity

MB = 1 << 20


@pytest.fixture
def groups(tmp_path, monkeypatch):
    def make(membership, files):
        monkeypatch.setattr(capacity, "_MEMBERSHIP", str(written(tmp_path, "membership", membership)))
        monkeypatch.setattr(capacity, "_CGROUPS", str(tmp_path))
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
        for name, content in files.items():
            written(tmp_path, name, f"{content}\n")

    return make


def test_version_2_with_the_limit_on_a_parent(groups):
    parent = {"memory.max": 100 * MB, "memory.current": 90 * MB, "cpu.max": "250000 100000"}
    parent["memory.stat"] = f"anon 1\nactive_file {20 * MB}\ninactive_file {30 * MB}"
    own = {"jobs/mine/memory.max": "max", "jobs/mine/cpu.max": "max 100000"}
    groups("0::/jobs/mine\n", own | {f"jobs/{name}": content for name, content in parent.items()})
    assert (capacity.free_bytes(), capacity.usable_cores()) == (60 * MB, 3)


@pytest.mark.parametrize("folder", ["docker/abc/", "abc/", ""], ids=["host", "nested", "container"])
def test_version_1(groups, folder):
    files = {
        f"memory/{folder}memory.limit_in_bytes": 100 * MB,
        f"memory/{folder}memory.usage_in_bytes": 40 * MB,
        f"memory/{folder}memory.stat": f"active_file 0\ntotal_active_file {10 * MB}\ntotal_inactive_file 0",
        f"cpu,cpuacct/{folder}cpu.cfs_quota_us": 50000,
        f"cpu,cpuacct/{folder}cpu.cfs_period_us": 100000,
    }
    groups("4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n", files)
    assert (capacity.free_bytes(), capacity.usable_cores()) == (70 * MB, 1)


def test_a_group_without_a_quota(groups):
    groups("1:cpu:/\n", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000})
    assert capacity.usable_cores() == 64
