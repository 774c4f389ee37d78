"""A command's events in a terminal: their messages, with the runs and the diffs drawn."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from kata.cli.views.screen import coloured_diff, diff_line, plain, prose, run_in_full
from kata.dojo.core.tree import as_sources
from kata.dojo.core.verdict import Run
from kata.dojo.practice.events import Comparison, Diff, Event, Excerpt, MutantWaits
from kata.dojo.words.messages import message


def rendered(events: Iterable[Event]) -> list[RenderableType]:
    return [part for event in events for part in _parts(event) if part]


def _parts(event: Event) -> Iterator[RenderableType]:
    yield prose(message(event))
    match event:
        case Run():
            yield run_in_full(event)
        case Diff(before, after) if before != after:
            yield coloured_diff(as_sources(before), as_sources(after))
        case Comparison(pairs):
            yield from (SideBySide(mine, recorded) for mine, recorded in pairs)
        case MutantWaits(challenge):
            old, new = challenge.old.split("\n"), challenge.new.split("\n")
            lines = [*(f"-{line}" for line in old), *(f"+{line}" for line in new)]
            yield Group(plain(f"line {challenge.line}:", "dim"), *map(diff_line, lines))


class SideBySide(NamedTuple):
    mine: Excerpt
    recorded: Excerpt

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        table = Table(box=box.MINIMAL, expand=True, show_edge=False, pad_edge=False)
        table.add_column(plain(f"yours: {self.mine.path or 'nothing'}"), ratio=1, overflow="fold")
        table.add_column(plain(f"recorded: {self.recorded.path}"), ratio=1, overflow="fold")
        for row in _rows(self.mine.text.splitlines(), self.recorded.text.splitlines()):
            table.add_row(*row)
        yield table


def _rows(mine: list[str], recorded: list[str]) -> Iterator[tuple[Text, Text]]:
    """The lines that differ, marked as well as coloured, with a few around them."""
    for count, group in enumerate(SequenceMatcher(None, mine, recorded).get_grouped_opcodes(3)):
        if count:
            yield Text("…", "dim"), Text("…", "dim")
        for change, my_start, my_end, start, end in group:
            same = change == "equal"
            left = _marked(mine[my_start:my_end], *((" ", "dim") if same else ("<", "yellow")))
            right = _marked(recorded[start:end], *((" ", "dim") if same else (">", "cyan")))
            yield from zip_longest(left, right, fillvalue=Text())


def _marked(lines: list[str], mark: str, style: str) -> list[Text]:
    return [plain(f"{mark} {line}", style) for line in lines]
