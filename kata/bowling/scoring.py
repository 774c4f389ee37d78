"""What a game is worth."""

from collections.abc import Iterable
from itertools import accumulate

from toolz import compose_left, curried, last

from kata.bowling.frames import Rolls, frames, is_spare, is_strike


def score(rolls: Rolls) -> int | None:
    return totals(rolls)[-1] if is_over(rolls) else None


def running(points: Iterable[int]) -> tuple[int, ...]:
    return tuple(accumulate(points))


def is_over(rolls: Rolls) -> bool:
    return is_settled(last(frames(rolls)))


def is_settled(frame: Rolls) -> bool:
    return len(frame) >= reach(frame)


def worth(frame: Rolls) -> int:
    return sum(frame[: reach(frame)])


def reach(frame: Rolls) -> int:
    """How many rolls count towards the frame."""
    return 3 if is_strike(frame) or is_spare(frame) else 2


totals = compose_left(frames, curried.filter(is_settled), curried.map(worth), running)
