from itertools import pairwise

from kata.camel import hand_type, join_jokers


def test_five_equal_cards_are_one_group_of_five():
    assert hand_type("AAAAA") == (5,)


def test_equal_cards_count_together_wherever_they_lie():
    assert hand_type("AA8AA") == (4, 1)


def test_the_largest_group_comes_first():
    assert hand_type("23332") == (3, 2)


def test_the_seven_types_are_in_order():
    weakest_first = ["23456", "A23A4", "23432", "TTT98", "23332", "AA8AA", "AAAAA"]
    for weaker, stronger in pairwise(weakest_first):
        assert hand_type(weaker) < hand_type(stronger)


def test_a_joker_joins_the_most_common_card():
    assert join_jokers("KTJTT") == "KTTTT"


def test_jokers_join_another_card_even_when_they_outnumber_it():
    assert join_jokers("JJJ22") == "22222"


def test_five_jokers_stay_as_they_are():
    assert join_jokers("JJJJJ") == "JJJJJ"
