"""What can be said about five cards on their own."""

from collections.abc import Iterable

from toolz import frequencies, pipe


def hand_type(hand: str) -> tuple[int, ...]:
    """How many there are of each card.

    >>> hand_type("KTJJT")
    (2, 2, 1)
    """
    return pipe(hand, frequencies, dict.values, largest_first)


def largest_first(counts: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(counts, reverse=True))


def join_jokers(hand: str) -> str:
    """Turn each J into the most common other card, if there is one.

    >>> join_jokers("KTJJT"), join_jokers("JJJJJ")
    ('KTTTT', 'JJJJJ')
    """
    others = [card for card in hand if card != "J"]
    return hand.replace("J", max(hand, key=others.count))
