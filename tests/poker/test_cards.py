from kata.poker import card, is_flush


def test_a_two_is_worth_two():
    assert card("2c").value == 2


def test_a_nine_is_worth_nine():
    assert card("9c").value == 9


def test_ten_jack_queen_king_and_ace_count_on_from_nine():
    words = ["Tc", "Jc", "Qc", "Kc", "Ac"]
    assert [card(word).value for word in words] == [10, 11, 12, 13, 14]


def test_a_card_has_a_suit():
    assert [card(word).suit for word in ["Qc", "Qd", "Qh", "Qs"]] == ["c", "d", "h", "s"]


def test_five_hearts_are_a_flush():
    assert is_flush([card(word) for word in ["Ah", "Jh", "8h", "4h", "2h"]])


def test_one_spade_spoils_a_flush():
    assert not is_flush([card(word) for word in ["Ah", "Jh", "8h", "4h", "2s"]])


def test_a_card_prints_as_it_is_written():
    words = [face + suit for face in "23456789TJQKA" for suit in "cdhs"]
    assert [str(card(word)) for word in words] == words
