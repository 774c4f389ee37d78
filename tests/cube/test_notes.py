"""From the text of the notes to a board and a path."""

import pytest

from kata.cube import RIGHT, Pose, parse, walk


def test_the_notes_are_a_board_an_empty_line_and_a_path():
    assert parse("..#\n...\n\n2R1\n") == (["..#", "..."], "2R1")


def test_the_top_row_keeps_its_indent():
    assert parse("  .\n...\n\n1\n") == (["  .", "..."], "1")


def test_empty_lines_and_spaces_that_mean_nothing_are_ignored():
    assert parse("\n  . \r\n...\r\n \r\n\r\n 1R \r\n\r\n") == (["  .", "..."], "1R")


def refusal(text):
    with pytest.raises(ValueError, match=r"line \d") as caught:
        parse(text)
    return str(caught.value)


@pytest.mark.parametrize(("row", "word"), [(".@#", "@"), ("10R5", "10R5")])
def test_a_strange_tile_is_refused(row, word):
    message = refusal(f"\n..\n{row}\n\n1")
    assert "line 3" in message
    assert word in message


@pytest.mark.parametrize(
    "text",
    ["\n\n", "\n ##\n..\n\n1", ".\n.\n.\n\n", ".\n\n1R\n2L\n3", ".\n\n1R\n\n2L"],
    ids=["no board", "no start", "no path", "a broken path", "two paths"],
)
def test_the_notes_need_a_board_a_start_and_one_path(text):
    assert refusal(text)


@pytest.mark.parametrize("word", ["5r3", "-4", "1_0"])
def test_a_strange_move_is_refused(word):
    assert "line 3" in refusal(f"..\n\n2L{word}R")


def test_a_distance_may_have_a_thousand_digits():
    assert walk(*parse("..\n\n" + "9" * 1000)) == Pose(0, 1, RIGHT)


@pytest.mark.parametrize(
    "text",
    ["x" * 5000, ".\n\n" + "9" * 1001, ".\n\n1\n" + "R" * 5000],
    ids=["tile", "move", "extra line"],
)
def test_a_long_word_is_cut_short(text):
    assert len(refusal(text)) < 200
