"""Which sides are glued together when a board is folded into a cube."""

import pytest

from kata.cube import DOWN, LEFT, RIGHT, UP, Pose, fold

CROSS = [
    " .",
    "....",
    " .",
]

NETS = [
    "./..../.",
    "./..../ .",
    "./..../  .",
    "./..../   .",
    " ./..../ .",
    " ./..../  .",
    "../ .../ .",
    "../ .../  .",
    "../ .../   .",
    "../ ../  ..",
    ".../  ...",
]


def magnified(net, size):
    return ["".join(face * size for face in row) for row in net for _ in range(size)]


def test_a_face_is_glued_to_the_face_below_it():
    assert fold(CROSS)[Pose(0, 1, DOWN)] == Pose(1, 1, UP)


def test_nothing_is_glued_to_thin_air():
    faces = {(side.row, side.column) for side in fold(CROSS).values()}
    assert faces == {(0, 1), (1, 0), (1, 1), (1, 2), (1, 3), (2, 1)}


def test_two_neighbours_of_a_face_meet_at_its_corner():
    assert fold(CROSS)[Pose(0, 1, RIGHT)] == Pose(1, 2, UP)


def test_glue_holds_both_ways():
    seams = fold(CROSS)
    assert {other: side for side, other in seams.items()} == seams


def test_the_two_ends_of_the_cross_meet():
    seams = fold(CROSS)
    assert len(seams) == 24
    assert seams[Pose(1, 3, RIGHT)] == Pose(1, 0, LEFT)


@pytest.mark.parametrize("net", NETS)
def test_on_every_net_each_face_meets_four_others(net):
    seams = fold(net.split("/"))
    neighbours = {(a.row, a.column, b.row, b.column) for a, b in seams.items()}
    assert len(neighbours) == 6 * 4


@pytest.mark.parametrize("size", [2, 5])
def test_big_faces_are_glued_as_small_ones_are(size):
    assert fold(magnified(CROSS, size)) == fold(CROSS)


@pytest.mark.parametrize("net", [["...", "  ..."], [" .", "...", " .", " ."], ["#.#", "  .##"]])
def test_the_size_of_a_face_depends_on_neither_shape_nor_walls(net):
    assert fold(magnified(net, 6)) == fold(net)
