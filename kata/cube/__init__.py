"""Walk a board, flat or folded into a cube."""

from kata.cube.drawing import trail
from kata.cube.folding import fold
from kata.cube.notes import parse
from kata.cube.pose import DOWN, LEFT, RIGHT, UP, Pose, password
from kata.cube.surfaces import flat, folded
from kata.cube.walker import walk

__all__ = [
    "DOWN",
    "LEFT",
    "RIGHT",
    "UP",
    "Pose",
    "flat",
    "fold",
    "folded",
    "parse",
    "password",
    "trail",
    "walk",
]
