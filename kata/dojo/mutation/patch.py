"""A mutant as a diff that `git apply` takes, so that it can be tried by hand."""

import re
from collections.abc import Sequence
from difflib import unified_diff

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import as_source, encoding_of, to_text
from kata.dojo.mutation.mutant import Mutant

GIT_LINE = re.compile(r".*\n|.+")
PYTHON_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|.+")


def with_id(mutants: Sequence[Mutant], start: str) -> Mutant:
    """The start of an id will do, if only one has it."""
    found = [mutant for mutant in mutants if mutant.id.startswith(start)]
    if len(found) != 1:
        has = "several mutants have" if found else "no mutant has"
        raise Refusal(f"{has} the id {start!r}. Copy it from a report on the code as it is now.")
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
