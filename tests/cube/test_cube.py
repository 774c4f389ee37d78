"""What lies past the edge of a folded board."""

import pytest

from kata.cube import DOWN, LEFT, RIGHT, UP, Pose, folded, walk


def cross(size):
    """A net of open faces: a row of four, with one above and one below the second."""
    arm = [" " * size + "." * size] * size
    return arm + ["." * 4 * size] * size + arm


def test_crossing_a_seam_faces_away_from_it():
    past_edge = folded(cross(1))
    assert past_edge(Pose(0, 1, RIGHT)) == Pose(1, 2, DOWN)


@pytest.mark.parametrize(
    ("leaving", "arriving"),
    [(Pose(3, 11, RIGHT), Pose(3, 0, RIGHT)), (Pose(5, 0, LEFT), Pose(5, 11, LEFT))],
)
def test_round_the_back_of_the_cross_a_walk_keeps_its_row(leaving, arriving):
    assert folded(cross(3))(leaving) == arriving


@pytest.mark.parametrize(
    ("leaving", "arriving"),
    [
        (Pose(2, 5, RIGHT), Pose(3, 6, DOWN)),
        (Pose(0, 5, RIGHT), Pose(3, 8, DOWN)),
        (Pose(0, 3, UP), Pose(3, 11, DOWN)),
        (Pose(3, 8, UP), Pose(0, 5, LEFT)),
    ],
    ids=["at the corner", "far from the corner", "half a turn", "three quarters"],
)
def test_a_seam_may_turn_the_walker_round(leaving, arriving):
    assert folded(cross(3))(leaving) == arriving


def test_a_wall_across_a_seam_leaves_the_old_tile_and_the_old_facing():
    assert walk([" .", "..#.", " ."], "1", folded) == Pose(0, 1, RIGHT)


@pytest.mark.parametrize("turns", ["", "L"])
def test_four_faces_straight_on_come_home(turns):
    assert walk(cross(3), f"{turns}12", folded) == walk(cross(3), turns, folded)
