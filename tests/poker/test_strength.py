from kata.poker import strength

BEST_FIVE = {
    "2c 9d 4h Js 7c Kd 3h": "Kd Js 9d 7c 4h",
    "9c 9d 5h 5s 3c 3d Kh": "9c 9d 5h 5s Kh",
    "Ac 2d 3h 4s 5c 5d": "5c 4s 3h 2d Ac",
    "Ah Kh Qh Jh 9c 9d 9s": "9c 9d 9s Ah Kh",
    "5h 6h 7h 8h 9c Kh 2d": "Kh 8h 7h 6h 5h",
    "2d 4d 6d 8d Td Qd": "Qd Td 8d 6d 4d",
    "7c 7d 7h 4s 4c 4d Ah": "7c 7d 7h 4s 4c",
    "Ac Ad Ah As Kc Kd Kh": "Ac Ad Ah As Kc",
    "As Ks 6s 5s 4s 3s 2s": "6s 5s 4s 3s 2s",
}


def test_six_or_seven_cards_are_as_strong_as_their_best_five():
    for cards, five in BEST_FIVE.items():
        assert strength(cards) == strength(five)


def test_strength_reads_every_spelling_and_ignores_suit_names():
    assert strength("A♠,kd 10h7C 2s") == strength("Ah Kc Td 7s 2h")
