"""A surface says what lies past an edge. The walk needs to know nothing else about it."""

from collections.abc import Callable
from functools import cache, partial

from toolz import iterate, nth

from kata.cube.board import Board, view
from kata.cube.folding import Seams, Side, fold
from kata.cube.net import face_size
from kata.cube.pose import Pose, about_turn, clockwise, forward

PastEdge = Callable[[Pose], Pose]
Surface = Callable[[Board], PastEdge]


def far_end(board: Board, pose: Pose) -> Pose:
    """The other end of the unbroken run of tiles behind us."""
    behind = list(view(board, about_turn(pose)))
    return forward(pose, -len(behind))


def flat(board: Board) -> PastEdge:
    """Past an edge lies the far end of the same run of tiles."""
    return cache(partial(far_end, board))


def spin(size: int, pose: Pose) -> Pose:
    """Give a face a quarter turn clockwise, with the walker on it."""
    return clockwise(Pose(pose.column, size - 1 - pose.row, pose.facing))


def over_seam(size: int, seams: Seams, pose: Pose) -> Pose:
    """Step onto the next face as if it lay straight ahead, then spin it to lie as it does."""
    face = about_turn(seams[Side(pose.row // size, pose.column // size, pose.facing)])
    ahead = forward(pose)
    unspun = Pose(ahead.row % size, ahead.column % size, ahead.facing)
    local = nth((face.facing - pose.facing) % 4, iterate(partial(spin, size), unspun))
    return Pose(face.row * size + local.row, face.column * size + local.column, local.facing)


def folded(board: Board) -> PastEdge:
    """Past an edge lies the face that is glued to it."""
    return partial(over_seam, face_size(board), fold(board))
