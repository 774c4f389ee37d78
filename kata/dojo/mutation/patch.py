"""A mutant as a diff that `git apply` takes, so that it can be tried by hand."""

import re
from collections.abc import Sequence
from difflib import unified_diff

from kata.dojo.core.errors import Refusal
from kata.dojo.core.tree import as_source
from kata.dojo.mutation.mutant import Mutant

LINE = re.compile(r".*\n|.+")


def with_id(mutants: Sequence[Mutant], start: str) -> Mutant:
    """The start of an id will do, if only one has it."""
    found = [mutant for mutant in mutants if mutant.id.startswith(start)]
    if len(found) != 1:
        has = "several mutants have" if found else "no mutant has"
        raise Refusal(f"{has} the id {start!r}. Copy it from a report on the code as it is now.")
    return found[0]


def patch(mutant: Mutant, saved: str, prefix: str = "") -> str:
    """`saved` is the file with its own line ends. `prefix` leads from the top of the repository."""
    before = LINE.findall(saved)
    first, last = mutant.line - 1, mutant.end[0]
    replaced, mistake = "".join(before[first:last]), mutant.context({mutant.path: as_source(saved)})
    mark, end = "\ufeff" * replaced.startswith("\ufeff"), replaced[len(replaced.rstrip("\r\n")) :]
    new = mark + mistake[1].replace("\n", end or "\n") + end
    old_name, new_name = (f"{side}/{prefix}{mutant.path}" for side in "ab")
    after = [*before[:first], *LINE.findall(new), *before[last:]]
    lines = map(_ended, unified_diff(before, after, old_name, new_name))
    return "".join([f"diff --git {old_name} {new_name}\n", *lines])


def _ended(line: str) -> str:
    return line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
