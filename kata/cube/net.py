"""Find the six faces on a board."""

from itertools import zip_longest
from math import isqrt

from kata.cube.board import OPEN, VOID, WALL, Board


def face_size(board: Board) -> int:
    """Six square faces share the tiles, whatever the shape of the board."""
    tiles = sum(len(row) - row.count(VOID) for row in board)
    size = isqrt(tiles // 6)
    if tiles != 6 * size**2:
        raise ValueError(f"the number of tiles, {tiles}, is not 6 times a square")
    return size


def misshapen(board: Board, cause: str) -> ValueError:
    """Refuse a board for its shape, and name the usual suspect if it could be to blame."""
    if board[0].startswith(VOID):
        return ValueError(cause)
    return ValueError(f"{cause}. A pasted board often loses its first line's indent")


def outline(board: Board) -> list[str]:
    return [row.replace(WALL, OPEN).rstrip() for row in board]


def magnify(net: Board, size: int) -> Board:
    wide = ["".join(face * size for face in row) for row in net]
    return [row for row in wide for _ in range(size)]


def shrink(board: Board) -> Board:
    """The net: one tile for each face. Magnified again, it must have the board's outline."""
    size = face_size(board)
    net = [row[::size] for row in board[::size]]
    rows = zip_longest(outline(board), outline(magnify(net, size)))
    for row, (real, ideal) in enumerate(rows, 1):
        if real != ideal:
            cause = f"the faces are out of line: row {row} does not fit squares of {size} by {size}"
            raise misshapen(board, cause)
    return net
