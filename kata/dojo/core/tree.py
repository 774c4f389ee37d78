"""A tree is a folder as a value: paths, with forward slashes, mapped to their contents.

Contents are text. Bytes that are not UTF-8 ride along as surrogate escapes, so nothing is lost.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import decode_source
from itertools import count, takewhile
from operator import eq
from tokenize import detect_encoding
from typing import Literal, NamedTuple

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


def new_lines(before: str, after: str) -> set[int]:
    r"""
    >>> new_lines("a\nb\nc", "a\nB\nc\nd")
    {2, 4}
    """
    if before == after:
        return set()
    from difflib import SequenceMatcher

    changes = SequenceMatcher(None, before.split("\n"), after.split("\n")).get_opcodes()
    spans = (range(start, end) for change, _, _, start, end in changes if change != "equal")
    return {index + 1 for span in spans for index in span}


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


LineChange = Literal["kept", "added", "removed"]

LINE_CHANGES: dict[str, LineChange] = {" ": "kept", "+": "added", "-": "removed"}
NOTES = {"\nBinary files ": "not text", "\nnew file ": "new file", "\ndeleted file ": "removed"}
FILE = re.compile(r"^diff --git (.*)", re.MULTILINE)
HUNK = re.compile(r"^@@ -\S+ \+(\d+).*\n", re.MULTILINE)
CONTEXT = 3  # Lines that are shown around a change.
MOST_MATCHED = 1000  # Lines. Matching more may take seconds, so they are shown as replaced.


class PatchLine(NamedTuple):
    number: int  # In the new file. A removed line has none, and says 0.
    change: LineChange
    text: str


class Patch(NamedTuple):
    """The change to one file."""

    path: str
    note: str
    hunks: list[list[PatchLine]]


def read_patches(diff: str) -> list[Patch]:
    r"""From a diff that was made with --no-prefix and --no-renames.

    >>> [patch] = read_patches("diff --git a.py a.py\n@@ -7 +7 @@\n-x = 1\n+x = 2\n")
    >>> patch.path, patch.hunks[0][-1]
    ('a.py', PatchLine(number=7, change='added', text='x = 2'))
    """
    _, *pieces = FILE.split(diff)
    return list(map(_patch, pieces[::2], pieces[1::2]))


def _patch(path_twice: str, text: str) -> Patch:
    header, *pieces = HUNK.split(text)
    return Patch(
        path_twice[: len(path_twice) // 2].strip('"'),
        next((note for sign, note in NOTES.items() if sign in header), ""),
        [list(hunk) for hunk in map(_lines, pieces[::2], pieces[1::2])],
    )


def _lines(first: str, hunk: str) -> Iterator[PatchLine]:
    numbers = count(int(first))
    for line in hunk.split("\n"):
        if change := LINE_CHANGES.get(line[:1]):
            number = 0 if change == "removed" else next(numbers)
            yield PatchLine(number, change, line[1:].removesuffix("\r"))


def patches(before: Tree, after: Tree, paths: Iterable[str]) -> list[Patch]:
    r"""The changes to these files.

    >>> [patch] = patches({"a.py": "x = 1\n"}, {"a.py": "x = 1\ny = 2\n"}, ["a.py"])
    >>> patch.hunks[0][-1]
    PatchLine(number=2, change='added', text='y = 2')
    """
    return [_patch_between(path, before.get(path), after.get(path)) for path in paths]


def _patch_between(path: str, before: str | None, after: str | None) -> Patch:
    if any(isinstance(text, Opaque) or "\0" in text for text in (before, after) if text):
        return Patch(path, "not text", [])
    same = _same_start(before or "", after or "")
    old, new = (_lines_of((text or "")[len(same) :]) for text in (before, after))
    note = "new file" if before is None else "removed" if after is None else ""
    return Patch(path, note, list(_hunks(old, new, same.count("\n"))) if old != new else [])


def _lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _same_start(before: str, after: str) -> str:
    """The lines that both begin with, short of those that a patch shows around its change."""
    end = bisect(range(len(before)), False, key=lambda at: not after.startswith(before[: at + 1]))
    for _ in range(CONTEXT + 2):
        end = max(before.rfind("\n", 0, end), 0)
    return before[: end + 1] if end else ""


def _hunks(old: Sequence[str], new: Sequence[str], above: int) -> Iterator[list[PatchLine]]:
    """The ends that are the same are set aside first, so the cost follows the change."""
    from difflib import SequenceMatcher

    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    start, spare = max(head - CONTEXT, 0), max(tail - CONTEXT, 0)
    old, new = old[start : len(old) - spare], new[start : len(new) - spare]
    start += above
    if min(len(old), len(new)) > MOST_MATCHED:
        yield [*_numbered("removed", old, 0), *_numbered("added", new, start)]
        return
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT):
        hunk: list[PatchLine] = []
        for change, a, b, c, d in group:
            if change == "equal":
                hunk += _numbered("kept", new[c:d], start + c)
            else:
                hunk += _numbered("removed", old[a:b], 0) + _numbered("added", new[c:d], start + c)
        yield hunk


def _common(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines are the same at the start."""
    return sum(takewhile(bool, map(eq, old, new)))


def _numbered(change: LineChange, lines: Sequence[str], above: int) -> list[PatchLine]:
    return [
        PatchLine(0 if change == "removed" else number, change, line.removesuffix("\r"))
        for number, line in enumerate(lines, above + 1)
    ]


def size(patches: Iterable[Patch]) -> int:
    """How many lines were added or removed, blank ones aside."""
    lines = (line for patch in patches for hunk in patch.hunks for line in hunk)
    return sum(line.change != "kept" and bool(line.text.strip()) for line in lines)
