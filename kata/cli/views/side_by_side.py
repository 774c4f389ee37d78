"""My code beside the recorded code."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from kata.cli.views.screen import plain
from kata.dojo.core.tree import Tree, changed


class SideBySide(NamedTuple):
    mine: Tree
    recorded: Tree

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for path in changed(self.mine, self.recorded):
            table = Table(box=box.MINIMAL, expand=True, show_edge=False, pad_edge=False)
            table.add_column(plain(f"yours: {path}"), ratio=1, overflow="fold")
            table.add_column("recorded", ratio=1, overflow="fold")
            for row in _rows(*(tree.get(path, "").splitlines() for tree in self)):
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
