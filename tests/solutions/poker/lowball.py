"""Ace-to-five lowball: the pipeline without its promotions, and upside down."""

from itertools import combinations
from typing import NamedTuple

from toolz import pipe

from kata.poker.cards import ACE, Card, Cards, read
from kata.poker.hands import Hand, group, rank, sort
from kata.poker.rankings import Ranking


class Low(NamedTuple):
    lowness: tuple[int, ...]
    ranking: Ranking


def lowball(text: str) -> Low:
    fives = combinations(read(text, 5, 7), 5)
    return max(pipe(five, aces_low, sort, group, rank, upside_down) for five in fives)


def aces_low(cards: Cards) -> Cards:
    return tuple(Card(1, card.suit) if card.value == ACE else card for card in cards)


def upside_down(hand: Hand) -> Low:
    return Low(tuple(-number for number in (hand.ranking, *hand.values)), hand.ranking)
