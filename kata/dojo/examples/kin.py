"""What is known of an input: the values that the tests have put in its place."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple
from unicodedata import category

from toolz import groupby, mapcat, unique

from kata.dojo.core.definitions import statements
from kata.dojo.examples.questions import Looks, Question, Slot

SEPARATORS = ("\n", ", ", ",", ";", "\t", " ")
GROWTH = 3  # How many times larger than any seen a fair input may be.


class Parts(NamedTuple):
    items: Sequence[Any]
    join: Callable[[Sequence[Any]], Any]


def parts(value: Any) -> Parts | None:
    """A text is lines, a line is words, and a word is characters.

    >>> parts("As Kd").items, parts("As").items, parts(7)
    (['As', 'Kd'], ['A', 's'], None)
    """
    if type(value) is str:
        return _cut(value)
    if isinstance(value, dict):
        return Parts(list(value.items()), dict)
    if isinstance(value, set):
        return Parts(sorted(value, key=repr), set)
    return Parts(list(value), type(value)) if isinstance(value, list | tuple | bytes) else None


@lru_cache(maxsize=4096)
def _cut(text: str) -> Parts:
    separator = next((each for each in SEPARATORS if each in text.strip()), "")
    return Parts(text.split(separator) if separator else list(text), separator.join)


def is_atom(value: Any) -> bool:
    return len(value) == 1 if type(value) is str else not parts(value)


def pieces(value: Any) -> Iterator[Any]:
    """The value, its parts, their parts, and so on."""
    yield value
    if not is_atom(value) and (cut := parts(value)):
        yield from (piece for item in cut.items for piece in pieces(item))


@lru_cache(maxsize=4096)
def outline(text: str) -> str:
    """
    >>> outline("As 10♥")
    'aa aaa'
    """
    return re.sub(r"\w|[^\0-\x7f]", "a", text)


def joints(text: str) -> set[str]:
    """Which kinds of character stand next to which.

    >>> sorted(joints("[10♥]"))
    ['So ]', '[ a', '] end', 'a So', 'a a', 'start [']
    """
    return {f"{left} {right}" for left, right in pairwise(["start", *map(_kind, text), "end"])}


@cache
def _kind(character: str) -> str:
    return "a" if character.isalnum() else character if character.isascii() else category(character)


class Stock(NamedTuple):
    """What may be borrowed from elsewhere."""

    texts: Mapping[str, Sequence[str]]  # By outline.
    numbers: Sequence[float]
    alphabets: Sequence[str]  # Such as "23456789TJQKA".
    joints: Set[str]


def stock_of(values: Iterable[Any], constants: Sequence[Any]) -> Stock:
    texts = list(
        unique(p for each in values for p in pieces(each) if type(p) is str and len(p) > 1)
    )
    numbers = [each for each in constants if type(each) is int and each < 10**6]
    runs = [each for each in constants if type(each) is str and re.fullmatch(r"\w{3,}", each)]
    alphabets = [each for each in runs if len(set(each)) == len(each) and not each.istitle()]
    return Stock(groupby(outline, texts), numbers, alphabets, set(mapcat(joints, texts)))


class Kin:
    def __init__(self, values: Sequence[Any], stock: Stock, is_a_part: bool = False) -> None:
        self.values, self.stock, self.is_a_part = values, stock, is_a_part
        self._within: dict[object, Kin] = {}

    @cached_property
    def lookalikes(self) -> Sequence[Any]:
        """These values, and texts that look like them."""
        outlines = unique(map(outline, unique(v for v in self.values if type(v) is str)))
        return [
            *self.values,
            *(text for each in outlines for text in self.stock.texts.get(each, ())),
        ]

    @cached_property
    def alphabets(self) -> Sequence[Sequence[Any]]:
        """Orders in which these values may be counted through: the code's, or failing that, any."""
        values = sorted(unique(self.values, key=repr), key=repr)
        letters = [each for each in self.values if type(each) is str and len(each) == 1]
        common = [
            each
            for each in self.stock.alphabets
            if 2 * sum(map(each.__contains__, letters)) > len(self.values)
        ]
        return common or [values]

    @cached_property
    def numbers(self) -> Sequence[float]:
        return [each for each in self.values if type(each) in (int, float)]

    @cached_property
    def _cuts(self) -> list[Sequence[Any]]:
        """A few hundred stand for them all."""
        return [
            cut.items
            for cut in map(parts, self.lookalikes[:: len(self.lookalikes) // 150 + 1])
            if cut
        ]

    def within(self, place: tuple[int, int] | None = None) -> "Kin":
        """The kin of any part, or of the part at a position: among so many, or among any if 0."""
        if place not in self._within:
            cuts = self._cuts
            at, size = place or (0, -1)
            placed = [
                cut[at] for cut in cuts if size in (0, len(cut)) and -len(cut) <= at < len(cut)
            ]
            items = placed or [item for cut in cuts for item in cut]
            self._within[place] = Kin(items, self.stock, is_a_part=True)
        return self._within[place]

    @cached_property
    def lengths(self) -> range:
        """What always had one length keeps it."""
        seen = [len(cut.items) for cut in map(parts, unique(self.values, key=repr)) if cut] or [0]
        is_fixed = len(seen) > 2 and min(seen) == max(seen) > 1
        return (
            range(seen[0], seen[0] + 1)
            if is_fixed
            else range(min(*seen, 1), GROWTH * max(seen) + 4)
        )

    @cached_property
    def joints(self) -> Set[str]:
        return {*self.stock.joints, *mapcat(joints, (v for v in self.values if type(v) is str))}

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """A number in a list stays among those seen. Others may grow as the code's constants."""
        low, high = min(self.numbers, default=0), max(self.numbers, default=0)
        return (
            (low, high)
            if self.is_a_part
            else (min(low, 1), GROWTH * max([high, *self.stock.numbers]))
        )

    def admits(self, value: Any) -> bool:
        """Is this an input of the kind that the tests give?"""
        if type(value) in (int, float):
            return bool(self.bounds[0] <= value <= self.bounds[1])
        if not (cut := parts(value)) or (self.is_a_part and is_atom(value)):
            return True
        size = len(cut.items)
        if isinstance(value, str):
            return size in self.lengths and (value in self.values or joints(value) <= self.joints)
        places = ((at, size) if isinstance(value, tuple) else None for at in range(size))
        fits = (self.within(at).admits(item) for at, item in zip(places, cut.items, strict=True))
        return size in self.lengths and all(fits)


def kins_of(questions: Sequence[Question], constants: Sequence[Any]) -> dict[Slot, Kin]:
    placed = [pair for each in questions for pair in zip(each.form.slots, each.inputs, strict=True)]
    sound = (v for q in questions if q.form.looks is not Looks.FOR_A_REFUSAL for v in q.inputs)
    stock = stock_of(sound, constants)
    return {
        slot: Kin([v for _, v in pairs], stock)
        for slot, pairs in groupby(itemgetter(0), placed).items()
    }


def constants(sources: Iterable[str]) -> list[Any]:
    nodes = (node for source in sources for each in statements(source) for node in ast.walk(each))
    return [node.value for node in nodes if isinstance(node, ast.Constant)]
