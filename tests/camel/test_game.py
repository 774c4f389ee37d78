from kata.camel import PART_1, PART_2, Play, Rules, parse, ranked, solve

EXAMPLE = ["32T3K 765", "T55J5 684", "KK677 28", "KTJJT 220", "QQQJA 483"]


def test_a_hand_alone_wins_its_bid():
    assert solve([Play(hand="32T3K", bid=765)]) == 765


def test_each_bid_is_multiplied_by_its_place_from_the_weakest():
    assert solve([Play("KKKKK", 1), Play("23456", 100), Play("AA234", 10)]) == 123


def test_equal_hands_keep_their_input_order():
    rich, poor, weak = Play("KK677", 10), Play("KK677", 1), Play("23456", 100)
    assert ranked([rich, poor, weak]) == [weak, rich, poor]


def test_a_higher_bid_does_not_buy_a_better_place():
    assert solve([Play("KK677", 10), Play("KK677", 1)]) == 12


def test_the_example_wins_6440():
    assert solve(map(parse, EXAMPLE)) == 6440


def test_the_example_wins_5905_with_jokers():
    assert solve(map(parse, EXAMPLE), PART_2) == 5905


def test_jokers_change_the_ranking():
    jokers, aces = Play("KTJJT", 1), Play("AAA23", 1)
    assert ranked([jokers, aces], PART_2) == [aces, jokers]


def test_a_third_game_is_one_more_function():
    def pictures_are_alike(hand):
        return hand.replace("J", "K").replace("Q", "K")

    royal = Rules(PART_1.order, pictures_are_alike)
    assert solve([Play("JQKQJ", 1), Play("AAAA2", 10)], royal) == 12
