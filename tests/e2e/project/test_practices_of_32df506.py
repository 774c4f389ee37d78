"""Whole practice folders that release 32df506 made, of formats 1 and 2, open and go on.

`pair` is poker for two people, with hints and undo points. `guest` is `init` in a repository.
`rules` is `init --rule`. The archive has them as that release left them, but without its cache of
compiled code, and with a relative path to Python in the editor's settings.
"""

import json
from pathlib import Path

import pytest

from tests.commands import git, kata, run

ARCHIVE = Path(__file__).parent / "format-2/practices.tar.xz"


@pytest.fixture
def old(tmp_path):
    assert run("tar", "xf", ARCHIVE, cwd=tmp_path).returncode == 0
    return tmp_path


def checked(folder, code=0):
    return json.loads(kata("check", "--json", cwd=folder, code=code).stdout)


def said(*words, **options):
    return " ".join(kata(*words, **options).stdout.split())


def undo_points(folder):
    return kata("undo", "--list", cwd=folder).stdout.splitlines()


def test_a_kata_keeps_its_people_its_hints_and_its_place(old):
    here = old / "pair"
    result = checked(here, code=1)
    assert (result["move"], result["driver"], result["failed"]) == (None, "Ada", 1)
    assert "2 hints used" in said("retro", cwd=here)
    assert "Hint 2 of" in said("hint", cwd=here)
    kata("skip", cwd=here)
    kata("next", cwd=here)
    assert git("log", "-1", "--format=%s", cwd=here).startswith("red: ")
    assert "no branch" in kata("done", cwd=here, code=2).stderr
    assert "format = 1" in (here / "practice.toml").read_text()


def test_a_kata_keeps_its_undo_points(old):
    here = old / "pair"
    code = here / "kata/poker/__init__.py"
    assert len(undo_points(here)) == 5
    kata("undo", 5, cwd=here)
    assert "half an idea" in code.read_text()
    kata("undo", 1, cwd=here)
    assert not (here / "tests/poker/test_cards.py").exists()


def test_a_practice_in_a_repository_goes_on_and_hands_its_work_back(old):
    here = old / "guest"
    result = checked(here)
    assert (result["move"], result["driver"], result["passed"]) == (None, "Bo", 2)
    assert "no recorded answer" in kata("next", cwd=here, code=2).stderr
    assert "1 cycle from red to green" in said("retro", cwd=here)
    kata("done", cwd=here)
    assert git("branch", "--show-current", cwd=here) == "main"
    assert git("diff", "--cached", "--name-only", cwd=here) == "maths.py\ntests/test_maths.py"


def test_a_practice_in_a_repository_keeps_its_undo_points(old):
    here = old / "guest"
    assert len(undo_points(here)) == 2
    kata("undo", 1, cwd=here)
    assert "half" not in (here / "maths.py").read_text()
    kata("undo", cwd=here)
    assert "half" in (here / "maths.py").read_text()


def test_a_rule_still_holds(old):
    here = old / "rules"
    assert "A rule was broken 1 time" in said("retro", cwd=here)
    assert "no recorded answer" in kata("next", cwd=here, code=2).stderr
    assert len(undo_points(here)) == 2
    kata("undo", 1, cwd=here)
    assert not (here / "life.py").exists()
    (here / "life.py").write_text("while False:\n    pass\n")
    assert any("no-loops" in remark for remark in checked(here)["remarks"])
    assert "no branch" in kata("done", cwd=here, code=2).stderr
