"""A mutation report as one page that needs no other file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup
from toolz import groupby

from kata.dojo.core.tree import Tree
from kata.dojo.mutation.gaps import gaps, left_alone
from kata.dojo.mutation.mutant import Hunk, shared_ends
from kata.dojo.mutation.report import (
    Report,
    Result,
    Status,
    Tally,
    about_its_test,
    by_function,
    tally,
    why_alive,
)
from kata.dojo.pages.render import highlighted, render

LABELS = {
    Status.SURVIVED: "Survived",
    Status.EXCUSED: "Excused",
    Status.ASSERTION: "Killed by an assertion",
    Status.CRASH: "Killed by a crash",
    Status.TIMEOUT: "Timed out",
}
TOKEN = re.compile(r"\w+|.", re.DOTALL)


class Side(NamedTuple):
    """The code before a change or after it, cut around the part that differs."""

    head: str
    change: str
    tail: str


class ShownMutant(NamedTuple):
    result: Result
    line: int
    old: Side
    new: Side


class MutatedLine(NamedTuple):
    number: int
    code: Markup
    mutants: Sequence[ShownMutant]


class Listing(NamedTuple):
    path: str
    tally: Tally
    functions: dict[str, Tally]
    lines: Sequence[MutatedLine]


def mutation_page(report: Report, back: str | None = None) -> str:
    """Within a site, `back` is the address of the kata's page."""
    listings = [_listing(path, its, report.sources) for path, its in report.by_file().items()]
    return render(
        "mutation.html",
        report=report,
        listings=listings,
        gaps=gaps(report),
        left_alone=left_alone(report),
        labels=LABELS,
        back=back,
        why_alive=why_alive,
        about_its_test=about_its_test,
    )


def _listing(path: str, results: Sequence[Result], sources: Tree) -> Listing:
    worst_first = sorted(results, key=lambda result: list(LABELS).index(result.status))
    mutants = groupby(lambda shown: shown.line, _shown(worst_first, sources))
    codes = enumerate(highlighted(sources[path], path), start=1)
    lines = [MutatedLine(number, code, mutants.get(number, ())) for number, code in codes]
    return Listing(path, tally(results), by_function(results), lines)


def _shown(results: Sequence[Result], sources: Tree) -> Iterator[ShownMutant]:
    for result in results:
        hunk = result.mutant.hunk(sources)
        yield ShownMutant(result, min(hunk.line, result.mutant.end[0]), *_sides(hunk.dedented))


def _sides(hunk: Hunk) -> list[Side]:
    """
    >>> _sides(Hunk(1, ["min(cards)"], ["max(cards)"]))[1]
    Side(head='', change='max', tail='(cards)')
    """
    old, new = (TOKEN.findall("\n".join(lines)) for lines in (hunk.old, hunk.new))
    head, tail = shared_ends(old, new)
    cuts = (
        (each[:head], each[head : len(each) - tail], each[len(each) - tail :])
        for each in (old, new)
    )
    return [Side(*map("".join, parts)) for parts in cuts]
