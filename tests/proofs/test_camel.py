"""Every Camel Cards hand, against rules written out the slow way."""

from collections import Counter
from itertools import combinations_with_replacement, product

from hypothesis import given
from hypothesis import strategies as st

from kata.camel import PART_1, PART_2, Play, hand_type, solve

CARDS = "23456789TJQKA"
TYPES = [(1, 1, 1, 1, 1), (2, 1, 1, 1), (2, 2, 1), (3, 1, 1), (3, 2), (4, 1), (5,)]


def grade(hand):
    return TYPES.index(tuple(sorted(Counter(hand).values(), reverse=True)))


def best_grade(hand):
    """Try every card for every joker, each joker on its own."""
    others = "".join(hand).replace("J", "")
    choices = combinations_with_replacement(CARDS, 5 - len(others))
    return max(grade(others + "".join(choice)) for choice in choices)


def test_the_joker_rule_gives_the_best_type_of_any_substitution_for_every_hand():
    # The slow search counts cards and ignores their order, so one search serves every order.
    best = {cards: best_grade(cards) for cards in combinations_with_replacement(sorted(CARDS), 5)}
    hands = ["".join(cards) for cards in product(CARDS, repeat=5)]
    wrong = [
        hand for hand in hands if hand_type(PART_2.joker(hand)) != TYPES[best[tuple(sorted(hand))]]
    ]
    assert len(hands) == 371_293
    assert wrong == []


def winnings_by_counting(plays, judge, order):
    """Without sorting: a place is one more than the hands that are weaker, or equal and earlier."""
    keys = [(judge(hand), *map(order.index, hand), n) for n, (hand, _) in enumerate(plays)]
    places = [1 + sum(other < key for other in keys) for key in keys]
    return sum(place * play.bid for place, play in zip(places, plays, strict=True))


hands = st.text("2TJA", min_size=5, max_size=5)
tables = st.lists(st.builds(Play, hands, st.integers(0, 999)), max_size=8)


@given(tables)
def test_both_parts_pay_each_bid_for_every_hand_that_it_beats(plays):
    assert solve(plays, PART_1) == winnings_by_counting(plays, grade, CARDS)
    assert solve(plays, PART_2) == winnings_by_counting(plays, best_grade, "J23456789TQKA")
