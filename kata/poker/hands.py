"""Five cards in, a hand out, in six stages."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from toolz import concat, partitionby, pipe

from kata.poker.cards import ACE, Card, Cards, read
from kata.poker.rankings import Ranking

Groups = tuple[Cards, ...]


SHAPES = {
    (1, 1, 1, 1, 1): Ranking.HIGH_CARD,
    (2, 1, 1, 1): Ranking.PAIR,
    (2, 2, 1): Ranking.TWO_PAIR,
    (3, 1, 1): Ranking.THREE_OF_A_KIND,
    (3, 2): Ranking.FULL_HOUSE,
    (4, 1): Ranking.FOUR_OF_A_KIND,
}
IN_ONE_SUIT = {Ranking.HIGH_CARD: Ranking.FLUSH, Ranking.STRAIGHT: Ranking.STRAIGHT_FLUSH}


@dataclass(frozen=True, order=True)
class Hand:
    """Hands compare by ranking, then by values. Suits never break a tie."""

    ranking: Ranking
    values: tuple[int, ...]
    cards: Cards = field(compare=False)


def hand(text: str) -> Hand:
    """Rank five cards.

    >>> print(hand("9c Kd 9s Kh Ks").ranking)
    Full House
    """
    return pipe(text, parse, sort, group, rank, promote_straight, promote_flush)


def parse(text: str) -> Cards:
    return read(text, 5, 5)


def sort(cards: Cards) -> Cards:
    """By value, high first."""
    return tuple(sorted(cards, reverse=True))


def group(cards: Cards) -> Groups:
    """Equal values together, larger groups first. Groups of one size keep their order."""
    groups = partitionby(lambda card: card.value, cards)
    return tuple(sorted(groups, key=len, reverse=True))


def rank(groups: Groups) -> Hand:
    """From the sizes of the groups alone."""
    cards = tuple(concat(groups))
    return Hand(SHAPES[tuple(map(len, groups))], values(cards), cards)


def promote_straight(hand: Hand) -> Hand:
    """Five values in a row. The ace may be low, and is then the last card."""
    if hand.values == (ACE, 5, 4, 3, 2):
        ace_last = hand.cards[1:] + hand.cards[:1]
        return Hand(Ranking.STRAIGHT, values(ace_last), ace_last)
    if hand.ranking is Ranking.HIGH_CARD and hand.values[0] - hand.values[-1] == 4:
        return replace(hand, ranking=Ranking.STRAIGHT)
    return hand


def promote_flush(hand: Hand) -> Hand:
    """Five cards of one suit never hold a pair, so only two rankings can be promoted."""
    return replace(hand, ranking=IN_ONE_SUIT[hand.ranking]) if is_flush(hand.cards) else hand


def is_flush(cards: Iterable[Card]) -> bool:
    return len({card.suit for card in cards}) == 1


def values(cards: Cards) -> tuple[int, ...]:
    return tuple(card.value for card in cards)
