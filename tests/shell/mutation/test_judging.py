"""Verdicts on mutants, from real runs."""

import sys

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.mutation.target import target_of
from kata.dojo.shell.mutation import judged, mutants_of, run_mutation
from kata.dojo.shell.runner import Pool, PytestRunner
from tests.commands import posix_only
from tests.shell.mutation.samples import CODE, DOUBLE, SIZE, TESTS, project, verdict, writing_in

TRIPLE = "return 3 * n"


def guarded(runner, body, **options):
    """The result for a mutant that, unlike the code, gets to run this."""
    code = f"import os, time\ndef f():\n    if False:\n        {body}\n    return 1\n"
    return verdict(runner, project(code, "assert f()"), "if True:", **options)


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("return 0", "assertion", f"AssertionError: assert 0, in {TESTS}: assert f()"),
        ("assert not f", "crash", f"AssertionError, in {CODE}: assert not f"),
        ("{}['Zs']", "crash", f"KeyError: 'Zs', in {CODE}: {{}}['Zs']"),
        ("raise SystemExit", "crash", f"SystemExit, in {CODE}: raise SystemExit"),
        ("os._exit(0)", "crash", "the process ended before the tests did"),
        ("while f: print('x' * 9999)", "crash", "the output passed its limit"),
        pytest.param("while f: pass", "timeout", "the time ran out", marks=posix_only),
        pytest.param("time.sleep(600)", "timeout", "the time ran out", marks=pytest.mark.slow),
        pytest.param(
            "bytearray(300 * 2**20)",
            "crash",
            f"MemoryError, in {CODE}: bytearray(300 * 2**20)",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory"),
        ),
    ],
)
def test_whatever_a_mutant_does_is_a_result_with_its_test_and_cause(runner, body, status, reason):
    assert guarded(runner, body)[1:4] == (status, f"{TESTS}::test_1", reason)


def test_an_exception_that_a_test_expected_in_vain_is_an_assertion(runner):
    code = "def check(n):\n    if n < 0:\n        raise ValueError"
    tree = project(code, "with pytest.raises(ValueError): check(-1)")
    assert verdict(runner, tree, "if n > 0:").status == "assertion"


def test_an_error_at_import_is_a_crash(runner):
    result = verdict(runner, project("X = 1\nY = -X", "assert Y"), "X = None")
    assert (result.status, result.test, result.reason[:9]) == ("crash", TESTS, "TypeError")


def test_a_stall_that_does_not_come_again_is_no_kill(runner, tmp_path):
    once = f"os.path.exists({str(tmp_path / 'seen')!r})"
    stall = f"{once} or (os.mkdir({str(tmp_path / 'seen')!r}), time.sleep(600))"
    assert guarded(runner, stall, project=writing_in(tmp_path)).status == "survived"
    assert (tmp_path / "seen").exists()


def test_a_test_that_only_reads_the_text_can_kill(runner):
    tree = project(DOUBLE, "assert '3' not in open(double.__code__.co_filename).read()")
    assert verdict(runner, tree, TRIPLE).status == "assertion"


def test_a_result_names_the_tests_that_reach_it(runner):
    tree = project(DOUBLE + SIZE, "pass", "double(1)")
    assert verdict(runner, tree, TRIPLE).covered_by == (f"{TESTS}::test_2",)
    assert verdict(runner, tree, "return +n if n < 0 else n").covered_by == ()


def test_a_test_that_needs_the_one_before_it_makes_no_false_kill(runner):
    tree = project(DOUBLE, "pytest.ready = True", "assert pytest.ready and double(0) == 0")
    assert verdict(runner, tree, TRIPLE).status == "survived"


def test_a_kill_that_needs_the_suites_own_order_is_found(runner):
    tree = project(DOUBLE, "pytest.n = 1", "assert double(n := getattr(pytest, 'n', 0)) == n + n")
    assert verdict(runner, tree, TRIPLE).status == "assertion"


def test_fixtures_classes_and_parameters_work_on_a_pool():
    conftest = "import pytest, sums\n@pytest.fixture\ndef size():\n    return sums.size\n"
    conftest += "assert sums.size(0) == 0, 'in conftest'\n"
    suite = "import pytest\nclass TestSize:\n    @pytest.mark.parametrize('n', [2, -2])\n"
    suite += "    def test_it(self, size, n):\n        assert size(n) == 2\n"
    tree = project(SIZE + "assert not size(0)", **{"tests/conftest.py": conftest, TESTS: suite})
    with Pool(2) as pool:
        assert verdict(pool, tree, "return +n if n < 0 else n").test.endswith("test_it[-2]")
        assert verdict(pool, tree, "return -n if n <= 0 else n").survived
        assert verdict(pool, tree, "assert size(0)")[1:4] == (
            "crash",
            "tests/conftest.py",
            f"AssertionError, before any test could run, in {CODE}: assert size(0)",
        )


def test_pytests_arguments_come_from_the_settings():
    settings = 'pytest_add_cli_args_test_selection = ["-k", "not test_2"]'
    tree = project(DOUBLE, "assert double(0) == 0", "assert double(1) == 2", settings=settings)
    with PytestRunner() as runner:
        assert verdict(runner, tree, TRIPLE).survived


def test_judging_stops_when_no_more_is_asked_for(runner, tmp_path):
    log = tmp_path / "log"
    noting = f"print(double(2), file=open({str(log)!r}, 'a'))"
    target = target_of("sums", project(DOUBLE, noting), writing_in(tmp_path))
    first = next(judged(target, mutants_of(target), runner))
    assert (first.mutant.new, first.survived) == ("2 / n", True)
    assert set(log.read_text().split()) == {"4", "1.0"}


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (project(DOUBLE, "assert double(1) == 3"), r"not green: .*test_1 fails \(.*assert 2 == 3"),
        (project(DOUBLE), "has no test that runs"),
        (project("import numpi\nx = 1", "pass"), r"lacks a dependency \(.*'numpi', at src/sums.py"),
        (project(DOUBLE, "def ("), "test_sums.py cannot be loaded .SyntaxError"),
        (project(DOUBLE, "import os; os._exit(0)"), "cannot be judged: the process ended"),
    ],
)
def test_a_suite_that_is_not_green_is_refused_with_its_cause(runner, tree, message):
    with pytest.raises(UsageError, match=message):
        run_mutation(target_of("sums", tree), runner)
