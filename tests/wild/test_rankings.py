import pytest

from kata.wild import hand


def label(text):
    return str(hand(text).ranking)


def test_five_unrelated_cards_are_a_high_card():
    assert label("2C 4D 6H 8S JC") == "High Card"


def test_two_marks_in_a_row_are_a_pair():
    assert label("8C 3D 8H KS 5C") == "Pair"


def test_two_such_rows_are_two_pair():
    assert label("8C 3D 8H KS 3C") == "Two Pair"


def test_larger_groups():
    assert label("8C 8D 8H KS 3C") == "Three of a Kind"
    assert label("3C 3D 3H KS KC") == "Full House"
    assert label("8C 8D 8H 8S 3C") == "Four of a Kind"


@pytest.mark.parametrize("suit", "CDHS")
def test_five_marks_in_a_column_are_a_flush(suit):
    flush = hand(" ".join(face + suit for face in "72A9J"))
    assert (str(flush.ranking), flush.values) == ("Flush", (14, 11, 9, 7, 2))


def test_four_of_a_suit_are_nothing():
    assert label("7H 2H AH 9H JS") == "High Card"


def test_five_rows_running_are_a_straight():
    assert label("5C 6D 7H 8S 9C") == "Straight"
    assert hand("TC JD QH KS AC").values == (14, 13, 12, 11, 10)


def test_an_ace_may_be_low():
    assert label("AH 2C 3D 4S 5H") == "Straight"
    assert hand("AH 2C 3D 4S 5H").values == (5, 4, 3, 2, 14)


def test_a_straight_does_not_wrap_round():
    assert label("KH AC 2D 3S 4H") == "High Card"


def test_a_straight_in_one_column_is_a_straight_flush():
    assert label("5H 6H 7H 8H 9H") == "Straight Flush"
    assert hand("AH 2H 3H 4H 5H").values == (5, 4, 3, 2, 14)
