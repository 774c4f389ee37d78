"""How rolls fall into frames."""

from collections.abc import Iterator, Sequence

from toolz import curry, iterate, take

PINS = 10
FRAMES = 10

Rolls = Sequence[int]


def frames(rolls: Rolls) -> Iterator[Rolls]:
    """Each frame, as the rolls from its start onwards."""
    return take(FRAMES, iterate(after, rolls))


def frame_number(rolls: Rolls) -> int:
    """The frame that the next roll belongs to."""
    played = sum(len(frame) >= size(frame) for frame in frames(rolls))
    return min(played + 1, FRAMES)


def rack(rolls: Rolls) -> Rolls:
    """The rolls since the pins were last set up: one, or none."""
    return rolls if len(rolls) < size(rolls) else rack(after(rolls))


def standing(rolls: Rolls) -> int:
    return PINS - sum(rack(rolls))


def clearing_mark(rolls: Rolls) -> str:
    """How the next roll is written if it leaves nothing standing."""
    return "/" if rack(rolls) else "X"


def after(frame: Rolls) -> Rolls:
    return frame[size(frame) :]


def size(frame: Rolls) -> int:
    """How many rolls the frame takes."""
    return 1 if is_strike(frame) else 2


@curry
def cleared_in(count: int, frame: Rolls) -> bool:
    return sum(frame[:count]) == PINS


is_strike = cleared_in(1)
is_spare = cleared_in(2)
