import pytest

from kata.wild import hand


def test_fours_are_wild_only_when_declared():
    assert str(hand("4C 4D KH KS KC").ranking) == "Full House"
    assert str(hand("4C 4D KH KS KC", wild=["4"]).ranking) == "Five of a Kind"


def test_a_wild_card_is_not_also_itself():
    dealt = hand("4C 4D 2H 9S KC", wild=["4"])
    assert (str(dealt.ranking), dealt.values) == ("Three of a Kind", (13, 13, 13, 9, 2))


def test_a_wild_card_is_shown_at_its_face_value():
    dealt = hand("KH 4D O KS 9C", wild=["4"])
    assert (dealt.cards, dealt.low) == (("4D", "9C", "KH", "KS", "O"), "4D")


def test_several_values_may_be_wild():
    assert hand("2C 10D 9H 9S KC", wild=["2", "10"]).values == (9, 9, 9, 9, 13)


def wild_cards(word):
    """Which of the twos, fours and jacks this word makes wild."""
    pack = [face + suit for face in "24J" for suit in "CDHS"]
    return [card for card in pack if hand(f"{card} O O O O", wild=[word]).grid.wilds == 5]


def test_one_card_may_be_wild():
    assert wild_cards("JH") == ["JH"]
    assert wild_cards("4s") == ["4S"]


def test_a_wild_ace_does_not_lead_a_five_high_straight():
    assert hand("AS AH 2C 3D 4S", wild=["AS"]).cards == ("AH", "2C", "3D", "4S", "AS")


def test_the_one_eyed_jacks_are_hearts_and_spades():
    assert wild_cards("One-Eyed-Jacks") == ["JH", "JS"]


def test_a_value_may_be_called_by_its_name():
    names = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
    for name, face in zip(names.split(), "23456789TJQKA", strict=True):
        assert hand(f"{face}C {face}D {face}H {face}S O", wild=[name]).grid.wilds == 5


def test_deuces_are_twos():
    assert wild_cards("Deuces") == ["2C", "2D", "2H", "2S"]


def test_an_unknown_word_is_refused_as_it_was_typed():
    with pytest.raises(ValueError, match=r"\bFurs\b"):
        hand("2C 4D 6H 8S JC", wild=["Furs"])
