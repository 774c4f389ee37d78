"""Any input is made of parts, down to characters and numbers."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

SEPARATORS = ("\n", ", ", ",", ";", "\t", " ")


class Parts(NamedTuple):
    items: Sequence[Any]
    join: Callable[[Sequence[Any]], Any]


def parts(value: Any) -> Parts | None:
    """A text is lines, a line is words, and a word is characters.

    >>> parts("As Kd").items, parts("As").items, parts(7)
    (['As', 'Kd'], ['A', 's'], None)
    """
    if type(value) is str:
        return _cut(value)
    if isinstance(value, dict):
        return Parts(list(value.items()), dict)
    if isinstance(value, set):
        return Parts(sorted(value, key=repr), set)
    return Parts(list(value), type(value)) if isinstance(value, list | tuple | bytes) else None


@lru_cache(maxsize=4096)
def _cut(text: str) -> Parts:
    separator = next((each for each in SEPARATORS if each in text.strip()), "")
    return Parts(text.split(separator) if separator else list(text), separator.join)


def is_atom(value: Any) -> bool:
    return len(value) == 1 if type(value) is str else not parts(value)


def is_a_number(value: Any) -> bool:
    """One that can be reckoned with: no truth, and nothing near infinity."""
    return type(value) in (int, float) and abs(value) < 1e100


def pieces(value: Any, is_whole: Callable[[Any], bool] = is_atom) -> Iterator[Any]:
    """The value, its parts, their parts, and so on."""
    yield value
    if not is_whole(value) and (cut := parts(value)):
        yield from (piece for item in cut.items for piece in pieces(item, is_whole))


def joined(join: Callable[[Sequence[Any]], Any], items: Sequence[Any], otherwise: Any) -> Any:
    try:
        return join(items)
    except (TypeError, ValueError):  # A list has been brought into a text, say.
        return otherwise


def with_item(items: Sequence[Any], at: int, item: Any) -> list[Any]:
    return [*items[:at], item, *items[at + 1 :]]
