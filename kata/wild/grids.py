"""A hand as a picture: the whole pack laid out, with a mark on each card held."""

from typing import NamedTuple

from kata.poker.cards import FACES, SUITS, Cards

Values = tuple[int, ...]


class Grid(NamedTuple):
    """A row for each value from two to ace, a column for each suit, and the wild cards beside."""

    rows: tuple[tuple[bool, ...], ...]
    wilds: int

    def held(self, value: int) -> int:
        return sum(self.rows[value - 2])

    def columns(self) -> list[list[int]]:
        """The values held in each suit."""
        return [[value for value in FACES if self.rows[value - 2][n]] for n in range(len(SUITS))]

    def can_make(self, values: Values) -> bool:
        """Are there enough wild cards for those of these values that are not held?"""
        holes = sum(max(0, values.count(value) - self.held(value)) for value in set(values))
        return holes <= self.wilds


def lay_out(cards: Cards) -> Grid:
    """The grid of a hand's natural cards. Whatever is short of five is wild."""
    rows = tuple(tuple((value, suit) in cards for suit in SUITS) for value in FACES)
    return Grid(rows, wilds=5 - len(cards))
