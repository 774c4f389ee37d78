"""What is known of an input: the values that the tests have put in its place."""

import string
from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from operator import itemgetter
from typing import Any

from toolz import concat, groupby, mapcat, unique

from kata.dojo.examples.parts import is_a_number, is_atom, parts
from kata.dojo.examples.questions import Looks, Question, Slot
from kata.dojo.examples.stock import Stock, joints, nodes, outline, stock_of

GROWTH = 3  # How many times larger than any seen a fair input may be.
USUAL_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)


class Kin:
    def __init__(self, values: Sequence[Any], stock: Stock, is_a_part: bool = False) -> None:
        self.values, self.stock, self.is_a_part = values, stock, is_a_part
        self._within: dict[object, Kin] = {}

    @cached_property
    def texts(self) -> Sequence[str]:
        return list(unique(each for each in self.values if type(each) is str))

    @cached_property
    def lookalikes(self) -> Sequence[Any]:
        """These values, texts that look like them, and the rest of their alphabets."""
        alike = (self.stock.texts.get(each, ()) for each in unique(map(outline, self.texts)))
        return [*self.values, *concat(alike), *concat(self.alphabets)]

    @cached_property
    def alphabets(self) -> Sequence[Sequence[str]]:
        """Those of the code's that hold most of these values. Failing that, a usual one may."""
        texts = [each for each in self.values if type(each) is str]

        def fits(alphabet: Sequence[str], least: int) -> bool:
            if len(held := {*alphabet}.intersection(self.texts)) < least:
                return False
            return 2 * sum(map(held.__contains__, texts)) > len(self.values)

        own = [each for each in self.stock.alphabets if fits(each, least=2)]
        return own or [each for each in USUAL_ALPHABETS if fits(each, least=7)]

    @cached_property
    def distinct(self) -> Sequence[Any]:
        return sorted(unique(self.values, key=repr), key=repr)

    @cached_property
    def numbers(self) -> Sequence[float]:
        return [each for each in self.values if is_a_number(each)]

    @cached_property
    def _cuts(self) -> list[Sequence[Any]]:
        """The parts of a few hundred values, which stand for them all."""
        some = self.lookalikes[:: len(self.lookalikes) // 150 + 1]
        return [cut.items for cut in map(parts, some) if cut]

    def within(self, place: tuple[int, int] | None = None) -> "Kin":
        """The kin of any part, or of the part at a position: among so many, or among any if 0."""
        if place not in self._within:
            at, size = place or (0, -1)
            alike = (cut for cut in self._cuts if size in (0, len(cut)))
            placed = [cut[at] for cut in alike if -len(cut) <= at < len(cut)]
            items = placed or list(concat(self._cuts))
            self._within[place] = Kin(items, self.stock, is_a_part=True)
        return self._within[place]

    @cached_property
    def lengths(self) -> range:
        """What always had one length keeps it."""
        seen = [len(cut.items) for cut in map(parts, self.distinct) if cut] or [0]
        is_enough_to_tell = self.texts or (len(seen) > 1 and sum(seen) > 9)
        if is_enough_to_tell and min(seen) == max(seen) > 1:
            return range(seen[0], seen[0] + 1)
        return range(min(*seen, 1), GROWTH * max(seen) + 4)

    @cached_property
    def joints(self) -> Set[str]:
        return {*self.stock.joints, *mapcat(joints, self.texts)}

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """A number in a list stays among those seen. Others may grow as the code's constants."""
        low, high = min(self.numbers, default=0), max(self.numbers, default=0)
        most = GROWTH * max([high, 40, *self.stock.numbers])
        return (low, high) if self.is_a_part else (min(low, 1), most)

    def admits(self, value: Any) -> bool:
        """Is this an input of the kind that the tests give?"""
        if is_a_number(value):
            return bool(self.bounds[0] <= value <= self.bounds[1])
        if not (cut := parts(value)) or (self.is_a_part and is_atom(value)):
            return True
        size = len(cut.items)
        if isinstance(value, str):
            return size in self.lengths and (value in self.values or joints(value) <= self.joints)
        places = ((at, size) if isinstance(value, tuple) else None for at in range(size))
        fits = (self.within(at).admits(item) for at, item in zip(places, cut.items, strict=True))
        return size in self.lengths and all(fits)


def kins_of(questions: Sequence[Question], sources: Iterable[str]) -> dict[Slot, Kin]:
    """The code's own constants are a guide too."""
    placed = [pair for each in questions for pair in zip(each.form.slots, each.inputs, strict=True)]
    sound = (v for q in questions if q.form.looks is not Looks.FOR_A_REFUSAL for v in q.inputs)
    stock = stock_of(sound, [node for source in sources for node in nodes(source)])
    slots = groupby(itemgetter(0), placed)
    return {slot: Kin([value for _, value in pairs], stock) for slot, pairs in slots.items()}
