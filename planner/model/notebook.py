"""How a problem or a result gets its picture in Jupyter.

Pictures are a layer above both, so the top of the package hands down the function that draws them.
"""

from collections.abc import Callable

_draw: Callable[..., str]


def register(draw: Callable[..., str]) -> None:
    global _draw
    _draw = draw


def svg(*parts: object) -> str:
    """The picture of a problem, which a plan's moves, its start and its result may follow."""
    return _draw(*parts)
