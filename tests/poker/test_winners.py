from kata.poker import player, winners

BOARD = "Ks Qd 9d 7c 4h"


def holding(two):
    return player(f"{two} {BOARD}")


def test_the_best_hand_still_in_the_game_wins():
    pair, straight, folded = holding("Kh 2c"), holding("Jh Tc"), player("Ac Ad Ah As Ks")
    assert winners([pair, straight, folded]) == [straight]


def test_aces_beat_twos_though_both_are_called_a_pair():
    aces, twos = holding("Ac Ah"), holding("2c 2h")
    assert winners([twos, aces]) == [aces]


def test_a_kicker_wins_the_pot():
    ace_kicker, jack_kicker = holding("Kh Ac"), holding("Kd Jc")
    assert winners([ace_kicker, jack_kicker]) == [ace_kicker]


def test_the_pot_is_split_when_only_the_sixth_card_differs():
    one, other = holding("Kh 3c"), holding("Kd 2c")
    assert winners([one, other]) == [one, other]


def test_nobody_wins_when_all_have_folded():
    assert winners([player("9h 5s"), player("Ac Ad")]) == []
