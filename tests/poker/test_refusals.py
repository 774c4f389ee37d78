"""Bad input raises a ValueError that names the culprit, in any words."""

import pytest

from kata.poker import best, card, hand, player, strength


def refused(naming):
    return pytest.raises(ValueError, match=naming)


def test_a_word_that_is_no_card_is_quoted_as_typed():
    for word in ["1s", "kx", "AsX"]:
        with refused(naming=word):
            card(word)


def test_nothing_on_a_line_is_skipped_or_guessed():
    for word in ["joker", "Ace", "2c3x"]:
        with refused(naming=word):
            hand(f"As,Kd;Qh Jc 9s {word}")


def test_a_card_twice_is_refused_however_it_is_spelled():
    with refused(naming="As|A♠"):
        hand("As Kd A♠ Jc 9s")


def test_a_hand_is_exactly_five_cards():
    with refused(naming="4"):
        hand("As Kd Qh Jc")
    with refused(naming="6"):
        hand("As Kd Qh Jc 9s 8s")


def test_the_best_five_come_from_five_to_seven_cards():
    with refused(naming="4"):
        best("As Kd Qh Jc")


def test_a_folded_player_must_still_hold_real_cards():
    with refused(naming="5x"):
        player("9h 5x")


def test_a_player_with_eight_cards_has_not_folded_but_cheated():
    with refused(naming="8"):
        player("As Ks Qs Js Ts 9s 7s 6s")


def test_strength_is_as_strict_as_the_pipeline():
    for line, culprit in [
        ("As Kd Qh Jc 9x", "9x"),
        ("As Kd Qh Jc As", "As"),
        ("As Kd Qh Jc", "4"),
        ("As Kd Qh Jc 9s 7d 6h 5c", "8"),
    ]:
        with refused(naming=culprit):
            strength(line)
