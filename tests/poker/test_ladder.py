from itertools import pairwise

from toolz import concat

from kata.poker import hand, strength

# The weakest and the strongest hand of each ranking, from the bottom up.
LADDER = [
    ("7c 5d 4h 3s 2c", "Ac Kd Qh Js 9c"),
    ("2c 2d 5h 4s 3c", "Ac Ad Kh Qs Jc"),
    ("3c 3d 2h 2s 4c", "Ac Ad Kh Ks Qc"),
    ("2c 2d 2h 4s 3c", "Ac Ad Ah Ks Qc"),
    ("5c 4d 3h 2s Ac", "Ac Kd Qh Js Tc"),
    ("7c 5c 4c 3c 2c", "Ad Kd Qd Jd 9d"),
    ("2c 2d 2h 3s 3c", "Ac Ad Ah Ks Kc"),
    ("2c 2d 2h 2s 3c", "Ac Ad Ah As Kc"),
    ("5h 4h 3h 2h Ah", "As Ks Qs Js Ts"),
]


def test_every_rung_beats_the_one_below():
    for weaker, stronger in pairwise(concat(LADDER)):
        assert hand(weaker) < hand(stronger)


def test_every_rung_has_its_label():
    assert [str(hand(weakest).ranking) for weakest, _ in LADDER] == [
        "High Card",
        "Pair",
        "Two Pair",
        "Three of a Kind",
        "Straight",
        "Flush",
        "Full House",
        "Four of a Kind",
        "Straight Flush",
    ]


def test_strength_climbs_the_same_ladder():
    for weaker, stronger in pairwise(concat(LADDER)):
        assert strength(weaker) < strength(stronger)
