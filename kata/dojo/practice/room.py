"""The review at the end of a dojo: each practice's history as figures that can be compared."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import median, quantiles
from typing import NamedTuple

from kata.dojo.core.moves import Kind
from kata.dojo.core.patches import Patch, size
from kata.dojo.core.project import KATA, Project
from kata.dojo.core.tree import Tree
from kata.dojo.practice import retro
from kata.dojo.practice.ledger import Entry
from kata.dojo.practice.people.persons import PARTNER
from kata.dojo.practice.retro import Moment, Share
from kata.dojo.practice.state import FILE

NOT_TYPED = ("skip", "undo", "revert")  # Their changes are the tool's work.


class Past(NamedTuple):
    """A practice, as its commits tell it."""

    name: str
    history: Sequence[Entry]
    patches: Mapping[str, Sequence[Patch]]  # By the commit's hash.
    tree: Tree  # At the last commit.
    project: Project = KATA


class Stride(NamedTuple):
    """A move: when it was made, what is known of it, and what it changed."""

    moment: Moment
    entry: Entry
    patches: Sequence[Patch]


class Spread(NamedTuple):
    """Some measurements, the least first."""

    values: Sequence[int]

    @property
    def median(self) -> float:
        return median(self.values)

    @property
    def middle_half(self) -> tuple[float, float]:
        """The narrower it is, the steadier they are.

        >>> Spread([10, 20, 30, 40, 900]).middle_half
        (20.0, 40.0)
        """
        low, _, high = quantiles(self.values, method="inclusive")
        return low, high


class Account(NamedTuple):
    """All that the review says of one practice."""

    name: str
    strides: Sequence[Stride]
    sizes: Spread  # Lines of code, for each move in which someone wrote any.
    cycles: Spread  # Seconds.
    refactorings: int
    shares: Mapping[str, Share]
    hints: int
    breaches: int
    code: Tree  # The files that it changed, as they ended.
    tests: Tree


def account(past: Past) -> Account:
    history = list(retro.unfolded(past.history))
    moments = retro.timeline(history)
    strides = list(_strides(past, moments, history))
    touched = {patch.path for stride in strides for patch in stride.patches}
    ending = {path: past.tree[path] for path in sorted(touched & past.tree.keys())}
    return Account(
        past.name,
        strides,
        Spread(sorted(filter(None, (_lines_typed(each, past.project) for each in strides)))),
        Spread(sorted(retro.cycles(history))),
        retro.refactorings(moments),
        retro.shares([moment for moment in moments if moment.author != PARTNER.name]),
        retro.hints_used(history, unreported=0),
        retro.breaches(history),
        past.project.code(ending),
        past.project.tests(ending),
    )


def _strides(past: Past, moments: Sequence[Moment], history: Sequence[Entry]) -> Iterator[Stride]:
    changes = [patches for entry in past.history for patches in _changes(past, entry)]
    commits = list(zip(history, changes, strict=True))[1:]
    moves = [(entry, patches) for entry, patches in commits if entry.kind not in retro.BOOKKEEPING]
    return (Stride(moment, *move) for moment, move in zip(moments, moves, strict=True))


def _changes(past: Past, entry: Entry) -> list[list[Patch]]:
    """A commit that took in an unchecked move is two: one wrote the tests, the other the code."""
    patches = [patch for patch in past.patches.get(entry.hash, ()) if patch.path != FILE]
    if "Includes" not in entry.facts:
        return [patches]
    tests = [patch for patch in patches if past.project.is_test(patch.path)]
    rest = [patch for patch in patches if not past.project.is_test(patch.path)]
    wrote_tests = entry.facts["Includes"].startswith((Kind.RED, Kind.PIN))
    return [tests, rest] if wrote_tests else [rest, tests]


def _lines_typed(stride: Stride, project: Project) -> int:
    if stride.entry.kind in NOT_TYPED or stride.entry.author == PARTNER.name:
        return 0
    return size(patch for patch in stride.patches if project.is_code(patch.path))


def without_password(address: str) -> str:
    """
    >>> without_password("https://ada:secret@example.org/dojo.git")
    'https://example.org/dojo.git'
    """
    return re.sub(r"(?<=://)[^/\s]*@", "", address)


def short_names(addresses: Sequence[str]) -> list[str]:
    """The end of each address, and as much more as tells it from the others.

    >>> short_names(["/room/ada/dojo/", "/room/bo/dojo", "git@example.org:cy/bowling.git"])
    ['ada/dojo', 'bo/dojo', 'bowling']
    """
    paths = [re.findall(r"[^/\\]+", re.sub(r"/?\.git/?$", "", each)) for each in addresses]
    return ["/".join(_telling_end(path, paths)) for path in paths]


def _telling_end(path: list[str], paths: Sequence[list[str]]) -> list[str]:
    ends = (path[-length:] for length in range(1, len(path)))
    others = [other for other in paths if other != path]
    return next((end for end in ends if end not in (each[-len(end) :] for each in others)), path)
