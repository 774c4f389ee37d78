import json

from kata.poker import card, hand


def test_a_ten_may_be_written_10():
    assert card("10h") == card("Th")


def test_letter_case_does_not_matter():
    assert card("AS") == card("as") == card("aS") == card("As")


def test_a_suit_may_be_a_symbol():
    assert [card("A" + symbol).suit for symbol in "♣♦♥♠"] == ["c", "d", "h", "s"]


def test_a_suit_may_be_a_hollow_symbol():
    assert [card("A" + symbol).suit for symbol in "♧♢♡♤"] == ["c", "d", "h", "s"]


def test_a_symbol_may_be_styled_as_text_or_as_an_emoji():
    assert card("A♥\ufe0e") == card("A♥\ufe0f") == card("Ah")


def test_cards_may_be_separated_by_any_space_a_comma_or_a_semicolon():
    assert hand(" As,Kd; Qh\tJc\u00a09s ") == hand("As Kd Qh Jc 9s")


def test_cards_need_no_separator():
    assert hand("AsKD10♥\ufe0fj♧9s") == hand("As Kd Th Jc 9s")


def test_a_line_may_be_a_json_array():
    line = json.dumps(["A♠", "Kd", "Qh", "Jc", "9s"])
    assert hand(line) == hand(f" {line} ") == hand("As Kd Qh Jc 9s")
