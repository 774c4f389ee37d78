"""A kata that starts from given code."""

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.pages.site import Chapter, site
from kata.dojo.shell.library import Library
from kata.dojo.steps.formats import render_about
from kata.dojo.steps.history import to_commits
from kata.dojo.steps.journal import journal
from tests.sample import FARES, FARES_KATA, FIZZ_KATA, OLD_FARES, write_kata


@pytest.fixture
def fares(steps):
    return write_kata(steps, FARES_KATA) / "fares"


def test_it_reads_back_whole_with_the_code_in_its_start(fares):
    read = Library(fares.parent).kata("fares")
    assert read == FARES_KATA
    assert read.start[FARES] == read.moves[0].before[FARES] == OLD_FARES


def test_only_a_kata_that_needs_format_2_says_so():
    assert render_about(FARES_KATA.about).startswith("format = 2\n")
    assert render_about(FIZZ_KATA.about).startswith("format = 1\n")


def test_given_md_is_a_stray_unless_kata_toml_names_it(fares, steps):
    (steps / "fizz/given.md").write_text("Notes of my own.")
    library = Library(steps)
    assert (library.strays("fares"), library.strays("fizz")) == ([], ["given.md"])
    assert library.kata("fizz") == FIZZ_KATA


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("b/kata/fares/", "b/kata/fizz/", r"given.md, line 6: the path .* is outside kata/fares/"),
        ("```diff", "```python", "given.md has no ```diff block"),
        ("Nobody", "## Red: nobody", "given.md, line 3: given code has no moves"),
    ],
)
def test_a_bad_file_is_refused_by_name(fares, old, new, message):
    (fares / "given.md").write_text((fares / "given.md").read_text().replace(old, new))
    with pytest.raises(UsageError, match=message):
        Library(fares.parent).kata("fares")


def test_the_first_commit_holds_the_code_and_its_words():
    message, tree, _ = to_commits(FARES_KATA)[0]
    assert message.endswith("Given: The old fares\n\nNobody remembers why.\n")
    assert tree[FARES] == OLD_FARES


def test_the_journal_says_what_was_given():
    told = journal([FARES_KATA], "steps")
    assert "### Given: The old fares\n\n[`kata/fares/__init__.py`](steps/fares/given.md)" in told


def test_the_site_shows_it_before_the_first_move_and_nowhere_else():
    pages = site([Chapter(FARES_KATA, [])])
    assert [path for path, page in pages.items() if 'id="given"' in page] == ["fares/01-pin.html"]
    assert "01-pin.html#given" in pages["fares/index.html"]
