"""Step files on disk, read as katas."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kata.dojo.errors import Refusal
from kata.dojo.steps.history import to_commits, to_steps
from kata.dojo.steps.journal import journal
from kata.dojo.steps.library import Library
from kata.dojo.steps.model import Kind, Move, Step
from kata.dojo.steps.stepfile import read_moves, render
from kata.dojo.steps.targets import select
from tests.commands import posix_only
from tests.sample import FIZZ_KATA, LOUD_KATA


def rewrite(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_katas_written_as_files_read_back_whole(steps):
    assert Library(steps).katas() == [FIZZ_KATA, LOUD_KATA]


def test_steps_to_history_and_back_loses_nothing():
    commits = to_commits(FIZZ_KATA)
    assert commits[1].message.startswith("red: one is one\n\n**Navigator:**")
    assert to_steps(commits) == FIZZ_KATA.steps


def test_fences_and_headings_in_code_or_dialogue_stay_where_they_are():
    words = "See:\n\n```diff\n## Red: not a move\n```\n\nAnd more."
    move = Move("k/01-a", Kind.PIN, "x", words, {"a": "```\n"}, {"a": "```\n## Green: no\n"})
    text = render(Step("k/01-a", "Title", "", (move,)))
    assert list(read_moves("f", text, "k/01-a", move.before, ("",))) == [move]


def test_hints_are_kept_apart_from_the_dialogue_and_blanks_do_not_count():
    text = "**Driver:** Hi.\n\n> Hint: one\n> more\n> Hint: two\n\n> Hint: <!-- to write: x -->"
    move = FIZZ_KATA.moves[0]._replace(text=text)
    assert (move.dialogue, move.hints) == ("**Driver:** Hi.", ["one more", "two"])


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
        ("kata.toml", "format = 1", "format = 2", "in format 2, and this kata-dojo reads up to 1"),
        ("kata.toml", "format = 1", "", "needs the line 'format = 1'"),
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
    with pytest.raises(Refusal, match=message):
        Library(steps).kata("fizz")


@pytest.mark.parametrize(
    ("name", "message"), [("02-again.md", "has the number of"), ("04 Buzz.md", "name a step file")]
)
def test_a_badly_named_step_file_is_refused(steps, name, message):
    (steps / "fizz" / name).write_text("# Title\n")
    with pytest.raises(Refusal, match=message):
        Library(steps).outline("fizz")


@posix_only
def test_a_link_is_refused(steps):
    (steps / "fizz/04-link.md").symlink_to(steps / "fizz/01-one.md")
    with pytest.raises(Refusal, match=r"04-link\.md is a link"):
        Library(steps).kata("fizz")


def test_a_kata_whose_swap_was_cut_short_is_still_there(steps):
    (steps / "fizz").rename(steps / ".old-fizz")
    assert Library(steps).katas() == [FIZZ_KATA, LOUD_KATA]


@given(st.data())
def test_a_damaged_step_file_reads_or_is_refused_but_never_crashes(data):
    step = FIZZ_KATA.steps[1]
    text = render(step)
    at = data.draw(st.integers(0, len(text)))
    text = (
        text[:at] + data.draw(st.text("#`@+- \n\\x1")) + text[at + data.draw(st.integers(0, 9)) :]
    )
    try:
        outcome = len(list(read_moves("f.md", text, step.tag, step.moves[0].before, ("",))))
    except Refusal as refusal:
        outcome = str(refusal)
    assert outcome in range(1, 5) or outcome.startswith("f.md, line ")


@pytest.mark.parametrize(
    ("target", "numbers"),
    [
        ("fizz", [1, 2, 3]),
        ("fizz/02-numbers", [2]),
        ("fizz/2", [2]),
        ("fizz/02", [2]),
        ("fizz/numbers", [2]),
        ("fizz/num", [2]),
        ("fizz/1..2", [1, 2]),
        ("fizz/numbers..", [2, 3]),
        ("fizz/..2", [1, 2]),
    ],
)
def test_a_step_has_several_names(target, numbers):
    assert [step.number for step in select(FIZZ_KATA.steps, target)] == numbers


def test_an_exact_name_wins_over_a_part_of_one():
    steps = [Step("poker/01-two-pair", "", ""), Step("poker/02-pair", "", "")]
    assert select(steps, "poker/pair") == steps[1:]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("fizz/numbres", "no step 'fizz/numbres'. Nearest: fizz/02-numbers"),
        ("fizz/9", "no step 'fizz/9'. Nearest: fizz/"),
        ("fizz/e", "could be fizz/01-one or fizz/02-numbers"),
        ("fizz/3..1", "runs backwards. Try fizz/1..3"),
    ],
)
def test_an_unknown_step_names_the_nearest(target, message):
    with pytest.raises(Refusal, match=message):
        select(FIZZ_KATA.steps, target)


def test_the_journal_gives_each_step_its_tag_its_lesson_its_test_and_its_moves():
    assert journal([FIZZ_KATA], "steps").split("### ")[1] == (
        "1. One is one\n\n[`fizz/01-one`](steps/fizz/01-one.md)\n\nWhat 01-one teaches.\n\n"
        "- **Red:** one is one (`test_one_is_one`)\n- **Green:** fake it\n\n"
    )
