"""What the tests' inputs are like: their parts, alphabets, lengths and bounds.

Generated inputs are built from this, and `Corpus.admits` keeps them like the tests' own.
"""

import ast
import re
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple
from unicodedata import category

from toolz import concat, groupby, mapcat, unique

from kata.dojo.core.parsing import nodes
from kata.dojo.search.candidates import Candidate, CheckKind, Slot
from kata.dojo.search.source import constants

# Any input is made of parts, down to characters and numbers


SEPARATORS = ("\n", ", ", ",", ";", "\t", " ")


class Parts(NamedTuple):
    items: Sequence[Any]
    join: Callable[[Sequence[Any]], Any]


def parts(value: Any) -> Parts | None:
    """A text is lines, a line is words, and a word is characters.

    >>> parts("As Kd").items, parts("As").items, parts(7)
    (['As', 'Kd'], ['A', 's'], None)
    """
    if type(value) is str:
        return _split(value)
    if isinstance(value, dict):
        return Parts(list(value.items()), dict)
    if isinstance(value, set):
        return Parts(sorted(value, key=repr), set)
    return Parts(list(value), type(value)) if isinstance(value, list | tuple | bytes) else None


@lru_cache(maxsize=4096)
def _split(text: str) -> Parts:
    separator = next((each for each in SEPARATORS if each in text.strip()), "")
    return Parts(text.split(separator) if separator else list(text), separator.join)


def is_atom(value: Any) -> bool:
    return len(value) == 1 if type(value) is str else not parts(value)


def is_a_number(value: Any) -> bool:
    """Is it fit for arithmetic? A bool is not, nor is a number near infinity."""
    return type(value) in (int, float) and abs(value) < 1e100


def pieces(value: Any, is_whole: Callable[[Any], bool] = is_atom) -> Iterator[Any]:
    """The value, its parts, their parts, and so on."""
    yield value
    if not is_whole(value) and (split := parts(value)):
        yield from (piece for item in split.items for piece in pieces(item, is_whole))


def joined(join: Callable[[Sequence[Any]], Any], items: Sequence[Any], otherwise: Any) -> Any:
    """The items as one value, or `otherwise` if they do not fit together."""
    try:
        return join(items)
    except (TypeError, ValueError):  # For example, a list among the words of a text.
        return otherwise


def with_item(items: Sequence[Any], at: int, item: Any) -> list[Any]:
    return [*items[:at], item, *items[at + 1 :]]


# What all slots share


LARGEST_NUMBER = 10**6


class Dictionary(NamedTuple):
    """What any input may borrow from the other tests and from the code, as in a fuzzer."""

    texts: Mapping[str, Sequence[str]]  # By shape.
    transitions: Set[str]  # All that occur in those texts.
    numbers: Sequence[int]
    alphabets: Sequence[Sequence[str]]  # Such as "23456789TJQKA", or the keys of a price list.


def _dictionary_of(inputs: Iterable[Any], code: Sequence[ast.AST]) -> Dictionary:
    texts = list(
        unique(p for each in inputs for p in pieces(each) if type(p) is str and len(p) > 1)
    )
    numbers = (each for each in constants(code) if type(each) is int and each < LARGEST_NUMBER)
    alphabets = unique(each for each in map(_alphabet, code) if len({*each}) == len(each) > 2)
    return Dictionary(
        groupby(shape, texts), {*mapcat(transitions, texts)}, [*unique(numbers)], [*alphabets]
    )


