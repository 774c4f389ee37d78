"""A board that folds into no cube is refused, with the cause."""

import pytest

from kata.cube import fold, folded


def refusal(board):
    try:
        folded(board)
    except ValueError as error:
        return str(error)
    pytest.fail("it was folded")


@pytest.mark.parametrize("tiles", [5, 12, 25])
def test_the_tiles_must_make_six_squares(tiles):
    assert str(tiles) in refusal(["." * tiles])


@pytest.mark.parametrize("net", [" ......", " .../ ...", " ..../ .  .", " ./..../     ."])
def test_six_faces_must_close_up(net):
    assert refusal(net.split("/"))


@pytest.mark.parametrize(
    "board",
    [
        ["  ..", "  ..", "........", "........", "  ..", "   .."],
        [" ..", " ..", "........", "........", "  ..", "  .."],
        ["  " + "." * 24],
    ],
    ids=["a row has slipped", "a face has slipped", "the last row is missing"],
)
def test_the_faces_must_be_in_line(board):
    assert refusal(board)


def test_walls_and_trailing_spaces_put_no_face_out_of_line():
    assert fold(["  .#  ", "  ..", "#.......", "......##", "  ..", "  #.  "]) == fold(
        [" .", "....", " ."]
    )


@pytest.mark.parametrize(
    "board",
    [["...", "..."], ["..", "  ..", "........", "........", "  ..", "  .."]],
    ids=["faces of 1", "faces of 2"],
)
def test_a_top_row_at_the_margin_may_have_lost_its_indent(board):
    assert "indent" in refusal(board)
