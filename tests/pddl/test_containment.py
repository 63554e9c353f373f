"""Nothing outlives a planner that is killed outright, whatever it and its children are doing."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from pddl_support import alive

PLANNER = """
import sys, time
from planner.limits import Limits
from planner.pddl.containment import enclosed, run_contained

with enclosed() as enclosure:
    if sys.argv[1]:
        run_contained([sys.executable, "-c", sys.argv[1]], enclosure, Limits())
    open(enclosure.folder + "/ready", "w").close()
    time.sleep(600)
"""
CHILD = """
import itertools, os, subprocess, sys, threading, time
from planner.pddl.containment import stay_contained

def ready():
    open("ready", "w").close()

def scribble(name):
    for number in itertools.count():
        try:
            open(f"{name}{number % 500}", "w").close()
        except OSError:
            time.sleep(0.01)
"""
MOMENTS = {
    "before-the-child": "",
    "while-the-child-starts": CHILD
    + """
parent = os.getppid()
ready()
while os.getppid() == parent:
    time.sleep(0.01)
stay_contained()
scribble("late")
""",
    "while-the-child-writes": CHILD
    + """
stay_contained()
threading.Timer(0.1, ready).start()
scribble("busy")
""",
    "while-an-engine-runs": CHILD
    + """
stay_contained()
engine = subprocess.Popen(["sleep", "600"], start_new_session=True)
ready()
engine.wait()
scribble("answer")
""",
    "after-the-child": CHILD + "stay_contained()",
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_nothing_outlives_a_killed_planner(moment, tmp_path):
    command = [sys.executable, "-c", PLANNER, MOMENTS[moment]]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as planner:
        try:
            assert eventually(lambda: any(tmp_path.glob("planner-*/ready")))
            descendants = psutil.Process(planner.pid).children(recursive=True)
        finally:
            planner.kill()
    assert descendants
    assert eventually(lambda: not any(map(alive, descendants)))
    assert not list(tmp_path.iterdir())


def eventually(condition):
    patience = time.monotonic() + 60
    while not condition():
        if time.monotonic() > patience:
            return False
        time.sleep(0.01)
    return True
