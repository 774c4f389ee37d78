"""Cards, and the ways in which people write them."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from reprlib import repr as quoted
from typing import NamedTuple

FACES = dict(enumerate("23456789TJQKA", start=2))
ACE = 14
SUITS = "cdhs"
SYMBOLS = "♣♦♥♠♧♢♡♤"
STYLES = "\ufe0e\ufe0f"  # Invisible marks: draw the symbol before me as text, or as an emoji.
PLAIN = str.maketrans(SYMBOLS, SUITS * 2, STYLES)
CARD = f"(?:10|[2-9TJQKA])[{SUITS}{SYMBOLS}][{STYLES}]?"


class Card(NamedTuple):
    value: int
    suit: str

    def __str__(self) -> str:
        return FACES[self.value] + self.suit


Cards = tuple[Card, ...]
DECK = {face + suit: Card(value, suit) for value, face in FACES.items() for suit in SUITS}


@lru_cache
def card(word: str) -> Card:
    """One card, however it is spelled.

    >>> card("10♥")
    Card(value=10, suit='h')
    """
    plain = word.translate(PLAIN).capitalize().replace("10", "T")
    if plain not in DECK:
        raise ValueError(f"{quoted(word)} is not a card: write a value and a suit, like As or 10♥")
    return DECK[plain]


def read(text: str, fewest: int, most: int) -> Cards:
    """The cards on a line, in the order written."""
    cards = distinct(words(text, CARD))
    if not fewest <= len(cards) <= most:
        wanted = fewest if fewest == most else f"{fewest} to {most}"
        raise ValueError(f"expected {wanted} cards, found {len(cards)}")
    return cards


def show(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def distinct(words: Iterable[str]) -> Cards:
    """A card for each word, and no card twice."""
    cards: Cards = ()
    for word in words:
        if card(word) in cards:
            raise ValueError(f"{quoted(word)} appears twice")
        cards += (card(word),)
    return cards


def words(text: str, pattern: str) -> list[str]:
    """A word for each card on a line. `pattern` is what one card looks like.

    >>> words("AsKd, 7h; joker", CARD)
    ['As', 'Kd', '7h', 'joker']
    """
    if text.lstrip().startswith("["):
        return json_strings(text)
    return [word for run in re.findall(r"[^\s,;]+", text) for word in unglued(run, pattern)]


@lru_cache
def unglued(run: str, pattern: str) -> tuple[str, ...]:
    """Cut AsKd in two. What is not all cards stays whole, so that a refusal can quote it."""
    pieces = tuple(re.findall(pattern, run, re.IGNORECASE))
    return pieces if "".join(pieces) == run else (run,)


def json_strings(text: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        items: list[str] = json.loads(text)
        if all(isinstance(item, str) for item in items):
            return items
    raise ValueError(f"{quoted(text)} is not a JSON array of strings")
