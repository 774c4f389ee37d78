"""Unified diffs between trees: `apply(diff(a, b), a)` is `b`."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from kata.dojo.core.patches import CONTEXT
from kata.dojo.core.tree import Tree, changed, path_fault

NOWHERE = "/dev/null"
NO_NEWLINE = "\\ No newline at end of file"
HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
GIT_HEADER = re.compile(r"diff --git |index |(new|deleted) file mode 100644$|$")


class BadDiff(Exception):
    def __init__(self, index: int, why: str) -> None:
        super().__init__(why)
        self.index = index  # Of the diff's line that is at fault.


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `splitlines`, only a newline ends one."""
    return re.findall(r".*\n|.+", text)


def diff(before: Tree, after: Tree) -> list[str]:
    r"""
    >>> diff({"a.py": "x = 1\n"}, {"a.py": "x = 2\n"})
    ['--- a/a.py', '+++ b/a.py', '@@ -1 +1 @@', '-x = 1', '+x = 2']
    """
    return [
        line
        for path in changed(before, after)
        for line in (
            f"--- a/{path}" if path in before else f"--- {NOWHERE}",
            f"+++ b/{path}" if path in after else f"+++ {NOWHERE}",
            *_hunks(lines_of(before.get(path, "")), lines_of(after.get(path, ""))),
        )
    ]


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{_span(old_start, old_end)} +{_span(new_start, new_end)} @@"
        for change, old_from, old_to, new_from, new_to in group:
            yield from _marked(" " if change == "equal" else "-", old[old_from:old_to])
            yield from _marked("+", [] if change == "equal" else new[new_from:new_to])


def _span(start: int, end: int) -> str:
    """Lines count from 1. An empty span is named by the line before it."""
    if end == start:
        return f"{start},0"
    return str(end) if end - start == 1 else f"{start + 1},{end - start}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield "" if mark + line == " \n" else mark + line.removesuffix("\n")
        if not line.endswith("\n"):
            yield NO_NEWLINE


def apply(lines: Sequence[str], tree: Tree, folders: tuple[str, ...] = ("",)) -> Tree:
    """The tree after the diff, which may touch only these folders."""
    files, at = dict(tree), 0
    while at < len(lines):
        if GIT_HEADER.match(lines[at].rstrip()):
            at += 1
            continue
        path, keeps = _header(lines, at, files, folders)
        text, at = _patched(lines, at + 2, path, lines_of(files.pop(path, "")))
        if keeps:
            files[path] = text
        elif text:
            raise BadDiff(at - 1, f"{path} is deleted, but not all of its lines are")
    return files


def _header(
    lines: Sequence[str], at: int, tree: Tree, folders: tuple[str, ...]
) -> tuple[str, bool]:
    """The path that the two lines here name, and whether it exists afterwards."""
    if re.match(r"(new file|old|new) mode |Binary files |GIT binary ", lines[at]):
        raise BadDiff(at, f"{lines[at]!r}: a step holds plain text files, no links or binaries")
    match = re.fullmatch(
        r"--- (?:a/)?(.+?)\s*\n\+\+\+ (?:b/)?(.+?)\s*", "\n".join(lines[at : at + 2])
    )
    if not match:
        raise BadDiff(at, f"expected '--- a/PATH' and '+++ b/PATH', found {lines[at]!r}")
    old, new = match.groups()
    path = old if new == NOWHERE else new
    if fault := path_fault(path) or _path_conflict(old, path, tree, folders):
        raise BadDiff(at, f"the path {path} {fault}")
    return path, new != NOWHERE


def _path_conflict(old: str, path: str, tree: Tree, folders: tuple[str, ...]) -> str | None:
    if not path.startswith(folders):
        return f"is outside {' and '.join(folders)}"
    if old not in (path, NOWHERE):
        return f"differs from {old} on the line above"
    if old == path:
        return None if path in tree else "does not exist at this move"
    above = accumulate(path.split("/")[:-1], lambda folder, name: f"{folder}/{name}")
    clashes = any(other.startswith(f"{path}/") for other in tree) or tree.keys() & above
    return "exists already" if tree.get(path) or clashes else None


def _patched(lines: Sequence[str], at: int, path: str, old: list[str]) -> tuple[str, int]:
    """The file after the hunks that start here, and where they end."""
    new: list[str] = []
    used = 0
    while at < len(lines) and (hunk := HUNK.match(lines[at])):
        first, takes, gives = (int(number or 1) for number in hunk.groups())
        start = first - 1 if takes else first
        if not used <= start <= len(old):
            raise BadDiff(at, f"the diff does not apply: {path} has no line {first} to go on from")
        new += old[used:start]
        used, old_end, new_end = start, start + takes, len(new) + gives
        at += 1
        while (used, len(new)) != (old_end, new_end):
            mark, text, after = _hunk_line(lines, at)
            if mark != "+":
                _expect(text, old[used : used + 1], at, f"{path}, line {used + 1},")
                used += 1
            if mark != "-":
                new.append(text if mark == "+" else old[used - 1])
            if used > old_end or len(new) > new_end:
                raise BadDiff(at, "the diff does not apply: this hunk's header miscounts its lines")
            at = after
    return "".join(new + old[used:]), at


def _hunk_line(lines: Sequence[str], at: int) -> tuple[str, str, int]:
    """A line's mark, its text, and where the next line is. An editor may have stripped it."""
    if at == len(lines) or (mark := lines[at][:1] or " ") not in " +-":
        raise BadDiff(at, "the diff does not apply: this hunk is shorter than its header says")
    if any(line.startswith("\\") for line in lines[at + 1 : at + 2]):  # NO_NEWLINE follows.
        return mark, lines[at][1:], at + 2
    return mark, lines[at][1:] + "\n", at + 1


def _expect(text: str, found: list[str], at: int, place: str) -> None:
    if [text.rstrip()] != [line.rstrip() for line in found]:
        there = repr(found[0].rstrip()) if found else "past the end"
        raise BadDiff(at, f"the diff does not apply: {place} is {there}, not {text.rstrip()!r}")
