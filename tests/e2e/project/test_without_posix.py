"""Replay, practice and mutation without fork, termios, fcntl and resource, as on Windows."""

import json

import pytest

from tests.commands import kata
from tests.sample import CODE, TIDY
from tests.terminal import Terminal

TAKE_AWAY = """\
import os, sys
del os.fork
sys.modules.update(dict.fromkeys(["termios", "fcntl", "resource"]))
"""


@pytest.fixture(autouse=True)
def _bare(steps, tmp_path, monkeypatch):
    """Every Python that starts from here on, the runner's workers too, begins by losing them."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(TAKE_AWAY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_replay_takes_its_keys_with_enter():
    with Terminal("replay", "fizz/1", size=(60, 80)) as terminal:
        terminal.shows("AMBER", "Enter go on")
        terminal.press("\r").shows("1 test passed")
        assert terminal.press("q\r").exit_code() == 0


def test_a_practice_works_and_an_endless_loop_is_ended(tmp_path):
    kata("start", "fizz", tmp_path / "mine", "--at", "1")
    here = {"cwd": tmp_path / "mine"}
    assert "RED" in kata("next", **here).stdout
    (tmp_path / "mine" / CODE).write_text("while True: pass")
    assert "the time ran out" in kata("check", code=1, env={"KATA_TIME_LIMIT": 1}, **here).stdout
    with Terminal("watch", **here) as terminal:
        (tmp_path / "mine" / CODE).write_text(TIDY)
        terminal.shows("2 tests passed")
        terminal.press("c\r").shows("Committed as green")


def test_mutants_are_killed():
    report = json.loads(kata("mutate", "fizz/1", "--json").stdout)
    assert {mutant["status"] for mutant in report["files"][CODE]["mutants"]} == {"Killed"}
