"""The board, with the walk drawn on it."""

import pytest

from kata.cube import folded, trail


def test_each_tile_shows_the_way_we_last_faced_on_it():
    assert trail(["  ....#", "  .....", "  ....."], "9R2R2R1") == [
        "  >>>v#",
        "  .^.v.",
        "  .^<<.",
    ]


@pytest.mark.parametrize(("path", "row"), [("", ">..."), ("L", "^..."), ("LL2", "<.<<")])
def test_only_the_tiles_we_stood_on_are_marked(path, row):
    assert trail(["....", "...."], path) == [row, "...."]


def test_a_straight_line_on_the_cube_bends_on_the_page():
    board = ["  ..", "  ..", "........", "........", "  ..", "  .."]
    assert trail(board, "7", folded) == [
        "  >>",
        "  ..",
        "^....v..",
        "^....v..",
        "  ..",
        "  <<",
    ]
