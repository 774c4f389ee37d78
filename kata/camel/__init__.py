"""Camel Cards, from Advent of Code 2023, day 7: two sets of rules, one `solve`."""

from kata.camel.game import Play, ranked, solve
from kata.camel.hands import hand_type, join_jokers
from kata.camel.reading import parse
from kata.camel.rules import PART_1, PART_2, Rules, strength

__all__ = [
    "PART_1",
    "PART_2",
    "Play",
    "Rules",
    "hand_type",
    "join_jokers",
    "parse",
    "ranked",
    "solve",
    "strength",
]
