from kata.wild import hand


def test_cards_are_in_capitals_by_value_and_then_by_suit():
    assert hand("ks 10♦ 2c kc ah").cards == ("2C", "TD", "KC", "KS", "AH")


def test_the_cards_have_no_say_in_a_tie():
    assert hand("2C 4D 6H 8S JC") == hand("2D 4C 6S 8H JD")


def test_low_and_high_are_the_two_ends():
    dealt = hand('["4D", "2C", "JC", "6H", "8S"]')
    assert (dealt.low, dealt.high) == ("2C", "JC")


def test_the_ace_comes_first_in_a_five_high_straight():
    assert hand("2C 3D 4S 5H AH").cards == ("AH", "2C", "3D", "4S", "5H")


def test_a_joker_comes_last_and_is_never_the_high_card():
    dealt = hand("O 9H 6C TS 7D")
    assert dealt.cards == ("6C", "7D", "9H", "TS", "O")
    assert (dealt.low, dealt.high) == ("6C", "TS")


def test_with_nothing_but_jokers_they_are_low_and_high():
    dealt = hand("O O O O O")
    assert (dealt.cards, dealt.low, dealt.high) == (("O",) * 5, "O", "O")
