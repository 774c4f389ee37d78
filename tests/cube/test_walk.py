"""Walking, turning and walls, well away from any edge."""

import pytest

from kata.cube import DOWN, LEFT, RIGHT, UP, Pose, password, walk


def test_a_number_is_a_distance_to_walk():
    assert walk(["...."], "2") == Pose(row=0, column=2, facing=RIGHT)


def test_a_distance_may_have_several_digits():
    assert walk(["." * 20], "12") == Pose(0, 12, RIGHT)


def test_the_walk_starts_on_the_first_open_tile_of_the_top_row():
    assert walk(["  #..."], "1") == Pose(0, 4, RIGHT)


def test_a_right_turn_faces_down():
    assert walk(["..."], "2R") == Pose(0, 2, DOWN)


@pytest.mark.parametrize(
    ("path", "facing"), [("L", UP), ("LL", LEFT), ("RRRR", RIGHT), ("LR", RIGHT)]
)
def test_turns_go_round_and_round(path, facing):
    assert walk(["."], path) == Pose(0, 0, facing)


def test_a_walk_goes_the_way_it_faces():
    assert walk(["....."] * 4, "4R3R2R1") == Pose(2, 2, UP)


def test_a_walk_stops_short_of_a_wall():
    assert walk(["..#"], "2") == Pose(0, 1, RIGHT)


def test_a_wall_cannot_be_jumped():
    assert walk(["..#.."], "4") == Pose(0, 1, RIGHT)


def test_the_path_goes_on_after_a_wall():
    assert walk(["..#", "..."], "9R1") == Pose(1, 1, DOWN)


@pytest.mark.parametrize(("pose", "number"), [(Pose(0, 0, RIGHT), 1004), (Pose(2, 9, UP), 3043)])
def test_the_password_counts_rows_and_columns_from_one(pose, number):
    assert password(pose) == number
