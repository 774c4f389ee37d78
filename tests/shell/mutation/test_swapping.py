"""Code on which swapping a function could go wrong. The verdict must be that of a cold pytest."""

import sys

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.runner import Limits, Options, Tracing
from kata.dojo.mutation import plan, target
from kata.dojo.shell.runner import PytestRunner
from tests.commands import posix_only
from tests.shell.mutation.samples import DOUBLE, TESTS, project, verdict, writing_in

TRIPLE = "return 3 * n"
HEAD = "import pytest, sums\nfrom sums import *\n"
OTHER = "tests/test_zed.py"


@pytest.fixture(scope="module")
def hurried():
    """A runner that uses every optimisation, however small the project."""
    with pytest.MonkeyPatch.context() as patch, PytestRunner() as runner:
        patch.setattr(target, "LARGE", 0)
        patch.setattr(plan, "WORTH_SPARING", float("-inf"))
        yield runner


def suite(text, code="", **more):
    return project(DOUBLE + code, **{TESTS: HEAD + text}, **more)


def trap(name, tree, status="assertion", quick=False):
    return pytest.param(tree, status, id=name, marks=() if quick else pytest.mark.slow)


def fixture_of(scope):
    fixture = f"import pytest, sums\n@pytest.fixture(scope={scope!r})\n"
    return {
        "tests/conftest.py": fixture + "def four():\n    return sums.double(2)\n",
        TESTS: "class TestIt:\n    def test_a(self, four): pass\n"
        "    def test_b(self, four): assert four\n",
        OTHER: "def test_c(four): assert four == 4\n",
    }


PARAMETERS = "@pytest.mark.parametrize('n', {})\ndef test_it(n): assert n == 4"
CHECK = "def test_it(): assert {} == 4\n"
CACHED = "from functools import cache\nfast = cache(double)\n"
TRAPS = [
    trap("no trap", suite(CHECK.format("double(2)")), quick=True),
    trap("parameters", suite(PARAMETERS.format("[double(2)]")), quick=True),
    trap("parameters made lazily", suite(PARAMETERS.format("map(double, [2])"))),
    trap("a table", suite(PARAMETERS.format("TABLE"), "TABLE = [double(2)]")),
    trap("a default", suite(CHECK.format("f()"), "def f(n=double(2)):\n    return n")),
    trap("a cache filled at import", suite(CHECK.format("fast(2)"), CACHED + "fast(2)")),
    trap("a function kept in a table", suite(CHECK.format("T[0](2)"), "T = [double]\ndel double")),
    trap("a lazy import", {**suite(""), TESTS: CHECK.format("__import__('sums').double(2)")}),
    trap(
        "a cache filled by a test in another file",
        suite("def test_a(): fast(2)", CACHED, **{OTHER: HEAD + CHECK.format("fast(2)")}),
        quick=True,
    ),
    trap(
        "state left for a test in another file",
        suite("def test_a(): sums.n = double(2)", **{OTHER: HEAD + CHECK.format("sums.n")}),
        quick=True,
    ),
    trap(
        "a test that needs the one before it",
        suite("def test_a(): sums.ready = 1\ndef test_b(): assert sums.ready and not double(0)"),
        "survived",
        quick=True,
    ),
    *(
        trap(f"a {scope} fixture", project(DOUBLE, **fixture_of(scope)), quick=scope == "session")
        for scope in ("function", "class", "module", "package", "session")
    ),
    trap(
        "a fixture that is not asked for",
        suite(
            "@pytest.fixture(autouse=True)\ndef it(): sums.n = 0\n"
            "def test_it(): assert double(getattr(sums, 'n', 2)) in (0, 4)"
        ),
        "survived",
    ),
    trap(
        "a file left open at import",
        suite("FILE = open(__file__)\ndef test_it(): assert FILE.read() and not double(0)"),
        "survived",
    ),
    trap(
        "a warning that is an error",
        suite(
            "import warnings\ndef test_it(): double(2) == 4 or warnings.warn('odd')",
            settings='[tool.pytest.ini_options]\nfilterwarnings = ["error"]',
        ),
        "crash",
    ),
    trap(
        "a log message that cannot be formatted",
        suite(
            "import logging\n"
            "def test_it(): logging.getLogger('a').error('%d', 4 if double(2) == 4 else 'odd')"
        ),
        "crash",
        quick=True,
    ),
    trap(
        "a log level in the settings",
        suite(
            "import logging\n"
            "def test_it(): logging.getLogger('a').info('%d', 4 if double(2) == 4 else 'odd')",
            settings='[tool.pytest.ini_options]\nlog_level = "INFO"',
        ),
        "crash",
    ),
    trap(
        "a fixture that fails as it is torn down",
        suite(
            "@pytest.fixture\ndef it():\n    yield\n    assert double(2) == 4\n"
            "def test_a(it): pass\ndef test_b(it): pass"
        ),
        quick=True,
    ),
    trap(
        "a fixture of pytest's that works with its hooks",
        suite(
            "import logging\ndef test_it(caplog):\n    double(2) == 4 or logging.error('odd')\n"
            "    assert not caplog.records"
        ),
    ),
    *(
        trap(
            f"a fixture that marks its test as an expected failure, strict={strict}",
            suite(
                "@pytest.fixture\ndef it(request):\n"
                f"    request.applymarker(pytest.mark.xfail(strict={strict}))\n"
                f"def test_a(): pass\ndef test_it(it): assert double(2) == {expected}"
            ),
            status,
        )
        for strict, expected, status in [(False, 4, "survived"), (True, 6, "assertion")]
    ),
    trap(
        "a test that instrumentation upsets",
        suite("def test_it(): assert not double.__code__.co_names and double(2) == 4"),
        quick=True,
    ),
    trap(
        "code that is run by a loader of its own",
        {
            **suite(""),
            TESTS: "import linecache\nspace, file = {}, 'src/sums.py'\n"
            "exec(compile(''.join(linecache.getlines(file)), file, 'exec'), space)\n"
            + CHECK.format("space['double'](2)"),
        },
    ),
    trap(
        "a closure that a fixture keeps",
        suite(
            "@pytest.fixture(scope='module')\ndef it(): return lambda: double(2)\n"
            "def test_a(it): pass\ndef test_b(it): assert it() == 4"
        ),
    ),
    trap(
        "a thread",
        suite(
            "from concurrent.futures import ThreadPoolExecutor as Pool\n"
            + CHECK.format("Pool().submit(double, 2).result()")
        ),
    ),
    *(
        pytest.param(
            suite(
                f"import multiprocessing as m\ndef test_it():\n    with m.get_context({way!r})"
                ".Pool(1) as pool: assert pool.apply(double, [2]) == 4"
            ),
            "assertion",
            id=f"a process made by {way}",
            marks=[posix_only, pytest.mark.slow],
        )
        for way in ("fork", "spawn")
    ),
]


