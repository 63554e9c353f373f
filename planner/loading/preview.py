"""The former home of `read_map_file`."""

from planner.language.diagnostics import Source
from planner.maps import sources


def read_map_file(path: str, domain: object = None) -> Source:
    return sources.read_map_file(path)
