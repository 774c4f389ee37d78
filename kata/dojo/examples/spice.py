"""Values that no test suggests: the constants around a mutant, and the usual edges."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any

from toolz import unique

from kata.dojo.core.definitions import statements
from kata.dojo.examples.parts import is_atom, joined, parts, pieces, with_item
from kata.dojo.examples.preambles import bound, used
from kata.dojo.examples.stock import constants, nodes

EDGES: Sequence[Any] = (0, 1, -1, 2, 10, 100, 0.5, -1.5, "", *" aAX0\n", None, True, [], [0])
REGEX = {
    r"\[\^.+?\]|\\[wS]": "q",
    r"\\d": "1",
    r"\\s": " ",
    r"\[(\\?.).*?\]": r"\1",
    r"\(\?\w+\)|(?<=\()\?(P<\w+>|:)|(?<!\\)[$^*+?]|\\[bAZ]|\\": "",
}
MOST_PIECES = 8  # Of one text.
LONGEST_RUN = 1100  # To which a number in the code may stretch an input.


def spice(source: str, lines: range) -> list[Any]:
    """The constants on these lines, and in the module's constants that they name."""
    prose = {node.value for node in nodes(source) if isinstance(node, ast.Expr)}
    here = [n for n in nodes(source) if getattr(n, "lineno", 0) in lines and n not in prose]
    names = used(node for node in here if isinstance(node, ast.Name))
    assignments = (each for each in statements(source) if isinstance(each, ast.Assign))
    named = [
        n for each in assignments if names & {*bound(each)} for n in islice(ast.walk(each), 20)
    ]
    return list(unique(_around(constants([*here, *named])), key=repr))


def _around(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if type(value) in (int, float):
            yield from (value, value - 1, value + 1)
        elif isinstance(value, str | bytes):
            texts = (value, *_matches(value), *value.split(), *pieces(value))
            yield from [each for each in unique(texts) if len(repr(each)) < 60][:MOST_PIECES]


def _matches(pattern: str | bytes) -> Iterator[str]:
    r"""If this is a simple regular expression, some texts that it matches.

    >>> list(_matches(r"(?i)^(t)he(sis|ses)\d+$"))
    ['thesis1', 'theses1']
    """
    for choice in (0, -1) if isinstance(pattern, str) else ():
        text = str(pattern)
        for sign, meaning in REGEX.items():
            text = re.sub(sign, meaning, text)
        while group := re.search(r"\(([^()]*)\)", text):
            text = text.replace(group[0], group[1].split("|")[choice])
        yield text.split("|")[choice]


def spiked(inputs: Sequence[Any], pinch: Any) -> Iterator[list[Any]]:
    """
    >>> list(spiked([["tea"]], 2))[:2]
    [[2], [['tea', 'tea']]]
    """
    for at, value in enumerate(inputs):
        yield from (with_item(inputs, at, each) for each in _spiked(value, pinch))


def _spiked(value: Any, pinch: Any) -> Iterator[Any]:
    """In place of the value, as its length, beside it, or somewhere near one of its ends."""
    yield pinch
    if not (cut := parts(value)):
        return
    items = list(cut.items)
    if type(pinch) is int and items and 0 <= pinch <= LONGEST_RUN:
        yield from (
            joined(cut.join, [*islice(cycle(each), pinch)], value) for each in (items, items[-1:])
        )
    if type(value) is type(pinch) is str:
        middle = len(value) // 2
        yield from (pinch + value, value + pinch, value[:middle] + pinch + value[middle:])
    elif not isinstance(value, str):
        yield from (joined(cut.join, each, value) for each in ([*items, pinch], [pinch, *items]))
    for at in {0, len(items) - 1} if items and not is_atom(value) else ():
        within = [pinch] if is_atom(items[at]) else _spiked(items[at], pinch)
        yield from (joined(cut.join, with_item(items, at, each), value) for each in within)