def _alphabet(node: ast.AST) -> tuple[str, ...]:
    """
    >>> from kata.dojo.core.parsing import nodes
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
def shape(text: str) -> str:
    """A word's characters, or a line's words, each as `a`. Texts of one shape look alike.

    >>> shape("10♥"), shape("As, 10♥")
    ('aaa', 'a, a')
    """
    character = r"[\w\x80-\U0010ffff]"
    return re.sub(f"{character}+" if " " in text.strip() else character, "a", text)


@lru_cache(maxsize=4096)
def transitions(text: str) -> Set[str]:
    """Which kinds of character follow which.

    >>> sorted(transitions("[10♥]"))
    ['So ]', '[ a', '] end', 'a So', 'a a', 'start [']
    """
    return {f"{left} {right}" for left, right in pairwise(["start", *map(_kind, text), "end"])}


@cache
def _kind(character: str) -> str:
    return "a" if character.isalnum() else character if character.isascii() else category(character)


# What is known of one slot


GROWTH = 3  # How many times larger than the tests' inputs a generated one may be.
SHORT = 30  # Characters.
USUAL_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)


class Corpus:
    """The values that the tests put in one slot, or in one part of such a value."""

    def __init__(
        self, values: Sequence[Any], dictionary: Dictionary, is_a_part: bool = False
    ) -> None:
        self.values, self.dictionary, self.is_a_part = values, dictionary, is_a_part
        self._within: dict[object, Corpus] = {}

    @cached_property
    def texts(self) -> Sequence[str]:
        return list(unique(each for each in self.values if type(each) is str))

    @cached_property
    def similar(self) -> Sequence[Any]:
        """These values, the texts of the same shape, and the rest of their alphabets."""
        alike = (self.dictionary.texts.get(each, ()) for each in unique(map(shape, self.texts)))
        return [*self.values, *concat(alike), *concat(self.alphabets)]

    @cached_property
    def alphabets(self) -> Sequence[Sequence[str]]:
        """The code's alphabets that hold most of these values, or else the usual ones that do."""
        counts = Counter(each for each in self.values if type(each) is str)

        def fits(alphabet: Sequence[str], least: int) -> bool:
            held = [counts[each] for each in counts.keys() & alphabet]
            return len(held) >= least and 2 * sum(held) > len(self.values)

        own = [each for each in self.dictionary.alphabets if fits(each, least=2)]
        return own or [each for each in USUAL_ALPHABETS if fits(each, least=7)]

    @cached_property
    def distinct(self) -> Sequence[Any]:
        return sorted(unique(self.values, key=repr), key=repr)

    @cached_property
    def short_values(self) -> Set[str]:
        """As they are written."""
        return {text for text in map(repr, self.values) if len(text) <= SHORT}

    @cached_property
    def numbers(self) -> Sequence[float]:
        return [each for each in self.values if is_a_number(each)]

    @cached_property
    def _splits(self) -> list[Sequence[Any]]:
        """The parts of a sample of the values."""
        some = self.similar[:: len(self.similar) // 150 + 1]
        return [split.items for split in map(parts, some) if split]

    def within(self, place: tuple[int, int] | None = None) -> "Corpus":
        """The corpus of all the parts, or of those at a `place`: an index and a length.

        A length of 0 stands for any.
        """
        if place not in self._within:
            at, size = place or (0, -1)
            alike = (split for split in self._splits if size in (0, len(split)))
            placed = [split[at] for split in alike if -len(split) <= at < len(split)]
            items = placed or list(concat(self._splits))
            self._within[place] = Corpus(items, self.dictionary, is_a_part=True)
        return self._within[place]

    @cached_property
    def lengths(self) -> range:
        """The lengths that an input may have. If it always had one length, it keeps it."""
        seen = [len(split.items) for split in map(parts, self.distinct) if split] or [0]
        is_enough_to_tell = self.texts or (len(seen) > 1 and sum(seen) > 9)
        if is_enough_to_tell and min(seen) == max(seen) > 1:
            return range(seen[0], seen[0] + 1)
        return range(min(*seen, 1), GROWTH * max(seen) + 4)

    @cached_property
    def transitions(self) -> Set[str]:
        return {*self.dictionary.transitions, *mapcat(transitions, self.texts)}

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """A number in a list stays within those seen. Others may grow past the code's constants."""
        low, high = min(self.numbers, default=0), max(self.numbers, default=0)
        most = GROWTH * max([high, 40, *self.dictionary.numbers])
        return (low, high) if self.is_a_part else (min(low, 1), most)

    def admits(self, value: Any) -> bool:
        """Is this an input of the kind that the tests give?"""
        if is_a_number(value):
            return bool(self.bounds[0] <= value <= self.bounds[1])
        if not (split := parts(value)) or (self.is_a_part and is_atom(value)):
            return True
        size = len(split.items)
        if isinstance(value, str):
            return size in self.lengths and transitions(value) <= self.transitions
        places = ((at, size) if isinstance(value, tuple) else None for at in range(size))
        fits = (self.within(at).admits(item) for at, item in zip(places, split.items, strict=True))
        return size in self.lengths and all(fits)


def corpora_of(candidates: Sequence[Candidate], sources: Iterable[str]) -> dict[Slot, Corpus]:
    """A corpus for each slot of these seeds. `sources` give the dictionary its constants."""
    placed = [
        pair for each in candidates for pair in zip(each.template.slots, each.inputs, strict=True)
    ]
    accepted = (seed for seed in candidates if seed.template.check is not CheckKind.EXCEPTION)
    valid = concat(seed.inputs for seed in accepted)
    dictionary = _dictionary_of(valid, [node for source in sources for node in nodes(source)])
    slots = groupby(itemgetter(0), placed)
    return {
        slot: Corpus([value for _, value in pairs], dictionary) for slot, pairs in slots.items()
    }
