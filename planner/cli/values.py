"""Reads the values of flags. Each function is a `type` for argparse."""

import math
from argparse import ArgumentTypeError
from contextlib import suppress

_LONGEST_WAIT = 1e6  # In seconds. Sockets and `sleep` overflow on much more.


def whole(text: str, least: int = 0) -> int:
    with suppress(ValueError):
        if least <= int(text) < 1 << 63:
            return int(text)
    raise expected(f"a whole number from {least} up", text)


def natural(text: str) -> int:
    return whole(text, 1)


def positive(text: str) -> float:
    if not _finite(text) > 0:
        raise expected("a number above 0", text)
    return float(text)


def seconds(text: str) -> float:
    return min(positive(text), _LONGEST_WAIT)


def weight(text: str) -> float:
    if not _finite(text) >= 1:
        raise expected("a number of at least 1", text)
    return float(text)


def port(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6 and int(text) < 1 << 16):
        raise expected("a port from 0 to 65535", text)
    return int(text)


def cell(text: str) -> tuple[int, int]:
    with suppress(ValueError):
        row, column = map(int, text.strip("()[] ").split(","))
        return row, column
    raise expected("a row and a column, such as `3,4`", text)


def setting(text: str) -> tuple[str, str]:
    name, _, value = map(str.strip, text.partition("="))
    if not (name and value):
        raise expected("NAME=VALUE", text)
    return name, value


def expected(what: str, text: str) -> ArgumentTypeError:
    return ArgumentTypeError(f"expected {what}, not `{text}`")


def _finite(text: str) -> float:
    """Not-a-number, which fails every comparison, unless the text is a number that is finite even in bytes."""
    with suppress(ValueError):
        if math.isfinite(float(text) * (1 << 20)):
            return float(text)
    return math.nan
