"""What changed in a file, line by line: read from git's diff, or worked out from two trees."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import Literal, NamedTuple

from kata.dojo.core.tree import Opaque, Tree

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
    note = "new file" if before is None else "removed" if after is None else ""
    return Patch(path, note, list(_hunks(*_without_shared_ends(before or "", after or ""))))


def _without_shared_ends(before: str, after: str) -> tuple[list[str], list[str], int]:
    """The lines to compare, and how many lie above them. So the cost follows the change."""
    old, new = before.removesuffix("\n"), after.removesuffix("\n")
    top = _shared_start(old, new)
    old, new = old.removeprefix(top), new.removeprefix(top)
    bottom = _shared_start(old[::-1], new[::-1])[::-1]
    old, new = old.removesuffix(bottom), new.removesuffix(bottom)
    return old.split("\n") if before else [], new.split("\n") if after else [], top.count("\n")


def _shared_start(one: str, other: str) -> str:
    r"""The whole lines that both begin with, but for those that are shown around a change.

    >>> _shared_start("a\nb\nc\nd\ne\nold", "a\nb\nc\nd\ne\nnew")
    'a\nb\n'
    """

    def differs_by(index: int) -> bool:
        return not other.startswith(one[: index + 1])

    first_difference = bisect_left(range(len(one)), True, key=differs_by)
    start, *shown = one[:first_difference].rsplit("\n", CONTEXT + 1)
    return start + "\n" if len(shown) > CONTEXT else ""


def _hunks(old: Sequence[str], new: Sequence[str], start: int) -> Iterator[list[PatchLine]]:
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


def _numbered(change: LineChange, lines: Sequence[str], above: int) -> list[PatchLine]:
    return [
        PatchLine(0 if change == "removed" else number, change, line.removesuffix("\r"))
        for number, line in enumerate(lines, above + 1)
    ]


def size(patches: Iterable[Patch]) -> int:
    """How many lines were added or removed, blank ones aside."""
    lines = (line for patch in patches for hunk in patch.hunks for line in hunk)
    return sum(line.change != "kept" and bool(line.text.strip()) for line in lines)


def new_lines(before: str, after: str) -> set[int]:
    r"""
    >>> new_lines("a\nb\nc", "a\nB\nc\nd")
    {2, 4}
    """
    if before == after:
        return set()
    changes = SequenceMatcher(None, before.split("\n"), after.split("\n")).get_opcodes()
    spans = (range(start, end) for change, _, _, start, end in changes if change != "equal")
    return {index + 1 for span in spans for index in span}
