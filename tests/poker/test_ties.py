"""Within a ranking, which hand wins. In each list, every hand beats the next."""

from itertools import pairwise

from kata.poker import hand


def upsets(hands):
    """The neighbours that are not in order, best first."""
    return [(one, other) for one, other in pairwise(hands) if not hand(one) > hand(other)]


def test_high_cards_go_card_by_card():
    best_first = [
        "Ac 6d 4h 3s 2c",
        "Kc Qd 6h 4s 3c",
        "Kc Jd Th 5s 4c",
        "Kc Jd 9h 8s 5c",
        "Kc Jd 9h 7s 6c",
        "Kc Jd 9h 7s 5c",
    ]
    assert upsets(best_first) == []


def test_pairs_go_by_the_pair_then_kicker_by_kicker():
    best_first = [
        "9c 9d 4h 3s 2c",
        "8c 8d Ah 3s 2c",
        "8c 8d Kh Qs 3c",
        "8c 8d Kh Js Tc",
        "8c 8d Kh Js 9c",
    ]
    assert upsets(best_first) == []


def test_threes_go_by_the_three_then_kicker_by_kicker():
    best_first = ["9c 9d 9h 3s 2c", "8c 8d 8h As 3c", "8c 8d 8h Ks Qc", "8c 8d 8h Ks Jc"]
    assert upsets(best_first) == []


def test_full_houses_and_fours_go_by_the_big_group_then_the_small():
    full_houses = ["9c 9d 9h 2s 2c", "8c 8d 8h As Ac", "8c 8d 8h Ks Kc"]
    assert upsets(full_houses) == []
    fours = ["9c 9d 9h 9s 2c", "8c 8d 8h 8s Ac", "8c 8d 8h 8s Kc"]
    assert upsets(fours) == []


def test_flushes_go_card_by_card_and_straights_by_their_top():
    flushes = [
        "Ac 6c 4c 3c 2c",
        "Kc Qc 6c 4c 3c",
        "Kc Jc Tc 5c 4c",
        "Kc Jc 9c 8c 5c",
        "Kc Jc 9c 7c 6c",
        "Kc Jc 9c 7c 5c",
    ]
    assert upsets(flushes) == []
    straights = ["Ac Kd Qh Js Tc", "Kc Qd Jh Ts 9c", "7c 6d 5h 4s 3c", "6c 5d 4h 3s 2c"]
    assert upsets(straights) == []
    straight_flushes = ["Ac Kc Qc Jc Tc", "Ks Qs Js Ts 9s", "6h 5h 4h 3h 2h"]
    assert upsets(straight_flushes) == []


def test_suits_break_no_tie_in_any_ranking():
    other_suits = str.maketrans("cdhs", "shdc")
    for text in [
        "8c 8d Ah 6s 3c",
        "8c 8d 6h 6s 3c",
        "8c 8d 8h 6s 3c",
        "6c 5d 4h 3s 2c",
        "Kc Jc 9c 7c 5c",
        "8c 8d 8h 3s 3c",
        "8c 8d 8h 8s 3c",
        "6c 5c 4c 3c 2c",
    ]:
        assert hand(text) == hand(text.translate(other_suits))
