"""Rolls, as a bowler writes them."""

from kata.bowling.frames import Rolls, clearing_mark, frames, size, standing


def marks(rolls: Rolls) -> tuple[str, ...]:
    *nine, tenth = frames(rolls)
    boxes = [*(frame[: size(frame)] for frame in nine), tenth]
    return tuple(map(written, boxes))


def written(box: Rolls) -> str:
    return "".join(mark(box[:count], pins) for count, pins in enumerate(box))


def mark(before: Rolls, pins: int) -> str:
    if pins == standing(before):
        return clearing_mark(before)
    return str(pins) if pins else "-"
