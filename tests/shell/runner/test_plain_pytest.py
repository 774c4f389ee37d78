"""In somebody's own project the verdict is pytest's: cold as in `check`, and warm as in `watch`."""

import sys

import pytest

from kata.dojo.core.project import project_of
from kata.dojo.core.runner import Options, Watching
from kata.dojo.core.verdict import Trouble
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.runner import PytestRunner
from tests.commands import kata, posix_only, run

STRICT = {"pytest.ini": "[pytest]\nfilterwarnings = error\n"}
PASSES = "def test_it():\n    assert len('a')\n"
LOADER = """
import importlib.machinery as m, sys
class Checking(m.SourceFileLoader):
    def source_to_code(self, data, path, **more):
        return super().source_to_code(data.replace(b"False", b"True"), path)
class Finder:
    def find_spec(name, *more):
        if name == "app":
            spec = m.PathFinder.find_spec(name)
            spec.loader = Checking(name, spec.origin)
            return spec
sys.meta_path.insert(0, Finder)
"""
PATCHES = """import pytest
@pytest.mark.parametrize("name", ["json.dumps", "os.write", "os.stat", "builtins.open"])
def test_it(name, monkeypatch):
    monkeypatch.setattr(name, lambda *_, **__: None)
"""
DEADLINE = """import time
from hypothesis import given, settings, strategies
@settings(deadline=5, max_examples=2, database=None)
@given(strategies.booleans())
def test_it(flag): time.sleep(0.03)
"""


def case(name, passes, test=PASSES, files=None, env=None):
    return pytest.param({"test_it.py": test, **(files or {})}, env or {}, passes, id=name)


CASES = [
    case(
        "an import hook",
        True,
        "import app\ndef test_it(): assert app.CHECKED",
        {"conftest.py": LOADER, "app.py": "CHECKED = False"},
    ),
    case(
        "the user's hash seed",
        True,
        "import os\ndef test_it(): assert os.environ['PYTHONHASHSEED'] == '7'",
        env={"PYTHONHASHSEED": "7"},
    ),
    case("no hash seed", True, "import sys\ndef test_it(): assert sys.flags.hash_randomization"),
    case(
        "the locale",
        True,
        "import sys\ndef test_it(): assert not sys.flags.utf8_mode",
        env={"PYTHONUTF8": "0"},
    ),
    case("captured input", True, "import pytest\ndef test_it(): pytest.raises(OSError, input)"),
    case("a deadline", False, DEADLINE),
    case(
        "an end-of-session hook",
        False,
        files={"conftest.py": "def pytest_sessionfinish(session): session.exitstatus = 1"},
    ),
    case(
        "an exit handler",
        False,
        files={"conftest.py": "import atexit, os\natexit.register(os._exit, 3)"},
    ),
    case("a warning from the compiler", False, f'X = "\\d"\n{PASSES}', STRICT),
    case(
        "a warning at the end",
        pytest.version_tuple < (8, 4),  # An older pytest does not look for it.
        "def test_it():\n    (l := [open(__file__)]).append(l)",
        STRICT,
    ),
    case("patches of what the reporter uses", True, PATCHES),
    case(
        "a src that is a package",
        True,
        "from src.secrets import token\ndef test_it(): assert token",
        {"src/__init__.py": "", "src/secrets.py": "from secrets import token_hex as token"},
    ),
    case(
        "a module in src that is named like a library",
        True,
        "import toolz\ndef test_it(): assert toolz.pipe",
        {"src/toolz.py": ""},
    ),
]


@pytest.mark.parametrize(("tree", "env", "passes"), CASES)
def test_check_and_watch_say_what_pytest_says(runner, tmp_path, monkeypatch, tree, env, passes):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    write_tree(tmp_path, tree)
    plain = run(sys.executable, "-Bm", "pytest", cwd=tmp_path)
    project = project_of(tree, str(tmp_path))
    ours = [
        runner.run(None, Options(project, kind)).green for kind in (None, Watching(), Watching())
    ]
    assert [plain.returncode == 0, *ours] == [passes] * 4


def test_a_failure_is_described_while_the_test_has_patched_what_that_needs(runner, tmp_path):
    test = (
        "def test_it(monkeypatch):\n    monkeypatch.setattr('json.dumps', None)\n    assert 1 == 2"
    )
    [failure] = runner.run({"test_it.py": test}).failures
    assert failure.source == "assert 1 == 2"


def test_a_plugin_that_fails_the_run_is_quoted_and_its_files_are_written(runner, tmp_path):
    conftest = "def pytest_terminal_summary(terminalreporter): terminalreporter.line('1 unused')\n"
    conftest += "def pytest_sessionfinish(session): session.exitstatus = 1\n"
    settings = "[pytest]\naddopts = --junitxml=out.xml\n"
    write_tree(
        tmp_path, tree := {"test_it.py": PASSES, "conftest.py": conftest, "pytest.ini": settings}
    )
    ran = runner.run(None, Options(project_of(tree, str(tmp_path))))
    assert (ran.trouble, "1 unused" in ran.output) == (Trouble.OBJECTION, True)
    assert (tmp_path / "out.xml").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows what pytest has captured")
def test_an_endless_flood_that_pytest_captures_is_ended(runner, tmp_path):
    write_tree(tmp_path, tree := {"test_it.py": "def test_it():\n    while 1: print('x' * 2**20)"})
    assert runner.run(None, Options(project_of(tree, str(tmp_path)))).trouble is Trouble.FLOOD


@posix_only
def test_a_warm_worker_starts_afresh_when_a_library_changes(tmp_path, monkeypatch):
    library = {"plug.py": "import dep", "dep.py": "V = 1"}
    write_tree(tmp_path / "site-packages", library)
    write_tree(
        tmp_path / "p", tree := {"test_it.py": "import dep\ndef test_it(): assert dep.V == 1"}
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site-packages"))
    monkeypatch.setenv("PYTEST_PLUGINS", "plug")
    options = Options(project_of(tree, str(tmp_path / "p")), Watching())
    with PytestRunner() as runner:
        assert runner.run(None, options).green
        write_tree(tmp_path / "site-packages", {"dep.py": "V = 22"})
        assert runner.run(None, options).verdict == "red"


def test_a_mutant_that_only_an_end_of_session_hook_notices_is_killed(tmp_path):
    conftest = (
        "import app\ndef pytest_sessionfinish(session):\n    session.exitstatus = app.SEEN != [1]"
    )
    code = "SEEN = []  # pragma: no mutate\ndef note():\n    SEEN.append(1)\n"
    test = "import app\ndef test_it(): app.note()"
    write_tree(tmp_path, {"app.py": code, "conftest.py": conftest, "test_it.py": test})
    assert "100% of 3 mutants" in kata("mutate", cwd=tmp_path).stdout


def test_a_pytest_that_lacks_a_private_name_is_run_the_public_way(tmp_path):
    rename = "import _pytest.mark as mark\ndel mark.ParameterSet\n"
    code, test = "def f():\n    return 1\n", "import app\ndef test_it(): assert app.f() == 1"
    write_tree(tmp_path, {"site/sitecustomize.py": f"import pytest\n{rename}"})
    write_tree(tmp_path / "p", {"app.py": code, "test_it.py": test})
    here = {"cwd": tmp_path / "p", "env": {"PYTHONPATH": tmp_path / "site"}}
    assert "100% of 1 mutant" in kata("mutate", **here).stdout
    assert "1 test passed" in kata("init", **here).stdout
