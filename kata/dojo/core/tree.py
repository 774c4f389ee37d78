"""A tree is a folder as a value: paths, with forward slashes, mapped to their contents.

Contents are text. Bytes that are not UTF-8 ride along as surrogate escapes, so nothing is lost.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib.util import decode_source
from tokenize import detect_encoding

Tree = Mapping[str, str]

LARGEST = 10 * 2**20  # A larger file is never read, and never committed.
UNDECODABLE = (SyntaxError, UnicodeError, LookupError)  # What `decode_source` raises.


class Script(str):
    """The contents of a file that may be executed."""


class Link(str):
    """Where a symbolic link points."""


class Opaque(str):
    """Git's mode and hash for what is not read: a submodule, or a file that is too large."""


class OnDisk(Opaque):
    """A file that is not read, and can be copied: its size, its date and its whole path."""

    @property
    def size(self) -> int:
        return int(self.partition(" ")[0])

    @property
    def file(self) -> str:
        return self.split(" ", 2)[2]


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def encoding_of(text: str) -> str:
    """The one that a Python file declares, or else UTF-8."""
    return detect_encoding(iter(to_bytes(text).splitlines(keepends=True)).__next__)[0]


def as_written(text: str) -> str:
    """A Python file as its author sees it: decoded, and with plain line ends."""
    return decode_source(to_bytes(text))


@lru_cache(maxsize=128)
def as_source(text: str) -> str:
    r"""The same program, in UTF-8 with plain line ends and no byte-order mark.

    A capital letter turns off the declaration of another encoding, and moves no character.

    >>> as_source(to_text(b"# coding: latin-1\r\nWORD = 'caf\xe9'"))
    "# Coding: latin-1\nWORD = 'café'"
    """
    try:
        source = as_written(text)
    except UNDECODABLE:
        return text.replace("\r\n", "\n")
    if encoding_of(text).startswith("utf-8"):
        return source
    lines = source.split("\n", 2)
    head = [x.replace("coding", "Coding") if x.lstrip().startswith("#") else x for x in lines[:2]]
    return "\n".join([*head, *lines[2:]])


def as_sources(tree: Tree) -> Tree:
    return {p: as_source(text) if p.endswith(".py") else text for p, text in tree.items()}


def folders_above(path: str) -> Iterator[str]:
    """
    >>> list(folders_above("kata/poker/hands.py"))
    ['kata/poker', 'kata']
    """
    while path := path.rpartition("/")[0]:
        yield path


def under(tree: Tree, *folders: str) -> Tree:
    """
    >>> under({"kata/a.py": "A", "tests/b.py": "B"}, "kata/")
    {'kata/a.py': 'A'}
    """
    return {path: text for path, text in tree.items() if path.startswith(folders)}


def graft(tree: Tree, donor: Tree, *folders: str) -> Tree:
    """The tree with these folders taken from the donor instead.

    >>> graft({"kata/a.py": "A", "tests/a.py": "A"}, {"tests/b.py": "B"}, "tests/")
    {'kata/a.py': 'A', 'tests/b.py': 'B'}
    """
    kept = {path: text for path, text in tree.items() if not path.startswith(folders)}
    return {**kept, **under(donor, *folders)}


def changed(before: Tree, after: Tree) -> list[str]:
    """The paths that were added, altered or removed.

    >>> changed({"a": "1", "b": "2", "c": "3"}, {"a": "1", "b": "two", "d": "4"})
    ['b', 'c', 'd']
    """
    return sorted(p for p in {*before, *after} if not is_same(before.get(p), after.get(p)))


def is_same(one: str | None, other: str | None) -> bool:
    return one == other and type(one) is type(other)


def path_fault(path: str) -> str | None:
    """Why a file may not be written at this path on every system, if it may not.

    >>> path_fault("kata/poker/../../../etc/passwd")
    'leaves the tree'
    """
    is_odd = re.search(r'[\\:*?"<>|]', path) or {"", "."} & set(path.split("/"))
    return escape(path) or ("is not a plain path" if is_odd or not path.isprintable() else None)


def escape(path: str) -> str | None:
    """How a file that was written at this path would reach beyond its tree, if it would."""
    parts = path.split("/")
    if path.startswith("/") or ".." in parts:
        return "leaves the tree"
    if any(part.lower().rstrip(". ") in (".git", "git~1") for part in parts):
        return "enters .git"
    return None
