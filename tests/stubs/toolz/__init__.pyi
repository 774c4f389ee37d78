"""Types for the parts of toolz that we use, so that mypy checks that a pipeline's stages fit."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar, overload

from toolz import curried as curried

_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")
_E = TypeVar("_E")
_F = TypeVar("_F")
_G = TypeVar("_G")
_H = TypeVar("_H")
_I = TypeVar("_I")
_K = TypeVar("_K", bound=Hashable)

@overload
def pipe(data: _A, f1: Callable[[_A], _B], /) -> _B: ...
@overload
def pipe(data: _A, f1: Callable[[_A], _B], f2: Callable[[_B], _C], /) -> _C: ...
@overload
def pipe(
    data: _A, f1: Callable[[_A], _B], f2: Callable[[_B], _C], f3: Callable[[_C], _D], /
) -> _D: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    /,
) -> _E: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    f5: Callable[[_E], _F],
    /,
) -> _F: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    f5: Callable[[_E], _F],
    f6: Callable[[_F], _G],
    /,
) -> _G: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    f5: Callable[[_E], _F],
    f6: Callable[[_F], _G],
    f7: Callable[[_G], _H],
    /,
) -> _H: ...
@overload
def pipe(
    data: _A,
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    f5: Callable[[_E], _F],
    f6: Callable[[_F], _G],
    f7: Callable[[_G], _H],
    f8: Callable[[_H], _I],
    /,
) -> _I: ...
@overload
def compose_left(f1: Callable[[_A], _B], f2: Callable[[_B], _C], /) -> Callable[[_A], _C]: ...
@overload
def compose_left(
    f1: Callable[[_A], _B], f2: Callable[[_B], _C], f3: Callable[[_C], _D], /
) -> Callable[[_A], _D]: ...
@overload
def compose_left(
    f1: Callable[[_A], _B],
    f2: Callable[[_B], _C],
    f3: Callable[[_C], _D],
    f4: Callable[[_D], _E],
    /,
) -> Callable[[_A], _E]: ...
def concat(seqs: Iterable[Iterable[_A]]) -> Iterator[_A]: ...
def first(seq: Iterable[_A]) -> _A: ...
def frequencies(seq: Iterable[_K]) -> dict[_K, int]: ...
def groupby(key: Callable[[_A], _K], seq: Iterable[_A]) -> dict[_K, list[_A]]: ...
def identity(x: _A) -> _A: ...
def iterate(func: Callable[[_A], _A], x: _A) -> Iterator[_A]: ...
def juxt(
    f1: Callable[[_A], _B], f2: Callable[[_A], _C], f3: Callable[[_A], _D], /
) -> Callable[[_A], tuple[_B, _C, _D]]: ...
def last(seq: Iterable[_A]) -> _A: ...
def mapcat(func: Callable[[_A], Iterable[_B]], seqs: Iterable[_A]) -> Iterator[_B]: ...
def nth(n: int, seq: Iterable[_A]) -> _A: ...
def partition_all(n: int, seq: Iterable[_A]) -> Iterator[tuple[_A, ...]]: ...
def partitionby(func: Callable[[_A], object], seq: Iterable[_A]) -> Iterator[tuple[_A, ...]]: ...
def sliding_window(n: int, seq: Iterable[_A]) -> Iterator[tuple[_A, ...]]: ...
def take(n: int, seq: Iterable[_A]) -> Iterator[_A]: ...
def unique(seq: Iterable[_A], key: Callable[[_A], Hashable] | None = None) -> Iterator[_A]: ...
def valfilter(predicate: Callable[[_A], object], d: Mapping[_K, _A]) -> dict[_K, _A]: ...
def valmap(func: Callable[[_A], _B], d: Mapping[_K, _A]) -> dict[_K, _B]: ...

class curry(Generic[_A, _B, _C]):
    def __init__(self, func: Callable[[_A, _B], _C]) -> None: ...
    @overload
    def __call__(self, first: _A, /) -> Callable[[_B], _C]: ...
    @overload
    def __call__(self, first: _A, second: _B, /) -> _C: ...

def interleave(seqs: Iterable[Iterable[_A]]) -> Iterator[_A]: ...
