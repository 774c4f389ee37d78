"""How a commit of anybody's repository looks in a terminal."""

from collections.abc import Iterator
from itertools import islice

from rich.console import Group, RenderableType
from rich.text import Text

from kata.cli.views import screen as views
from kata.dojo.core.patches import LINE_CHANGES, Patch
from kata.dojo.steps.history import LoggedCommit

MARKS = {change: mark for mark, change in LINE_CHANGES.items()}
LONGEST_PATCH = 1000  # Lines. A longer one was not written by hand.


def message(commit: LoggedCommit) -> list[RenderableType]:
    subject = views.plain(commit.subject, "bold")
    if commit.move:
        subject = views.headline(commit.move, commit.heading)
    byline = views.plain(f"{commit.author}, {commit.date}", "dim")
    return [Group(subject, byline), views.plain(commit.body)]


def file_change(patch: Patch) -> RenderableType:
    title = views.plain(patch.path + (patch.note and f" ({patch.note})"), "bold underline")
    lines = _lines(patch)
    shown = list(map(views.diff_line, islice(lines, LONGEST_PATCH)))
    if left_out := sum(1 for _ in lines):
        shown.append(Text(f"… and {left_out:,} more lines", "dim"))
    return Group(title, *shown)


def _lines(patch: Patch) -> Iterator[str]:
    for hunk in patch.hunks:
        yield f"@@ line {next((line.number for line in hunk if line.number), 1)} @@"
        yield from (MARKS[line.change] + line.text for line in hunk)
