from itertools import permutations

from kata.poker import hand


def test_ace_high_beats_king_high():
    assert hand("2c 5d As 9h 7c") > hand("Kd Qs Jh 9c 8d")


def test_the_next_card_settles_a_tie():
    assert hand("Ac 3d Js 5h 7c") > hand("Ac 9d 8s 7h 5c")


def test_suits_never_break_a_tie():
    assert hand("As Jd 7h 5c 3c") == hand("Ah Jc 7d 5s 3s")


def test_a_pair_of_twos_beats_ace_high():
    assert hand("2c 2d 5h 4s 3c") > hand("As Kd Qh Jc 9s")


def test_the_higher_pair_wins_whatever_lies_beside_it():
    assert hand("3c 3d 6h 5s 4c") > hand("2c 2d Ah Ks Qc")


def test_equal_pairs_go_to_the_last_kicker():
    assert hand("8c 8d Ah 6s 3c") > hand("8h 8s 2c 6d Ac")


def test_the_order_of_the_cards_never_matters():
    for words in permutations(["8c", "8d", "Ah", "6s", "3c"]):
        assert hand(" ".join(words)) == hand("8c 8d Ah 6s 3c")


def test_the_worst_two_pair_beats_a_pair_of_aces():
    assert hand("3c 3d 2h 2s 4c") > hand("Ac Ad Kh Qs Jc")


def test_two_pair_goes_by_top_pair_then_bottom_pair_then_kicker():
    assert hand("Kc Kd 2h 2s 3c") > hand("Qc Qd Jh Js Ac")
    assert hand("Kc Kd 4h 4s 2c") > hand("Kh Ks 3h 3s Ac")
    assert hand("Kc Kd 4h 4s 6c") > hand("Kh Ks 4c 4d 5c")


def test_three_twos_beat_aces_and_kings():
    assert hand("2c 2d 2h 4s 3c") > hand("Ac Ad Kh Ks Qc")


def test_a_full_house_beats_three_aces():
    assert hand("2c 2d 2h 3s 3c") > hand("Ac Ad Ah Ks Qc")


def test_a_full_house_goes_by_its_three_before_its_pair():
    assert hand("3c 3d 3h 2s 2c") > hand("2c 2d 2h As Ac")


def test_four_twos_beat_the_best_full_house():
    assert hand("2c 2d 2h 2s 3c") > hand("Ac Ad Ah Ks Kc")


def test_a_straight_beats_three_aces():
    assert hand("6c 5d 4h 3s 2c") > hand("Ac Ad Ah Ks Qc")


def test_a_pair_that_spans_four_is_only_a_pair():
    assert hand("8c 8d 7h 5s 4c") < hand("9c 9d 4h 3s 2c")


def test_an_ace_can_start_a_straight():
    assert hand("Ah 2c 3d 4s 5h") > hand("Ac Ad Ah Ks Qc")


def test_the_wheel_is_the_lowest_straight():
    assert hand("Ah 2c 3d 4s 5h") < hand("2c 3d 4s 5h 6h")


def test_a_straight_never_wraps_round():
    assert hand("Qc Kd Ah 2s 3c") < hand("2c 2d 5h 4s 3c")


def test_the_worst_flush_beats_the_best_straight():
    assert hand("7h 5h 4h 3h 2h") > hand("As Kd Qh Jc Ts")


def test_flushes_go_to_the_last_card_whatever_their_suit():
    assert hand("Ac Jc 8c 5c 3c") > hand("As Js 8s 5s 2s")


def test_a_straight_flush_beats_four_aces():
    assert hand("6h 5h 4h 3h 2h") > hand("Ac Ad Ah As Kc")


def test_the_wheel_in_one_suit_is_the_lowest_straight_flush():
    assert hand("Ac Ad Ah As Kc") < hand("Ah 2h 3h 4h 5h") < hand("2s 3s 4s 5s 6s")


def test_a_hand_holds_its_cards_in_the_order_that_counts():
    assert [card.value for card in hand("9c Kd 2s 9h 5c").cards] == [9, 9, 13, 5, 2]
    assert [card.value for card in hand("Ah 2c 3d 4s 5h").cards] == [5, 4, 3, 2, 14]


def test_equal_hands_are_one_in_a_set():
    assert len({hand("As Jd 7h 5c 3c"), hand("Ah Jc 7d 5s 3s")}) == 1


def test_a_ranking_prints_as_its_label():
    assert str(hand("3c 3d 2h 2s 4c").ranking) == "Two Pair"
