from kata.bowling import read


def test_a_mark_is_a_roll():
    assert list(read("X9-0345")) == [10, 9, 0, 0, 3, 4, 5]


def test_a_spare_is_whatever_was_left():
    assert list(read("7/X2/")) == [7, 3, 10, 2, 8]


def test_spaces_bars_and_letter_case_mean_nothing():
    assert list(read(" | x | 7 / |\t9- ")) == [10, 7, 3, 9, 0]


def test_commas_separate_pin_counts():
    assert list(read("10, 7,3 ,0")) == [10, 7, 3, 0]


def test_pin_counts_may_be_a_json_array():
    assert list(read(" [10, 7, 3] ")) == [10, 7, 3]
    assert list(read("[10]")) == [10]
    assert list(read("[]")) == []


def test_a_spreadsheet_may_have_saved_the_line():
    assert list(read("10;7;3")) == [10, 7, 3]
    assert list(read("10\t7\t3")) == [10, 7, 3]
    assert list(read('7,"/",X,,,')) == [7, 3, 10]
