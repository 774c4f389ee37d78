"""A project's tests in its own folder, in its own Python, and in a copy of the folder."""

import os

import pytest

from kata.dojo.core.project import project_of
from kata.dojo.core.runner import Options, Tracing, Watching
from kata.dojo.core.tree import Link, Script
from kata.dojo.core.verdict import Trouble
from kata.dojo.shell.copies import mirror
from kata.dojo.shell.disk import write_tree
from tests.commands import posix_only

TEST = "from sums import N\ndef test_it():\n    assert N == 1\n"
SUMS = {"src/sums.py": "N = 1\n", "tests/test_it.py": TEST}
TRACED = Options(kind=Tracing([]))


def project(root, tree, **options):
    write_tree(root, tree)
    return Options(project_of(tree, str(root)), Watching(), **options)


def test_a_quick_edit_is_seen_and_no_bytecode_is_left_in_the_folder(runner, tmp_path):
    options, verdicts = project(tmp_path, SUMS), []
    for n in (1, 2, 1):
        (tmp_path / "src/sums.py").write_text(f"N = {n}\n")
        os.utime(tmp_path / "src/sums.py", (1e9, 1e9))
        verdicts.append(runner.run(None, options).verdict)
    assert verdicts == ["green", "red", "green"]
    assert not list(tmp_path.rglob("*.pyc"))


@pytest.mark.parametrize(
    ("conftest", "settings"),
    [
        ("from sums import N", ""),
        ("def pytest_configure(config):\n    global N\n    from sums import N", ""),
        ("from sums import N\ndef pytest_addoption(parser):\n    parser.addoption('--x')", "--x=1"),
        ("from sums import N", "-p sums"),
        ("from sums import N\npytest_plugins = ['sums']", ""),
    ],
    ids=["fixtures", "an early hook", "an option", "a plugin", "pytest_plugins"],
)
def test_code_that_pytest_loads_early_is_loaded_afresh(runner, tmp_path, conftest, settings):
    tree = {
        **SUMS,
        "conftest.py": f"import pytest\n{conftest}\n@pytest.fixture\ndef n():\n    return N\n",
        "pytest.ini": f"[pytest]\naddopts = {settings}\n",
        "tests/test_it.py": "def test_it(n):\n    assert n == 1\n",
    }
    options = project(tmp_path, tree)
    assert runner.run(None, options).green
    (tmp_path / "src/sums.py").write_text("N = 2\n")
    assert runner.run(None, options).verdict == "red"


def test_a_plugin_that_fails_the_run_is_not_green(runner, tmp_path):
    conftest = "def pytest_sessionfinish(session):\n    session.exitstatus = 1\n"
    run = runner.run(None, project(tmp_path, {**SUMS, "conftest.py": conftest}))
    assert run.trouble is Trouble.OBJECTION


@posix_only
def test_a_copy_has_links_modes_and_neighbours_and_is_what_subprocesses_import(runner, tmp_path):
    (tmp_path / ".git").mkdir()
    test = f"""import subprocess, sys
def test_it():
    subprocess.run("./go", check=True)
    assert open("data").read() == open("../beside").read()
    subprocess.run([sys.executable, "-c", {TEST + "test_it()"!r}], check=True)
"""
    odd = {"go": Script("#!/bin/sh\n"), "data": Link("../beside"), "tests/test_it.py": test}
    write_tree(tmp_path, {"beside": "x", "pytest.ini": ""})
    options = project(tmp_path / "sub", SUMS | odd)
    copy = mirror(tmp_path / "sub", SUMS)
    for tree in (None, copy):
        run = runner.run(tree, options)
        assert (*run.passed, *run.failed) == ("tests/test_it.py::test_it",)
    assert runner.run(copy, options).green
    assert not runner.run({**copy, "src/sums.py": "N = 2"}, options).green


def test_skips_warnings_and_each_failures_own_output_are_reported(runner, tmp_path):
    test = """import pytest, warnings
def test_a(): print("from a"); warnings.warn("mind")
def test_b(): print("from b"); assert 0
@pytest.mark.xfail
def test_c(): pass
def test_d(): pytest.skip()
"""
    run = runner.run(None, project(tmp_path, {"test_it.py": test}))
    assert (run.summary, run.failures[0].output) == ("1 failed, 1 passed, 2 skipped", "from b\n")
    assert run.warnings == (("UserWarning", "mind", ("test_it.py", 2)),)


def test_a_slow_suite_that_gets_on_is_not_cut_off(runner, tmp_path, monkeypatch):
    test = "import time, pytest\n@pytest.mark.parametrize('n', range(8))\n"
    options = project(tmp_path, {"test_it.py": test + "def test_it(n):\n    time.sleep(0.3)\n"})
    monkeypatch.setenv("KATA_TIME_LIMIT", "2")
    seen = []
    assert runner.run(None, options, lambda progress: seen.append(progress[:2])).green
    assert (4, 8) in seen


def test_hidden_tests_are_neither_run_nor_counted(runner, tmp_path):
    tree = {"test_a.py": "def test_a(): pass\ndef test_b(): assert 0\n", "test_b.py": "("}
    run = runner.run(None, project(tmp_path, tree, hidden=["test_a.py::test_b", "test_b.py"]))
    assert run.summary == "1 test passed"


def test_hypothesis_draws_the_same_examples_wherever_runs_are_compared(runner):
    test = "from hypothesis import given, strategies\n@given(strategies.integers())\n"
    tree = {"test_it.py": test + "def test_it(n):\n    print(n)\n"}
    first, second = (runner.run(tree, TRACED).output for _ in range(2))
    assert first == second != ""


def test_a_property_with_a_seed_of_its_own_draws_no_warning_about_ours(runner):
    test = "from hypothesis import given, settings, strategies\n@settings(derandomize=True)\n"
    ran = runner.run(
        {"test_it.py": test + "@given(strategies.none())\ndef test_it(n): pass\n"}, TRACED
    )
    assert (ran.green, ran.warnings) == (True, ())


def test_a_project_that_is_a_library_of_the_workers_answers_for_itself(runner, tmp_path):
    options = project(tmp_path, {"test_it.py": "import toolz\ndef test_it(): assert toolz.mine"})
    assert not runner.run(None, options).green
    (tmp_path / "toolz.py").write_text("mine = 1")
    assert runner.run(None, options).green
