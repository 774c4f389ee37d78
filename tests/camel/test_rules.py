from itertools import pairwise

from kata.camel import PART_1, PART_2, Rules, strength


def test_the_better_type_wins_whatever_the_cards():
    assert strength("22345") > strength("AKQJT")


def test_the_first_card_dealt_breaks_a_tie():
    assert strength("33332") > strength("2AAAA")


def test_the_next_card_decides_when_the_first_are_equal():
    assert strength("77888") > strength("77788")


def test_a_king_beats_a_ten():
    assert strength("KK677") > strength("KTJJT")


def test_the_cards_run_from_two_to_ace():
    for weaker, stronger in pairwise("23456789TJQKA"):
        assert strength(weaker * 5) < strength(stronger * 5)


def test_a_joker_improves_the_type_in_part_two_only():
    assert strength("KTJJT", PART_1) < strength("AAA23", PART_1)
    assert strength("KTJJT", PART_2) > strength("AAA23", PART_2)


def test_a_joker_breaks_no_tie_as_the_card_it_stands_for():
    assert strength("JKKK2", PART_2) < strength("QQQQ2", PART_2)


def test_a_joker_is_the_weakest_card_in_a_tie():
    for weaker, stronger in pairwise("J23456789TQKA"):
        assert strength(weaker * 5, PART_2) < strength(stronger * 5, PART_2)


def test_rules_are_a_card_order_and_a_joker_function():
    assert (PART_1.order, PART_1.joker("KTJJT")) == ("23456789TJQKA", "KTJJT")
    assert (PART_2.order, PART_2.joker("KTJJT")) == ("J23456789TQKA", "KTTTT")


def test_new_rules_need_no_new_code():
    ace_low = Rules(order="A23456789TJQK", joker=lambda hand: hand)
    assert strength("AAAAA", ace_low) < strength("22222", ace_low)
