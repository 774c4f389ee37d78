"""`kata new --from`, on real folders."""

import pytest

from kata.dojo.core.errors import AnswerIsNo
from kata.dojo.core.moves import Concern
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from tests.commands import kata, posix_only, read_folder

CODE = "def fare(age):\n    return 1 if age < 16 else 2\n"
TEST = "from bus import fare\n\n\ndef test_a_child():\n    assert fare(9) == {}\n"


@pytest.fixture
def old(tmp_path):
    write_tree(tmp_path / "old", {"bus.py": CODE})
    return tmp_path / "old"


def new(old, folder, **options):
    return kata("--steps", old / "steps", "new", "fares", folder, "--from", old, **options)


def moves(old):
    return [[m.kind for m in step.moves] for step in Library(old / "steps").kata("fares").steps]


@posix_only
def test_untested_code_is_pinned_before_it_is_refactored_whichever_came_first(old, practice):
    (old / "elsewhere").symlink_to(old.parent)
    assert "(a link): elsewhere" in new(old, practice.root).stdout
    tidied = practice.write("kata/fares/bus.py", CODE.replace("< 16", "<= 15")).check()
    assert tidied.concerns == [Concern.UNTESTED]
    with pytest.raises(AnswerIsNo, match="Write a test"):
        practice.record()
    test = TEST.format(1).replace("bus", "kata.fares.bus")
    practice.write("tests/fares/test_bus.py", test).record()
    assert moves(old) == [["pin"], ["refactor"]]


def test_given_tests_are_no_move_and_a_step_may_only_refactor(old, practice):
    write_tree(old, {"test_bus.py": TEST.format(1)})
    assert "1 test passed" in new(old, practice.root).stdout
    practice.write("kata/fares/bus.py", CODE.replace("< 16", "<= 15")).record()
    assert moves(old) == [["refactor"]]


def test_a_failing_given_test_is_named_and_nothing_is_written(old, tmp_path):
    write_tree(old, {"test_bus.py": TEST.format(7)})
    before = read_folder(tmp_path)
    assert "test_a_child" in new(old, tmp_path / "work", code=2).stderr
    assert read_folder(tmp_path) == before


def test_begun_again_it_takes_the_code_afresh_and_keeps_the_words(old, tmp_path):
    new(old, tmp_path / "first")
    page = old / "steps/fares/given.md"
    page.write_text(page.read_text().replace("The code that you inherit", "The number 9"))
    write_tree(old, {"bus.py": "FARE = 2\n"})
    new(old, tmp_path / "second")
    given = Library(old / "steps").kata("fares").given
    assert (given.title, given.files) == ("The number 9", {"kata/fares/bus.py": "FARE = 2\n"})
