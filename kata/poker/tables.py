"""The fast way to rank cards: add them up, and look the sum up.

Its tables know no poker. They start empty, and remember what the pipeline says.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations, cycle
from typing import NamedTuple

from kata.poker.cards import DECK, FACES, SUITS, read, show
from kata.poker.hands import hand
from kata.poker.rankings import Ranking

# A tally is one integer that counts everything about some cards at once. At its low end, each
# value has a digit in base 5. Above those, each suit and each card has a digit in base 16.
VALUE_UNIT = {value: 5**value for value in FACES}
VALUE_DIGITS = 16**9 - 1
UNIT = {name: 16**place for place, name in enumerate([*SUITS, *DECK], start=9)}
TALLY = {name: VALUE_UNIT[card.value] + UNIT[card.suit] + UNIT[name] for name, card in DECK.items()}

# With a head start, a digit reaches 8 on a suit's fifth card, or on a card's second showing.
EACH_SUIT = sum(UNIT[suit] for suit in SUITS)
EACH_CARD = sum(UNIT[name] for name in DECK)
HEAD_START = 3 * EACH_SUIT + 6 * EACH_CARD
FLUSH = 8 * EACH_SUIT
MISDEAL = 8 * EACH_CARD


class Strength(NamedTuple):
    ranking: Ranking
    values: tuple[int, ...]


def strength(text: str) -> Strength:
    """A value for five to seven cards that orders as their best five do.

    >>> strength("As Ad 7h 7c 2s") > strength("Ks Kd Qh Jc 9s 4d 2c")
    True
    """
    names = text.split()
    tally = HEAD_START
    try:
        for name in names:  # `sum` is slower, and the benchmark on seven cards has little to spare.
            tally += TALLY[name]
    except KeyError:
        tally = MISDEAL
    if tally & MISDEAL or not 5 <= len(names) <= 7:
        return strength(show(read(text, 5, 7)))  # Respelled plainly, or refused.
    if tally & FLUSH:
        return suited(names, max(SUITS, key=text.count))
    return unsuited(tally & VALUE_DIGITS)


def suited(names: Iterable[str], suit: str) -> Strength:
    """A flush leaves too few cards for a full house or four of a kind: only its suit matters."""
    flush = sorted(name for name in names if suit in name)
    return max(map(ranked, combinations(flush, 5)))


@cache
def unsuited(tally: int) -> Strength:
    """With no flush, only values matter. Above five cards, leave out the one least missed."""
    counts = {value: count for value, unit in VALUE_UNIT.items() if (count := tally // unit % 5)}
    if sum(counts.values()) > 5:
        return max([unsuited(tally - VALUE_UNIT[value]) for value in counts])
    faces = "".join(FACES[value] * count for value, count in counts.items())
    return ranked(tuple(face + suit for face, suit in zip(faces, cycle(SUITS))))


@cache
def ranked(five: tuple[str, ...]) -> Strength:
    found = hand(" ".join(five))
    return Strength(found.ranking, found.values)
