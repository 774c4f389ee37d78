"""Which tests are likeliest to fail after a save. They run first, and decide no verdict."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from toolz import concat, groupby, interleave, unique

from kata.dojo.core.checks import touched, written_tests
from kata.dojo.core.project import Project
from kata.dojo.core.testid import file_of, function_of, name_in_file, without_case
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Calls, Run

BUDGET = 0.06  # Seconds of tests that may go first. A green waits for them, and then for all.
FEW = 3  # So many may go first however slow they are.


def is_slow(run: Run, project: Project) -> bool:
    """A quicker suite shows its own first failure soon enough. A kata's is best seen whole."""
    return run.seconds >= (0.25 if project.is_kata else 0.1)


def likely_failures(
    last: Run, calls: Mapping[str, Calls], before: Tree, after: Tree, project: Project
) -> list[str]:
    """`last` is the whole suite's last run, and `before` the files that it had."""
    if not is_slow(last, project):
        return []
    suspects = _suspects(calls, before, after, project)
    likeliest = list(unique(concat(map(_varied, [last.failed, *suspects]))))
    spent = accumulate(calls[test].seconds if test in calls else 0 for test in likeliest)
    chosen = likeliest[: max(sum(seconds <= BUDGET for seconds in spent), FEW)]
    return list(concat(groupby(file_of, chosen).values()))  # Each file is then loaded once.


def _suspects(
    calls: Mapping[str, Calls], before: Tree, after: Tree, project: Project
) -> Iterator[Sequence[str]]:
    """Changed tests, then those that call a changed function, then any that reach its file."""
    names = {p: touched(before.get(p, ""), after.get(p, "")) for p in changed(before, after)}
    written = written_tests({path: after.get(path, "") for path in names}, project)
    yield [test for test in written if name_in_file(test) in names[file_of(test)]]
    functions = {(path, function_of(name)) for path in names for name in names[path]}
    nearest_first = sorted(calls, key=lambda test: len(calls[test].functions))
    callers = [test for test in nearest_first if functions & calls[test].functions]
    yield callers or [t for t in nearest_first if names.keys() & dict(calls[t].functions).keys()]


def _varied(tests: Sequence[str]) -> Iterator[str]:
    """One case of each test before a second of any."""
    return interleave(groupby(without_case, tests).values())
