"""Lists the files that a folder on the command line stands for."""

import os
import re


def files_under(folder: str) -> list[str]:
    """Every file in a folder and below it, hidden ones aside, with `map2` before `map10`.

    A folder that cannot be listed stands for itself, so that reading it reports the error.
    """
    found: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(error.filename)):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (os.path.join(parent, name) for name in names if not name.startswith("."))
        found.extend(path for path in paths if os.path.isfile(path) or not os.path.exists(path))
    return sorted(found, key=_natural)


def _natural(path: str) -> tuple[list[list[str | int]], str]:
    parts = [re.split("([0-9]+)", name) for name in path.split(os.sep)]
    return [[int(piece) if index % 2 else piece for index, piece in enumerate(part)] for part in parts], path
