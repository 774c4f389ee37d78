"""A change to an early move, carried through the later ones."""

import pytest

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.shell.library import Library
from kata.dojo.shell.record import give_up
from tests.commands import kata, read_folder
from tests.sample import (
    CLUMSY,
    CODE,
    FAKE,
    FIZZ,
    FIZZ_KATA,
    SHOUT,
    SHOUT_TEST,
    TESTS,
    THREE,
    TIDY,
    TWO,
)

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
    with pytest.raises(
        AnswerIsNo, match="conflicts with fizz/03-fizz, 'green: look at the remainder'"
    ):
        practice.edit(steps, TIDYING).write(CODE, CLASH).record()
    assert read_folder(steps) == before
    return practice


def test_a_conflict_can_be_resolved_and_is_not_asked_twice(in_conflict, steps):
    with pytest.raises(AnswerIsNo, match="still has conflict markers"):
        in_conflict.record()
    with pytest.raises(AnswerIsNo, match="nothing was written"):
        in_conflict.write(CODE, RESOLVED).record(agrees=lambda change: False)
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
    with pytest.raises(AnswerIsNo, match=r"'green: format the number': it should be green.*--mend"):
        practice.record()
    with pytest.raises(
        AnswerIsNo, match=r"'green: format the number'.* The folder is now at that move"
    ):
        practice.record(mend=True)
    practice.write(CODE, practice.read(CODE).replace('"""\n', '"""\nWORD = "Fizz"\n', 1)).record()
    finished = Library(steps).kata("fizz").tree
    assert 'WORD = "Fizz"' in finished[CODE]
    assert "import WORD" in finished[TESTS]


def test_a_folder_made_before_the_move_changed_is_refused(practice, steps):
    practice.edit(steps, FAKING).write(CODE, documented(FAKE))
    for file in steps.glob("fizz/*.md"):
        file.write_text(file.read_text().replace('"""Fizz."""', '"""Fuzz."""'))
    with pytest.raises(UsageError, match="has changed since this folder was made"):
        practice.record()


def test_a_conflict_can_be_resolved_with_a_commit_of_the_users_own(in_conflict, steps):
    in_conflict.write(CODE, RESOLVED).git("commit", "--all", "--message=resolved")
    in_conflict.record()
    assert Library(steps).kata("fizz").tree[CODE] == RESOLVED


def test_after_gits_own_abort_later_work_is_the_change(in_conflict, steps):
    in_conflict.git("rebase", "--abort")
    in_conflict.write(CODE, documented(TIDY)).check()
    kata("record", "--yes", cwd=in_conflict.root)
    assert Library(steps).kata("fizz").tree[CODE] == documented(FIZZ)


def test_an_edit_recorded_during_a_conflict_is_not_reverted(in_conflict, steps):
    file = steps / "fizz/03-fizz.md"
    file.write_text(file.read_text().replace("n % 3 == 0", "not n % 3"))
    with pytest.raises(AnswerIsNo, match="have changed since this record began"):
        in_conflict.write(CODE, RESOLVED).record()
    assert "not n % 3" in file.read_text()
    assert in_conflict.read(CODE) == CLASH


def test_a_record_cut_short_just_after_the_steps_is_finished_by_the_next(
    practice, steps, dojo, monkeypatch
):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("kata.dojo.shell.authoring.write_whole", interrupt)
        with pytest.raises(KeyboardInterrupt):
            practice.edit(steps, FAKING).write(CODE, documented(FAKE)).record()
    assert Library(steps).kata("fizz").tree[CODE] == documented(FIZZ) != (dojo / CODE).read_text()
    practice.record()
    assert (dojo / CODE).read_text() == documented(FIZZ)


def test_words_written_while_record_asks_are_not_overwritten(practice, steps):
    file = steps / "fizz/03-fizz.md"

    def dawdles(change):
        assert practice.read(CODE) == documented(FAKE)
        return file.write_text(file.read_text().replace("Agreed", "Precious"))

    with pytest.raises(AnswerIsNo, match="has changed meanwhile"):
        practice.edit(steps, FAKING).write(CODE, documented(FAKE)).record(agrees=dawdles)
    practice.record()
    assert "Precious" in file.read_text()
    assert Library(steps).kata("fizz").tree[CODE] == documented(FIZZ)


def test_mending_goes_on_into_a_kata_that_builds_on_this_one(practice, steps, dojo):
    shouting = "tests/loud/test_shout.py"
    practice.edit(steps, FIZZ_KATA.moves[6]).write(TESTS, THREE.replace('"Fizz"', '"Fuzz"'))
    with pytest.raises(AnswerIsNo, match=r"look at the remainder.*now at that move"):
        practice.record(mend=True)
    with pytest.raises(AnswerIsNo, match=r"loud/01-shout, 'green: upper case'.*now at that move"):
        practice.write(CODE, FIZZ.replace('"Fizz" if', '"Fuzz" if')).record()
    practice.write("kata/loud/__init__.py", SHOUT.replace("()", "().replace('U', 'I')")).record()
    assert '"Fuzz" if' in (dojo / CODE).read_text()
    assert "replace" in (dojo / "kata/loud/__init__.py").read_text()
    assert Library(steps).kata("loud").tree[shouting] == SHOUT_TEST


def test_giving_up_a_mend_goes_back_to_the_first_change(practice, steps):
    changed = THREE.replace('"Fizz"', '"Fuzz"')
    with pytest.raises(AnswerIsNo, match="now at that move"):
        practice.edit(steps, FIZZ_KATA.moves[6]).write(TESTS, changed).record(mend=True)
    practice.run(give_up)
    assert (practice.read(TESTS), practice.read(CODE)) == (changed, TIDY)
    assert practice.state.move == "red: three is Fizz"


def test_an_edit_keeps_the_aims_and_is_held_to_them(practice, steps):
    file, heading = steps / "fizz/02-numbers.md", "## Refactor: use str\n"
    aim = "\n> Aim: One line.\n> Check: `max_lines(say, 1)`\n"
    file.write_text(file.read_text().replace(heading, heading + aim))
    practice.edit(steps, FIZZ_KATA.moves[3])
    with pytest.raises(AnswerIsNo, match=r"the aim 'One line\.' is met already"):
        practice.write(CODE, documented(CLUMSY)).record()
    longer = documented(CLUMSY).replace('return "%d" % n', 'text = "%d" % n\n    return text')
    with pytest.raises(AnswerIsNo, match="conflicts"):
        practice.write(CODE, longer).record()
    practice.write(CODE, documented(TIDY)).record()
    assert [aim.text for aim in Library(steps).kata("fizz").moves[4].aims] == ["One line."]
