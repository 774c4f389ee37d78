import pytest

from kata.camel import parse


def refusal(line):
    try:
        play = parse(line)
    except ValueError as error:
        return str(error)
    pytest.fail(f"accepted as {play}")


def test_a_hand_is_five_cards():
    assert refusal("32t3 765") == "'32t3' is not a hand: use five of 23456789TJQKA"
    assert refusal("32T3KK 765") == "'32T3KK' is not a hand: use five of 23456789TJQKA"


def test_a_strange_card_is_refused():
    assert refusal("32X3K 765") == "'32X3K' is not a hand: use five of 23456789TJQKA"


@pytest.mark.parametrize("bid", ["-5", "7.5", "1_000", "lots"])
def test_a_bid_is_a_whole_number_of_zero_or_more(bid):
    assert refusal(f"32T3K {bid}") == f"'{bid}' is not a bid: use a whole number, 0 or more"


def test_a_missing_bid_is_refused():
    assert refusal("32T3K") == "'32T3K' needs both a hand and a bid, as in '32T3K 765'"


def test_a_third_word_is_refused():
    assert refusal("32T3K 1,000") == "'000' is a word too many: give one hand and one bid"


@pytest.mark.parametrize("line", ["{}", "{} 765", "32T3K {}", "32T3K 765 {}"])
def test_a_huge_word_is_quoted_in_short(line):
    assert len(refusal(line.format("K" * 5000))) < 100


def test_a_bid_has_at_most_a_thousand_digits():
    assert parse("32T3K " + "9" * 1000).bid == 10**1000 - 1
    assert refusal("32T3K " + "9" * 1001).endswith("9' is too long a bid: use 1000 digits at most")
