"""How a mutation report looks in a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kata.cli.views.screen import diff_line, indented, plain
from kata.dojo.core.text import counted
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import Report, Tally, by_function
from kata.dojo.mutation.result import Fate

COLUMNS = ("assertion", "crash", "time-out", "survived", "excused", "score")
MOST_LINES = 6


def summary(report: Report) -> Iterator[RenderableType]:
    """What matters most comes last, where it stays on the screen."""
    if report.results:
        yield _table("by function", _functions(report))
    if report.steps:
        yield _table("by step", ((plain(tag), tally) for tag, tally in report.steps))
    for result in (*report.having(Fate.EXCUSED), *report.having(Fate.SURVIVED)):
        yield mutant_view(result.mutant, report.sources)
    yield _score(report.name, report.tally)


def mutant_view(mutant: Mutant, tree: Tree) -> RenderableType:
    """A mutant that lives: its place, its diff, and its excuse if it has one."""
    hunk = mutant.hunk(tree).dedented
    label = Text("Excused ", "dim") if mutant.excuse else Text("Survived ", "bold red")
    place = plain(f"{mutant.path}:{hunk.line}", "bold")
    where = plain(f" in {mutant.function} ({mutant.operator})", "dim")
    lines = [*_signed("-", hunk.old), *_signed("+", hunk.new)]
    reason = [plain(mutant.excuse, "italic")] if mutant.excuse else []
    return Group(Text.assemble(label, place, where), *map(indented, [*lines, *reason]))


def _signed(sign: str, lines: Sequence[str]) -> Iterator[Text]:
    yield from (diff_line(f"{sign} {line}") for line in lines[:MOST_LINES])
    if lines[MOST_LINES:]:
        yield diff_line(f"{sign} … and {counted(len(lines) - MOST_LINES, 'more line')}")


def _functions(report: Report) -> Iterator[tuple[Text, Tally | None]]:
    for path, results in report.by_file().items():
        yield plain(path, "bold"), None
        yield from ((plain(f"  {name}"), tally) for name, tally in by_function(results).items())


def _table(heading: str, rows: Iterable[tuple[Text, Tally | None]]) -> Table:
    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 1), pad_edge=False)
    table.add_column(heading, overflow="fold")
    for column in COLUMNS:
        table.add_column(column, justify="right", no_wrap=True)
    for name, tally in rows:
        cells = [*(str(count or "·") for count in tally), tally.percent] if tally else []
        table.add_row(name, *cells, style="red" if tally and tally.survived else "")
    return table


def _score(name: str, tally: Tally) -> Text:
    if not any(tally):
        return plain(f"{name} has no code to mutate yet.")
    if not tally.judged:
        return plain(f"{name}: every mutant is excused, so there is no score.")
    return Text.assemble(
        plain(f"{name}: {tally.percent}", "bold red" if tally.survived else "bold green"),
        f" of {counted(tally.judged, 'mutant')} killed. ",
        f"{tally.survived:,} survived, {tally.excused:,} excused.\n",
        f"Killed by an assertion: {tally.assertion:,}; by a crash: {tally.crash:,}; ",
        f"by a time-out: {tally.timeout:,}.",
    )
