"""A path is numbers to walk, and L and R to turn."""

import re

from kata.cube.pose import clockwise, counter_clockwise
from kata.cube.quoting import quoted

Move = int | str
TURNS = {"L": counter_clockwise, "R": clockwise}
DISTANCE = re.compile("[0-9]{1,1000}")


def read_move(word: str) -> Move:
    if word in TURNS:
        return word
    if DISTANCE.fullmatch(word):
        return int(word)
    advice = "use L, R or a whole number of up to 1000 digits"
    raise ValueError(f"{quoted(word)} is not a move: {advice}")


def moves(path: str) -> list[Move]:
    """Distances as numbers, turns as letters.

    >>> moves("10RL5")
    [10, 'R', 'L', 5]
    """
    return [read_move(word) for word in re.findall("[LR]|[^LR]+", path)]
