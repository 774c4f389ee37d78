import pytest

from kata.dojo.practice.state import Role
from kata.dojo.practice.undo import undo
from tests.practice import ADA, BO, said
from tests.sample import BUZZ, CARD, CLUMSY, CODE, FAKE, FOUR, ONE, TESTS, TIDY, TWO


def test_each_move_is_named_from_what_changed_and_the_verdict(practice, steps):
    practice.start(steps, role=Role.AUTHOR)
    edits = [(TESTS, ONE), (CODE, FAKE), (TESTS, TWO), (CODE, FAKE + "# hm\n"), (CODE, CLUMSY)]
    edits += [(CODE, "def say("), (CODE, TIDY), (TESTS, FOUR), ("notes.txt", "lunch")]
    remarks = [practice.write(*edit).check().concerns for edit in edits]
    assert practice.log()[1:] == [
        "red: one is one",
        "green: one is one",
        "red: two is two",
        "wip: 1 failed, 1 passed",
        "green: two is two",
        "wip: the tests could not be loaded",
        "refactor: tidy up in fizz",
        "pin: four is four",
        "note: no change to code or tests",
    ]
    assert not any(remarks)
    assert practice.git("status", "--porcelain") == ""


def test_nothing_new_makes_no_commit(practice, steps):
    checked = practice.start(steps, at="1").check()
    assert (checked.run.green, checked.move, len(practice.log())) == (True, None, 1)


def test_the_users_words_name_the_move(practice, steps):
    practice.start(steps, at="1").write(TESTS, TWO).check("red: $(two) `2`\n\n# Why: because")
    assert practice.git("log", "-1", "--format=%B").startswith("red: $(two) `2`\n\n# Why: because")


def test_a_parked_test_is_remembered_until_it_passes(practice, steps):
    parked = TWO.replace("def test_two", "import pytest\n@pytest.mark.xfail\ndef test_two")
    practice.start(steps, at="1").write(TESTS, TWO).check()
    edits = [(TESTS, parked), (CODE, FAKE + "# tidier\n"), (TESTS, TWO), (CODE, TIDY)]
    moves = [practice.write(*edit).check().move.partition(":")[0] for edit in edits]
    assert moves == ["park", "refactor", "red", "green"]


@pytest.mark.parametrize(
    "body",
    ["while True: pass", "input()", "import os; os._exit(0)", "(", "while True: print('x' * 99)"],
)
def test_wild_code_is_never_green_and_is_kept(practice, steps, monkeypatch, body):
    practice.start(steps, at="1").write(CODE, f"def say(n):\n    {body}\n")
    monkeypatch.setenv("KATA_TIME_LIMIT", "1")
    assert not practice.check().run.green
    assert body in practice.git("show", f"HEAD:{CODE}")


def test_tcr_keeps_a_red_test_reverts_failing_code_and_undo_brings_it_back(practice, steps):
    practice.start(steps, at="1", tcr=True, people=(ADA, BO))
    assert practice.write(TESTS, TWO).check().move == "red: two is two"
    practice.write(CODE, "def say(n):\n    return n\n").write("kata/fizz/more.py", "x = 1\n")
    assert practice.check().move.startswith("revert")
    assert (practice.read(CODE), practice.read(TESTS), practice.state.driver) == (FAKE, TWO, "Bo")
    assert not (practice.root / "kata/fizz/more.py").exists()
    practice.run(undo)
    assert "return n" in practice.read(CODE)
    assert practice.read("kata/fizz/more.py") == "x = 1\n"
    assert practice.write(CODE, TIDY).check().move.startswith("green")


def test_a_cards_acceptance_examples_are_progress_and_never_the_verdict(practice, steps):
    practice.start(steps, at="3", role=Role.AUTHOR, feature="buzz", files={"FEATURE.md": CARD})
    checked = practice.check()
    assert checked.run.green
    assert "1 of 2 pass.\n\nThe first that does not is `test_five`" in said(checked.outcome)
    assert "2 of 2 pass.\n\nThe card is solved" in said(practice.write(CODE, BUZZ).check().outcome)


@pytest.mark.parametrize(
    "slip",
    [
        (TESTS, "def test_x(:"),
        (TESTS, "class TestIt:\n    def test_x():\n        assert 1\n"),
        (TESTS, "def test_x():\n    assert open('mistyped.txt')\n"),
        ("pytest.ini", "addopts = -v"),
    ],
)
def test_tcr_does_not_revert_the_code_for_a_slip_elsewhere(practice, steps, slip):
    assert (
        not practice.start(steps, at="1", tcr=True).write(CODE, TIDY).write(*slip).check().run.green
    )
    assert practice.read(CODE) == TIDY


SUBTESTS = """\
import unittest
class TestIt(unittest.TestCase):
    #mark
    def test_it(self):
        #first
        for n in (1, 2):
            with self.subTest(n):
                #each
                self.assertEqual(n, 1)
"""


@pytest.mark.parametrize(
    "edit",
    [
        ("#mark", "@unittest.expectedFailure"),
        ("#first", "return"),
        ("#each", "if n == 2: self.skipTest('later')"),
    ],
)
def test_a_red_subtest_that_is_set_aside_is_parked(practice, steps, edit):
    practice.start(steps, at="1").write("tests/test_sub.py", SUBTESTS).check()
    practice.write(CODE, TIDY).write("tests/test_sub.py", SUBTESTS.replace(*edit))
    assert practice.check().move == "park: it"


def test_a_failing_doctest_says_what_it_got(practice, steps):
    practice.start(steps).write("tests/test_doc.txt", ">>> 1 + 1\n3\n")
    assert practice.check().run.failures[0].message == "1 + 1 gave 2, not 3"
