"""Builds a wheel that installs without a compiler on other machines of this kind. See docs/install.md."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out", type=Path, default=ROOT / "dist", help="the folder for the wheel (default: dist)"
    )
    out = parser.parse_args().out
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        # By way of the source distribution, so that nothing built in the clone gets in.
        _run("build", "--outdir", folder, ROOT)
        (wheel,) = Path(folder).glob("*.whl")
        if sys.platform == "linux":  # Checks which system libraries it needs, and tags it to say so.
            _run("auditwheel", "repair", "--wheel-dir", Path(folder, "portable"), wheel)
            (wheel,) = Path(folder, "portable").iterdir()
        print(shutil.copy(wheel, out))


def _run(module: str, *arguments: str | Path) -> None:
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])  # For patchelf.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    if subprocess.run(command, stdout=sys.stderr, env=os.environ | {"PATH": path}).returncode:
        sys.exit(f'`{module}` failed. It needs a C compiler and the tools of `pip install ".[wheel]"`')


if __name__ == "__main__":
    main()
