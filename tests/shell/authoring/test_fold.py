"""From a practice's history to moves and steps, by real verdicts."""

import pytest

from kata.dojo.authoring.editing import extended
from kata.dojo.authoring.fold import Version, fold
from kata.dojo.core.errors import AnswerIsNo
from kata.dojo.practice.history import Entry
from kata.dojo.steps.verification import unwritten
from tests.sample import CLUMSY, CODE, FAKE, FIZZ, FIZZ_KATA, FOUR, ONE, TESTS, THREE, TIDY, TWO

EMPTY = FIZZ_KATA._replace(steps=())


def version(code, tests, kind="", heading="", body="", **facts):
    tree = {**EMPTY.start, CODE: code, TESTS: tests} if tests else EMPTY.start
    return Version(Entry(kind, heading, body, facts), tree)


@pytest.fixture
def recorded(run_once):
    return lambda *versions: extended(EMPTY, fold(EMPTY.start, versions, run_once))


def story(kata):
    return {step.tag: [move.subject for move in step.moves] for step in kata.steps}


def test_work_that_was_never_checked_is_split_into_its_red_and_its_green(recorded):
    kata = recorded(version(FAKE, ONE), version(CLUMSY, TWO), version(TIDY, FOUR))
    assert story(kata) == {
        "fizz/01-one-is-one": ["red: one is one", "green: one is one"],
        "fizz/02-two-is-two": [
            "red: two is two",
            "green: two is two",
            "pin: four is four",
            "refactor: tidy up in fizz",
        ],
    }
    assert [unwritten(step) for step in kata.steps] == [5, 7]


def test_false_starts_are_folded_away(recorded):
    kata = recorded(
        *[version(FIZZ, THREE), version("", "")],
        version("", ONE + "def test_typo(): nonsense", "red", "typo"),
        version("", ONE, "red", "one", "Words."),
        version("def say(", ONE, "wip"),
        version(FAKE, ONE, "green", "fake"),
        *[version(FAKE, THREE, "red"), version(FIZZ, THREE, "green"), version(FAKE, ONE, "undo")],
    )
    assert story(kata) == {"fizz/01-one": ["red: one", "green: fake"]}
    assert kata.moves[0].text == "Words."


def test_a_green_that_was_passed_without_a_check_is_found(recorded):
    kata = recorded(version("", ONE, "red"), version(FAKE, TWO, "red"), version(TIDY, TWO))
    assert [move.tree[CODE] for move in kata.moves] == ["", FAKE, FAKE, TIDY]


def test_a_titled_step_holds_several_cycles_and_its_headings_differ(recorded):
    opening = version("", ONE, "red", "try", Step="count: Counting up", Intro="Why.")
    kata = recorded(
        opening, version(FAKE, ONE), version(FAKE, TWO, "red", "try"), version(TIDY, TWO)
    )
    [step] = kata.steps
    assert step[:3] == ("fizz/01-count", "Counting up", "Why.")
    assert [move.heading for move in step.moves[::2]] == ["try", "try (2)"]


def test_renaming_in_code_and_tests_together_is_a_refactoring(recorded):
    renamed = version(FAKE.replace("say", "tell"), ONE.replace("say", "tell"), heading="my commit")
    assert recorded(version(FAKE, ONE), renamed).moves[-1].subject == "refactor: my commit"


def test_work_that_ends_red_is_not_a_step(recorded):
    with pytest.raises(AnswerIsNo, match="a step must end green, and the work is red"):
        recorded(version(FAKE, ONE), version(FAKE, TWO))


def test_a_red_that_broke_the_code_as_well_is_recorded_without_the_breakage(recorded):
    broken = version(FAKE.replace("1", "x"), TWO, "red", "two", "## Why\nBecause.")
    red = recorded(version(FAKE, ONE), broken, version(TIDY, TWO)).moves[2]
    assert (red.tree[CODE], red.text) == (FAKE, "### Why\nBecause.")


def test_a_parked_test_is_recorded_as_parked(recorded):
    skipped = "import pytest\n" + TWO.replace("def test_two", "@pytest.mark.skip\ndef test_two")
    kata = recorded(
        *[version(FAKE, ONE), version(FAKE, TWO, "red"), version(FAKE, skipped, "park")],
        *[version(FAKE + "# Tidy.\n", skipped), version(TIDY, TWO)],
    )
    assert [move.kind for move in kata.moves[2:]] == ["red", "park", "refactor", "red", "green"]


def test_a_test_that_cannot_fail_is_refused_unless_it_is_mended(recorded):
    blunt = version(TIDY, TWO.replace("assert say(2)", "return say(2)"))
    with pytest.raises(AnswerIsNo, match="test_two_is_two asserts nothing"):
        recorded(version(TIDY, ONE), blunt)
    assert recorded(version(TIDY, ONE), blunt, version(TIDY, TWO)).moves[-1].kind == "pin"
