"""Poker hands, ranked by one pipeline."""

from kata.poker.cards import card
from kata.poker.hands import hand, is_flush
from kata.poker.holdem import best, player, report, winners
from kata.poker.tables import strength

__all__ = ["best", "card", "hand", "is_flush", "player", "report", "strength", "winners"]
