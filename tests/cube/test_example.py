"""The example from Advent of Code 2022, day 22, from its text to its answers."""

from kata.cube import folded, parse, password, walk

EXAMPLE = """\
        ...#
        .#..
        #...
        ....
...#.......#
........#...
..#....#....
..........#.
        ...#....
        .....#..
        .#......
        ......#.

10R5L5R10L4R5L5
"""


def test_the_flat_example_gives_6032():
    board, path = parse(EXAMPLE)
    assert password(walk(board, path)) == 6032


def test_the_folded_example_gives_5031():
    board, path = parse(EXAMPLE)
    assert password(walk(board, path, folded)) == 5031
