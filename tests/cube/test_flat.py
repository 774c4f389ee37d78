"""What lies past the edge of a flat board."""

import pytest

from kata.cube import DOWN, LEFT, RIGHT, UP, Pose, flat, walk


def test_walking_off_a_row_comes_back_at_its_first_tile():
    assert walk(["  ..."], "3") == Pose(0, 2, RIGHT)


def test_a_row_may_start_at_the_margin():
    assert walk(["..."], "3") == Pose(0, 0, RIGHT)


@pytest.mark.parametrize(
    ("board", "path", "end"),
    [
        (["..."], "LL1", Pose(0, 2, LEFT)),
        ([".", ".", "."], "L1", Pose(2, 0, UP)),
        ([".", ".", "."], "R4", Pose(1, 0, DOWN)),
        (["..", "..", "."], "1L1", Pose(1, 1, UP)),
        ([".. .."], "2", Pose(0, 0, RIGHT)),
        ([".#.."], "LL1", Pose(0, 3, LEFT)),
    ],
    ids=["left", "up", "down", "short row", "gap", "wall inside the run"],
)
def test_every_run_of_tiles_wraps_on_itself(board, path, end):
    assert walk(board, path) == end


def test_a_wall_across_the_edge_stops_the_walk():
    assert walk(["#.."], "2") == Pose(0, 2, RIGHT)


def test_a_flat_board_says_what_lies_past_an_edge():
    past_edge = flat(["  ..."])
    assert past_edge(Pose(0, 4, RIGHT)) == Pose(0, 2, RIGHT)


def test_the_walk_asks_its_surface_what_lies_past_an_edge():
    def trapdoor(board):
        return lambda pose: Pose(len(board) - 1, pose.column, LEFT)

    assert walk(["...", "..."], "4", trapdoor) == Pose(1, 1, LEFT)


@pytest.mark.parametrize(("path", "column"), [("0", 0), ("2", 2), ("3", 0), ("7", 1)])
def test_every_edge_costs_one_step(path, column):
    assert walk(["..."], path).column == column


def test_a_run_may_be_thousands_of_tiles_long():
    assert walk(["." * 3000], "2999") == Pose(0, 2999, RIGHT)
