"""Mutants that share a process must not meet through it."""

import pytest

from kata.dojo.mutation import target
from kata.dojo.shell.runner import PytestRunner
from tests.commands import posix_only
from tests.shell.mutation.samples import DOUBLE, TESTS, project, verdicts

pytestmark = posix_only


@pytest.fixture(scope="module")
def hurried():
    with pytest.MonkeyPatch.context() as patch, PytestRunner() as runner:
        patch.setattr(target, "LARGE", 0)
        yield runner


def hiding(name, start, put, has, quick=False):
    marks = () if quick else pytest.mark.slow
    return pytest.param(start, put, has, id=name, marks=marks)


HIDING_PLACES = [
    hiding("a set", "SEEN = set()", "SEEN.add(n)", "n in SEEN", quick=True),
    hiding("a global", "last = 0", "global last; last = n", "last == n"),
    hiding("deep in a table", "T = {'a': ([],)}", "T['a'][0].append(n)", "n in T['a'][0]"),
    hiding("a class", "class C: n = 0", "C.n = n", "C.n == n"),
    hiding("an instance", "class C: n = 0\nc = C()", "c.n = n", "c.n == n"),
    hiding("a function", "", "put.n = n", "getattr(put, 'n', 0) == n"),
    hiding("a default", "def seen(s=set()): return s", "seen().add(n)", "n in seen()"),
    hiding("bytes", "B = bytearray(3)", "B[n] = 1", "B[n]"),
    hiding("the environment", "import os", "os.environ['N'] = str(n)", "os.getenv('N') == str(n)"),
    hiding(
        "a cache",
        "import functools\nseen = functools.cache(lambda n: [])",
        "seen(n).append(1)",
        "seen(n)",
    ),
    hiding(
        "an iterator",
        "import itertools\nC = itertools.count()",
        "n == 2 and next(C)",
        "repr(C) != 'count(0)'",
    ),
]


@pytest.mark.parametrize(("start", "put", "has"), HIDING_PLACES)
def test_what_one_mutant_leaves_behind_kills_no_other(hurried, start, put, has):
    code = f"{start}\ndef put(n):\n    {put}\ndef has(n):\n    return {has}\n"
    code += "def first():\n    put(1)\ndef second():\n    return 5 if has(2) else 0\n"
    tree = project(code, "first()", "assert second() in (0, 5)")
    results = verdicts(hurried, tree, "put(2)", "return 6 if has(2) else 0")
    assert [each.status for each in results] == ["survived", "survived"]


def test_mutants_that_leave_nothing_behind_die_in_one_process(hurried):
    tree = project(DOUBLE, "assert double(2) == 4, __import__('os').getpid()")
    results = verdicts(hurried, tree, "return 3 * n", "return 2 / n")
    assert [each.status for each in results] == ["assertion", "assertion"]
    assert len({each.reason.split()[1] for each in results}) == 1


def test_so_do_mutants_whose_tests_have_a_class_and_a_fixture(hurried):
    suite = "import os, pytest, sums\n@pytest.fixture\ndef two(): return 2\nclass TestIt:\n"
    suite += "    def test_it(self, two): assert sums.double(two) == 4, os.getpid()\n"
    results = verdicts(hurried, project(DOUBLE, **{TESTS: suite}), "return 3 * n", "return 2 / n")
    assert [each.status for each in results] == ["assertion", "assertion"]
    assert len({each.reason.split()[1] for each in results}) == 1


def test_a_test_that_passes_only_once_kills_nothing(hurried):
    tree = project(DOUBLE, "assert not hasattr(pytest, 'ran'); pytest.ran = double(0) + 1")
    assert [each.status for each in verdicts(hurried, tree, "return 3 * n")] == ["survived"]


def test_a_mutant_that_hangs_takes_no_other_with_it(hurried):
    code = "def down(n):\n    while n:\n        n -= 1\n    return 7\n"
    tree = project(code, "assert down(3) == 7")
    results = verdicts(hurried, tree, "n -= 2", "return 8")
    assert [each.status for each in results] == ["timeout", "assertion"]


def test_a_test_that_reads_the_code_is_shown_the_mutant(hurried):
    check = "assert (double(1) == 3) == ('3' in open('src/sums.py').read())"
    results = verdicts(hurried, project(DOUBLE, check), "return 3 * n")
    assert [each.status for each in results] == ["survived"]
