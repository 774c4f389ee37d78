"""As much Markdown as step files and cards need: a title, sections and fenced blocks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kata.dojo.core.errors import UsageError

FENCE = re.compile(r"(`{3,}|~{3,})([^`]*)")


class Block(NamedTuple):
    """A fenced block, by the indexes of its two fences."""

    language: str
    opens: int
    closes: int


class Section(NamedTuple):
    heading: str  # With its hashes.
    number: int  # Of the heading's line in the file.
    lines: Sequence[str]

    def last_block(self, language: str) -> Block | None:
        return [None, *(b for b in blocks(self.lines) if b.language == language)][-1]


def blocks(lines: Sequence[str]) -> Iterator[Block]:
    """A block that is never closed runs to the end."""
    fence, language, opens = "", "", 0
    for index, line in enumerate(lines):
        if not (match := FENCE.fullmatch(line.rstrip())):
            continue
        if not fence:
            fence, language, opens = match[1], match[2].strip(), index
        elif match[1].startswith(fence) and not match[2]:
            yield Block(language, opens, index)
            fence = ""
    if fence:
        yield Block(language, opens, len(lines))


def sections(file: str, text: str) -> list[Section]:
    """The `# title` section, then every `## heading` section."""
    lines = text.split("\n")
    fenced = {index for b in blocks(lines) for index in range(b.opens, b.closes + 1)}
    top = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if len(lines) in fenced:
        opens = list(blocks(lines))[-1].opens
        raise UsageError(f"{file}, line {opens + 1}: this fenced block is never closed.")
    if not re.match(r"# +\S", lines[top]):
        raise UsageError(
            f"{file}, line {top + 1}: the file must start with a title, as in '# Pairs'."
        )
    heads = (i for i, line in enumerate(lines) if re.match("##(?!#)", line) and i not in fenced)
    return [
        Section(lines[start].strip(), start + 1, lines[start + 1 : end])
        for start, end in pairwise([top, *heads, len(lines)])
    ]


def prose(lines: Sequence[str]) -> str:
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def fenced(language: str, lines: Sequence[str]) -> str:
    """A block whose fence is longer than any inside it."""
    longest = max((len(run) for run in re.findall("`+", "\n".join(lines))), default=0)
    fence = "`" * max(3, longest + 1)
    return "\n".join([fence + language, *lines, fence])
