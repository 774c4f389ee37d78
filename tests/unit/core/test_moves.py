"""The rules of colour, on plain values."""

import pytest

from kata.dojo.core.moves import Change, Checkpoint, Concern, checkpoint_after, name_move
from kata.dojo.core.verdict import Failure, Run, Trouble
from kata.dojo.core.written_tests import Flaw
from tests.sample import CLUMSY, CODE, FAKE, FOUR, ONE, TESTS, TIDY, TWO
from tests.values import never, ran

FIRST, SECOND = f"{TESTS}::test_one_is_one", f"{TESTS}::test_two_is_two"
SKIPPED = TWO.replace("def test_two", "@pytest.mark.skip\ndef test_two")


def tree(code, tests):
    return {CODE: code, TESTS: tests}


GREEN = Checkpoint(tree(FAKE, ONE), passed=1)
RED = Checkpoint(tree(FAKE, TWO), passed=1, red=(SECOND,))
PARKED = Checkpoint(tree(FAKE, SKIPPED), passed=1, parked=(SECOND,))


def named(checkpoint, after, run=None, runs=never):
    naming = name_move(Change(checkpoint, after, run or ran(after)), runs)
    return naming.kind, *(remark.concern for remark in naming.remarks)


def test_a_cycle_is_red_then_green_and_the_green_is_named_after_its_test():
    change = Change(GREEN, RED.tree, ran(RED.tree, "two"))
    red = name_move(change, never)
    assert (red[:2], red.passes_the_turn) == (("red", "two is two"), True)
    assert checkpoint_after(red, change) == RED
    green = name_move(Change(RED, answer := tree(TIDY, TWO), ran(answer)), never)
    assert green[:3] == ("green", "two is two", ())


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (tree(FAKE, TWO), ("pin",)),
        (tree(FAKE, ONE + '    assert say(1) != ""\n'), ("pin",)),
        (tree(TIDY, ONE), ("refactor",)),
        (tree(FAKE, ONE.replace("is_one", "says_one")), ("refactor",)),
        (tree(FAKE + "SPARE = 1\n", ONE), ("refactor", Concern.UNASKED)),
        (GREEN.tree | {"notes.txt": "lunch"}, ("note",)),
        (tree("\ufeff" + FAKE.replace("\n", "\r\n"), "\ufeff" + ONE), ("note",)),
    ],
)
def test_from_green_to_green(after, expected):
    assert named(GREEN, after) == expected


def test_a_red_whose_file_does_not_load_is_named_after_its_new_test():
    absent = Failure(TESTS, "ImportError", "", missing="kata.fizz.say")
    change = Change(GREEN, RED.tree, Run(failures=(absent,), trouble=Trouble.IMPORT))
    assert name_move(change, never)[:2] == ("red", "two is two")


def test_a_byte_order_mark_does_not_hide_a_red():
    after = tree(FAKE, "\ufeff" + TWO)
    assert named(GREEN, after, ran(after, "two")) == ("red",)


def test_a_failure_that_no_new_test_asks_for_is_work_in_progress():
    broken, with_a_test = tree("", ONE), tree("", TWO)
    assert named(GREEN, broken, ran(broken, "one")) == ("wip",)
    assert named(GREEN, with_a_test, ran(with_a_test, "one", "two")) == ("red", Concern.BROKE)


@pytest.mark.parametrize(
    ("tests", "run"),
    [
        (SKIPPED, Run((FIRST,), skipped=(SECOND,))),
        (ONE, Run((FIRST,))),
        (TWO, Run((FIRST,))),
        (TWO.replace("two_is_two", "second"), Run((FIRST, f"{TESTS}::test_second"))),
        (TWO + "def test_two_is_two():\n    assert say(1)\n", Run((FIRST, SECOND))),
        (TWO.replace('assert say(2) == "2"', 'return say(2) == "2"'), Run((FIRST, SECOND))),
        ("", Run(trouble=Trouble.NO_TESTS)),
    ],
    ids=["skipped", "deleted", "deselected", "renamed", "shadowed", "blunted", "all gone"],
)
def test_a_red_test_that_does_not_run_and_pass_is_parked(tests, run):
    naming = name_move(Change(RED, tree(FAKE + "TRY = 1\n", tests), run), never)
    assert (naming.kind, naming.parked) == ("park", (SECOND,))
    assert (Concern.PARKED, SECOND) in naming.remarks


