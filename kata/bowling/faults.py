"""What is wrong with a game, as a value."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

Good = TypeVar("Good")


class Fault(NamedTuple):
    frame: int
    reason: str


def unless_fault(stage: Callable[..., Good | Fault]) -> Callable[..., Good | Fault]:
    """The same stage, but a fault goes past it untouched."""

    def guarded(value: object, *more: object) -> Good | Fault:
        return value if isinstance(value, Fault) else stage(value, *more)

    return guarded
