"""Step files on disk, read as katas."""

import re

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.shell.library import Library
from tests.commands import posix_only
from tests.sample import FIZZ_KATA, LOUD_KATA


def rewrite(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_katas_written_as_files_read_back_whole(steps):
    assert Library(steps).katas() == [FIZZ_KATA, LOUD_KATA]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: re.sub(" +\n", "\n", text).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(steps, save):
    for file in [*steps.glob("*/*.md"), *steps.glob("*/*.toml")]:
        file.write_bytes(save(file.read_text(encoding="utf-8")))
    assert Library(steps).kata("fizz") == FIZZ_KATA


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("01-one.md", "## Green:", "## Blue:", "01-one.md, line 22, in 'Blue: fake it': bad head"),
        ("01-one.md", "# One is one", "One", "01-one.md, line 1: the file must start with a title"),
        ("01-one.md", "## Red: one is one", "Red", "01-one.md, line 11: a move starts with"),
        ("01-one.md", "## Green: fake it", "## Red: one is one", "two moves have this heading"),
        ("01-one.md", "```diff", "```text", "line 5, in 'Red: one is one': this move has no"),
        ("03-fizz.md", "str(n)\n```", "str(n)", r"03-fizz.md, line 3\d: .* never closed"),
        ("03-fizz.md", "-    return str", "-    return int", r"line 4\d, in 'Green: look at the"),
        ("01-one.md", "b/tests/fizz/", "b/../", r"the path ../test_say.py leaves the tree"),
        ("kata.toml", "format = 1", "format = 4", "in format 4, and this kata-dojo reads up to 3"),
        ("kata.toml", "format = 1", "", "needs the line 'format = 3'"),
        ("kata.toml", "format = 1", 'format = 2\nneeds = "numpy"', "needs cannot be 'numpy'"),
        ("kata.toml", "format = 1", 'format = 2\nneeds = ["a>=2"]', "needs cannot hold 'a>=2'"),
        ("kata.toml", "format = 1", "format = 2\nneeds = [2]", "needs cannot hold 2"),
        ("kata.toml", "title", "titel", "no setting 'titel'. Nearest: title"),
        ("kata.toml", '"Fizz"', "3", "title cannot be 3"),
        ("kata.toml", '"Fizz"', '"Fizz', "kata.toml is not valid TOML"),
        ("kata.toml", "format = 1", 'format = 1\nbuilds_on = "loud"', "fizz -> loud -> fizz"),
        ("kata.toml", "format = 1", 'format = 1\nbuilds_on = "lout"', "no kata 'lout'. Nearest: l"),
        ("01-one.md", "Agreed", "\0", "01-one.md, line 9: byte 0x00 is not text"),
        pytest.param("01-one.md", "Agreed", "x" * 2**20, "01-one.md is larger than", id="huge"),
    ],
)
def test_a_bad_file_is_refused_by_name(steps, file, old, new, message):
    rewrite(steps / "fizz" / file, old, new)
    with pytest.raises(UsageError, match=message):
        Library(steps).kata("fizz")


@pytest.mark.parametrize(
    ("name", "message"), [("02-again.md", "has the number of"), ("04 Buzz.md", "name a step file")]
)
def test_a_badly_named_step_file_is_refused(steps, name, message):
    (steps / "fizz" / name).write_text("# Title\n")
    with pytest.raises(UsageError, match=message):
        Library(steps).outline("fizz")


@posix_only
def test_a_link_is_refused(steps):
    (steps / "fizz/04-link.md").symlink_to(steps / "fizz/01-one.md")
    with pytest.raises(UsageError, match=r"04-link\.md is a link"):
        Library(steps).kata("fizz")


def test_a_kata_whose_swap_was_cut_short_is_still_there(steps):
    (steps / "fizz").rename(steps / ".old-fizz")
    assert Library(steps).katas() == [FIZZ_KATA, LOUD_KATA]


def test_a_shipped_kata_keeps_its_own_base_when_mine_has_that_name(steps):
    (steps / "poker").mkdir()
    (steps / "poker/kata.toml").write_text("format = 2\n")
    library = Library(steps)
    assert library.offering("poker").kata("poker").steps == ()
    assert "kata/poker/cards.py" in library.offering("wild").kata("wild").start
