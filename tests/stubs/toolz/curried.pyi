from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_A = TypeVar("_A")
_B = TypeVar("_B")

def filter(predicate: Callable[[_A], object]) -> Callable[[Iterable[_A]], Iterator[_A]]: ...
def map(func: Callable[[_A], _B]) -> Callable[[Iterable[_A]], Iterator[_B]]: ...
