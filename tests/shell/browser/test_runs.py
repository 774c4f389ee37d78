"""Code that goes wrong in a page gets the terminal's verdict, and leaves nothing behind."""

import pytest

from kata.dojo.core.verdict import Trouble
from kata.dojo.words.runs import complaint
from tests.page import Page, data_of, in_pyodide, in_python

CODE, TESTS = "kata/slug/__init__.py", "tests/slug/test_slug.py"
TWO_TESTS = """\
from kata.slug import slug


def test_first():
    assert slug


def test_second():
    assert slug("a") == "a"
"""
RIGHT = "def slug(title):\n    return title\n"


def doing(statement):
    return f"import os, sys, itertools\n\ndef slug(title):\n    {statement}\n"


@pytest.fixture(
    scope="module", params=[in_python, pytest.param(in_pyodide, marks=pytest.mark.slow)]
)
def impatient(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("worker"), seconds=3) as worker:
        yield worker


@pytest.fixture
def page(impatient, runner):
    page = Page(impatient, data_of("slug", runner)).start(role="driver")
    page.files = {CODE: RIGHT, TESTS: TWO_TESTS}
    return page


def tree_of(page):
    packages = {f"{folder}/__init__.py": "" for folder in ("kata", "tests", "tests/slug")}
    return packages | page.files


@pytest.mark.parametrize(
    "code",
    [
        doing("return title.upper()"),
        doing("print('<b>', title); return 1 / 0"),
        doing("return slug(title)"),
        "from functools import cache\n\n@cache\ndef slug(title):\n    return slug(title)\n",
        doing("sys.exit(0)"),
        doing("return input()"),
        doing("os._exit(0)"),
        doing("raise KeyboardInterrupt"),
        doing("while True: print('x' * 99)"),
        doing("sys.stdout.close(); return title"),
        "def slug(title:\n",
        "import no_such_package\n",
        "",
    ],
)
def test_the_verdict_is_the_terminals(page, runner, code):
    verdict = page.write(CODE, code).do("run")["verdict"]
    theirs = runner.run(tree_of(page))
    is_a_runaway = theirs.trouble in (Trouble.DIED, Trouble.FLOOD)
    assert verdict["colour"] == ("red" if is_a_runaway else theirs.verdict)
    assert verdict["summary"] == theirs.summary
    assert [(each["place"]["path"], each["message"][:20]) for each in verdict["failures"]] == [
        (each.place.path, complaint(each)[:20]) for each in theirs.failures
    ]
    assert page.write(CODE, RIGHT).do("run")["verdict"]["summary"] == "2 tests passed"


def test_a_failure_has_its_line_and_what_it_printed(page):
    verdict = page.write(CODE, doing("print('<b>'); return 1 / 0")).do("run")["verdict"]
    assert verdict["printed"] == "<b>"
    assert verdict["failures"] == [
        {
            "test": "test_second",
            "place": {"path": CODE, "line": 4},
            "source": "print('<b>'); return 1 / 0",
            "message": "ZeroDivisionError: division by zero",
        }
    ]


def test_a_loop_is_stopped_and_the_worker_lives(page):
    starts = page.worker.starts
    verdict = page.write(CODE, doing("while True: pass")).do("run")["verdict"]
    assert verdict["summary"] == f"{Trouble.TIME}: {TESTS}::test_second"
    assert (verdict["notes"], page.worker.starts) == (["An endless loop?"], starts)


def test_a_check_that_ends_its_worker_commits_a_time_out(page):
    starts = page.worker.starts
    view = page.write(CODE, doing("return sum(itertools.repeat(0))")).do("check")
    assert view["verdict"]["summary"] == f"{Trouble.TIME}: {TESTS}::test_second"
    assert (view["trail"][-1]["kind"], view["trail"][-1]["colour"]) == ("wip", "amber")
    assert page.worker.starts == starts + 1


@pytest.mark.slow
def test_next_waits_for_green_after_a_hang_in_an_import(page):
    trail = page.view["trail"]
    view = page.write(CODE, "import itertools\nsum(itertools.repeat(0))\n").do("next")
    assert (view["verdict"]["summary"], view["trail"]) == (Trouble.TIME, trail)
    assert "Get to green first." in page.said


SPOILING = """\
import builtins, decimal, os, smtplib, sys, toolz

def test_spoil():
    builtins.left_behind = smtplib.SMTP = toolz.first = os.environ["LEFT_BEHIND"] = "1"
    decimal.getcontext().prec = 1
    sys.setrecursionlimit(5000)
    sys.path.append("left behind")
    open("left_behind.txt", "w").close()
    os.chdir("tests")
"""
UNSPOILT = """\
import builtins, decimal, os, smtplib, sys, toolz

def test_unspoilt():
    assert callable(smtplib.SMTP) and callable(toolz.first) and not hasattr(builtins, "left_behind")
    assert "LEFT_BEHIND" not in os.environ and "left behind" not in sys.path
    assert (decimal.getcontext().prec, sys.getrecursionlimit()) == (28, 1000)
    assert os.path.exists("kata") and not os.path.exists("left_behind.txt")
    assert "kata.dojo" not in sys.modules
"""


def test_one_run_leaves_nothing_for_the_next(page):
    assert page.write(TESTS, SPOILING).do("run")["verdict"]["summary"] == "1 test passed"
    verdict = page.write(TESTS, UNSPOILT).do("run")["verdict"]
    assert (verdict["failures"], verdict["summary"]) == ([], "1 test passed")


COUNTING = """\
import gc

def test_count():
    gc.collect()
    print(len(gc.get_objects()))
"""


def test_runs_do_not_pile_up(page):
    page.write(TESTS, COUNTING)
    counts = [int(page.do("run")["verdict"]["printed"]) for _ in range(15)]
    assert counts[-1] - counts[4] < 50


def test_a_green_run_has_printed_only_what_the_code_did(page):
    assert page.do("run")["verdict"]["printed"] == ""


def test_a_deleted_module_is_gone(page):
    page.write("kata/slug/words.py", RIGHT).write(CODE, "from kata.slug.words import slug\n")
    assert page.do("run")["verdict"]["colour"] == "green"
    del page.files["kata/slug/words.py"]
    assert page.do("run")["verdict"]["summary"] == "kata.slug.words does not exist yet"
