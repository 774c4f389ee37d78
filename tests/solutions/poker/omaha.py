"""Omaha: exactly two held cards, and exactly three from the board."""

from itertools import combinations, product

from kata.poker.cards import read, show
from kata.poker.hands import Hand, hand


def omaha(held: str, board: str) -> Hand:
    """Any held card meets any board card in some hand, so `hand` refuses one that is in both."""
    choices = product(combinations(read(held, 4, 4), 2), combinations(read(board, 3, 5), 3))
    return max(hand(show(two + three)) for two, three in choices)
