"""A file's levels, packed for a worker, and the hash of each."""

import io
import os
import pickle
from collections.abc import Iterable
from hashlib import sha256
from typing import Any, NamedTuple

from planner.language.domain import Domain
from planner.loading import Levels
from planner.loading.domains import domain_in

_WORTH_REMEMBERING = 1000  # Characters.


class Document(NamedTuple):
    key: bytes  # Tells a worker whether this is the one that it has open.
    packed: bytes  # Every text that the levels need, so that a worker touches no file.
    # If opening the file counts against its rows: each one's share of the seconds so far.
    charge: float | None

    def open(self) -> Levels:
        levels: Levels = pickle.loads(self.packed)
        return levels


class _Packer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        # Rules travel as text, so that a worker compiles and lowers them once, not once a file.
        return (domain_in, (value.source,)) if isinstance(value, Domain) else NotImplemented


def pack(levels: Levels) -> Document:
    buffer = io.BytesIO()
    _Packer(buffer).dump(levels)
    return Document(os.urandom(16), buffer.getvalue(), None)


def hashes(levels: Levels, numbers: Iterable[int]) -> list[str]:
    """For each level, a hash of its map and rules. The file's other levels do not change it."""
    long_texts: dict[str, bytes] = {}  # Thousands of queries may share one large map.

    def digest(text: str) -> bytes:
        if (known := long_texts.get(text)) is None:
            known = sha256(text.encode(errors="backslashreplace")).digest()
            if len(text) > _WORTH_REMEMBERING:
                long_texts[text] = known
        return known

    return [sha256(b"".join(map(digest, levels.texts(number)))).hexdigest()[:16] for number in numbers]
