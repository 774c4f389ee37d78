"""Poker with jokers and wild cards: a hand is a grid, and each ranking is a question."""

from kata.wild.hands import hand

__all__ = ["hand"]
