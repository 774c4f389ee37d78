"""However long a walk is, it costs a lap or two."""

from itertools import count

import pytest

from kata.cube import DOWN, RIGHT, Pose, flat, walk

TRILLION = 10**12


def impatient(board):
    """A flat surface that fails the test rather than let it run for days."""
    past_edge, crossings = flat(board), count(1)

    def counted(pose):
        assert next(crossings) <= 5, "still going round"
        return past_edge(pose)

    return counted


def test_a_trillion_tiles_cost_a_lap_or_two():
    assert walk(["......."], f"{TRILLION}", impatient) == Pose(0, TRILLION % 7, RIGHT)


@pytest.mark.parametrize(
    ("board", "path", "end"),
    [
        (["  ..."], f"{TRILLION}", Pose(0, 3, RIGHT)),
        (["."] * 7, f"R2LR{TRILLION}", Pose(3, 0, DOWN)),
        (["..#."], f"{TRILLION}", Pose(0, 1, RIGHT)),
        (["."], f"{TRILLION**3}", Pose(0, 0, RIGHT)),
    ],
    ids=["indent", "column", "wall", "one tile"],
)
def test_a_lap_is_as_long_as_it_turns_out_to_be(board, path, end):
    assert walk(board, path, impatient) == end
