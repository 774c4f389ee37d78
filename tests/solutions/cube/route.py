"""The cheapest path to a tile, on any surface."""

import re

from kata.cube.board import WALL, Board, start, under
from kata.cube.path import TURNS
from kata.cube.pose import Pose
from kata.cube.surfaces import PastEdge, Surface, flat
from kata.cube.walker import step


def choices(board: Board, past_edge: PastEdge, pose: Pose) -> dict[str, Pose]:
    """Where each move that costs 1 leads. F is a step forward."""
    turns = {letter: turn(pose) for letter, turn in TURNS.items()}
    ahead = step(board, past_edge, pose)
    return turns if under(board, ahead) == WALL else turns | {"F": ahead}


def written(letters: str) -> str:
    return re.sub("F+", lambda steps: str(len(steps[0])), letters)


def route(board: Board, goal: tuple[int, int], surface: Surface = flat) -> str | None:
    """Search breadth first: the frontier holds the poses that cost one more than the last."""
    past_edge = surface(board)
    frontier = {start(board[0]): ""}
    seen: set[Pose] = set()
    while frontier:
        for pose, letters in frontier.items():
            if (pose.row, pose.column) == goal:
                return written(letters)
        seen.update(frontier)
        frontier = {
            after: letters + letter
            for pose, letters in frontier.items()
            for letter, after in choices(board, past_edge, pose).items()
            if after not in seen
        }
    return None
