"""A change to an early move, carried through the later ones."""

import pytest

from kata.dojo.errors import No, Refusal
from kata.dojo.folder import read_folder
from kata.dojo.steps.library import Library
from tests.commands import kata
from tests.sample import CODE, FAKE, FIZZ, FIZZ_KATA, TESTS, TIDY, TWO

FAKING, TIDYING = FIZZ_KATA.moves[1], FIZZ_KATA.moves[4]
CLASH = TIDY.replace("str(n)", 'f"{n}"')
RESOLVED = FIZZ.replace("str(n)", 'f"{n}"')


def documented(code):
    return code.replace('"""Fizz."""', '"""Count, with a twist."""')


def test_a_change_reaches_every_later_step_and_kata_and_keeps_the_words(practice, steps, dojo):
    practice.edit(steps, FAKING).write(CODE, documented(FAKE)).record()
    fizz, loud = Library(steps).katas()
    assert fizz.tree[CODE] == loud.tree[CODE] == (dojo / CODE).read_text() == documented(FIZZ)
    assert [move[:4] for move in fizz.moves] == [move[:4] for move in FIZZ_KATA.moves]
    assert practice.read(CODE) == documented(FAKE)


@pytest.fixture
def in_conflict(practice, steps):
    before = read_folder(steps)
    with pytest.raises(No, match="conflicts with fizz/03-fizz, 'green: look at the remainder'"):
        practice.edit(steps, TIDYING).write(CODE, CLASH).record()
    assert read_folder(steps) == before
    return practice


def test_a_conflict_can_be_resolved_and_is_not_asked_twice(in_conflict, steps):
    with pytest.raises(No, match="still has conflict markers"):
        in_conflict.record()
    with pytest.raises(No, match="nothing was written"):
        in_conflict.write(CODE, RESOLVED).record(agrees=False)
    assert in_conflict.read(CODE) == CLASH
    in_conflict.record()
    assert Library(steps).kata("fizz").tree[CODE] == RESOLVED


def test_a_conflict_can_be_resolved_with_git_itself(in_conflict, steps):
    in_conflict.write(CODE, RESOLVED).git("add", CODE)
    in_conflict.git("-c", "core.editor=true", "rebase", "--continue")
    in_conflict.record()
    assert Library(steps).kata("fizz").tree[CODE] == RESOLVED


def test_a_conflict_can_be_abandoned(in_conflict, steps):
    kata("record", "--abort", cwd=in_conflict.root)
    assert (in_conflict.read(CODE), Library(steps).kata("fizz")) == (CLASH, FIZZ_KATA)
    assert in_conflict.git("status", "--short", "--branch") == "## main"
    assert "nothing to abort" in kata("record", "--abort", cwd=in_conflict.root, code=2).stderr


def test_a_later_move_that_loses_its_colour_is_named_and_can_be_mended(practice, steps):
    practice.edit(steps, FIZZ_KATA.moves[2])
    practice.write(TESTS, TWO.replace("import say", "import WORD, say"))
    with pytest.raises(No, match=r"'green: format the number': it should be green.*--mend"):
        practice.record()
    with pytest.raises(No, match=r"'green: format the number'.* The folder is now at that move"):
        practice.record(mend=True)
    practice.write(CODE, practice.read(CODE).replace('"""\n', '"""\nWORD = "Fizz"\n', 1)).record()
    finished = Library(steps).kata("fizz").tree
    assert 'WORD = "Fizz"' in finished[CODE]
    assert "import WORD" in finished[TESTS]


def test_a_folder_made_before_the_move_changed_is_refused(practice, steps):
    practice.edit(steps, FAKING).write(CODE, documented(FAKE))
    for file in steps.glob("fizz/*.md"):
        file.write_text(file.read_text().replace('"""Fizz."""', '"""Fuzz."""'))
    with pytest.raises(Refusal, match="has changed since this folder was made"):
        practice.record()
