"""Where we stand and which way we face. Nothing here knows about boards."""

from typing import NamedTuple

RIGHT, DOWN, LEFT, UP = range(4)
HEADINGS = {RIGHT: (0, 1), DOWN: (1, 0), LEFT: (0, -1), UP: (-1, 0)}


class Pose(NamedTuple):
    """A tile, counted from 0, and a way to face."""

    row: int
    column: int
    facing: int


def forward(pose: Pose, distance: int = 1) -> Pose:
    """Straight on, whatever is in the way."""
    row, column, facing = pose
    down, right = HEADINGS[facing]
    return Pose(row + down * distance, column + right * distance, facing)


def clockwise(pose: Pose) -> Pose:
    return Pose(pose.row, pose.column, (pose.facing + 1) % 4)


def counter_clockwise(pose: Pose) -> Pose:
    return Pose(pose.row, pose.column, (pose.facing - 1) % 4)


def about_turn(pose: Pose) -> Pose:
    return clockwise(clockwise(pose))


def password(pose: Pose) -> int:
    """The puzzle's answer, which counts rows and columns from 1.

    >>> password(Pose(row=5, column=7, facing=RIGHT))
    6032
    """
    return 1000 * (pose.row + 1) + 4 * (pose.column + 1) + pose.facing
