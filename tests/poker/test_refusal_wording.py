"""The very words of our refusals. Any others would do as well, so these judge no learner."""

import re

import pytest

from kata.poker import best, card, hand


def refused(saying):
    return pytest.raises(ValueError, match=f"^{re.escape(saying)}$")


def test_a_refusal_quotes_the_mistake_and_says_what_would_be_right():
    with refused("'1s' is not a card: write a value and a suit, like As or 10♥"):
        card("1s")
    with refused("'A♠' appears twice"):
        hand("As Kd A♠ Jc 9s")
    with refused("expected 5 cards, found 4"):
        hand("As Kd Qh Jc")
    with refused("expected 5 to 7 cards, found 4"):
        best("As Kd Qh Jc")


def test_a_line_that_only_starts_like_json_is_refused():
    for line in ['["As", "Kd"', '["As", 10]', '[["As"]]']:
        with refused(f"'{line}' is not a JSON array of strings"):
            hand(line)


def test_a_huge_mistake_gets_a_short_message():
    for line in ["x" * 5000, "[" * 50_000]:
        with pytest.raises(ValueError, match=r"^.{20,100}$"):
            hand(line)
