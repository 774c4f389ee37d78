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
    with pytest.raises(ValueError, match=r"^line ") as caught:
        parse(text)
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("..\n.o#\n\n1", "line 2: 'o'"),
        ("\n\t..\n\n1", "line 2: '\\t'"),
        ("..\n10R5", "line 2: '10R5'"),
    ],
)
def test_a_strange_tile_is_refused(text, where):
    advice = "use '.', '#' or a space, and leave an empty line before the path"
    assert refusal(text) == f"{where} is not a tile: {advice}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "line 1: there is no board"),
        ("\n ##\n..\n\n1", "line 2: the top row has no open tile to start on"),
        (".\n.\n.\n\n", "line 3: the board must be followed by an empty line and a path"),
        (".\n\n1R\n2L\n3", "line 4: '2L' comes after the path, which must be one line"),
        (".\n\n1R\n\n2L", "line 5: '2L' comes after the path, which must be one line"),
    ],
)
def test_the_notes_need_a_board_a_start_and_one_path(text, message):
    assert refusal(text) == message


@pytest.mark.parametrize("word", ["5r3", "-4", "1_0"])
def test_a_strange_move_is_refused(word):
    advice = "use L, R or a whole number of up to 1000 digits"
    assert refusal(f"..\n\n2L{word}R") == f"line 3: '{word}' is not a move: {advice}"


def test_a_distance_may_have_a_thousand_digits():
    assert walk(*parse("..\n\n" + "9" * 1000)) == Pose(0, 1, RIGHT)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("x" * 20, "line 1: '" + "x" * 20 + "' is"),
        ("x" * 21, "line 1: '" + "x" * 20 + "'... is"),
        (".\n\n" + "9" * 1001, "line 3: '" + "9" * 20 + "'... is"),
        (".\n\n1\n" + "R" * 5000, "line 4: '" + "R" * 20 + "'... comes"),
    ],
    ids=["just fits", "tile", "move", "extra line"],
)
def test_a_long_word_is_cut_short(text, shown):
    assert refusal(text).startswith(shown)