@pytest.mark.parametrize(("tree", "status"), TRAPS)
def test_the_verdict_is_that_of_a_cold_pytest(hurried, tree, status):
    assert verdict(hurried, tree, TRIPLE).status == status


@pytest.mark.slow
def test_a_generator_that_was_made_at_import_is_not_taken_for_unused(hurried):
    tree = project("def fours():\n    yield 4\nFOURS = fours()", "assert next(FOURS) == 4")
    assert verdict(hurried, tree, "yield 5").status == "assertion"


@pytest.mark.slow
def test_a_docstring_is_reached_without_a_call(hurried):
    tree = project("def f():\n    'one'\n    pass", "assert f.__doc__ == 'one'")
    assert verdict(hurried, tree, "'ONE'").status == "assertion"


@pytest.mark.slow
def test_a_slow_import_is_not_taken_for_a_hang(hurried):
    slow = "import time\nwhile time.process_time() < 0.6: pass\nN = 1"
    assert verdict(hurried, project(slow, "assert N"), "N = 2").status == "survived"


@posix_only
def test_a_mutant_in_a_body_costs_no_import(hurried, tmp_path):
    log = tmp_path / "log"
    tree = suite(
        f"with open({str(log)!r}, 'a') as log: log.write('.')\n" + CHECK.format("double(2)")
    )
    assert verdict(hurried, tree, TRIPLE, writing_in(tmp_path)).status == "assertion"
    assert log.read_text() == "."


@pytest.mark.parametrize("period", [2, 3, 4, 5])
def test_a_flaky_test_makes_no_kill(runner, tmp_path, period):
    count = f"""with open({str(tmp_path / "count")!r}, "a") as file: file.write(".")
    double(2)
    assert len(open({str(tmp_path / "count")!r}).read()) % {period}"""
    try:
        outcome = verdict(runner, project(DOUBLE, count), TRIPLE, writing_in(tmp_path)).status
    except UsageError as refusal:
        outcome = str(refusal)
    assert outcome == "survived" or f"{TESTS}::test_1" in outcome


@pytest.mark.parametrize(
    ("check", "status", "reached_by"),
    [
        ("assert f() == 4", "assertion", 1),
        ("assert '=4' in str(__import__('inspect').signature(f))", "assertion", 1),
        ("assert f(1) == 1", "survived", 1),
        ("assert f", "survived", 0),
    ],
)
def test_a_default_is_reached_by_a_call_or_by_a_look_at_it(hurried, check, status, reached_by):
    result = verdict(hurried, project("def f(n=4):\n    return n", "pass", check), "def f(n=5):")
    assert (result.status, len(result.covered_by)) == (status, reached_by)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows such a thread")
def test_a_thread_of_compiled_code_is_not_lost_in_a_fork(hurried):
    start = "import _thread, queue\nasked, told = queue.SimpleQueue(), queue.SimpleQueue()\n"
    start += "_thread.start_new_thread(lambda: [told.put(n) for n in iter(asked.get, None)], ())\n"
    tree = suite(start + "def test_it():\n    asked.put(2)\n    assert double(told.get()) == 4")
    collected_first = Tracing([], is_collected_first=True)
    assert hurried.run(tree, Options(kind=collected_first, limits=Limits(seconds=20))).green
