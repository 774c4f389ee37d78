import pytest

from kata.wild import hand


def ranked(text):
    return str(hand(text).ranking), hand(text).values


def test_a_joker_waits_beside_the_grid():
    grid = hand("8C 8D 3H KS O").grid
    assert (sum(map(sum, grid.rows)), grid.wilds) == (4, 1)


def test_a_joker_joins_a_pair():
    assert ranked("8C 8D 3H KS O") == ("Three of a Kind", (8, 8, 8, 13, 3))


@pytest.mark.parametrize(
    ("text", "label", "values"),
    [
        ("2C 5D 9H KS O", "Pair", (13, 13, 9, 5, 2)),
        ("8C 8D 3H 3S O", "Full House", (8, 8, 8, 3, 3)),
        ("6C 7D 9H TS O", "Straight", (10, 9, 8, 7, 6)),
        ("2C 3D 4H 5S O", "Straight", (6, 5, 4, 3, 2)),
        ("JC QD KH AS O", "Straight", (14, 13, 12, 11, 10)),
    ],
)
def test_a_joker_makes_the_best_of_a_hand(text, label, values):
    assert ranked(text) == (label, values)


def test_a_joker_completes_a_flush_as_its_ace():
    assert ranked("KH 9H 7H 2H O") == ("Flush", (14, 13, 9, 7, 2))


def test_a_joker_completes_a_straight_flush():
    assert ranked("3H 4H 5H 7H O") == ("Straight Flush", (7, 6, 5, 4, 3))


def test_a_flush_never_holds_a_value_twice():
    assert ranked("AH 9H 7H 2H O") == ("Flush", (14, 13, 9, 7, 2))


def test_a_joker_may_copy_a_card_that_is_held():
    assert ranked("2C 2D 2H 2S O") == ("Five of a Kind", (2, 2, 2, 2, 2))


def test_five_of_a_kind_beats_a_royal_flush():
    assert hand("2C 2D 2H 2S O") > hand("TS JS QS KS AS")


def test_two_jokers_fill_two_holes():
    assert ranked("5C 7D 9H O O") == ("Straight", (9, 8, 7, 6, 5))
    assert ranked("KH 9H 2H O O") == ("Flush", (14, 13, 12, 9, 2))
    assert ranked("KC 9D 2H O O") == ("Three of a Kind", (13, 13, 13, 9, 2))


def test_three_jokers_make_at_least_four_of_a_kind():
    assert ranked("2H 9H O O O") == ("Four of a Kind", (9, 9, 9, 9, 2))
    assert ranked("5C 6D O O O") == ("Four of a Kind", (6, 6, 6, 6, 5))
    assert ranked("5H 6H O O O") == ("Straight Flush", (9, 8, 7, 6, 5))


def test_five_jokers_are_five_aces():
    assert ranked("O O O O O") == ("Five of a Kind", (14, 14, 14, 14, 14))
