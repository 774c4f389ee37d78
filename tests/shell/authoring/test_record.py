"""New steps at the end of a kata."""

import pytest

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.practice.state import Role
from kata.dojo.shell.library import Library
from tests.commands import git, kata, posix_only, read_folder
from tests.sample import BUZZ, CARD, CODE, FIZZ, TESTS, THREE, TIDY

FIVE = THREE + '\n\ndef test_five_is_buzz():\n    assert say(5) == "Buzz"\n'


@pytest.fixture
def solved(practice, steps):
    practice.start(steps, at="3", role=Role.AUTHOR, feature="buzz", files={"FEATURE.md": CARD})
    practice.write(TESTS, FIVE).check()
    return practice.write(CODE, BUZZ)


def test_a_solved_card_becomes_the_last_tag_and_leaves_next(solved, steps, dojo):
    assert "New step: `fizz/04-buzz`" in solved.record()
    assert [move.kind for move in Library(steps).kata("fizz").steps[-1].moves] == [
        *["red", "green", "pin"]
    ]
    assert Library(steps).card_names("fizz") == []
    assert (dojo / CODE).read_text() == BUZZ
    assert "4. Five is Buzz\n\n[`fizz/04-buzz`]" in (dojo / "JOURNAL.md").read_text()
    git("init", "--quiet", cwd=dojo)
    kata("tags", cwd=dojo)
    assert git("tag", "--list", "fizz/*", cwd=dojo).split()[-1] == "fizz/04-buzz"
    assert "Nothing to record" in solved.record()


@pytest.fixture
def early(practice, steps):
    """On a card that starts before the kata's last step."""
    settings = steps / "fizz/kata.toml"
    settings.write_text(settings.read_text() + "cards_at = 2\n")
    practice.start(steps, at="2", role=Role.AUTHOR, feature="buzz", files={"FEATURE.md": CARD})
    test = "from kata.fizz.buzz import BUZZ\n\n\ndef test_it():\n    assert BUZZ == 5\n"
    practice.write("tests/fizz/test_buzz.py", test).check()
    return practice.write("kata/fizz/buzz.py", "BUZZ = 5\n")


def test_a_card_that_started_early_is_recorded_after_the_last_step(early, steps):
    assert "New step: `fizz/04-" in early.write(CODE, f"# Mine.\n{TIDY}").record()
    tree = Library(steps).kata("fizz").tree
    assert (tree[CODE], tree[TESTS]) == (f"# Mine.\n{FIZZ}", THREE)
    assert early.read(CODE) == tree[CODE]
    assert "Nothing to record" in early.record()


def test_a_card_that_conflicts_with_a_later_step_is_told_where_to_start(early):
    with pytest.raises(UsageError, match=r"__init__\.py conflicts .* --feature buzz --at 3"):
        early.write(CODE, TIDY.replace("str", "repr")).record()


def test_nothing_is_written_without_a_yes_or_over_the_users_files(solved, steps, dojo):
    before = read_folder(steps)
    with pytest.raises(AnswerIsNo, match="nothing was written"):
        solved.record(agrees=lambda change: False)
    (dojo / CODE).write_text(FIZZ + "# mine\n")
    with pytest.raises(UsageError, match=r"__init__\.py is not as the steps left it"):
        solved.record()
    assert read_folder(steps) == before


def test_an_unsolved_card_stays_and_a_journal_of_the_users_own_is_left_alone(solved, steps):
    (steps.parent / "JOURNAL.md").write_text("Dear diary")
    solved.write(CODE, BUZZ.replace("% 3 == 0", "== 3")).write("tests/test_stray.py", "")
    said = solved.record()
    assert "The card stays open: 1 of 2" in said
    assert "Left out tests/test_stray.py" in said
    assert Library(steps).card_names("fizz") == ["buzz"]
    assert (steps.parent / "JOURNAL.md").read_text() == "Dear diary"
    assert not (steps.parent / "kata").exists()


def test_a_step_that_spoils_a_kata_built_on_this_one_is_not_written(solved, steps):
    solved.write(TESTS, FIVE.replace('"Fizz"', '"Fuzz"')).write(CODE, BUZZ.replace("Fizz", "Fuzz"))
    before = read_folder(steps)
    with pytest.raises(AnswerIsNo, match="loud/01-shout, 'green: upper case': it should be green"):
        solved.record()
    assert read_folder(steps) == before


def test_a_practice_from_the_middle_of_a_kata_is_sent_to_edit(practice, steps):
    with pytest.raises(UsageError, match="Use `kata edit`"):
        practice.start(steps, at="1").record()


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"\xff\x00", "data, line 1: byte 0xff is not text"), (b"x" * 2**20, "data is too large")],
    ids=["binary", "huge"],
)
def test_what_a_step_cannot_hold_is_refused_by_name(solved, data, message):
    (solved.root / "tests/fizz/data").write_bytes(data)
    with pytest.raises(UsageError, match=message):
        solved.record()


@posix_only
def test_a_link_is_refused_by_name(solved):
    (solved.root / "kata/fizz/link.py").symlink_to("__init__.py")
    with pytest.raises(UsageError, match=r"kata/fizz/link\.py is a link"):
        solved.record()


def test_a_file_that_a_step_cannot_hold_is_named_when_it_is_why_the_work_is_red(solved):
    solved.write("tests/conftest.py", "import pytest\n@pytest.fixture\ndef five():\n    return 5\n")
    solved.write(TESTS, FIVE.replace("buzz()", "buzz(five)"))
    with pytest.raises(AnswerIsNo, match=r"test_five_is_buzz.*Left out tests/conftest\.py"):
        solved.record()
