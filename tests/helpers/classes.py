"""A small class that has handed in its work."""

import csv
import io
import zipfile
from pathlib import Path

from helpers.command_line import DETOUR, WALLED_IN, written

MAPS = {"maps/forest-1.txt": DETOUR, "maps/forest-2.txt": WALLED_IN}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def lay_out(files, folder="."):
    for name, content in files.items():
        path = written(Path(folder), name, "")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def picked(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def table(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
