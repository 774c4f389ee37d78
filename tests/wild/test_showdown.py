from kata.wild import hand


def test_values_run_from_the_largest_group_down():
    assert hand("KS 3C 3D KC 3H").values == (3, 3, 3, 13, 13)
    assert hand("8C 8D KC 8H 8S").values == (8, 8, 8, 8, 13)


def test_among_equal_groups_the_higher_value_comes_first():
    assert hand("8C 3D 8H KS 5C").values == (8, 8, 13, 5, 3)
    assert hand("8C 3D 8H KS 3C").values == (8, 8, 3, 3, 13)
    assert hand("8C 3D 8H KS 8D").values == (8, 8, 8, 13, 3)
    assert hand("2C 4D 6H 8S AC").values == (14, 8, 6, 4, 2)


def test_hands_compare_by_ranking_and_then_by_values():
    assert hand("2C 2D 3H 4S 5C") > hand("AC KD QH JS 9C")
    assert hand("8C 8D KH 4S 3C") > hand("8H 8S QH JS TC")


def test_suits_never_break_a_tie():
    assert hand("8C 8D KH 4S 3C") == hand("8H 8S KD 4C 3D")
    assert len({hand("8C 8D KH 4S 3C"), hand("8H 8S KD 4C 3D")}) == 1


def test_a_hand_with_a_joker_ties_with_the_real_thing():
    assert hand("6C 7D 9H TS O") == hand("6C 7D 8D 9H TS")
