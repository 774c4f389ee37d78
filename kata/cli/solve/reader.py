"""The one reader of input for every program under `kata run`."""

import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from kata.dojo.core.errors import Refusal
from kata.dojo.core.text import decode

T = TypeVar("T")

LIMIT_MB = 64
LIMIT = LIMIT_MB * 2**20


class Line(NamedTuple):
    number: int
    text: str


def read(file: str | None) -> str:
    """All of FILE, or of standard input, however it was saved."""
    if file is None or file == "-":
        name, data = "standard input", sys.stdin.buffer.read(LIMIT + 1) if sys.stdin else b""
    else:
        with open(file, "rb") as stream:
            name, data = file, stream.read(LIMIT + 1)
    if len(data) > LIMIT:
        raise Refusal(f"{name} is larger than {LIMIT_MB} MB. Split it into smaller files.")
    return decode(data, name)


def card_lines(text: str) -> list[Line]:
    r"""The lines that count in a card game: trimmed, without empty ones and comments.

    >>> card_lines("# Friday\n\n As Kd \n")
    [Line(number=3, text='As Kd')]
    """
    trimmed = (line.strip() for line in text.split("\n"))
    return [Line(n, line) for n, line in enumerate(trimmed, 1) if line and line[0] != "#"]


def each(understand: Callable[[str], T], lines: Iterable[Line]) -> list[T]:
    """Understand every line, or refuse the first one that raises a ValueError."""
    understood = []
    for number, text in lines:
        try:
            understood.append(understand(text))
        except ValueError as error:
            raise Refusal(f"line {number}: {error}") from None
    return understood
