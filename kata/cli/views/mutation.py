"""How a mutation report looks in a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kata.cli.views.screen import diff_line, indented, plain
from kata.dojo.core.text import counted
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import (
    Report,
    Result,
    Status,
    Tally,
    about_its_test,
    by_function,
    why_alive,
)
from kata.dojo.mutation.target import Target

COLUMNS = ("assertion", "crash", "time-out", "survived", "excused", "score")
MOST_LINES = 6


def summary(report: Report) -> Iterator[RenderableType]:
    """What matters most comes last, where it stays on the screen."""
    if report.notes:
        yield plain("\n".join(report.notes), "dim")
    if report.results:
        yield _table("by function", _functions(report))
    if report.steps:
        yield _table("by step", ((plain(tag), tally) for tag, tally in report.steps))
    for result in (*report.having(Status.EXCUSED), *report.having(Status.SURVIVED)):
        yield Group(mutant_view(result.mutant, report.sources), *_advice(result))
    yield _score(report)


def choices(target: Target, python: str) -> str:
    return f"Code: {', '.join(target.focus.paths or target.settings.roots)}. Python: {python}."


def mutant_view(mutant: Mutant, tree: Tree) -> RenderableType:
    """A mutant that lives: its place, its diff, and its excuse if it has one."""
    hunk = mutant.hunk(tree).dedented
    label = Text("Excused ", "dim") if mutant.excuse else Text("Survived ", "bold red")
    place = plain(f"{mutant.path}:{hunk.line}", "bold")
    where = plain(f" in {mutant.function} ({mutant.operator})", "dim")
    lines = [*_signed("-", hunk.old), *_signed("+", hunk.new)]
    reason = [plain(mutant.excuse, "italic")] if mutant.excuse else []
    return Group(Text.assemble(label, place, where), *map(indented, [*lines, *reason]))


def _advice(result: Result) -> Iterator[RenderableType]:
    if result.survived:
        yield indented(plain(f"{why_alive(result)} To try it: --patch {result.mutant.id}", "dim"))
    if result.suggestion:
        yield indented(plain(about_its_test(result.suggestion)))
        if example := result.suggestion.example:
            yield indented(indented(plain(example.test.replace("\n\n\n", "\n\n").rstrip(), "cyan")))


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


def _score(report: Report) -> Text:
    name, tally = report.name, report.tally
    if not tally.judged and report.remaining:
        return plain(f"{name}: no mutant has been judged yet.")
    if not any(tally):
        lack = (
            "no mutant in the lines that changed"
            if report.is_of_changes
            else "no code to mutate yet"
        )
        return plain(f"{name} has {lack}.")
    if not tally.judged:
        return plain(f"{name}: every mutant is excused, so there is no score.")
    return Text.assemble(
        plain(f"{name}: {tally.percent}", "bold red" if tally.survived else "bold green"),
        f" of {counted(tally.judged, 'mutant')} killed. ",
        f"{tally.survived:,} survived, {tally.excused:,} excused.\n",
        f"Killed by an assertion: {tally.assertion:,}; by a crash: {tally.crash:,}; ",
        f"by a time-out: {tally.timeout:,}.",
        *(f"\n{line}" for line in _caveats(report)),
    )


def _caveats(report: Report) -> Iterator[str]:
    if report.tally.crash and (sterner := report.tally.without_crashes).judged:
        yield f"Of the {sterner.judged:,} that do not crash, {sterner.percent} are killed."
    if unreached := report.unreached:
        unchecked = report.tally.survived - unreached
        yield f"Survivors that no test reaches: {unreached:,}; run and not checked: {unchecked:,}."
    if sought := [each.suggestion for each in report.results if each.suggestion]:
        found = sum(bool(each.example) for each in sought)
        yield f"Survivors with a suggested test: {found:,} of {len(sought):,}."
