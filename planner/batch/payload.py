"""A file's levels, packed for a worker, and the hash of each."""

import gc
import os
import pickle
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from planner.loading import Levels

_MANY_LEVELS = 25

# The last file stays open, so that its queries share what was built for their map. A forked worker starts with it.
_last: dict[bytes, Levels] = {}


class Payload(NamedTuple):
    key: bytes  # Tells a worker whether this is the one that it has open.
    packed: bytes  # Every text that the levels need, so that a worker touches no file.
    opening_seconds: float | None = None  # Each row's share, if opening the file counts against its rows.

    @property
    def is_open(self) -> bool:
        return self.key in _last

    def open(self) -> Levels:
        if not self.is_open:
            # One map is freed before the next is read. What many queries shared is large, and in reference cycles.
            had_many = any(len(levels) >= _MANY_LEVELS for levels in _last.values())
            _last.clear()
            if had_many:
                gc.collect()
            _last[self.key] = pickle.loads(self.packed)
        return _last[self.key]


def pack(levels: Levels) -> Payload:
    payload = Payload(os.urandom(16), pickle.dumps(levels))
    _last.clear()
    _last[payload.key] = levels
    return payload


def hashes(levels: Levels, numbers: Iterable[int]) -> list[str]:
    """For each level, a hash of its map and rules. The file's other levels do not change it."""

    @lru_cache(maxsize=16)  # Thousands of queries may share their rules and one large map.
    def digest(text: str) -> bytes:
        return sha256(text.encode(errors="backslashreplace")).digest()

    return [sha256(b"".join(map(digest, levels.texts(number)))).hexdigest()[:16] for number in numbers]
