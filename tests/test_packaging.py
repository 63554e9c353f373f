"""The portable wheel holds everything, and works from any folder on a machine with no compiler.

The core is built once: from the files that git knows, through the source distribution, to the wheel.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from helpers.support import ROOT


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def copy_of_the_source(folder):
    if not (ROOT / ".git").exists():
        left_out = shutil.ignore_patterns(".*", "build", "dist", "*.so", "*.pyd", "*.egg-info", "__pycache__")
        return shutil.copytree(ROOT, folder, ignore=left_out)
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def files_to_ship(source):
    """Their names in the wheel."""
    for folder, prefix in [("planner", ""), ("grammar", "planner/"), ("domains", "planner/")]:
        for path in (source / folder).rglob("*"):
            if path.is_file() and path.suffix not in (".pyx", ".pxd"):
                yield prefix + path.relative_to(source).as_posix()


@pytest.mark.slow
def test_the_wheel_installs_and_solves_without_a_compiler(tmp_path):
    source = copy_of_the_source(tmp_path / "source")
    wanted = set(files_to_ship(source))
    quick = os.environ | {"CFLAGS": "-O0 -g0"}  # Optimising is most of a build's time.
    wheel = Path(run(sys.executable, source / "scripts" / "build_wheel.py", env=quick).strip())
    assert sys.platform != "linux" or "manylinux" in wheel.name or "musllinux" in wheel.name
    with ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()

    target, elsewhere = tmp_path / "installed", tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "map.txt").write_text("SAAT\n....\n")
    bare = os.environ | {"PATH": str(elsewhere), "CC": "no-compiler"}
    run(
        sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", target, wheel, env=bare
    )
    shutil.rmtree(source)
    # Without `site`, the clone's own editable install is out of reach, while the dependencies are not.
    libraries = [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    there = {"cwd": elsewhere, "env": bare | {"PYTHONPATH": os.pathsep.join([str(target), *libraries])}}
    solved = run(sys.executable, "-S", target / "bin" / "planner", "solve", "map.txt", "--json", **there)
    assert json.loads(solved).items() >= {"domain": "forest", "cost": 5, "optimal": True}.items()
    run(sys.executable, "-S", "-m", "planner", "show", "map.txt", "--out", "map.html", **there)
