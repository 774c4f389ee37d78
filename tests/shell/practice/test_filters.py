"""A run on another tree than the work sees files as a checkout would write them."""

import shutil

import pytest

from kata.dojo.practice.state import Role
from kata.dojo.practice.undo import undo
from tests.practice import verdict

TEST = "def test_the_data():\n    assert open('tests/data.csv').read() == 'old'\n"
LFS = {"clean": "git-lfs clean -- %f", "smudge": "git-lfs smudge -- %f"}
ROT13 = dict.fromkeys(("clean", "smudge"), "tr a-z n-za-m")
needs_lfs = pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")


@pytest.mark.parametrize("programs", [pytest.param(LFS, marks=needs_lfs), ROT13])
def test_an_older_version_of_a_filtered_file_has_its_real_contents(practice, steps, programs):
    practice.start(steps, role=Role.AUTHOR)
    for direction, program in programs.items():
        practice.git("config", f"filter.lfs.{direction}", program)
    practice.write(".gitattributes", "*.csv filter=lfs\n").write("tests/test_data.py", TEST)
    practice.write("tests/data.csv", "old").check()
    assert practice.git("show", "HEAD:tests/data.csv") != "old"
    practice.write("tests/data.csv", "new").check()
    assert (verdict(practice.run(undo)), practice.read("tests/data.csv")) == ("green", "old")
