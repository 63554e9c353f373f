"""Each way of installing gives a planner that works from any folder."""

import json
import os
import shutil
import site
import subprocess
import sys

import pytest
from support import ROOT


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def build(kind, folder):
    """From a copy, so that nothing built in place can stand in for a file that the package forgot."""
    left_out = shutil.ignore_patterns(".*", "build", "*.so", "*.pyd", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, folder / "source", ignore=left_out)
    run(sys.executable, "-m", "build", f"--{kind}", "--outdir", folder / "dist", source, cwd=folder)
    (built,) = (folder / "dist").iterdir()
    return built


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_an_installed_planner_solves_a_map_from_another_folder(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0 -g0")  # Optimising is most of a build's time.
    if kind == "git" and not (ROOT / ".git").exists():
        pytest.skip("not a clone")
    package = f"git+{ROOT.as_uri()}" if kind == "git" else build(kind, tmp_path)
    target, elsewhere = tmp_path / "installed", tmp_path / "elsewhere"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-cache-dir", "--target", target, package)
    elsewhere.mkdir()
    (elsewhere / "map.txt").write_text("SAAT\n....\n")
    # Without `site`, the clone's own editable install is out of reach, while the dependencies are not.
    paths = os.pathsep.join([str(target), *site.getsitepackages()])
    python = {"cwd": elsewhere, "env": {**os.environ, "PYTHONPATH": paths}}
    result = json.loads(
        run(sys.executable, "-S", target / "bin" / "planner", "solve", "map.txt", "--json", **python)
    )
    assert (result["domain"], result["cost"], result["optimal"]) == ("forest", 5, True)
    run(sys.executable, "-S", "-m", "planner", "show", "map.txt", "--out", "map.html", **python)
    assert (target / "planner" / "py.typed").exists()
    assert (target / "planner" / "domains" / "fellowship" / "example.txt").exists()
