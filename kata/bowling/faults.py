"""What is wrong with a game, as a value."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, TypeVarTuple

Good = TypeVar("Good")
Next = TypeVar("Next")
More = TypeVarTuple("More")


class Fault(NamedTuple):
    frame: int
    reason: str


def unless_fault(
    stage: Callable[[Good, *More], Next],
) -> Callable[[Good | Fault, *More], Next | Fault]:
    """The same stage, but a fault goes past it untouched."""

    def guarded(value: Good | Fault, /, *more: *More) -> Next | Fault:
        return value if isinstance(value, Fault) else stage(value, *more)

    return guarded
