"""Runs as plain values, for the tests of decisions."""

from kata.dojo.core.verdict import Failure, Run, Trouble
from kata.dojo.core.written_tests import written_tests


def ran(tree, *failing, skipped=(), error="AssertionError"):
    """A run in which the tree's tests pass, but for those whose names end so."""
    ids = list(written_tests(tree))
    failed, left = ([id for id in ids if id.endswith(ends)] for ends in (failing, tuple(skipped)))
    passed = tuple(id for id in ids if id not in (*failed, *left))
    trouble = None if passed or failed else Trouble.NO_TESTS
    return Run(passed, tuple(Failure(id, error, "") for id in failed), trouble, skipped=tuple(left))


def never(*_):
    raise AssertionError("this decision should need no further run")
