"""Which hand beats which."""

from collections.abc import Callable
from typing import NamedTuple

from toolz import identity

from kata.camel.hands import hand_type, join_jokers

CARDS = "23456789TJQKA"


class Rules(NamedTuple):
    """The cards from weakest to strongest, and what a hand turns into before it gets its type."""

    order: str
    joker: Callable[[str], str]


PART_1 = Rules(CARDS, identity)
PART_2 = Rules("J23456789TQKA", join_jokers)


def strength(hand: str, rules: Rules = PART_1) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A sort key: the type, then the cards in the order dealt."""
    return hand_type(rules.joker(hand)), tuple(map(rules.order.index, hand))