def test_a_red_case_that_is_struck_from_its_table_is_parked():
    checkpoint = RED._replace(red=(f"{SECOND}[2]",))
    run = Run((FIRST, f"{SECOND}[1]"))
    assert named(checkpoint, tree(FAKE, TWO + "# One case less.\n"), run)[0] == "park"
    assert named(checkpoint, tree(TIDY, TWO), run) == ("green",)  # The code named the case.


def test_a_file_that_awaited_a_name_is_answered_only_by_its_tests():
    checkpoint = RED._replace(red=(TESTS,))
    assert named(checkpoint, tree(TIDY, TWO)) == ("green",)
    assert named(checkpoint, tree(TIDY, ONE))[0] == "park"


def test_a_parked_test_allows_refactoring_and_comes_back_red_or_green():
    skipping = Run((FIRST,), skipped=(SECOND,))
    tidied = name_move(Change(PARKED, tree(FAKE.replace('"1"', "'1'"), SKIPPED), skipping), never)
    assert (tidied.kind, tidied.parked) == ("refactor", (SECOND,))
    assert named(PARKED, RED.tree, ran(RED.tree, "two")) == ("red",)
    assert named(PARKED, tree(TIDY, TWO)) == ("green",)


def test_a_test_that_is_changed_to_pass_gets_a_remark():
    assert named(RED, tree(FAKE, TWO.replace('"2"', '"1"'))) == ("green", Concern.TEST_CHANGED)


@pytest.mark.parametrize(
    ("source", "runs", "slip"),
    [
        ("def test_a():\n    assert (1 == 2, 'why')", True, Flaw.ALWAYS_TRUE),
        ("def test_a():\n    assert (n == 2 for n in [1])", True, Flaw.ALWAYS_TRUE),
        ("def test_a():\n    assert say(1) == 2 or 'two'", True, Flaw.ALWAYS_TRUE),
        ("def test_a():\n    return 1 == 2", True, Flaw.UNASSERTED),
        ("def test_a():\n    1 == 2", True, Flaw.UNASSERTED),
        ("def test_a():\n    ...", True, Flaw.UNASSERTED),
        ("def test_a():\n    assert 1 == 2\ndef test_a():\n    assert say", True, Flaw.SHADOWED),
        ("def test_a():\n    assert 1 == 2", False, Concern.UNRUN),
        ("def tset_a():\n    assert 1 == 2", False, Concern.UNRUN),
        ("class A:\n    def test_a(self):\n        assert 1 == 2", False, Concern.UNRUN),
        ("def _b():\n    def test_a():\n        pass", False, Concern.UNRUN),
    ],
)
def test_a_test_that_cannot_fail_is_no_pin(source, runs, slip):
    run = Run((FIRST, *[f"{TESTS}::test_a"] * runs))
    kind, *concerns = named(GREEN, tree(FAKE, f"{ONE}{source}\n"), run)
    assert (kind, slip in concerns) == ("note", True)


def test_fixtures_helpers_and_inherited_tests_draw_no_remark():
    source = """
@pytest.fixture
def test_data(): return 1
def holds(n):
    assert n
class Base:
    def test_a(self): holds(1)
class TestIt(Base): pass
"""
    run = Run((FIRST, f"{TESTS}::TestIt::test_a"))
    assert named(GREEN, tree(FAKE, ONE + source), run) == ("pin",)


def test_a_test_that_comes_with_code_is_tried_on_the_old_code():
    assert named(GREEN, tree(TIDY, TWO), runs=lambda old: ran(old, "two")) == (
        "green",
        Concern.TEST_WITH_CODE,
    )
    assert named(Checkpoint(tree(CLUMSY, TWO), 2), tree(TIDY, FOUR), runs=ran) == ("pin",)


def test_changing_code_and_its_expected_value_together_is_no_refactoring():
    both = tree(FAKE.replace('"1"', '"I"'), ONE.replace('"1"', '"I"'))
    assert named(GREEN, both, runs=lambda old: ran(old, "one")) == (
        "green",
        Concern.EXPECTATION_CHANGED,
    )

    def not_found(_):
        return Run(failures=(Failure(TESTS, "ImportError", ""),), trouble=Trouble.IMPORT)

    for after, kind in ((GREEN.tree, "refactor"), (both, "green")):
        renamed = {path: text.replace("say", "tell") for path, text in after.items()}
        assert named(GREEN, renamed, runs=not_found)[0] == kind
