"""How a mutation report looks in a terminal."""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from toolz import unique

from kata.cli.views.screen import diff_line, indented, plain
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.gaps import Gap, gaps, headline, left_alone
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import (
    Report,
    Status,
    Tally,
    about_its_test,
    by_function,
    tally,
)
from kata.dojo.mutation.target import Target

COLUMNS = ("assertion", "crash", "time-out", "survived", "excused", "score")
MOST_ROWS = 20  # Of functions. A longer table has a row for each file.


def summary(report: Report) -> Iterator[RenderableType]:
    """The score comes last, where it stays on the screen."""
    if report.notes:
        yield plain("\n".join(report.notes), "dim")
    if report.results:
        yield _figures(report)
    if report.steps:
        yield _table("by step", ((plain(tag), its) for tag, its in report.steps))
    if excused := report.having(Status.EXCUSED):
        yield Group(*(_excused(each.mutant) for each in excused))
    shown: set[object] = set()
    for gap in gaps(report):
        yield Group(*_gap(gap, report.sources), *map(indented, _suggestions(gap, shown)))
    yield _score(report)


def choices(target: Target, python: str) -> str:
    return f"Code: {', '.join(target.focus.paths or target.settings.roots)}. Python: {python}."


def _excused(mutant: Mutant) -> Text:
    return plain(
        f"Excused {mutant.path}:{mutant.line} in {mutant.function}: {mutant.excuse}", "dim"
    )


def _gap(gap: Gap, sources: Tree) -> Iterator[RenderableType]:
    operators = ", ".join(unique(each.mutant.operator for each in gap.shown))
    where = f" in {gap.function} ({operators})" if operators else f" in {gap.function}"
    yield Text.assemble(
        Text("Survived ", "bold red"), plain(gap.place, "bold"), plain(where, "dim")
    )
    yield from (indented(diff_line(line)) for line in gap.diff(sources))
    ids = " or ".join(each.mutant.id for each in gap.shown or gap.survivors[:1])
    yield indented(plain(f"{gap.why} To try it: --patch {ids}", "dim"))


def _suggestions(gap: Gap, shown: set[object]) -> Iterator[RenderableType]:
    """A test is shown once. `shown` gathers those that have been."""
    for finding in gap.suggestions:
        if finding.example in shown:
            yield plain("A test that is suggested above kills it too.")
            continue
        yield plain(about_its_test(finding))
        if finding.example:
            shown.add(finding.example)
            yield indented(plain(finding.example.test.replace("\n\n\n", "\n\n").rstrip(), "cyan"))


def _figures(report: Report) -> Table:
    files = report.by_file()
    functions = {path: by_function(results) for path, results in files.items()}
    if sum(map(len, functions.values())) > MOST_ROWS:
        return _table("by file", ((plain(path), tally(its)) for path, its in files.items()))
    rows: list[tuple[Text, Tally | None]] = []
    for path, its in functions.items():
        rows += [(plain(path, "bold"), None), *((plain(f"  {name}"), its[name]) for name in its)]
    return _table("by function", rows)


def _table(heading: str, rows: Iterable[tuple[Text, Tally | None]]) -> Table:
    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 1), pad_edge=False)
    table.add_column(heading, overflow="fold")
    for column in COLUMNS:
        table.add_column(column, justify="right", no_wrap=True)
    for name, counts in rows:
        cells = [*(str(count or "·") for count in counts), counts.percent] if counts else []
        table.add_row(name, *cells, style="red" if counts and counts.survived else "")
    return table


def _score(report: Report) -> Text:
    counts, style = report.tally, "bold red" if report.tally.survived else "bold green"
    kills = (
        f"Killed by an assertion: {counts.assertion:,}; by a crash: {counts.crash:,}; "
        f"by a time-out: {counts.timeout:,}."
    )
    details = [kills, *_details(report)] if counts.judged else []
    lines = filter(None, [*details, left_alone(report)])
    return Text.assemble(
        plain(headline(report), style if counts.judged else ""), *(f"\n{line}" for line in lines)
    )


def _details(report: Report) -> Iterator[str]:
    if report.tally.crash and (sterner := report.tally.without_crashes).judged:
        yield f"Of the {sterner.judged:,} that do not crash, {sterner.percent} are killed."
    if unreached := report.unreached:
        unchecked = report.tally.survived - unreached
        yield f"Survivors that no test reaches: {unreached:,}; run and not checked: {unchecked:,}."
    if sought := [each.suggestion for each in report.results if each.suggestion]:
        found = sum(bool(each.example) for each in sought)
        yield f"Survivors with a suggested test: {found:,} of {len(sought):,}."
