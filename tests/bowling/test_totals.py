from kata.bowling import totals


def test_each_frame_shows_the_total_so_far():
    rolls = [10, 7, 3, 9, 0, 10, 0, 8, 8, 2, 0, 6, 10, 10, 10, 8, 1]
    assert list(totals(rolls)) == [20, 39, 48, 66, 74, 84, 90, 120, 148, 167]


def test_a_frame_has_no_total_until_it_is_played():
    assert list(totals([])) == []
    assert list(totals([3, 4, 5])) == [7]


def test_a_total_waits_for_its_bonus():
    assert list(totals([6, 4])) == []
    assert list(totals([6, 4, 3])) == [13]
    assert list(totals([10, 10])) == []
    assert list(totals([10, 10, 3])) == [23]
