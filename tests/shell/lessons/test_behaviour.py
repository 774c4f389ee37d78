"""The aims that take a real run, and how a recording is held to its aims."""

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.lessons.checking import check_aims
from kata.dojo.lessons.verification import with_aims
from kata.dojo.steps.verification import Verified
from tests.aims import CODE, START, aiming, lines

TESTS = "tests/demo/test_it.py"
CALLED = """\
class Fault(str): pass
def greedy(xs): return iter([x for x in xs])
def mapped(xs): return map(str, xs)
def first(xs, n): return next(x for x in xs if x > n)
def late(xs): yield from list(xs)
def raises(word):
    raise ValueError(word)
def hides(word): return None
def tells(word): return Fault(word)
"""


def test_calls_share_one_run(runner):
    runs = []
    move = aiming(
        *("lazy(mapped, [1])", "lazy(first, [1, 5], 3)", "lazy(greedy, [1])", "lazy(late, [1])"),
        *(f"returns_fault({name}, Fault, 'Q')" for name in ("tells", "raises", "hides", "absent")),
    )
    found = check_aims(
        [move], {**START, CODE: CALLED}, lambda *asked: runs.append(1) or runner.run(*asked)
    )
    assert [lines(each) for each in found] == [[], [], [2], [5], [], [7], [8], [1]]
    assert len(runs) == 1


def test_purity_is_of_what_the_name_reaches(runner):
    code = "def f(xs):\n    return g(xs)\ndef g(xs):\n    xs.append(1)\ndef h():\n    return 1\n"
    test = "from kata.demo import f, h\ndef test_it():\n    f([])\n    assert h() == {}\n"
    move, tree = aiming("pure(f)", "pure(h)"), {**START, CODE: code, TESTS: test.format(1)}
    assert [lines(each) for each in check_aims([move], tree, runner.run)] == [[4], []]
    assert not check_aims([move], {**tree, TESTS: test.format(2)}, runner.run)[1].met


FARE = "def fare(age):\n    return 5 if age < 18 else 9\n"
PIN = aiming("kills('< 18', '<= 18')", before={**START, CODE: FARE}, kind=Kind.PIN)


@pytest.mark.parametrize(
    ("claims", "met"),
    [
        ([], False),
        (["fare(30) == 9"], False),
        (["fare(30) == 9", "fare(18) == 7"], False),
        (["fare(18) == 9"], True),
        (["fare(18) == 9", "fare(1) == 7"], True),
    ],
)
def test_only_a_true_test_kills_a_mutant(runner, claims, met):
    tests = "".join(f"def test_{n}():\n    assert {claim}\n" for n, claim in enumerate(claims))
    tree = {**START, CODE: f"# A note.\n{FARE}", TESTS: f"from kata.demo import fare\n{tests}"}
    [found] = check_aims([PIN], tree, runner.run)
    assert (found.met, lines(found)) == (met, [] if met else [3])


LOOPING, PLAIN = "def f():\n    while True: pass\n", "def f(): pass\n"


@pytest.mark.parametrize(
    ("before", "after", "fault"),
    [
        (LOOPING, PLAIN, None),
        (PLAIN, PLAIN, "the aim 'It holds.' is met already before 'refactor: tidy'"),
        (LOOPING, LOOPING, f"the aim 'It holds.' is still not met ({CODE}:2)"),
    ],
)
def test_an_aim_must_be_unmet_before_its_stop_and_met_after(runner, before, after, fault):
    move = aiming("no_loop(f)", before={CODE: before}, after={CODE: after})
    [verified] = with_aims([move], [Verified(move, None, None)], runner.run)
    assert verified.fault == fault
