"""The cache of the practice page's build. tests/e2e/test_site_with_play.py has the whole of it."""

import os
import shutil
import sys
import time

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.shell.bundling import KEPT_FOR, WEB, cached, read_sources, runtime
from kata.dojo.shell.disk import write_tree
from tests.commands import ROOT, run
from tests.sites import CACHE, needs_npm

DIES_HALFWAY = """
import os
from kata.dojo.shell.bundling import cached
cached("thing", 1, lambda folder: ((folder / "half").touch(), os._exit(9)))
"""


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/kata-dojo/site"


@pytest.fixture
def web(tmp_path):
    write_tree(tmp_path / "web", read_sources(WEB))
    return tmp_path / "web"


def writing(name):
    return lambda folder: (folder / name).touch()


def test_a_folder_is_made_once_for_each_input(shelf):
    asked = [(1, "first"), (1, "second"), (2, "third")]
    found = [os.listdir(cached("thing", key, writing(name))) for key, name in asked]
    assert found == [["first"], ["first"], ["third"]]


def test_what_a_killed_command_left_is_never_used(shelf):
    assert run(sys.executable, "-c", DIES_HALFWAY, cwd=ROOT).returncode == 9
    assert os.listdir(cached("thing", 1, writing("whole"))) == ["whole"]


def test_of_two_that_make_it_at_once_the_quicker_one_wins(shelf):
    def slowly(folder):
        (folder / "slow").touch()
        cached("thing", 1, writing("quick"))

    folder = cached("thing", 1, slowly)
    assert os.listdir(folder) == ["quick"]
    assert list(shelf.iterdir()) == [folder]


def test_a_folder_goes_when_it_is_long_unused_and_has_a_successor(shelf):
    stale, used, other = (cached(*key, writing("a")) for key in [("a", 1), ("a", 2), ("b", 1)])
    for folder in (stale, used, other):
        os.utime(folder, (0, time.time() - KEPT_FOR - 60))
    cached("a", 2, writing("a"))
    new = cached("a", 3, writing("a"))
    assert set(shelf.iterdir()) == {used, other, new}


@needs_npm
def test_when_npm_fails_its_reason_is_told_and_nothing_is_kept(shelf, web):
    (web / "package-lock.json").write_text("no lock")
    with pytest.raises(UsageError, match=r"(?s)since npm ci failed:.*package-lock\.json"):
        runtime(print, web)
    assert list(shelf.iterdir()) == []


@needs_npm
@pytest.mark.slow
def test_a_changed_source_is_only_bundled_again_and_then_npm_is_not_needed(web, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", CACHE["XDG_CACHE_HOME"])
    before, told = runtime(print, web), []
    with open(web / "src/page.ts", "a") as source:
        source.write('console.log("one more line");\n')
    after = runtime(told.append, web)
    assert "one more line" in after.bundle["page.js"]
    assert (told, after._replace(bundle=before.bundle) == before) == ([], True)

    monkeypatch.setenv("PATH", "")
    assert not shutil.which("npm")
    assert runtime(told.append, web) == after
