"""A board is rows of text: open tiles, walls, and spaces where there is nothing."""

import re
from collections.abc import Iterator, Sequence

from kata.cube.pose import HEADINGS, RIGHT, Pose, forward
from kata.cube.quoting import quoted

Board = Sequence[str]
OPEN, WALL, VOID = ".", "#", " "


def check_row(row: str) -> None:
    if strange := re.search("[^.# ]+", row):
        advice = "use '.', '#' or a space, and leave an empty line before the path"
        raise ValueError(f"{quoted(strange[0])} is not a tile: {advice}")


def start(top_row: str) -> Pose:
    """On the first open tile, facing right."""
    if OPEN not in top_row:
        raise ValueError("the top row has no open tile to start on")
    return Pose(0, top_row.index(OPEN), RIGHT)


def tile(board: Board, row: int, column: int) -> str:
    inside = 0 <= row < len(board) and 0 <= column < len(board[row])
    return board[row][column] if inside else VOID


def under(board: Board, pose: Pose) -> str:
    return tile(board, pose.row, pose.column)


def view(board: Board, pose: Pose) -> Iterator[str]:
    """The tiles straight ahead, as far as the edge.

    >>> list(view(["..#. ."], Pose(0, 0, RIGHT)))
    ['.', '#', '.']
    """
    row, column, facing = forward(pose)
    down, right = HEADINGS[facing]
    while (ground := tile(board, row, column)) != VOID:
        yield ground
        row, column = row + down, column + right


def room(board: Board, pose: Pose, distance: int) -> int:
    """How much of the distance can be walked before a wall or an edge."""
    clear = 0
    for ground in view(board, pose):
        if ground == WALL or clear == distance:
            break
        clear += 1
    return clear
