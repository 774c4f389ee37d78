"""Short deck: poker's six stages, and three more among them."""

from typing import NamedTuple

from toolz import pipe

from kata.poker.cards import ACE, Cards
from kata.poker.hands import Hand, group, parse, promote_flush, promote_straight, rank, sort, values
from kata.poker.rankings import Ranking

CHANGE_PLACES = {Ranking.FLUSH: Ranking.FULL_HOUSE, Ranking.FULL_HOUSE: Ranking.FLUSH}


class ShortHand(NamedTuple):
    place: int
    values: tuple[int, ...]
    ranking: Ranking


def short_deck(text: str) -> ShortHand:
    ranked = pipe(text, parse, sixes_and_up, sort, group, rank)
    return pipe(ranked, promote_straight, promote_ace_to_nine, promote_flush, place)


def sixes_and_up(cards: Cards) -> Cards:
    if min(cards).value < 6:
        raise ValueError(f"'{min(cards)}' is not in a short deck, which starts at six")
    return cards


def promote_ace_to_nine(hand: Hand) -> Hand:
    if hand.values != (ACE, 9, 8, 7, 6):
        return hand
    ace, *others = hand.cards
    return Hand(Ranking.STRAIGHT, values((*others, ace)), (*others, ace))


def place(hand: Hand) -> ShortHand:
    return ShortHand(CHANGE_PLACES.get(hand.ranking, hand.ranking), hand.values, hand.ranking)
