"""Files and diffs as numbered, highlighted lines."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from markupsafe import Markup

from kata.dojo.core.patches import Fate
from kata.dojo.core.tree import Tree, changed
from kata.dojo.pages.render import highlighted
from kata.dojo.steps.diffs import CONTEXT, lines_of


class Line(NamedTuple):
    number: int
    html: Markup
    indent: int  # A line that is too long for the screen wraps to the right of this.
    fate: Fate = "kept"


class Change(NamedTuple):
    path: str
    note: str
    hunks: list[list[Line]]


def listing(tree: Tree, path: str) -> list[Line]:
    text = tree.get(path, "")
    lines = zip(lines_of(text), highlighted(text, path), strict=True)
    return [Line(number, html, indent_of(line)) for number, (line, html) in enumerate(lines, 1)]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def changes(before: Tree, after: Tree) -> list[Change]:
    """Whole files are highlighted, so a hunk that starts inside a docstring still looks right."""
    return [
        Change(
            path,
            "new file" if path not in before else "removed" if path not in after else "",
            list(_hunks(before, after, path)),
        )
        for path in changed(before, after)
    ]


def _hunks(before: Tree, after: Tree, path: str) -> Iterator[list[Line]]:
    old, new = listing(before, path), listing(after, path)
    texts = lines_of(before.get(path, "")), lines_of(after.get(path, ""))
    for group in SequenceMatcher(None, *texts, autojunk=False).get_grouped_opcodes(CONTEXT):
        yield [
            line
            for change, a, b, c, d in group
            for line in (new[c:d] if change == "equal" else _replaced(old[a:b], new[c:d]))
        ]


def _replaced(old: list[Line], new: list[Line]) -> Iterator[Line]:
    yield from (line._replace(fate="removed") for line in old)
    yield from (line._replace(fate="added") for line in new)
