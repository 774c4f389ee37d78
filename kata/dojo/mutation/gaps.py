"""A report's survivors as a reviewer reads them: by line, with the likeliest real gap first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolz import groupby, unique

from kata.dojo.core.finding import Finding
from kata.dojo.core.text import counted
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.mutant import Hunk
from kata.dojo.mutation.outline import setting
from kata.dojo.mutation.report import Report, Result, why_alive

# How likely a survivor of each operator is to show a missing test. A lower number comes first.
LOGIC, UNREACHED, VALUES, TEXT = range(4)
RANKS = {
    "number": VALUES,
    "assignment": VALUES,
    "argument": VALUES,
    "lambda": VALUES,
    "string": TEXT,
}
MOST_SHOWN = 4  # Of the mutants on one line.


class Gap(NamedTuple):
    """The survivors on one line, or in a whole function that no test reaches."""

    path: str
    line: int
    function: str
    survivors: Sequence[Result]  # The likeliest first.
    is_whole_function: bool = False

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def why(self) -> str:
        if self.is_whole_function:
            return f"No test reaches any of its {counted(len(self.survivors), 'mutant')}."
        return why_alive(max(self.survivors, key=lambda each: len(each.covered_by)))

    @property
    def shown(self) -> Sequence[Result]:
        return () if self.is_whole_function else self.survivors[:MOST_SHOWN]

    @property
    def suggestions(self) -> list[Finding]:
        """Each test once. If a survivor has none, one word on why not."""
        sought = [each.suggestion for each in self.survivors if each.suggestion]
        found = unique((each for each in sought if each.example), key=lambda each: each.example)
        return [*found, *[each for each in sought if not each.example][:1]]

    def diff(self, sources: Tree) -> Iterator[str]:
        """The lines as they are, once, and then as each mutant has them."""
        hunks = [each.mutant.hunk(sources).dedented for each in self.shown]
        for before, hunk in zip([Hunk(0, [], []), *hunks], hunks, strict=False):
            yield from _signed("-", hunk.old if hunk.old != before.old else [])
            yield from _signed("+", hunk.new if any(hunk.new) else ["(nothing)"])
        if self.shown and (more := len(self.survivors) - len(self.shown)):
            yield f"+ … and {counted(more, 'more mutant')}"


def _signed(sign: str, lines: Sequence[str], most: int = 6) -> Iterator[str]:
    yield from (f"{sign} {line}" for line in lines[:most])
    if lines[most:]:
        yield f"{sign} … and {counted(len(lines) - most, 'more line')}"


def gaps(report: Report) -> list[Gap]:
    functions = groupby(lambda each: (each.mutant.path, each.mutant.function), report.results)
    found = (gap for its in functions.values() for gap in _gaps_in(its, report.sources))
    return sorted(found, key=lambda gap: (_rank(gap.survivors[0]), gap.path, gap.line))


def _gaps_in(results: Sequence[Result], sources: Tree) -> Iterator[Gap]:
    """In one function. Its signature runs on import, so that may count as reached."""
    survivors = sorted((each for each in results if each.survived), key=_rank)
    path, function = results[0].mutant.path, results[0].mutant.function
    unreached = [each.mutant.line for each in survivors if each.is_unreached]
    reached = (each.mutant for each in results if each.covered_by)
    if unreached[1:] and not any(setting(mutant, sources).body for mutant in reached):
        own = [each for each in survivors if each.is_unreached]
        yield Gap(path, min(unreached), function, own, is_whole_function=True)
        survivors = [each for each in survivors if not each.is_unreached]
    for line, its in groupby(lambda each: each.mutant.hunk(sources).line, survivors).items():
        yield Gap(path, line, function, its)


def _rank(survivor: Result) -> int:
    operator = survivor.mutant.operator
    is_logic = operator in ("assignment.augmented", "string.method.swap")
    rank = LOGIC if is_logic else RANKS.get(operator.partition(".")[0], LOGIC)
    return max(rank, UNREACHED) if survivor.is_unreached else rank


def headline(report: Report) -> str:
    name, tally = report.name, report.tally
    if tally.judged:
        killed = f"{tally.percent} of {counted(tally.judged, 'mutant')} killed"
        return f"{name}: {killed}. {tally.survived:,} survived, {tally.excused:,} excused."
    if report.is_cut_short:
        return f"{name}: no mutant has been judged yet."
    if tally.excused:
        return f"{name}: every mutant is excused, so there is no score."
    if report.is_of_changes:
        return f"{name} has no mutant in the lines that changed."
    return f"{name} has no {'other ' if report.left_alone else ''}code to mutate yet."


def left_alone(report: Report) -> str:
    """
    >>> left_alone(Report("shop", {}, [], left_alone={"logging": 3, "settings": 1}))
    'Left alone: 4 mutants in logging (3), settings (1). --all judges them too.'
    """
    kinds = ", ".join(f"{kind} ({count:,})" for kind, count in report.left_alone.items())
    total = counted(sum(report.left_alone.values()), "mutant")
    return kinds and f"Left alone: {total} in {kinds}. --all judges them too."
