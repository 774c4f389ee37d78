"""The cache saves work, and never changes an answer."""

import pytest

from kata.dojo.mutation.subject import subject_of
from kata.dojo.shell.mutating import cache
from kata.dojo.shell.mutating.cache import Cache
from kata.dojo.shell.mutating.memory import Memory
from kata.dojo.shell.mutating.survey import survey
from kata.dojo.shell.runner.runner import Runner
from tests.dojo.mutation.samples import DOUBLE, project, verdict

TRIPLE = "return 3 * n"
SUBJECT = subject_of("sums", project(DOUBLE, "assert double(1) == 2"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "kata-dojo/mutation"


@pytest.fixture
def closed():
    """A runner that refuses all work."""
    with Runner() as runner:
        return runner


def test_an_unchanged_subject_needs_no_run_whatever_its_practice_says(runner, closed):
    first = survey(SUBJECT, runner)
    assert survey(subject_of("sums", {**SUBJECT.tree, "practice.toml": "later"}), closed) == first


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
    assert verdict(runner, tree, TRIPLE).fate == "assertion"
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
    first = survey(SUBJECT, runner)
    for file in folder.iterdir():
        file.write_bytes(spoil(file.read_bytes()))
    assert survey(SUBJECT, runner) == first == survey(SUBJECT, closed)


def test_a_cache_that_cannot_be_written_only_costs_time(runner, folder):
    folder.parent.write_text("a file, where the folder should be")
    assert survey(SUBJECT, runner).tally.killed == 1


def test_a_newly_installed_package_empties_the_memory(tmp_path, monkeypatch):
    Memory(SUBJECT).keep("key", "", 1, ())
    (tmp_path / "toolz-9.0.dist-info").mkdir()
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        assert Memory(SUBJECT).recall("key", "") is None
    assert Memory(SUBJECT).recall("key", "") == 1


def test_the_cache_does_not_grow_without_end(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FILES", 4)
    for number in range(9):
        Cache(number).put("key", number)
    assert len(list(folder.iterdir())) <= 4
    assert Cache(8).get("key") == 8
