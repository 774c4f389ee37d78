"""What a commit changed, read from git's own diff of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Literal, NamedTuple

LineChange = Literal["kept", "added", "removed"]

LINE_CHANGES: dict[str, LineChange] = {" ": "kept", "+": "added", "-": "removed"}
NOTES = {"\nBinary files ": "not text", "\nnew file ": "new file", "\ndeleted file ": "removed"}
FILE = re.compile(r"^diff --git (.*)", re.MULTILINE)
HUNK = re.compile(r"^@@ -\S+ \+(\d+).*\n", re.MULTILINE)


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


def size(patches: Iterable[Patch]) -> int:
    """How many lines were added or removed, blank ones aside."""
    lines = (line for patch in patches for hunk in patch.hunks for line in hunk)
    return sum(line.change != "kept" and bool(line.text.strip()) for line in lines)
