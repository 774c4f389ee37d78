from kata.bowling import read, report, sheet


def test_each_sheet_is_filed_under_its_line():
    lines = ["# Friday", "X 7/", "", "  ", "9- 34", "  # late start"]
    assert report(lines).sheets == {2: sheet("X 7/"), 5: sheet("9- 34")}


def test_every_impossible_game_gets_a_complaint():
    night = report(["X X 65", "9- 34", "Q", "", "# the end"])
    first, second = night.complaints
    assert first.startswith("line 1, frame 3")
    assert second.startswith("line 3, frame 1")
    assert read("Q").reason in second
    assert list(night.sheets) == [2]


def test_a_row_of_empty_cells_is_no_game_and_a_broken_cell_is_no_remark():
    night = report([",,,", "; ;", "#", "#REF!,7,3"])
    assert not night.sheets
    assert [complaint[:6] for complaint in night.complaints] == ["line 4"]
