import pytest

from kata.wild import hand


@pytest.mark.parametrize(
    ("text", "culprit"),
    [("TC JC QC KC", "4"), ("8C 9C TC JC QC KC", "6"), ("2C 3C 4C 5C 2C", "2C")],
)
def test_a_hand_is_five_different_cards(text, culprit):
    with pytest.raises(ValueError, match=culprit):
        hand(text)


@pytest.mark.parametrize("joker", ["o", "joker", "JOKER", "🃏", "🃏\ufe0f"])
def test_a_joker_has_several_spellings(joker):
    assert hand(f"2C {joker} 3C{joker}4C").cards == ("2C", "3C", "4C", "O", "O")


def test_jokers_count_towards_the_five_and_the_refusal_quotes_the_hand():
    with pytest.raises(ValueError, match="2C 3C O O O O"):
        hand("2C 3C O O O O")
