"""Builds the Cython core. Everything else about the package is in pyproject.toml."""

import gc
import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

gc.set_threshold(200_000)  # Cython makes many objects, and would spend a quarter of its time collecting.

SANITIZER = os.environ.get("PLANNER_CHECKED_BUILD")  # "address" or "thread".
CHECKED = bool(SANITIZER)
if os.name == "nt":
    FLAGS = []
elif CHECKED:
    FLAGS = ["-O1", "-g", f"-fsanitize={SANITIZER}", "-fno-omit-frame-pointer"]
else:
    FLAGS = [] if "-O" in os.environ.get("CFLAGS", "") else ["-O2", "-g0"]

extensions = [
    Extension(
        ".".join(path.with_suffix("").parts),
        [path.as_posix()],
        extra_compile_args=FLAGS,
        extra_link_args=FLAGS,
    )
    for path in sorted(Path("planner").rglob("*.pyx"))
]

setup(
    packages=[*find_packages(include=["planner", "planner.*"]), "planner.grammar", "planner.domains"],
    package_dir={"planner": "planner", "planner.grammar": "grammar", "planner.domains": "domains"},
    include_package_data=False,
    ext_modules=cythonize(
        extensions,
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "binding": False,
        },
    ),
    options={
        "build_ext": {"parallel": os.cpu_count()},
        "build": {"build_base": "build/checked" if CHECKED else "build"},
    },
)
