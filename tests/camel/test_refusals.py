import pytest

from kata.camel import parse


def refusal(line):
    try:
        play = parse(line)
    except ValueError as error:
        return str(error)
    pytest.fail(f"accepted as {play}")


def test_a_hand_is_five_cards():
    assert "32t3" in refusal("32t3 765")
    assert "32T3KK" in refusal("32T3KK 765")


def test_a_strange_card_is_refused():
    assert "32X3K" in refusal("32X3K 765")


@pytest.mark.parametrize("bid", ["-5", "7.5", "1_000", "lots"])
def test_a_bid_is_a_whole_number_of_zero_or_more(bid):
    assert bid in refusal(f"32T3K {bid}")


def test_a_missing_bid_is_refused():
    assert "KK677" in refusal("KK677")


def test_a_third_word_is_refused():
    assert "000" in refusal("32T3K 1,000")


@pytest.mark.parametrize("line", ["{}", "{} 765", "32T3K {}", "32T3K 765 {}"])
def test_a_huge_word_is_quoted_in_short(line):
    assert len(refusal(line.format("K" * 5000))) < 200


def test_a_bid_has_at_most_a_thousand_digits():
    assert parse("32T3K " + "9" * 1000).bid == 10**1000 - 1
    assert "999" in refusal("32T3K " + "9" * 1001)
