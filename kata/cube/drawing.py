"""Draw a walk on its board."""

from toolz import concat

from kata.cube.board import Board
from kata.cube.pose import DOWN, LEFT, RIGHT, UP, Pose, forward
from kata.cube.surfaces import Surface, flat
from kata.cube.walker import Leg, legs

ARROWS = {RIGHT: ">", DOWN: "v", LEFT: "<", UP: "^"}


def footprints(leg: Leg) -> list[Pose]:
    return [forward(leg.end, -back) for back in range(leg.length + 1)]


def trail(board: Board, path: str, surface: Surface = flat) -> list[str]:
    """The board, with an arrow for the way we last faced on each tile.

    >>> trail(["..#", "..."], "9R1")
    ['>v#', '.v.']
    """
    poses = concat(map(footprints, legs(board, path, surface)))
    marks = {(row, column): ARROWS[facing] for row, column, facing in poses}
    return [
        "".join(marks.get((row, column), ground) for column, ground in enumerate(tiles))
        for row, tiles in enumerate(board)
    ]
