"""Equivalent mutants, which no test can kill, and the reasons that excuse them."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.steps.formats import FORMAT, TYPES, read_toml

FILE = "kata.toml"
NEEDED = {"file", "old", "new", "reason"}
PRAGMA = re.compile(r"# pragma:.*no mutate[: ]*(?:(?:block|start)\b)?[ ,:;#-]*(.*)")


class Excuse(NamedTuple):
    """It names a mutant by its code and not by its line, so it outlives edits around it."""

    origin: str  # For messages: which table of which kata.toml this is.
    file: str
    old: str
    new: str
    reason: str
    function: str = ""
    binding: bool = True  # False on other code than it was written for, where it may match nothing.


def read_excuses(file: str, text: str) -> list[Excuse]:
    tables = read_toml(file, text, FORMAT, TYPES | {"writable": list}, FORMAT).get("equivalent", [])
    return [_excuse(f"{file}, [[equivalent]] {n}", table) for n, table in enumerate(tables, 1)]


def _excuse(origin: str, table: object) -> Excuse:
    if not (isinstance(table, dict) and all(isinstance(value, str) for value in table.values())):
        raise UsageError(f"{origin}: give file, old, new and reason, each as a string.")
    if strange := sorted(table.keys() - {*NEEDED, "function"}):
        raise UsageError(f"{origin}: {strange[0]} is none of file, function, old, new and reason.")
    blank = {key for key, value in table.items() if not value.strip()} - {"new"}
    if missing := sorted(NEEDED - (table.keys() - blank)):
        raise UsageError(f"{origin} has no {missing[0]}. Give file, old, new and reason.")
    return Excuse(origin, **table)


def excused(mutants: Sequence[Mutant], excuses: Sequence[Excuse], tree: Tree) -> list[Mutant]:
    """The mutants, each with its reason if it has one."""
    reasons: dict[Mutant, str] = {}
    for excuse in excuses:
        matched = [mutant for mutant in mutants if matches(excuse, mutant, tree)]
        if excuse.binding and not matched:
            raise UsageError(
                f"{excuse.origin} matches no mutant: none in {excuse.file} turns {excuse.old!r} "
                f"into {excuse.new!r}. Copy both from a survivor's diff, or delete the excuse."
            )
        reasons |= dict.fromkeys(matched, " ".join(excuse.reason.split()))
    return [each._replace(excuse=reasons.get(each, each.excuse)) for each in mutants]


def matches(excuse: Excuse, mutant: Mutant, tree: Tree) -> bool:
    """Does putting the excuse's `new` in one place of its `old` give just this mutant?"""
    if excuse.file != mutant.path or excuse.function not in ("", mutant.function):
        return False
    old, new, before, after = map(_squeezed, (excuse.old, excuse.new, *mutant.context(tree)))
    places = (at for at in range(len(before)) if before.startswith(old, at))
    return any(before[:at] + new + before[at + len(old) :] == after for at in places)


def _squeezed(code: str) -> str:
    return "".join(code.split())


def by_pragma(mutant: Mutant, source: str, spared: Set[int]) -> Mutant:
    """The mutant, excused if it is on a spared line. The pragma's comment gives the reason."""
    if not spared:
        return mutant
    touched = (mutant.line, *mutant.hunk({mutant.path: source}).lines)
    line = next((line for line in touched if line in spared), None)
    return mutant._replace(excuse=_reason(source.split("\n"), line, spared)) if line else mutant


def _reason(lines: Sequence[str], line: int, spared: Set[int]) -> str:
    """A pragma is on the line, or opens the spared lines above it, or ends its statement."""
    top = line
    while top - 1 in spared:
        top -= 1
    nearest = (*reversed(lines[top - 1 : line]), *lines[line:])
    words = next((found[1] for found in map(PRAGMA.search, nearest) if found), "")
    return words.strip() or "pragma: no mutate"
