"""How prose, diffs and test runs look in a terminal. Users' text is never read as markup."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from kata.dojo.core.testid import file_of, name_in_file
from kata.dojo.core.text import harmless
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Failure, Run, Trouble
from kata.dojo.steps.diffs import NOWHERE, diff
from kata.dojo.steps.markdown import blocks
from kata.dojo.steps.model import Given, written
from kata.dojo.words.runs import SUSPICIONS, cautions, clipped, complaint, printed

T = TypeVar("T")

WIDEST = 104
COLOURS = {
    "red": "red",
    "green": "green",
    "amber": "yellow",
    "refactor": "blue",
    "pin": "cyan",
    "park": "magenta",
}
DIFF_STYLES = {"+": "green", "-": "red", "@": "dim", "\\": "dim"}
INLINE = re.compile(r"`([^`]+)`|\*\*(.+?)\*\*|(?<![\w*])\*(\w[^*]*)\*")
WAYS_OUT: dict[Trouble | None, str] = {
    Trouble.TIME: " If the tests are just slow, raise KATA_TIME_LIMIT.",
    Trouble.OBJECTION: " `kata pytest` shows what the plugin says.",
}
SPEAKERS = {"Navigator:": "bold magenta", "Driver:": "bold blue"}
OWN_LINE = re.compile(r"\*\*\w+:\*\*|[-*] |\d+\. |[|#>]|    ")


class Screen(Console):
    def __init__(self) -> None:
        super().__init__(markup=False, highlight=False, emoji=False)

    def show(self, *parts: RenderableType) -> None:
        """Print the parts with an empty line after each, and no spaces at the ends of lines."""
        for part in filter(None, parts):
            for line in self.lines(part):
                self.print(line, soft_wrap=True)
            self.print()

    def lines(self, part: RenderableType) -> list[Text]:
        options = self.options.update_width(min(self.width, WIDEST) if self.is_terminal else WIDEST)
        rendered = self.render_lines(part, options, pad=False)
        lines = [Text.assemble(*((s.text, s.style or "") for s in line)) for line in rendered]
        for line in lines:
            line.rstrip()
        return lines

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def plain(text: str, style: str = "") -> Text:
    return Text(harmless(text), style, overflow="fold")


def badge(word: str) -> Text:
    return Text(f" {word.upper()} ", f"bold reverse {COLOURS.get(word, 'default')}")


def headline(kind: str, heading: str) -> Text:
    label = Text(f"{kind.title()}: ", f"bold {COLOURS.get(kind, 'default')}")
    return Text.assemble(label, inline(heading, "bold"))


def inline(text: str, style: str = "") -> Text:
    """One line of Markdown, with its `code`, **bold** and *stress*."""
    pieces = INLINE.split(text)
    styles = ("", "cyan", "bold", "italic")
    return Text(style=style, overflow="fold").join(
        plain(piece, SPEAKERS.get(piece, styles[index % 4]) if index % 4 else "")
        for index, piece in enumerate(pieces)
        if piece
    )


def prose(markdown: str) -> RenderableType:
    """Markdown, wrapped again to fit the screen."""
    return Group(*_paragraphs(markdown.split("\n"))) if markdown else ""


def _paragraphs(lines: list[str]) -> Iterator[RenderableType]:
    at = 0
    for block in blocks(lines):
        yield from map(inline, _unwrapped(lines[at : block.opens]))
        yield indented(plain("\n".join(lines[block.opens + 1 : block.closes]), "cyan"))
        at = block.closes + 1
    yield from map(inline, _unwrapped(lines[at:]))


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[str] = []
    for line in lines:
        if line and joined and joined[-1] and not OWN_LINE.match(line):
            joined[-1] += f" {line.strip()}"
        else:
            joined.append(line)
    return joined


def introduction(given: Given) -> Iterator[RenderableType]:
    yield inline(given.title, "bold underline")
    yield prose(written(given.words))


def shell_commands(lines: Sequence[str]) -> RenderableType:
    return indented(plain("\n".join(lines), "cyan"))


def indented(part: RenderableType) -> RenderableType:
    return Padding(part, (0, 0, 0, 2), expand=False)


def coloured_diff(before: Tree, after: Tree) -> RenderableType:
    """The coloured diff, under a heading for each file."""
    files = (_file_changes(path, before, after) for path in changed(before, after))
    return Group(*(line for file in files for line in file))


def _file_changes(path: str, before: Tree, after: Tree) -> Iterator[Text]:
    old, new, *body = diff(
        *({path: tree[path]} if path in tree else {} for tree in (before, after))
    )
    note = " (new)" if old.endswith(NOWHERE) else " (removed)" if new.endswith(NOWHERE) else ""
    yield plain(path + note, "bold underline")
    yield from map(diff_line, body)


def diff_line(line: str) -> Text:
    return plain(line, DIFF_STYLES.get(line[:1], ""))


def verdict_line(run: Run) -> Text:
    return Text.assemble(badge(run.verdict), " ", plain(run.summary))


def run_in_full(run: Run) -> RenderableType:
    return Group(*filter(None, [verdict_line(run), run_details(run)]))


def run_details(run: Run) -> RenderableType:
    """The first failure and what it printed; with none, what the code printed. Then warnings."""
    lines = list(failure_lines(run.failures[0])) if run.failures else []
    if output := printed(run):
        lines += [Text("printed:", "dim"), plain(output, "dim")]
    lines += (plain(each, "yellow") for each in cautions(run.warnings))
    if suspicion := SUSPICIONS.get(run.trouble):
        lines += [Text(suspicion + WAYS_OUT.get(run.trouble, ""))]
    return indented(Group(*lines)) if lines else ""


def failure_lines(failure: Failure) -> Iterator[Text]:
    file, test = file_of(failure.test), name_in_file(failure.test)
    yield Text.assemble(
        plain(f"{test}  " if test else "", "bold"), plain(str(failure.place or file), "dim")
    )
    if failure.source:
        yield plain(clipped(failure.source))
    yield plain(complaint(failure), "red")


def progress(items: Iterable[T], total: int, doing: str) -> Iterator[T]:
    """The items, with a bar on standard error while they come, if someone is watching."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from items
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total, description=harmless(doing))
