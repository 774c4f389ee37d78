"""The very words of our refusals. Any others would do as well, so these judge no learner."""

import re

import pytest

from kata.camel import parse

ENDINGS = {
    "32X3K 765": "'32X3K' is not a hand: use five of 23456789TJQKA",
    "32T3K lots": "'lots' is not a bid: use a whole number, 0 or more",
    "32T3K": "'32T3K' needs both a hand and a bid, as in '32T3K 765'",
    "32T3K 1,000": "'000' is a word too many: give one hand and one bid",
    "32T3K " + "9" * 1001: "9' is too long a bid: use 1000 digits at most",
}


def test_a_refusal_says_what_would_be_right():
    for line, ending in ENDINGS.items():
        with pytest.raises(ValueError, match=f"{re.escape(ending)}$"):
            parse(line)
