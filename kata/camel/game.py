"""A table of hands and bids, and what it wins."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from toolz import pipe

from kata.camel.rules import PART_1, Rules, strength


class Play(NamedTuple):
    hand: str
    bid: int


def ranked(plays: Iterable[Play], rules: Rules = PART_1) -> list[Play]:
    """Weakest first. Equal hands stay in the order they came in."""
    return sorted(plays, key=lambda play: strength(play.hand, rules))


def solve(plays: Iterable[Play], rules: Rules = PART_1) -> int:
    """The winnings of the whole table, under any rules.

    >>> solve([Play("KKKKK", 1), Play("23456", 10)])
    12
    """
    return pipe(plays, partial(ranked, rules=rules), winnings)


def winnings(ranking: Iterable[Play]) -> int:
    return sum(place * play.bid for place, play in enumerate(ranking, start=1))
