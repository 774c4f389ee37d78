"""A mutant is one small edit to one file. It can be shown as a hunk, or as a patch for git."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import unified_diff
from enum import StrEnum
from hashlib import sha256
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree, as_source, encoding_of, to_bytes, to_text

MODULE_LEVEL = "(module)"


class Noise(StrEnum):
    """Why a mutant is left alone by default. `noise.py` finds most of these."""

    LOGGING = "logging"
    MESSAGES = "the wording of messages"
    TYPES = "types"
    CACHING = "caching"
    METADATA = "metadata"
    MIGRATIONS = "migrations"
    SETTINGS = "settings"


class Hunk(NamedTuple):
    """From this line on, these whole lines become those."""

    line: int
    old: list[str]
    new: list[str]

    @property
    def lines(self) -> range:
        return range(self.line, self.line + max(len(self.old), 1))

    @property
    def dedented(self) -> "Hunk":
        lines = filter(str.strip, (*self.old, *self.new))
        margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
        return Hunk(self.line, *([line[margin:] for line in side] for side in (self.old, self.new)))


class Mutant(NamedTuple):
    path: str
    function: str  # The function, class or module-level name that it is in.
    operator: str
    line: int  # Where the replaced code starts. Lines and columns count from 1.
    column: int
    start: int  # The same place, as an offset in the file's text.
    old: str
    new: str
    excuse: str = ""  # Why no test need kill it.
    id: str = ""
    noise: str = ""  # One of `Noise`, if it is.

    def is_in(self, name: str) -> bool:
        """A method answers to its own name, and to its class's.

        >>> [Mutant("a.py", "Hand.rank", "", 1, 1, 0, "", "").is_in(n) for n in ("rank", "Han")]
        [True, False]
        """
        return f".{name}." in f".{self.function}."

    @property
    def stop(self) -> int:
        return self.start + len(self.old)

    @property
    def end(self) -> tuple[int, int]:
        r"""The line and the column just after the replaced code.

        >>> Mutant("a.py", "f", "lambda", 3, 5, 40, "lambda: (\n  1)", "lambda: None").end
        (4, 5)
        """
        *whole, last = self.old.split("\n")
        return self.line + len(whole), len(last) + (1 if whole else self.column)

    def place_in(self, tree: Tree) -> tuple[int, int]:
        """Its line and column as Python's parser counts them: columns from 0, and in bytes."""
        return self.line, len(to_bytes(tree[self.path][self.start - self.column + 1 : self.start]))

    def text(self, tree: Tree) -> str:
        """The file with the mistake in it."""
        source = tree[self.path]
        return source[: self.start] + self.new + source[self.stop :]

    def applied(self, tree: Tree) -> Tree:
        return {**tree, self.path: self.text(tree)}

    def context(self, tree: Tree) -> tuple[str, str]:
        """The whole lines that the replaced code lies on, without the mistake and with it."""
        source = tree[self.path]
        line_end = source.find("\n", self.stop)
        before = source[self.start - self.column + 1 : self.start]
        after = source[self.stop : line_end if line_end >= 0 else None]
        return before + self.old + after, before + self.new + after

    def hunk(self, tree: Tree) -> Hunk:
        r"""Just the lines that change.

        >>> tree = {"a.py": "x = f(\n  1,\n  2)\n"}
        >>> Mutant("a.py", "x", "", 1, 5, 4, "f(\n  1,\n  2)", "f(\n  None,\n  2)").hunk(tree)
        Hunk(line=2, old=['  1,'], new=['  None,'])
        """
        old, new = (text.split("\n") for text in self.context(tree))
        above, below = shared_ends(old, new)
        return Hunk(self.line + above, old[above : len(old) - below], new[above : len(new) - below])


def named(mutants: Iterable[Mutant], tree: Tree) -> Iterator[Mutant]:
    """An id says what changes, in which function, and not where: it outlives edits elsewhere."""
    seen: Counter[str] = Counter()
    for mutant in mutants:
        change = ascii((mutant.path, mutant.function, *map(str.split, mutant.context(tree))))
        seen[change] += 1
        yield mutant._replace(id=sha256(f"{change}{seen[change]}".encode()).hexdigest()[:12])


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items both start with, and how many of the rest both end with.

    >>> shared_ends("x < 10", "x <= 10")
    (3, 3)
    """
    head = sum(takewhile(bool, map(eq, old, new)))
    return head, sum(takewhile(bool, map(eq, reversed(old[head:]), reversed(new[head:]))))


GIT_LINE = re.compile(r".*\n|.+")
PYTHON_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|.+")


def with_id(mutants: Sequence[Mutant], start: str) -> Mutant:
    """The start of an id will do, if only one has it."""
    found = [mutant for mutant in mutants if mutant.id.startswith(start)]
    if len(found) != 1:
        has = "several mutants have" if found else "no mutant has"
        raise UsageError(f"{has} the id {start!r}. Copy it from a report on the code as it is now.")
    return found[0]


def patch(mutant: Mutant, saved: str, prefix: str = "") -> str:
    """`saved` is the file as it is on disk. `prefix` leads from the top of the repository."""
    before, after = (GIT_LINE.findall(text) for text in (saved, _saved_with(mutant, saved)))
    old_name, new_name = (f"{side}/{prefix}{mutant.path}" for side in "ab")
    lines = map(_ended, unified_diff(before, after, old_name, new_name))
    return "".join([f"diff --git {old_name} {new_name}\n", *lines])


def _saved_with(mutant: Mutant, saved: str) -> str:
    """The file with the mistake in it, in its own encoding and with its own line ends."""
    lines, first, last = PYTHON_LINE.findall(saved), mutant.line - 1, mutant.end[0]
    old = "".join(lines[first:last])
    end = old[len(old.rstrip("\r\n")) :]
    new = mutant.context({mutant.path: as_source(saved)})[1].replace("\n", end or "\n") + end
    encoding = encoding_of(saved)
    if first:  # Only the first line has a byte-order mark.
        encoding = encoding.removesuffix("-sig")
    encoded = to_text(new.encode(encoding, "backslashreplace"))
    return "".join([*lines[:first], encoded, *lines[last:]])


def _ended(line: str) -> str:
    return line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
