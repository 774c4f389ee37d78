"""Every five-card hand, and properties of any five to seven cards."""

import json
from collections import Counter
from itertools import combinations, combinations_with_replacement, cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kata.poker import best, hand, strength

FACES = "23456789TJQKA"
SUITS = "cdhs"
DECK = [face + suit for face in FACES for suit in SUITS]

PUBLISHED = {
    "Straight Flush": 40,
    "Four of a Kind": 624,
    "Full House": 3_744,
    "Flush": 5_108,
    "Straight": 10_200,
    "Three of a Kind": 54_912,
    "Two Pair": 123_552,
    "Pair": 1_098_240,
    "High Card": 1_302_540,
}


def dealt_from(deck):
    return st.lists(st.sampled_from(deck), min_size=5, max_size=7, unique=True)


# A whole deck rarely deals a good hand, so some decks are stacked.
deals = st.one_of(
    dealt_from(DECK),
    dealt_from([name for name in DECK if name[0] in "2KA"]),
    dealt_from([name for name in DECK if name[1] == "h" or name[0] == "9"]),
    dealt_from([name for name in DECK if name[0] in "A234567" and name[1] in "cs"]),
)


def by_pipeline(names):
    """The best five, found with no help from the tables."""
    return max(hand(" ".join(five)) for five in combinations(names, 5))


def compared(left, right):
    return left < right, left == right, left > right


def outcome(rank, text):
    try:
        found = rank(text)
    except ValueError as error:
        return str(error)
    return found.ranking, found.values


def test_all_hands_fall_into_the_published_counts_and_7462_strengths():
    census = Counter(map(strength, map(" ".join, combinations(DECK, 5))))
    labels = Counter()
    for found, count in census.items():
        labels[str(found.ranking)] += count
    assert labels == PUBLISHED
    assert census.total() == 2_598_960
    assert len(census) == 7_462


def test_the_7462_kinds_of_hand_are_in_the_same_order_by_strength_as_by_the_pipeline():
    mixed = [
        " ".join(map(str.__add__, faces, cycle(SUITS)))
        for faces in combinations_with_replacement(FACES, 5)
        if len(set(faces)) > 1
    ]
    flushes = [" ".join(face + "h" for face in faces) for faces in combinations(FACES, 5)]
    kinds = mixed + flushes
    assert len(set(map(hand, kinds))) == 7_462
    assert sorted(kinds, key=strength) == sorted(kinds, key=hand)


@given(deals, deals)
def test_strength_orders_five_to_seven_cards_as_the_pipeline_does(one, other):
    fast = compared(strength(" ".join(one)), strength(" ".join(other)))
    assert fast == compared(by_pipeline(one), by_pipeline(other))


@given(deals)
def test_strength_and_best_find_the_five_that_the_pipeline_would(names):
    text, expected = " ".join(names), by_pipeline(names)
    assert strength(text) == (expected.ranking, expected.values)
    assert best(text) == expected
    assert set(map(str, best(text).cards)) <= set(names)


@given(deals, st.data())
def test_the_order_of_the_cards_never_matters(names, data):
    shuffled = data.draw(st.permutations(names))
    assert strength(" ".join(shuffled)) == strength(" ".join(names))
    assert by_pipeline(shuffled) == by_pipeline(names)


@given(deals, st.permutations(SUITS))
def test_the_names_of_the_suits_never_matter(names, suits):
    renamed = [face + suits[SUITS.index(suit)] for face, suit in names]
    assert strength(" ".join(renamed)) == strength(" ".join(names))
    assert by_pipeline(renamed) == by_pipeline(names)


@given(deals, st.data())
def test_spelling_never_matters(names, data):
    signs = {"c": "cC♣♧", "d": "dD♦♢", "h": "hH♥♡", "s": "sS♠♤"}

    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    words = [
        one_of(face, face.lower(), face.replace("T", "10"))
        + one_of(*signs[suit])
        + one_of("", "\ufe0e", "\ufe0f")
        for face, suit in names
    ]
    join = one_of(json.dumps, *(gap.join for gap in ["", " ", "\t", "\u00a0", ", ", ";"]))
    assert strength(join(words)) == strength(" ".join(names))


def test_no_number_of_repeats_overflows_into_an_answer():
    for repeats in range(2, 40):
        for others in ["", "Kd Qh Jc"]:
            with pytest.raises(ValueError, match="'As' appears twice"):
                strength("As " * repeats + others)


@given(st.lists(st.sampled_from([*DECK[:12], *' ,;[]"\\10xß♥\ufe0f\x1c\ud800'])))
def test_any_text_gets_the_same_answer_or_the_same_refusal_on_both_paths(pieces):
    for text in "".join(pieces), " ".join(pieces):
        assert outcome(strength, text) == outcome(best, text)
