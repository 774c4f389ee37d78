"""From a line of text to a play."""

import re
from reprlib import repr as quoted

from kata.camel.game import Play
from kata.camel.rules import CARDS

WORD = re.compile(r"[^\s,;]+")
MOST_DIGITS = 1000  # Python will not read or print a number of more than 4,300.


def parse(line: str) -> Play:
    """Read a hand and a bid, or raise a ValueError that quotes what is wrong.

    >>> parse("32t3k, 765")
    Play(hand='32T3K', bid=765)
    """
    match WORD.findall(line):
        case [hand, bid]:
            return Play(read_hand(hand), read_bid(bid))
        case [_, _, extra, *_]:
            raise ValueError(f"{quoted(extra)} is a word too many: give one hand and one bid")
        case _:
            raise ValueError(f"{quoted(line)} needs both a hand and a bid, as in '32T3K 765'")


def read_hand(word: str) -> str:
    hand = word.upper().replace("10", "T")
    if len(hand) != 5 or any(card not in CARDS for card in hand):
        raise ValueError(f"{quoted(word)} is not a hand: use five of {CARDS}")
    return hand


def read_bid(word: str) -> int:
    if not word.isdecimal():
        raise ValueError(f"{quoted(word)} is not a bid: use a whole number, 0 or more")
    if len(word) > MOST_DIGITS:
        raise ValueError(f"{quoted(word)} is too long a bid: use {MOST_DIGITS} digits at most")
    return int(word)
