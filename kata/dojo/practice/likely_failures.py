"""Which tests are likeliest to fail after a save. They run first, and decide no verdict."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import accumulate

from toolz import concat, groupby, interleave, take, unique

from kata.dojo.core.project import Project
from kata.dojo.core.testid import file_of, function_of, name_in_file, without_case
from kata.dojo.core.tree import Tree, changed
from kata.dojo.core.verdict import Calls, Run
from kata.dojo.core.written_tests import redefined, touched, written_tests

BUDGET = 0.06  # Seconds of tests that may go first. A green waits for them, and then for all.
FEW = 3  # So many may go first however slow they are.
MOST_FILES = 2  # All of them are collected before the first test runs.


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
    chosen = likeliest[: max(bisect_right(list(spent), BUDGET), FEW)]
    return list(concat(take(MOST_FILES, groupby(file_of, chosen).values())))


def _suspects(
    calls: Mapping[str, Calls], before: Tree, after: Tree, project: Project
) -> Iterator[Sequence[str]]:
    """Changed tests, and then those that come nearest to the change.

    They call a changed function, or else one that depends on the change, or else one in its file.
    """
    edits = {path: (before.get(path, ""), after.get(path, "")) for path in changed(before, after)}
    names = {path: touched(*edit) for path, edit in edits.items()}
    written = written_tests({path: after.get(path, "") for path in names}, project)
    yield [test for test in written if name_in_file(test) in names[file_of(test)]]
    smallest_first = sorted(calls, key=lambda test: len(calls[test].functions))

    def callers(names: Mapping[str, Set[str]]) -> list[str]:
        functions = {(path, function_of(name)) for path in names for name in names[path]}
        return [test for test in smallest_first if functions & calls[test].functions]

    yield (
        callers({path: redefined(*edit) for path, edit in edits.items()})
        or callers(names)
        or [test for test in smallest_first if edits.keys() & dict(calls[test].functions).keys()]
    )


def _varied(tests: Sequence[str]) -> Iterator[str]:
    """One case of each test before a second of any."""
    return interleave(groupby(without_case, tests).values())
