import re

import pytest

from kata.poker import best, card, hand, player, strength

ADVICE = "is not a card: write a value and a suit, like As or 10♥"


def refused(message):
    return pytest.raises(ValueError, match=f"^{re.escape(message)}$")


def test_a_word_that_is_no_card_is_quoted_as_typed():
    for word in ["1s", "kx", "A", "AsX", ""]:
        with refused(f"'{word}' {ADVICE}"):
            card(word)


def test_nothing_on_a_line_is_skipped_or_guessed():
    for word in ["joker", "Ace", "2c3x"]:
        with refused(f"'{word}' {ADVICE}"):
            hand(f"As,Kd;Qh Jc 9s {word}")


def test_a_card_twice_is_refused_however_it_is_spelled():
    with refused("'A♠' appears twice"):
        hand("As Kd A♠ Jc 9s")


def test_a_hand_is_exactly_five_cards():
    with refused("expected 5 cards, found 4"):
        hand("As Kd Qh Jc")
    with refused("expected 5 cards, found 6"):
        hand("As Kd Qh Jc 9s 8s")


def test_a_line_that_only_starts_like_json_is_refused():
    for line in ['["As", "Kd"', '["As", 10]', '[["As"]]']:
        with refused(f"'{line}' is not a JSON array of strings"):
            hand(line)


def test_a_huge_mistake_gets_a_short_message():
    for line in ["x" * 5000, "[" * 50_000]:
        with pytest.raises(ValueError, match=r"^.{20,100}$"):
            hand(line)


def test_the_best_five_come_from_five_to_seven_cards():
    with refused("expected 5 to 7 cards, found 4"):
        best("As Kd Qh Jc")


def test_a_folded_player_must_still_hold_real_cards():
    with refused(f"'5x' {ADVICE}"):
        player("9h 5x")


def test_a_player_with_eight_cards_has_not_folded_but_cheated():
    with refused("expected 1 to 7 cards, found 8"):
        player("As Ks Qs Js Ts 9s 8s 7s")


def test_strength_is_as_strict_as_the_pipeline():
    for line, message in [
        ("As Kd Qh Jc 9x", f"'9x' {ADVICE}"),
        ("As Kd Qh Jc As", "'As' appears twice"),
        ("As Kd Qh Jc", "expected 5 to 7 cards, found 4"),
        ("As Kd Qh Jc 9s 8d 7h 6c", "expected 5 to 7 cards, found 8"),
    ]:
        with refused(message):
            strength(line)
