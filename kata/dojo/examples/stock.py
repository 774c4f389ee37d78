"""What an input may borrow from the other tests, and from the code."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from unicodedata import category

from toolz import groupby, mapcat, unique

from kata.dojo.core.definitions import statements
from kata.dojo.examples.parts import pieces

LARGEST_NUMBER = 10**6


class Stock(NamedTuple):
    texts: Mapping[str, Sequence[str]]  # By outline.
    joints: Set[str]  # All that those texts have.
    numbers: Sequence[int]
    alphabets: Sequence[Sequence[str]]  # Such as "23456789TJQKA", or the keys of a price list.


def stock_of(inputs: Iterable[Any], code: Sequence[ast.AST]) -> Stock:
    texts = list(unique(p for each in inputs for p in pieces(each) if type(p) is str and p[1:]))
    numbers = (each for each in constants(code) if type(each) is int and each < LARGEST_NUMBER)
    alphabets = unique(each for each in map(_alphabet, code) if len({*each}) == len(each) > 2)
    return Stock(
        groupby(outline, texts), {*mapcat(joints, texts)}, [*unique(numbers)], [*alphabets]
    )


def nodes(source: str) -> Iterator[ast.AST]:
    return (node for statement in statements(source) for node in ast.walk(statement))


def constants(code: Iterable[ast.AST | None]) -> list[Any]:
    return [node.value for node in code if isinstance(node, ast.Constant)]


def _alphabet(node: ast.AST) -> tuple[str, ...]:
    """
    >>> [_alphabet([*nodes(each)][1]) for each in ("'cdhs'", "{'tea': 2}", "'Pair'")]
    [('c', 'd', 'h', 's'), ('tea',), ()]
    """
    match node:
        case ast.Constant(str(text)) if not (text.istitle() or " " in text):
            return tuple(text)
        case ast.Dict(items) | ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return tuple(each for each in constants(items) if type(each) is str)
    return ()


@lru_cache(maxsize=4096)
def outline(text: str) -> str:
    """How many characters a word has, or how many words a line.

    >>> outline("10♥"), outline("As, 10♥")
    ('aaa', 'a, a')
    """
    return re.sub(r"[\w\x80-\U0010ffff]" + "+" * (" " in text.strip()), "a", text)


def joints(text: str) -> set[str]:
    """Which kinds of character stand next to which.

    >>> sorted(joints("[10♥]"))
    ['So ]', '[ a', '] end', 'a So', 'a a', 'start [']
    """
    return {f"{left} {right}" for left, right in pairwise(["start", *map(_kind, text), "end"])}


@cache
def _kind(character: str) -> str:
    return "a" if character.isalnum() else character if character.isascii() else category(character)
