"""A file as a row of blocks, each with mutants that depend on its own text alone.

So after an edit, only the blocks that have changed need their mutants made again.
"""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple

from kata.dojo.core.definitions import statements
from kata.dojo.mutation.mutant import Mutant


class Block(NamedTuple):
    """A module-level statement with the comments above it, or several that share a line."""

    text: str
    lines_above: int
    start: int

    def placed(self, mutants: Iterable[Mutant]) -> list[Mutant]:
        """Mutants of its text, as mutants of the file."""
        return [_moved(each, self.lines_above, self.start) for each in mutants]

    def lifted(self, mutants: Iterable[Mutant]) -> list[Mutant]:
        """Those of the file's mutants that lie in it, as mutants of its text."""
        own = (each for each in mutants if 0 <= each.start - self.start < len(self.text))
        return [_moved(each, -self.lines_above, -self.start) for each in own]


def blocks(source: str) -> list[Block]:
    r"""
    >>> [block.text for block in blocks("a = 1\n# Two.\nb = 2; c = 3\n")]
    ['a = 1\n', '# Two.\nb = 2; c = 3\n']
    """
    lines = source.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    ends = ((one.end_lineno or 0, other.lineno) for one, other in pairwise(statements(source)))
    cuts = [end for end, following in ends if end < following and lines[end - 1][-1] != "\\"]
    return [
        Block(source[starts[first] : starts[stop]], first, starts[first])
        for first, stop in pairwise([0, *cuts, len(lines)])
    ]


def _moved(mutant: Mutant, lines: int, characters: int) -> Mutant:
    """Its excuse depended on where it was."""
    return mutant._replace(line=mutant.line + lines, start=mutant.start + characters, excuse="")
