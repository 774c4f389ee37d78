"""Whole practice folders that release d0387c3 made are opened, and played on.

The archive holds them as that release left them, but for paths, which were made relative.
"""

import json
import shutil
from pathlib import Path

import pytest

from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from tests.commands import git, kata, run
from tests.sample import CODE, TIDY

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def old(tmp_path):
    shutil.copytree(FORMAT_1 / "steps", tmp_path / "steps")
    assert run("tar", "xf", FORMAT_1 / "practices.tar.xz", cwd=tmp_path).returncode == 0
    return tmp_path


def checked(folder, code=0):
    return json.loads(kata("check", "--json", cwd=folder, code=code).stdout)


def test_poker_in_the_middle_of_a_red_step_that_has_been_revised_since(old):
    here = old / "mid-red"
    assert checked(here, code=1)["move"] is None
    kata("skip", cwd=here)
    assert "The next test" in kata("next", cwd=here).stdout
    assert not (here / "aside").exists()
    assert "Kata-Hints: 1" in git("log", cwd=here)


def test_a_pair_goes_on_from_its_hand_over(old):
    write_tree(old / "bo", {CODE: TIDY})
    assert checked(old / "bo")["move"] == "green"
    kata("handoff", cwd=old / "bo")
    assert "Bo, green: two is two" in kata("join", cwd=old / "ada").stdout
    assert "format = 1" in (old / "ada/practice.toml").read_text()


def test_a_challenge_still_waits_and_can_be_met(old):
    assert "would not notice" in kata("hint", cwd=old / "challenged").stdout
    edge = "from kata.fizz import say\ndef test_edge():\n    assert say(96) + say(99) == 'Fizz99'\n"
    write_tree(old / "challenged", {"tests/fizz/test_edge.py": edge})
    assert "is dead" in checked(old / "challenged")["remarks"][0]


def test_undo_reaches_the_old_points_and_a_committed_secret_stays_on_disk_alone(old):
    here = old / "undone"
    assert len(kata("undo", "--list", cwd=here).stdout.splitlines()) == 3
    kata("undo", 2, cwd=here)
    assert "half an idea" in (here / CODE).read_text()
    kata("undo", cwd=here)
    assert "unchecked" in (here / CODE).read_text()
    assert (git("ls-files", ".env", cwd=here), (here / ".env").exists()) == ("", True)


def test_an_edit_that_stopped_at_a_conflict_is_seen_through(old):
    here = old / "editing"
    git("checkout", "REBASE_HEAD", "--", "kata", cwd=here)
    kata("record", "--yes", cwd=here)
    assert "# for now" in Library(old / "steps").kata("fizz").steps[0].tree[CODE]
