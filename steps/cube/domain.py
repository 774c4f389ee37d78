"""The inputs that this kata has an opinion on. `kata review` asks a learner about no others."""

import re

from kata.cube.board import VOID, under
from kata.cube.pose import forward


def walk(board, path, surface=None):
    """Notes that `parse` could have given."""
    rows = (re.fullmatch("[.# ]*[.#]", row) for row in board)
    return all(rows) and "." in board[0] and re.fullmatch("[0-9LR]*", path)


def flat(board):
    """A surface is asked only about a step off the edge."""
    return lambda pose: under(board, pose) != VOID and under(board, forward(pose)) == VOID


def fold(board):
    return board and all(re.fullmatch("[.# ]*[.#] *", row) for row in board)


def folded(board):
    return fold(board) and flat(board)


trail = walk
