"""One walk along a path."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from toolz import concat, last

from kata.cube.board import VOID, WALL, Board, room, start, under
from kata.cube.path import TURNS, Move, moves
from kata.cube.pose import Pose, forward
from kata.cube.surfaces import PastEdge, Surface, flat


class Leg(NamedTuple):
    """A straight piece of the walk that crosses no edge."""

    end: Pose
    length: int


def step(board: Board, past_edge: PastEdge, pose: Pose) -> Pose:
    """The next pose, even if it is in a wall."""
    ahead = forward(pose)
    return past_edge(pose) if under(board, ahead) == VOID else ahead


def stride(
    board: Board, past_edge: PastEdge, pose: Pose, distance: int, seen: dict[Pose, int]
) -> list[Leg]:
    """Walk straight on, from edge to edge. `seen` says how far we had to go from earlier poses."""
    if pose in seen:
        lap = seen[pose] - distance
        distance %= lap
    clear = room(board, pose, distance)
    leg = Leg(forward(pose, clear), clear)
    if clear == distance:
        return [leg]
    beyond = step(board, past_edge, leg.end)
    if under(board, beyond) == WALL:
        return [leg]
    return [leg, *stride(board, past_edge, beyond, distance - clear - 1, seen | {pose: distance})]


def obey(board: Board, past_edge: PastEdge, before: list[Leg], move: Move) -> list[Leg]:
    pose = before[-1].end
    if isinstance(move, int):
        return stride(board, past_edge, pose, move, seen={})
    return [Leg(TURNS[move](pose), 0)]


def legs(board: Board, path: str, surface: Surface) -> Iterator[Leg]:
    """The whole walk, a leg at a time."""
    standing = [Leg(start(board[0]), 0)]
    return concat(accumulate(moves(path), partial(obey, board, surface(board)), initial=standing))


def walk(board: Board, path: str, surface: Surface = flat) -> Pose:
    """Where the path ends.

    >>> walk(["..#", "..."], "9R1")
    Pose(row=1, column=1, facing=1)
    """
    return last(legs(board, path, surface)).end
