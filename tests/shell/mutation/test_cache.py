"""The cache saves work, and never changes an answer."""

import sqlite3
from contextlib import closing

import pytest

from kata.dojo.core.tree import to_text
from kata.dojo.mutation.target import target_of
from kata.dojo.shell import cache
from kata.dojo.shell.cache import Cache, result_cache
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.mutation import run_mutation
from kata.dojo.shell.runner import PytestRunner
from tests.shell.mutation.samples import DOUBLE, project, verdict

TRIPLE = "return 3 * n"
TARGET = target_of("sums", project(DOUBLE, "assert double(1) == 2"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "kata-dojo/mutation"


@pytest.fixture
def closed():
    """A runner that refuses all work."""
    with PytestRunner() as runner:
        return runner


def test_an_unchanged_subject_needs_no_run_whatever_its_practice_says(runner, closed):
    first = run_mutation(TARGET, runner)
    assert (
        run_mutation(target_of("sums", {**TARGET.tree, "practice.toml": "later"}), closed) == first
    )


@pytest.mark.parametrize(
    "change",
    [
        {"tests/test_more.py": None},
        {"data/n.py": "N = 0"},
        {"tests/test_more.py": "def test_it():\n    pass"},
    ],
    ids=["a deleted test", "a changed constant", "a weakened test"],
)
def test_no_kill_outlives_what_made_it(runner, change):
    more = "import sums, data.n as d\ndef test_it():\n    assert sums.double(d.N) == d.N + d.N"
    tree = project(DOUBLE, "pass", **{"tests/test_more.py": more, "data/n.py": "N = 1"})
    assert verdict(runner, tree, TRIPLE).status == "assertion"
    changed = {path: text for path, text in (tree | change).items() if text}
    assert verdict(runner, changed, TRIPLE).survived


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[:-9],
        lambda data: b"\xff\0" * 99,
        lambda data: data.replace(b"assertion", b"survived").replace(b'"3"', b'"4"'),
    ],
    ids=["cut short", "overwritten", "altered"],
)
def test_a_damaged_cache_is_mended(runner, closed, folder, spoil):
    first = run_mutation(TARGET, runner)
    for file in folder.iterdir():
        file.write_bytes(spoil(file.read_bytes()))
    assert run_mutation(TARGET, runner) == first == run_mutation(TARGET, closed)


def test_a_cache_that_cannot_be_written_only_costs_time(runner, folder):
    folder.parent.write_text("a file, where the folder should be")
    assert run_mutation(TARGET, runner).tally.killed == 1


def test_a_newly_installed_package_empties_the_cache(tmp_path, monkeypatch):
    result_cache(TARGET).keep("key", "", 1, ())
    (tmp_path / "toolz-9.0.dist-info").mkdir()
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        assert result_cache(TARGET).recall("key", "") is None
    assert result_cache(TARGET).recall("key", "") == 1


def test_the_cache_does_not_grow_without_end(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 4)
    for number in range(9):
        Cache(number).put("key", number)
    assert len(list(folder.iterdir())) <= 4
    assert Cache(8).get("key") == 8


def outside(name, check, before, after, **variables):
    """A check that kills the mutant, until a file outside the project or a variable changes."""
    return pytest.param(check, before, after, variables, id=name)


def database(n):
    with closing(sqlite3.connect(":memory:")) as rows:
        rows.execute(f"create table t as select {n}")
        return to_text(rows.serialize())


OUTSIDE = [
    outside("a variable", "int(os.environ['N'])", {}, {}, N="0"),
    outside("every variable", "int(dict(os.environ)['N'])", {}, {}, N="0"),
    outside("a file", "int(open(f'{LIB}/n').read())", {"n": "1"}, {"n": "0"}),
    outside("a listing", "2 - len(os.listdir(f'{LIB}/d'))", {"d/a": ""}, {"d/b": ""}),
    outside("whether a file exists", "not os.path.exists(f'{LIB}/n')", {}, {"n": ""}),
    outside("a library", "__import__('dep').N", {"dep.py": "N = 1"}, {"dep.py": "N = 0"}),
    outside(
        "a database",
        "sqlite3.connect(f'{LIB}/db').execute('select * from t').fetchone()[0]",
        {"db": database(1)},
        {"db": database(0)},
    ),
    outside(
        "what a program reads",
        "int(subprocess.check_output(['git', 'config', '--file', f'{LIB}/n', 'a.n']))",
        {"n": "[a]\nn = 1"},
        {"n": "[a]\nn = 0"},
    ),
]


@pytest.mark.parametrize(("number", "before", "after", "variables"), OUTSIDE)
def test_no_kill_outlives_a_change_outside(
    runner, tmp_path, monkeypatch, number, before, after, variables
):
    write_tree(library := tmp_path / "site-packages", {"other": "", **before})
    monkeypatch.setenv("PYTHONPATH", str(library))
    monkeypatch.setenv("N", "1")
    head = f"import os, sqlite3, subprocess; LIB = {str(library)!r}"
    tree = project(DOUBLE, f"{head}; n = {number}; assert double(n) == n + n")
    assert verdict(runner, tree, TRIPLE).status == "assertion"
    write_tree(library, after)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert verdict(runner, tree, TRIPLE).survived


def test_a_variable_that_no_run_read_keeps_what_is_known(runner, closed, monkeypatch):
    first = run_mutation(TARGET, runner)
    monkeypatch.setenv("BUILD_NUMBER", "2")
    assert run_mutation(TARGET, closed) == first
