"""The cards on a line."""

import re
from reprlib import repr as quoted

from kata.poker.cards import CARD, STYLES, Cards, distinct, words

JOKER = f"O|joker|🃏[{STYLES}]?"


def read(text: str) -> Cards:
    """The cards of a hand of five, without its jokers."""
    found = words(text, f"{CARD}|{JOKER}")
    cards = distinct(word for word in found if not re.fullmatch(JOKER, word, re.IGNORECASE))
    if len(found) != 5:
        raise ValueError(f"{quoted(text)}: expected 5 cards, found {len(found)}")
    return cards
