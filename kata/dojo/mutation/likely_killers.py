"""Which tests are likeliest to kill a mutant. This only orders the work: it decides no verdict."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from toolz import concat, groupby

from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.mutation.mutant import Mutant


class Suspects:
    def __init__(self, traced: Run, sources: Tree) -> None:
        self._everyone = traced.passed
        self._reaching: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._depth: Counter[tuple[str, str]] = Counter()  # How many of a file's lines a test runs.
        for test, lines in traced.reached:
            for path, number in lines:
                self._reaching[path, number].append(test)
                self._depth[test, path] += 1
        self._mentions = _mentions(sources)

    def of(self, mutant: Mutant) -> list[str]:
        """The tests that run its line. For a table, those that run a line which names it."""
        name = mutant.function.partition(".")[0]
        tests = (
            self._running([(mutant.path, mutant.line)])
            or self._running(self._mentions.get(name, ()))
            or self._everyone
        )
        deepest_first = sorted(tests, key=lambda test: -self._depth[test, mutant.path])
        return list(concat(groupby(_file, deepest_first).values()))  # Each file is loaded once.

    def covering(self, mutant: Mutant) -> tuple[str, ...]:
        lines = [(mutant.path, line) for line in range(mutant.line, mutant.end[0] + 1)]
        return tuple(self._running(lines))

    def _running(self, lines: Iterable[tuple[str, int]]) -> list[str]:
        return list(dict.fromkeys(concat(self._reaching.get(line, ()) for line in lines)))


def _mentions(sources: Tree) -> dict[str, list[tuple[str, int]]]:
    lines = defaultdict(list)
    for path, text in sources.items():
        for number, line in enumerate(text.split("\n"), start=1):
            for word in set(re.findall(r"\w+", line)):
                lines[word].append((path, number))
    return lines


def _file(test: str) -> str:
    return test.partition("::")[0]
