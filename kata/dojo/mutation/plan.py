"""Which tests can tell a mutant from the code, as the coverage of the baseline shows."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from toolz import concat, unique

from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import UNKNOWN, Coverage
from kata.dojo.mutation.baseline import Baseline
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.outline import setting, top_level_lines

IMPORTS = ""  # In place of a test's name.
READ = 0  # In place of a line: the file was read as data.
WORTH_SPARING = 0.05  # Seconds. A quicker suite is run whole.
PROTOCOL_SECONDS = 0.001  # Pytest's own time for a test, most of which a mutant's run is spared.

Tests = tuple[str, ...]
Reaching = dict[tuple[str, int], set[str]]


class Plan(NamedTuple):
    """How to judge one mutant."""

    covered_by: Tests  # If empty, it survives, and no run is needed.
    likely: Tests  # Its likeliest killers.
    enough: Tests  # It survives only if it passes all of these.
    can_swap: bool  # No import runs it, so a function's body can be swapped in after them.


class Planner:
    def __init__(self, baseline: Baseline, sources: Tree) -> None:
        forward, backward = baseline.forward, baseline.backward
        tests = forward[1:]
        self._sources, self._mentions = sources, _mentions(sources)
        self._forward, self._backward = _reaching(forward), _reaching(backward)
        self._order = {test.test: number for number, test in enumerate(tests)}
        self.everyone = tuple(self._order)
        seconds = sum(max(test.seconds - PROTOCOL_SECONDS, test.seconds / 4) for test in tests)
        self._may_spare = bool(backward) and seconds > WORTH_SPARING
        self._plan_at = cache(self._plan)

    def plan(self, mutant: Mutant) -> Plan:
        return self._plan_at(mutant.path, mutant.function, *setting(mutant, self._sources))

    def _plan(
        self, path: str, function: str, statement: range, body: range, default_of: int
    ) -> Plan:
        """Coverage has a negative line for a function whose defaults were looked at."""
        lines = [(path, line) for line in (*statement, -default_of, READ)] + [(UNKNOWN[0], READ)]
        running, backward = _who(self._forward, lines), _who(self._backward, lines)
        reaching = running | backward
        if IMPORTS in reaching or (reaching and not body):
            likely = self._nearest(path, function, statement, reaching)
            return Plan(self.everyone, likely, self.everyone, can_swap=False)
        likely = self._in_order(reaching)
        is_apart = self._may_spare and running == backward
        enough = likely if is_apart else self.everyone
        is_imported = IMPORTS in _who(self._forward, ((path, line) for line in body))
        return Plan(likely, likely, enough, can_swap=not (is_imported or default_of))

    def _nearest(self, path: str, owner: str, statement: range, reaching: set[str]) -> Tests:
        """For a mutant that an import runs, so that any test may notice it.

        First those that run it again, then those that run a line with a name that it sets, then
        those that run the code around it.
        """
        lines = self._sources[path].split("\n")
        names = re.findall(r"(\w+) *[:=(]", lines[statement.start - 1])[:1] or [owner]
        top = top_level_lines(self._sources[path], statement.start)
        mentions = self._mentions.get(names[0], [])
        circles = (
            [place for place in mentions if place[0] == path and place[1] in top],
            mentions,
            [(path, line) for line in top],
        )
        near = (reaching, *(_who(self._forward, places) for places in circles))
        return tuple(unique(concat(map(self._in_order, near)))) or self.everyone

    def _in_order(self, tests: set[str]) -> Tests:
        return tuple(sorted(tests & self._order.keys(), key=self._order.__getitem__))


def _who(reaching: Reaching, lines: Iterable[tuple[str, int]]) -> set[str]:
    return set(concat(reaching.get(line, ()) for line in lines))


def _reaching(coverage: Iterable[Coverage]) -> Reaching:
    reaching = defaultdict(set)
    for each in coverage:
        for path, lines in each.lines.items():
            for line in lines:
                reaching[path, line].add(each.test)
        for path in (path for path, name in each.used if not name):
            reaching[path, READ].add(each.test)
    return reaching


def _mentions(sources: Tree) -> dict[str, list[tuple[str, int]]]:
    lines = defaultdict(list)
    for path, text in sources.items():
        for number, line in enumerate(text.split("\n"), start=1):
            for word in set(re.findall(r"\w+", line)):
                lines[word].append((path, number))
    return lines
