"""Fold a net into a cube, by gluing its sides together."""

from collections.abc import Callable
from functools import partial

from toolz import pipe

from kata.cube.board import VOID, Board, under
from kata.cube.net import misshapen, shrink
from kata.cube.pose import HEADINGS, Pose, about_turn, clockwise, counter_clockwise, forward

Side = Pose  # Stand on a face, and look at the side.
Seams = dict[Side, Side]


def sides(net: Board) -> list[Side]:
    return [
        Side(row, column, facing)
        for row, faces in enumerate(net)
        for column, face in enumerate(faces)
        if face != VOID
        for facing in HEADINGS
    ]


def touching(net: Board) -> Seams:
    """Faces that touch on the board are glued from the start."""
    return {
        side: about_turn(forward(side)) for side in sides(net) if under(net, forward(side)) != VOID
    }


def close_corners(seams: Seams) -> Seams:
    """Where two consecutive sides of a face are glued, its two neighbours meet: glue them."""
    corners = {
        counter_clockwise(seams[side]): clockwise(seams[clockwise(side)])
        for side in seams
        if clockwise(side) in seams
    }
    return corners | {other: side for side, other in corners.items()} | seams


def fixed_point(improve: Callable[[Seams], Seams], seams: Seams) -> Seams:
    """Improve the seams until nothing changes."""
    better = improve(seams)
    return seams if better == seams else fixed_point(improve, better)


def closed(board: Board, seams: Seams) -> Seams:
    """Faces that overlap or lie apart leave a hole, and the sides round it find no partner."""
    if len(seams) != 6 * 4:
        raise misshapen(board, "the six faces do not close up into a cube")
    return seams


def fold(board: Board) -> Seams:
    """The side that each side is glued to. Rows and columns count faces, not tiles.

    >>> fold([" .", "....", " ."])[Side(0, 1, facing=0)]
    Pose(row=1, column=2, facing=3)
    """
    return pipe(
        board, shrink, touching, partial(fixed_point, close_corners), partial(closed, board)
    )
