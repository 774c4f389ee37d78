"""From a line of text to a ranked hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from toolz import mapcat

from kata.poker.cards import ACE, Card, Cards
from kata.poker.rankings import Ranking
from kata.wild.declared import named
from kata.wild.grids import Grid, Values, lay_out
from kata.wild.questions import WildRanking, best
from kata.wild.reading import read

FIVE_HIGH = (5, 4, 3, 2, ACE)


@dataclass(frozen=True, order=True)
class Hand:
    """Hands compare by ranking, then by values."""

    ranking: Ranking | WildRanking
    values: Values
    grid: Grid = field(compare=False)
    cards: tuple[str, ...] = field(compare=False)

    @property
    def low(self) -> str:
        return self.cards[0]

    @property
    def high(self) -> str:
        return next((card for card in reversed(self.cards) if card != "O"), "O")


def hand(text: str, wild: Iterable[str] = ()) -> Hand:
    """Rank five cards. Jokers are wild, and so is every card that a word in `wild` names.

    >>> print(hand("8C 8D 3H 3S O").ranking)
    Full House
    >>> print(hand("4C 4D KH KS KC", wild=["fours"]).ranking)
    Five of a Kind
    """
    declared = set(mapcat(named, wild))
    cards = read(text)
    naturals = tuple(card for card in cards if card not in declared)
    grid = lay_out(naturals)
    ranking, values = best(grid)
    low_aces = [card for card in naturals if card.value == ACE and values == FIVE_HIGH]
    return Hand(ranking, values, grid, spread(cards, low_aces))


def spread(cards: Cards, leading: list[Card]) -> tuple[str, ...]:
    in_order = sorted(cards, key=lambda card: (card not in leading, card))
    return tuple(str(card).upper() for card in in_order) + ("O",) * (5 - len(cards))
