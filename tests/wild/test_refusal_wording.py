"""The very words of our refusals. Any others would do as well, so these judge no learner."""

import pytest

from kata.wild import hand


def test_a_refusal_says_what_would_be_right():
    with pytest.raises(ValueError, match=r"^'2C 3C O O O O': expected 5 cards, found 6$"):
        hand("2C 3C O O O O")
    message = "'Furs' cannot be wild: name a value such as 4 or fours, a card, or one-eyed-jacks"
    with pytest.raises(ValueError, match=f"^{message}$"):
        hand("2C 4D 6H 8S JC", wild=["Furs"])
