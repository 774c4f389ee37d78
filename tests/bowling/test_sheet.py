import pytest

from kata.bowling import Fault, draw, sheet


def test_a_sheet_has_the_totals_and_the_score():
    assert list(sheet("X 7/ 9-").rolls) == [10, 7, 3, 9, 0]
    assert list(sheet("X 7/ 9-").totals) == [20, 39, 48]
    assert sheet("X 7/ 9-").score is None
    assert sheet("9-" * 10).score == 90


def test_an_impossible_game_gives_its_fault_and_no_sheet():
    assert isinstance(sheet("X 65"), Fault)
    assert sheet("X 65").frame == 2


def test_a_sheet_has_ten_boxes_of_marks():
    assert list(sheet("10,7,3,9,0,4").marks) == ["X", "7/", "9-", "4", "", "", "", "", "", ""]


@pytest.mark.parametrize("tenth", ["XXX", "X7/", "X--", "5/5", "7/X", "9-"])
def test_the_tenth_box_holds_the_bonus_rolls(tenth):
    assert sheet("X" * 9 + tenth).marks[9] == tenth


def test_all_ten_after_a_miss_are_a_spare():
    assert sheet("0,10").marks[0] == "-/"
    assert sheet("10," * 10 + "0,10").marks[9] == "X-/"


def test_a_sheet_is_drawn_as_two_rows_of_ten_boxes():
    assert draw(sheet("X 7/ 9- X -8 8/ -6 X X")).splitlines() == [
        "|   X |  7/ |  9- |   X |  -8 |  8/ |  -6 |   X |   X |     |",
        "|  20 |  39 |  48 |  66 |  74 |  84 |  90 |     |     |     |",
    ]
