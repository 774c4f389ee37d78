from kata.bowling import score


def game(*frames):
    """These frames, and then gutter balls to the end of the tenth."""
    return [pins for frame in frames for pins in frame] + [0, 0] * (10 - len(frames))


def test_a_gutter_game_scores_nothing():
    assert score([0] * 20) == 0


def test_every_pin_counts():
    assert score([1] * 20) == 20


def test_a_spare_earns_the_next_roll():
    assert score(game([6, 4], [3, 0])) == (10 + 3) + 3


def test_ten_pins_across_two_frames_are_no_spare():
    assert score(game([0, 6], [4, 3])) == 6 + 7


def test_nine_and_a_miss_earn_nothing():
    assert score([9, 0] * 10) == 90


def test_a_strike_earns_the_next_two_rolls():
    assert score(game([10], [3, 4])) == (10 + 3 + 4) + 7


def test_twelve_strikes_make_300():
    assert score([10] * 12) == 300


def test_a_spare_in_the_tenth_earns_one_more_roll():
    assert score([5] * 21) == 150


def test_an_unfinished_game_has_no_score():
    assert score([10] * 11) is None
    assert score([0] * 19) is None
    assert score([]) is None
