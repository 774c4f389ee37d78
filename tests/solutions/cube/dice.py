"""Number the faces of a net like a die."""

from toolz import unique

from kata.cube.board import Board
from kata.cube.folding import fold

Face = tuple[int, int]


def opposite(board: Board) -> dict[Face, Face]:
    """For each face, the only other one that it is not glued to."""
    glued = {((a.row, a.column), (b.row, b.column)) for a, b in fold(board).items()}
    faces = {face for face, _ in glued}
    return {a: b for a in faces for b in faces if a != b and (a, b) not in glued}


def pips(board: Board) -> dict[Face, int]:
    """1, 2 and 3 in reading order, with 6, 5 and 4 across from them."""
    pairs = unique(sorted(opposite(board).items()), key=frozenset)
    return {
        face: number
        for low, (near, far) in enumerate(pairs, 1)
        for face, number in [(near, low), (far, 7 - low)]
    }
