"""From the inputs of a question to all that are one step smaller."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from kata.dojo.examples.parts import parts


def shrunk(inputs: Sequence[Any]) -> Iterator[list[Any]]:
    """
    >>> list(shrunk(["ab", True]))
    [['', True], ['b', True], ['a', True]]
    """
    for at, value in enumerate(inputs):
        yield from ([*inputs[:at], less, *inputs[at + 1 :]] for less in smaller(value))


def smaller(value: Any) -> Iterator[Any]:
    """The largest steps come first."""
    if type(value) is int:
        halvings = (value - int(value / 2**step) for step in range(min(value.bit_length(), 20)))
        yield from halvings if value.bit_length() < 1000 else [0]
    elif cut := parts(value):
        items = list(cut.items)
        for size in _sizes(len(items)):
            starts = range(0, len(items) - (size == 2), size if size > 2 else 1)
            yield from (cut.join(items[:at] + items[at + size :]) for at in starts)
        if not (isinstance(value, str) and len(items) == len(value)):
            for rest in shrunk(items):
                with suppress(TypeError, ValueError):  # A pair of a dict's is no pair now.
                    yield cut.join(rest)


def _sizes(length: int) -> list[int]:
    halves = (length >> step for step in range(length.bit_length()))
    return sorted({*halves, min(length, 2)} - {0}, reverse=True)
