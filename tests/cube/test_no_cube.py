"""A board that folds into no cube is refused, with the cause."""

import pytest

from kata.cube import fold, folded


def refusal(board):
    with pytest.raises(ValueError, match=r"^the ") as caught:
        folded(board)
    return str(caught.value)


@pytest.mark.parametrize("tiles", [5, 12, 25])
def test_the_tiles_must_make_six_squares(tiles):
    assert refusal(["." * tiles]) == f"the number of tiles, {tiles}, is not 6 times a square"


@pytest.mark.parametrize("net", [" ......", " .../ ...", " ..../ .  .", " ./..../     ."])
def test_six_faces_must_close_up(net):
    assert refusal(net.split("/")) == "the six faces do not close up into a cube"


@pytest.mark.parametrize(
    ("board", "row"),
    [
        (["  ..", "  ..", "........", "........", "  ..", "   .."], 6),
        ([" ..", " ..", "........", "........", "  ..", "  .."], 1),
        (["  " + "." * 24], 2),
    ],
    ids=["a row has slipped", "a face has slipped", "the last row is missing"],
)
def test_the_faces_must_be_in_line(board, row):
    assert refusal(board) == f"the faces are out of line: row {row} does not fit squares of 2 by 2"


def test_walls_and_trailing_spaces_put_no_face_out_of_line():
    assert fold(["  .#  ", "  ..", "#.......", "......##", "  ..", "  #.  "]) == fold(
        [" .", "....", " ."]
    )


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (["...", "..."], "the six faces do not close up into a cube"),
        (
            ["..", "  ..", "........", "........", "  ..", "  .."],
            "the faces are out of line: row 2 does not fit squares of 2 by 2",
        ),
    ],
    ids=["faces of 1", "faces of 2"],
)
def test_a_top_row_at_the_margin_may_have_lost_its_indent(board, cause):
    assert refusal(board) == f"{cause}. A pasted board often loses its first line's indent"
