import pytest

from kata.camel import Play, parse


def test_a_line_is_a_hand_and_a_bid():
    assert parse("32T3K 765") == Play("32T3K", 765)


@pytest.mark.parametrize("line", ["32T3K,765", "32T3K; 765", " 32T3K\t765 "])
def test_commas_semicolons_and_tabs_separate_too(line):
    assert parse(line) == Play("32T3K", 765)


@pytest.mark.parametrize("line", ["32t3k 765", "32103K 765"])
def test_a_hand_has_one_spelling_once_it_is_read(line):
    assert parse(line) == Play("32T3K", 765)


def test_a_bid_may_be_zero():
    assert parse("32T3K 0") == Play("32T3K", 0)
