"""Wild hands against the known counts, and against poker's own pipeline."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata import poker, wild

FACES = "23456789TJQKA"
SUITS = "CDHS"
PACK = [face + suit for face, suit in product(FACES, SUITS)]

COUNTS = {  # With one joker, with two jokers, and with deuces wild.
    "Five of a Kind": (13, 78, 672),
    "Straight Flush": (204, 624, 2_552),
    "Four of a Kind": (3_120, 9_360, 31_552),
    "Full House": (6_552, 9_360, 12_672),
    "Flush": (7_804, 11_388, 14_472),
    "Straight": (20_532, 34_704, 62_232),
    "Three of a Kind": (137_280, 232_968, 355_080),
    "Two Pair": (123_552, 123_552, 95_040),
    "Pair": (1_268_088, 1_437_936, 1_225_008),
    "High Card": (1_302_540, 1_302_540, 799_680),
}


def kinds(faces, size):
    """One set of cards of each kind, with the number of sets that are of that kind.

    Sets are of a kind when they have the same values, and either both or neither are of one suit.
    Nothing else about suits counts in poker. The suits of each sample are drawn by lot, and the
    property tests below hold hands with any suits to poker's verdict.
    """
    lot = Random(size)
    for values in combinations_with_replacement(faces, size):
        groups = Counter(values)
        every = prod(comb(4, count) for count in groups.values())
        suited = 4 if len(groups) == size else 0
        if suited:
            suit = lot.choice(SUITS)
            yield [face + suit for face in values], suited
        if every > suited:
            yield in_mixed_suits(groups, lot), every - suited


def in_mixed_suits(groups, lot):
    while True:
        cards = [face + suit for face, count in groups.items() for suit in lot.sample(SUITS, count)]
        if len({suit for _, suit in cards}) > 1:
            return cards


@cache
def labels(faces, wild_cards, words):
    """How many ways there are to each label, when these wild cards are made up to five."""
    tally = Counter()
    for cards, ways in kinds(faces, 5 - len(wild_cards)):
        tally[str(wild.hand(" ".join([*cards, *wild_cards]), words).ranking)] += ways
    return tally


@pytest.mark.parametrize(
    ("column", "faces", "wild_cards", "words", "total"),
    [
        (0, FACES, ("O",), (), comb(53, 5)),
        (1, FACES, ("O", "O"), (), comb(54, 5)),
        (2, FACES[1:], ("2C", "2D", "2H", "2S"), ("deuces",), comb(52, 5)),
    ],
    ids=["one joker", "two jokers", "deuces wild"],
)
def test_every_hand_is_counted_under_its_known_label(column, faces, wild_cards, words, total):
    tally = Counter()
    for held in range(len(wild_cards) + 1):
        for label, ways in labels(faces, wild_cards[:held], words).items():
            tally[label] += ways * comb(len(wild_cards), held)
    assert tally.total() == total
    assert tally == {label: counts[column] for label, counts in COUNTS.items()}


def judged(hand):
    return str(hand.ranking), hand.values


@cache
def by_poker(faces, suited):
    """Poker's verdict on five values, in one suit or not. Five alike is beyond it, and above it."""
    if len(set(faces)) == 1:
        value = FACES.index(faces[0]) + 2
        return (True, value), ("Five of a Kind", (value,) * 5)
    hand = poker.hand(" ".join(map(str.__add__, faces, "CCCCC" if suited else "CDHSC")))
    return (False, hand), judged(hand)


def best_substitution(naturals):
    """Try every value for every wild card, held or not, in the others' suit if that helps."""
    one_suit = len({suit for _, suit in naturals}) <= 1
    verdicts = []
    for choice in combinations_with_replacement(FACES, 5 - len(naturals)):
        faces = tuple(sorted([*choice, *(face for face, _ in naturals)]))
        verdicts.append(by_poker(faces, one_suit and len(set(faces)) == 5))
    return max(verdicts)[1]


# Cards from a whole pack seldom make much, so hands also come from one suit and from a few values.
PACKS = [PACK, PACK[2::4], PACK[:16] + PACK[-4:], PACK[-20:]]


def cards(fewest):
    from_pack = [st.sampled_from(pack) for pack in PACKS]
    return st.one_of(
        [st.lists(card, min_size=fewest, max_size=5, unique=True) for card in from_pack]
    )


DECLARED = {
    "deuces": {"2C", "2D", "2H", "2S"},
    "A": {"AC", "AD", "AH", "AS"},
    "one-eyed-jacks": {"JH", "JS"},
    "5H": {"5H"},
}


@settings(max_examples=200)
@given(cards(fewest=2), st.sets(st.sampled_from(sorted(DECLARED)), max_size=2))
def test_a_wild_hand_equals_its_best_substitution(dealt, words):
    naturals = [card for card in dealt if not any(card in DECLARED[word] for word in words)]
    text = " ".join(dealt + ["O"] * (5 - len(dealt)))
    assert judged(wild.hand(text, words)) == best_substitution(naturals)


def test_every_kind_of_hand_with_a_joker_equals_its_best_substitution():
    for size in range(1, 5):
        for naturals, _ in kinds(FACES, size):
            text = " ".join(naturals + ["O"] * (5 - size))
            assert judged(wild.hand(text)) == best_substitution(naturals), text


@given(st.lists(cards(fewest=5).map(" ".join), min_size=2, max_size=4))
def test_without_wild_cards_hands_order_as_in_poker(texts):
    for one, other in combinations(texts, 2):
        assert judged(wild.hand(one)) == judged(poker.hand(one))
        assert (wild.hand(one) < wild.hand(other)) == (poker.hand(one) < poker.hand(other))
        assert (wild.hand(one) == wild.hand(other)) == (poker.hand(one) == poker.hand(other))
