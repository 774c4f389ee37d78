from kata.poker import best, hand, player


def test_the_best_five_of_seven_cards_make_the_hand():
    assert best("Kc 9s Ks Kd 9d 3c 6d") == hand("Kc Ks Kd 9s 9d")


def test_a_third_pair_is_a_poor_kicker():
    assert best("9c 9d 5h 5s 3c 3d Kh") == hand("9c 9d 5h 5s Kh")


def test_two_threes_of_a_kind_make_a_full_house():
    assert best("7c 7d 7h 4s 4c 4d Ah") == hand("7c 7d 7h 4s 4c")


def test_a_straight_and_a_flush_need_not_be_a_straight_flush():
    assert best("5h 6h 7h 8h 9c Kh 2d") == hand("Kh 8h 7h 6h 5h")


def test_five_or_six_cards_have_a_best_five_too():
    assert best("As Kd Qh Jc 9s") == hand("As Kd Qh Jc 9s")
    assert best("As Kd Qh Jc 9s Ts") == hand("As Kd Qh Jc Ts")


def test_a_player_with_seven_cards_shows_a_label():
    assert player("Kc 9s Ks Kd 9d 3c 6d").label == "Full House"


def test_a_player_with_fewer_than_seven_cards_has_folded():
    assert player("Ac Qc Ks Kd 9d 3c").label is None
    assert player("9h 5s").label is None


def test_a_player_may_fold_on_a_single_card():
    assert player("9h").label is None
